"""Tie rules and conventions: rows of data that decide whose answer a run matches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_COUNT
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair

if TYPE_CHECKING:
    from bpe_core.merging.chain import Chain

_INVERT = bytes(range(255, -1, -1))


@lru_cache(maxsize=4096)
def _descending(content: bytes | str, is_marked: bool = False) -> str:
    """A key that sorts backwards. The character after the content puts `ab` before `a`."""
    data = content.encode() if isinstance(content, str) else content
    return data.translate(_INVERT).decode("latin-1") + chr(0x102 - is_marked)


def _smallest(chain: "Chain", pair: Pair) -> Any:
    return chain.tokens[pair[0]], chain.tokens[pair[1]]


def _greatest(chain: "Chain", pair: Pair) -> Any:
    left, right = _smallest(chain, pair)
    return _descending(left.content, left.continues), _descending(right.content, right.ends)


def _greatest_spelled(chain: "Chain", pair: Pair) -> Any:
    return _descending(chain.spelled[pair[0]]), _descending(chain.spelled[pair[1]])


def _shortest(chain: "Chain", pair: Pair) -> Any:
    joined = chain.spelled[pair[0]] + chain.spelled[pair[1]]
    return len(joined), joined


class TieRule(NamedTuple):
    key: Callable[["Chain", Pair], Any]  # of tied pairs, the one with the smallest key wins
    reason: str  # ends the sentence "It wins because ..."


TIE_RULES = {
    "first": TieRule(lambda chain, pair: chain.first_place(pair), "it is seen first"),
    "smallest": TieRule(_smallest, "it comes first in byte order"),
    "greatest": TieRule(_greatest, "it comes last in byte order"),
    "greatest-spelled": TieRule(_greatest_spelled, "its spelling sorts last"),
    "smallest-ids": TieRule(lambda chain, pair: pair, "its ids are the smallest"),
    "shortest": TieRule(_shortest, "its token is the shortest, or sorts first among the shortest"),
}


@dataclass(frozen=True)
class Convention:
    pipeline: Pipeline
    ties: str = "first"
    min_count: int = 1  # a pair that is rarer than this is never merged

    def __post_init__(self) -> None:
        if not isinstance(self.pipeline, Pipeline):
            raise InputError("pipeline must be a bpe_core.Pipeline. For a name, use convention=.")
        if self.ties not in tuple(TIE_RULES):
            raise InputError(
                f"There is no tie rule {self.ties!r}. Choose from {', '.join(TIE_RULES)}."
            )
        check_whole("The minimum count", self.min_count, 1, MAX_COUNT)


CONVENTIONS = {
    "plain": Convention(Pipeline()),
    "sennrich": Convention(Pipeline(boundary="end")),
    "subword-nmt": Convention(Pipeline(split="spaces", boundary="glued"), "greatest-spelled", 2),
    "gpt2": Convention(
        Pipeline(split="gpt2", alphabet="bytes", byte_order="printable", boundary="space"),
        "smallest-ids",
    ),
    "minbpe": Convention(Pipeline(split="gpt4", alphabet="bytes", boundary="space")),
    "cs336": Convention(Pipeline(split="gpt2", alphabet="bytes", boundary="space"), "greatest"),
    # SentencePiece collapses spaces and line ends into one ▁, and cuts before each.
    "sentencepiece": Convention(Pipeline(split="spaces", boundary="metaspace"), "shortest"),
    "gage": Convention(Pipeline(split="none", alphabet="bytes"), "smallest"),
}
BERT = Convention(Pipeline(split="bert"))
