"""What Python knows of characters, written out for JavaScript.

The two disagree about `\\s`, about case, and about every character that is newer than one of them.
So a regex travels with each of its classes spelled as ranges of code points.
"""

import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import groupby

import numpy as np
import regex

_CLASS = regex.compile(r"\[(?:\\.|[^\]\\])+\]|\\p\{\w+\}|\\[sS]")
_ANY_CASE = regex.compile(r"\(\?i:([^)]*)\)")


def _every_character() -> str:
    """Each stands at its own code point."""
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _ranges(spans: Iterable[tuple[int, int]]) -> str:
    return "[" + "".join(rf"\u{{{start:x}}}-\u{{{stop - 1:x}}}" for start, stop in spans) + "]"


@cache
def _spelled_out(one_character: str) -> str:
    return _ranges(run.span() for run in regex.finditer(f"{one_character}+", _every_character()))


def portable(pattern: str) -> str:
    """One of our own regexes, for JavaScript's `u` flag. It cannot translate just any regex."""

    def any_case(group: regex.Match[str]) -> str:
        return "(?:" + regex.sub(r"\w", lambda c: _spelled_out(f"(?i:{c[0]})"), group[1]) + ")"

    return _ANY_CASE.sub(any_case, _CLASS.sub(lambda found: _spelled_out(found[0]), pattern))


def exactly(text: str) -> str:
    """A regex for this text and no other."""
    return "".join(rf"\u{{{ord(character):x}}}" for character in text)


@cache
def _runs(property_of: Callable[[str], str]) -> list[tuple[str, int, int]]:
    runs, start = [], 0
    for value, run in groupby(map(property_of, _every_character())):
        runs.append((value, start, start := start + len(list(run))))
    return runs


def having(property_of: Callable[[str], str], values: Collection[str]) -> str:
    """A class of the characters for which a function of `unicodedata` gives one of the values."""
    return _ranges((start, stop) for value, start, stop in _runs(property_of) if value in values)


def assigned() -> str:
    """A class of the characters that Python's `unicodedata` has heard of."""
    return "[^" + having(unicodedata.category, ["Cn"])[1:]


def changes(change: Callable[[str], str]) -> dict[str, str]:
    """What a change of case makes of each character that it alters."""
    cased = regex.findall(r"\p{Cased}", _every_character())
    return {character: new for character in cased if (new := change(character)) != character}
