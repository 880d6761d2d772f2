"""Each stage that a text goes through, and what it loses at which."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

import regex

from bpe_core.errors import InputError
from bpe_core.token import Token
from bpe_core.tokenizer import Tokenizer, WordTokenizer


class Loss(NamedTuple):
    stage: str
    changes: list[tuple[str, str]]  # (what was there, what is there after)


@dataclass(frozen=True)
class Stages:
    normalised: str
    words: list[Token]  # each word as if it were one token
    symbols: list[int]
    ids: list[int]
    decoded: str
    losses: list[Loss]


def changes(before: str, after: str, window: int = 600) -> list[tuple[str, str]]:
    """The distinct differences in the `window` characters from the first one."""
    start = len(commonprefix([before, after]))  # noqa: RUF071 (these are not paths)
    is_cut = max(len(before), len(after)) > start + window
    before, after = before[start : start + window], after[start : start + window]
    edits = SequenceMatcher(None, before, after, False).get_opcodes()
    if is_cut and len(edits) > 1:
        edits.pop()  # the windows end at different places
    return list(
        dict.fromkeys((before[a:b], after[c:d]) for op, a, b, c, d in edits if op != "equal")
    )


def stages(tokenizer: WordTokenizer, text: str, *, specials: bool = True) -> Stages:
    pipeline = tokenizer.pipeline
    normalised, words, symbols = "", [], []
    for segment, is_special in pipeline.segments(text, specials=specials):
        normalised += segment if is_special else pipeline.normalised(segment)
        if is_special:
            words.append(Token(segment.encode(), kind="special"))
            symbols.append(tokenizer.ids[words[-1]])
            continue
        for word in pipeline.words(segment):
            words.append(Token(word.encode(), ends=pipeline.boundary in ("end", "glued")))
            symbols += tokenizer.alphabet.symbols(word)
    ids = tokenizer.encode(text, specials=specials)
    rejoined, decoded = tokenizer.rejoin(words).decode(), tokenizer.decode(ids)
    steps = [
        ("normalising", text, normalised),
        ("splitting", normalised, rejoined),
        ("looking up symbols", rejoined, decoded),
    ]
    losses = [Loss(stage, changes(a, b)) for stage, a, b in steps if a != b and decoded != text]
    return Stages(normalised, words, symbols, ids, decoded, losses)


def read_ids(text: str, tokenizer: Tokenizer) -> list[int]:
    """Ids as people paste them: `[1, 2]`, `1 2` or `tensor([1, 2])`."""
    fields = regex.findall(r"[^\s,;\[\]()]+", regex.sub(r"^\s*(tensor|array)\(", "", text))
    for field in fields:
        if not regex.fullmatch("[0-9]{1,9}", field):
            raise InputError(
                f"{field[:20]!r} is not an id. Paste whole numbers, with spaces or commas between."
            )
    return tokenizer.checked(map(int, fields))
