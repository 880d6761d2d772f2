"""Looking through a large vocabulary."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from bpe_core.analysis.measures import RARE
from bpe_core.base.layout import Ints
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


def search(tokens: Sequence[Token], query: str) -> list[int]:
    """The token with this id, if it is a number, then those that hold this text, shortest first."""
    wanted = query.encode().lower()
    found = [id for id, token in enumerate(tokens) if wanted in token.content.lower()]
    if query:
        found.sort(key=lambda id: len(tokens[id].content))
    is_id = regex.fullmatch("[0-9]{1,9}", query) and int(query) < len(tokens)
    return list(dict.fromkeys([int(query), *found])) if is_id else found


class Ranked(NamedTuple):
    ids: list[int]  # the tokens that occur, commonest first
    counts: list[int]
    top: int  # a hundredth of the vocabulary
    top_share: float  # of the text
    rare: int


def by_frequency(usage: Ints) -> Ranked:
    ids = np.argsort(-usage, kind="stable")[: np.count_nonzero(usage)]
    top = max(len(usage) // 100, 1)
    top_share = float(usage[ids[:top]].sum() / usage.sum())
    return Ranked(ids.tolist(), usage[ids].tolist(), top, top_share, int((usage < RARE).sum()))
