"""The ways to normalise text and to split it into words."""

import math
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import NamedTuple

import regex

from bpe_core.errors import InputError

NORMALISERS: dict[str, Callable[[str], str]] = {
    "none": lambda text: text,
    # Python alone writes a final Σ as ς; real tokenizers lowercase each letter by itself.
    "lowercase": lambda text: text.replace("Σ", "σ").lower(),
    "nfc": lambda text: unicodedata.normalize("NFC", text),
    "nfkc": lambda text: unicodedata.normalize("NFKC", text),
    "strip-accents": lambda text: regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text)),
}


class Split(NamedTuple):
    word: str  # a regex for one word
    gap: str = ""  # a regex for what is thrown away between words


_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
SPLITS = {
    "whitespace": Split(r"\S+", gap=r"\s+"),
    "spaces": Split(r"[^ \r\n]+", gap=r"[ \r\n]+"),
    "bert": Split(rf"[^\s{_PUNCTUATION}]+|[{_PUNCTUATION}]", gap=r"\s+"),
    "gpt2": Split(r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"),
    "gpt4": Split(
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
    "before-space": Split(r" [^ ]*|[^ ]+"),
    "none": Split(r"[\s\S]+"),
    "custom": Split(""),
}


@lru_cache(maxsize=16)
def compile_custom(pattern: str) -> regex.Pattern[str]:
    if not 0 < len(pattern) <= 500:
        raise InputError(r"A split regex needs 1 to 500 characters. Try \w+|\S.")
    if regex.search(r"(?<!\\)(\\\\)*\(\?([\w-]*[xr][\w-]*[:)]|#)", pattern):
        raise InputError("A split regex cannot have comments, or the flags x or r. Remove them.")
    # Compiling unrolls counted repeats, so those of groups can multiply and fill the memory.
    repeats = regex.findall(r"(\)?)\{([0-9]+)[,}]", pattern)
    single = max((int(count) for group, count in repeats if not group), default=1)
    if math.prod(int(count) or 1 for group, count in repeats if group) * max(single, 1) > 100_000:
        raise InputError("The split regex has repeat counts that are too large. Use + or *.")
    try:
        return regex.compile(pattern)
    except Exception as error:  # besides regex.error, odd patterns raise several built-in kinds
        raise InputError(
            f"The split regex is not valid: {error}. Mend it, or choose a built-in split."
        ) from None


_seconds_left: ContextVar[float | None] = ContextVar("seconds left", default=None)


@contextmanager
def one_time_limit() -> Iterator[None]:
    """All the custom splits inside share one second, plus two for each million characters."""
    outermost = _seconds_left.set(1.0) if _seconds_left.get() is None else None
    try:
        yield
    finally:
        if outermost:
            _seconds_left.reset(outermost)


@one_time_limit()
def split_custom(pattern: str, text: str) -> list[str]:
    """Each match is a word, and so is each stretch between matches: no text is dropped."""
    seconds, start = (_seconds_left.get() or 0) + (len(text) + 30) / 5e5, time.thread_time()
    words, done = [], 0
    try:
        for match in compile_custom(pattern).finditer(
            text, timeout=max(seconds, 1e-6), concurrent=True
        ):
            for cut in match.span():
                if cut > done:
                    words.append(text[done:cut])
                    done = cut
    except (TimeoutError, MemoryError):
        raise InputError(
            "The split regex is too slow, and was stopped. "
            "Remove repeats inside repeats, such as (a+)+, or choose a built-in split."
        ) from None
    _seconds_left.set(seconds - (time.thread_time() - start))
    return [*words, text[done:]] if done < len(text) else words
