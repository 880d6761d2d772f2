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

# The regexes of real models that we open, but do not offer for training.
_LEAD, _ENDING = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
GPT4O = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}|{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN = SPLITS["gpt4"].word.replace(r"\p{N}{1,3}", r"\p{N}")
DEEPSEEK = (  # three splits, one after another
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"""
    r"| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
)
