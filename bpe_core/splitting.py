"""The ways to normalise text and to split it into words."""

import math
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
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
    # Compiling unrolls counted repeats, so nested ones can fill the memory.
    repeats = [
        int(count) or 1 for count in regex.findall(r"\{([0-9]+)[,}]", "".join(pattern.split()))
    ]
    if math.prod(repeats) > 100_000:
        raise InputError("The split regex has repeat counts that are too large. Use + or *.")
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise InputError(
            f"The split regex is not valid: {error}. Mend it, or choose a built-in split."
        ) from None


def split_custom(pattern: str, text: str) -> list[str]:
    """Each match is a word, and so is each stretch between matches: no text is dropped."""
    seconds = 1 + len(text) / 1e6
    try:
        matches = compile_custom(pattern).finditer(text, timeout=seconds, concurrent=True)
        cuts = sorted({0, len(text), *(cut for match in matches for cut in match.span())})
    except (TimeoutError, MemoryError):
        raise InputError(
            f"The split regex is too slow: it had not finished after {seconds:.0f} s. "
            "Remove repeats inside repeats, such as (a+)+, or choose a built-in split."
        ) from None
    return [text[start:end] for start, end in pairwise(cuts)]
