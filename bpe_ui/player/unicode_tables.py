"""Unicode tables for JavaScript.

Python and JavaScript disagree about whitespace, about case, and about recently added characters.
So each character class of a regex is sent as explicit ranges of code points.
"""

import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import groupby

import numpy as np
import regex

_CHARACTER_CLASS = regex.compile(r"\[(?:\\.|[^\]\\])+\]|\\p\{\w+\}|\\[sS]")
_ANY_CASE = regex.compile(r"\(\?i:([^)]*)\)")


def _every_character() -> str:
    """A string of all characters, in which a character's index is its code point."""
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _ranges(spans: Iterable[tuple[int, int]]) -> str:
    return "[" + "".join(rf"\u{{{start:x}}}-\u{{{stop - 1:x}}}" for start, stop in spans) + "]"


@cache
def _as_ranges(one_character: str) -> str:
    return _ranges(run.span() for run in regex.finditer(f"{one_character}+", _every_character()))


def portable(pattern: str) -> str:
    """Translate one of our built-in regexes for JavaScript's `u` flag. Others may not work."""

    def any_case(group: regex.Match[str]) -> str:
        return "(?:" + regex.sub(r"\w", lambda c: _as_ranges(f"(?i:{c[0]})"), group[1]) + ")"

    return _ANY_CASE.sub(
        any_case, _CHARACTER_CLASS.sub(lambda found: _as_ranges(found[0]), pattern)
    )


def literal_pattern(text: str) -> str:
    """A regex for this text and no other."""
    return "".join(rf"\u{{{ord(character):x}}}" for character in text)


@cache
def _runs(property_of: Callable[[str], str]) -> list[tuple[str, int, int]]:
    runs, start = [], 0
    for value, run in groupby(map(property_of, _every_character())):
        stop = start + len(list(run))
        runs.append((value, start, stop))
        start = stop
    return runs


def class_where(property_of: Callable[[str], str], values: Collection[str]) -> str:
    """A class of the characters for which a function of `unicodedata` gives one of the values."""
    return _ranges((start, stop) for value, start, stop in _runs(property_of) if value in values)


def assigned_class() -> str:
    """A class of the characters that Python's `unicodedata` has heard of."""
    return "[^" + class_where(unicodedata.category, ["Cn"])[1:]


def case_changes(change: Callable[[str], str]) -> dict[str, str]:
    """What a change of case makes of each character that it alters."""
    cased = regex.findall(r"\p{Cased}", _every_character())
    return {character: new for character in cased if (new := change(character)) != character}
