"""Each stage that a text goes through, and what it loses at which."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain, groupby
from typing import NamedTuple

import regex

from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.token import Token

WINDOW, WINDOWS = 300, 10


class Changes(NamedTuple):
    found: list[tuple[str, str]]  # (what was there, what is there after)
    goes_on: bool  # there are more differences, further on than was searched


class Loss(NamedTuple):
    stage: str
    changes: Changes


@dataclass(frozen=True)
class Stages:
    normalised: str
    words: list[Token]  # each word as if it were one token
    symbols: list[int]
    ids: list[int]
    decoded: str
    losses: list[Loss]
    is_followed: bool = True  # if not, only the ids and their decoding are known


def changes(before: str, after: str) -> Changes:
    """The distinct differences, found a window at a time, since comparing is quadratic."""
    found: dict[tuple[str, str], None] = {}
    for _ in range(WINDOWS):
        start = agreement(before, after)
        before, after = before[start:], after[start:]
        pairs = _aligned(before[:WINDOW], after[:WINDOW])
        if max(len(before), len(after)) > WINDOW:  # the two windows end at different places
            alike = [place for place, (was, now) in enumerate(pairs) if was == now != ""]
            pairs = pairs[: alike[-1] + 1] if alike else pairs
        for is_same, group in groupby(pairs, lambda pair: pair[0] == pair[1]):
            was, now = map("".join, zip(*group, strict=True))
            before, after = before[len(was) :], after[len(now) :]
            if not is_same:
                same = agreement(was, now)
                found[was[same:], now[same:]] = None
    return Changes(list(found), before != after)


def _aligned(before: str, after: str) -> list[tuple[str, str]]:
    """Each part of a text, with what it became.

    Only the letters and signs guide this, without case or accents. Spaces are too common to tell
    where in the text we are, and matching them would misplace their neighbours.
    """
    old, new = (regex.findall(r"(\s*)(\S|\Z)", text) for text in (before, after))
    keys = [[unicodedata.normalize("NFD", c)[:1].lower() for _, c in each] for each in (old, new)]
    pairs: list[tuple[str, str]] = []
    for edit, a, b, c, d in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        was, now = [*chain(*old[a:b])], [*chain(*new[c:d])]
        pairs += zip(was, now, strict=True) if edit == "equal" else [("".join(was), "".join(now))]
    return [pair for pair in pairs if any(pair)]


def agreement(a: Sequence[object], b: Sequence[object]) -> int:
    """The length of what two texts, or two lists, start with alike."""
    differences = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


@shared_regex_budget()
def stages(tokenizer: Tokenizer, text: str, *, specials: bool = True) -> Stages:
    """The ids and their decoding are the tokenizer's own. Our encoder shows the steps."""
    replay_encoder = tokenizer.replay_encoder
    followed = replay_encoder and _own_stages(replay_encoder, text, specials=specials)
    if followed and replay_encoder is tokenizer:
        return followed
    ids = tokenizer.encode(text, specials=specials)
    decoded = tokenizer.decode(ids)
    losses = [Loss("encoding and decoding", changes(text, decoded))] if decoded != text else []
    if not followed or followed.ids != ids:
        return Stages(text, [], [], ids, decoded, losses, is_followed=False)
    if followed.decoded == decoded:
        return followed
    return replace(followed, decoded=decoded, losses=losses)  # it decodes by rules of its own


def _own_stages(tokenizer: WordTokenizer, text: str, *, specials: bool) -> Stages:
    pipeline, words = tokenizer.pipeline, tokenizer.words_as_tokens(text, specials=specials)
    segments = pipeline.segments(text, specials=specials)
    normalised = "".join(
        part if special else pipeline.normalised(part) for part, special in segments
    )
    spelled = {
        word: [tokenizer.ids[word]]
        if word.kind == "special"
        else tokenizer.alphabet.symbols(word.content.decode())
        for word in set(words)
    }
    symbols = [id for word in words for id in spelled[word]]
    ids = tokenizer.encode(text, specials=specials)
    rejoined, decoded = tokenizer.rejoin(words).decode(), tokenizer.decode(ids)
    steps = [
        ("normalising", text, normalised),
        ("splitting", normalised, rejoined),
        ("looking up symbols", rejoined, decoded),
    ]
    losses = [Loss(stage, changes(a, b)) for stage, a, b in steps if a != b and decoded != text]
    return Stages(normalised, words, symbols, ids, decoded, losses)


class Unknown(NamedTuple):
    """Why a text has unknown tokens."""

    missing: list[str]  # the characters that the alphabet lacks, if that is the cause
    known: list[str]


def why_unknown(tokenizer: WordTokenizer, text: str) -> Unknown | None:
    if tokenizer.alphabet.unknown not in tokenizer.encode(text):
        return None
    alphabet = tokenizer.alphabet
    known = dict.fromkeys(map(str, [*alphabet.plain, *alphabet.continuing]))
    words = (
        word.content.decode() for word in tokenizer.words_as_tokens(text) if word.kind == "text"
    )
    missing = [character for character in dict.fromkeys("".join(words)) if character not in known]
    return Unknown(missing, [character for character in known if character != " "])
