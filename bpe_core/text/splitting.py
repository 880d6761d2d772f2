"""The ways to normalise text and to split it into words."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex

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
