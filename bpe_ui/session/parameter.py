"""The kinds of link parameter. params.py declares each one."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass

SHARED = ()  # as `pages`: one value, which follows the visitor from page to page


@dataclass(frozen=True)
class Parameter:
    name: str
    pages: tuple[str, ...]  # by path; each of them keeps a value of its own
    meaning: str
    _: KW_ONLY
    is_typed: bool = False  # a person's own words, which stay out of the address bar
    resets: tuple[str, ...] = ()  # the parameters that a change makes stale
    keeps_corpus: bool = False  # it was chosen for the corpus on screen, so that stays too


# A default or a list of options that is None depends on the corpus, so the page supplies it.


@dataclass(frozen=True)
class Text(Parameter):
    default: str | None = ""


@dataclass(frozen=True)
class Switch(Parameter):
    default: bool = False


@dataclass(frozen=True)
class Number(Parameter):
    default: int | None = None
    low: int = 0
    high: int = 10**9


@dataclass(frozen=True)
class Choice(Parameter):
    options: Collection[str] | None = None
    default: str | None = None
