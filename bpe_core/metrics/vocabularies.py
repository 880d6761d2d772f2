"""Looking through a large vocabulary."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from bpe_core.algorithms.run import Ints
from bpe_core.algorithms.tokenizer import Tokenizer, check_tokenizer
from bpe_core.text.token import Token

_SCRIPTS = (
    "Latin Cyrillic Greek Arabic Hebrew Devanagari Bengali Tamil Thai Myanmar Han Hiragana Katakana"
    " Hangul"
)
_FIRST_LETTER = regex.compile(
    "|".join(rf"(?P<{name}>\p{{Script={name}}})" for name in _SCRIPTS.split()) + r"|(?P<Other>\pL)"
)


def script(token: Token) -> str:
    """The script of a token's first letter."""
    if token.kind in ("special", "unknown"):
        return "Special"
    try:
        letter = _FIRST_LETTER.search(token.content.decode())
    except UnicodeDecodeError:
        return "Part of a character"
    return str(letter.lastgroup) if letter else "Digits and signs"


def script_shares(tokens: Sequence[Token]) -> dict[str, float]:
    return {name: n / len(tokens) for name, n in Counter(map(script, tokens)).most_common()}


def _unspelled(query: str) -> Token:
    """A query may copy what a chip or a file shows: `##ing`, `Ġthe`, `␣the`, `est</w>`."""
    bare = (
        query.removeprefix("##")
        .removesuffix("</w>")
        .translate(str.maketrans("␣▁Ġ↵Ċ⇥", "   \n\n\t"))
    )
    return Token(bare.encode(), query.startswith("##"), query.endswith("</w>"))


def search(tokens: Sequence[Token], query: str) -> list[int]:
    """The token with this id, if it is a number, then those that hold this text.

    Those with the very same capitals come first, and then the shortest.
    """
    typed, meant = query.encode().lower(), _unspelled(query)
    exact, meant = meant.content, meant._replace(content=meant.content.lower())

    def matches(token: Token) -> bool:
        content = token.content.lower()
        if typed in content:
            return True
        if meant.continues and not (token.continues and content.startswith(meant.content)):
            return False
        if meant.ends and not (token.ends and content.endswith(meant.content)):
            return False
        return meant.content in content

    found = [id for id, token in enumerate(tokens) if matches(token)]
    if query:
        found.sort(key=lambda id: (exact not in tokens[id].content, len(tokens[id].content)))
    is_id = regex.fullmatch("[0-9]{1,9}", query) and int(query) < len(tokens)
    return list(dict.fromkeys([int(query), *found])) if is_id else found


def unreachable_tokens(tokenizer: Tokenizer) -> list[int]:
    """The ids of the tokens that the model does not give, even for their own text.

    Special and added tokens are not counted.
    """
    check_tokenizer(tokenizer, "has no tokens")
    if (encoder := tokenizer.replay_encoder) is None:  # such a model only looks words up
        return []
    ordinary = ((id, t) for id, t in enumerate(encoder.tokens) if t.kind == "text" and t.content)
    return [id for id, token in ordinary if not encoder.reaches(token)]


class Ranked(NamedTuple):
    ids: list[int]  # the tokens that occur, commonest first
    counts: list[int]
    top: int  # a hundredth of the vocabulary
    top_share: float  # of the text


def by_frequency(usage: Ints) -> Ranked:
    ids = np.argsort(-usage, kind="stable")[: np.count_nonzero(usage)]
    top = max(len(usage) // 100, 1)
    top_share = float(usage[ids[:top]].sum() / usage.sum())
    return Ranked(ids.tolist(), usage[ids].tolist(), top, top_share)
