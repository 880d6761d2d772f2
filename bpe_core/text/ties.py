"""When several pairs are equally good, a tie rule says which one is merged."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from bpe_core.text.token import Pair, Token


class Segmented(Protocol):
    """What a rule may look at: the corpus as it is cut now."""

    @property
    def tokens(self) -> Sequence[Token]: ...

    @property
    def spelled(self) -> Sequence[str]: ...

    def first_place(self, pair: Pair) -> int: ...


_INVERT = bytes(range(255, -1, -1))


@lru_cache(maxsize=4096)
def descending(content: bytes | str, is_marked: bool = False) -> str:
    """A key that sorts backwards. The character after the content puts `ab` before `a`."""
    data = content.encode() if isinstance(content, str) else content
    inverted = data.translate(_INVERT).decode("latin-1")
    return inverted + ("\u0101" if is_marked else "\u0102")


def _smallest(corpus: Segmented, pair: Pair) -> Any:
    return corpus.tokens[pair[0]], corpus.tokens[pair[1]]


def _greatest(corpus: Segmented, pair: Pair) -> Any:
    left, right = _smallest(corpus, pair)
    return descending(left.content, left.continues), descending(right.content, right.ends)


def _greatest_spelled(corpus: Segmented, pair: Pair) -> Any:
    return descending(corpus.spelled[pair[0]]), descending(corpus.spelled[pair[1]])


def _shortest(corpus: Segmented, pair: Pair) -> Any:
    joined = corpus.spelled[pair[0]] + corpus.spelled[pair[1]]
    return len(joined), joined


class TieRule(NamedTuple):
    key: Callable[[Segmented, Pair], Any]  # of tied pairs, the one with the smallest key wins
    reason: str  # ends the sentence "It wins because ..."


TIE_RULES = {
    "first": TieRule(lambda corpus, pair: corpus.first_place(pair), "it is seen first"),
    "smallest": TieRule(_smallest, "it comes first in byte order"),
    "greatest": TieRule(_greatest, "it comes last in byte order"),
    "greatest-spelled": TieRule(_greatest_spelled, "its spelling sorts last"),
    "smallest-ids": TieRule(lambda corpus, pair: pair, "its ids are the smallest"),
    "shortest": TieRule(_shortest, "its token is the shortest, or sorts first among the shortest"),
}
