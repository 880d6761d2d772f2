"""A convention is a pipeline and a tie rule. It decides whose answer a run matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_COUNT
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token


class Segmented(Protocol):
    """What a rule may look at: the corpus as it is segmented now."""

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


TieKey = Callable[[Segmented, Pair], Any]


class TieRule(NamedTuple):
    """When several pairs are equally good, it says which one is merged."""

    key: TieKey  # of tied pairs, the one with the smallest key wins
    reason: str  # ends the sentence "It wins because ..."


TIE_RULES = {
    "first": TieRule(lambda corpus, pair: corpus.first_place(pair), "it is seen first"),
    "smallest": TieRule(_smallest, "it comes first in byte order"),
    "greatest": TieRule(_greatest, "it comes last in byte order"),
    "greatest-spelled": TieRule(_greatest_spelled, "its spelling sorts last"),
    "smallest-ids": TieRule(lambda corpus, pair: pair, "its ids are the smallest"),
    "shortest": TieRule(_shortest, "its token is the shortest, or sorts first among the shortest"),
}


@dataclass(frozen=True)
class Convention:
    pipeline: Pipeline
    ties: str = "first"
    min_count: int = 1  # a pair that is rarer than this is never merged
    equals: str = field(default="", compare=False)  # whose answer it gives
    called: str = field(default="", compare=False)  # as the subject of a sentence

    def __post_init__(self) -> None:
        if not isinstance(self.pipeline, Pipeline):
            raise InputError("pipeline must be a bpe_core.Pipeline. For a name, use convention=.")
        if self.ties not in tuple(TIE_RULES):
            raise InputError(
                f"There is no tie rule {self.ties!r}. Choose from {', '.join(TIE_RULES)}."
            )
        check_whole("The minimum count", self.min_count, 1, MAX_COUNT)

    def amended(self, specials: Any = None, **parts: Any) -> "Convention":
        """With the parts that are not None replaced. The pipeline checks the special tokens."""
        rules = replace(self, **{name: part for name, part in parts.items() if part is not None})
        if specials is None:
            return rules
        return replace(rules, pipeline=replace(rules.pipeline, specials=specials))


CONVENTIONS = {
    "plain": Convention(Pipeline(), equals="most tutorials", called="plain BPE"),
    "sennrich": Convention(
        Pipeline(boundary="end"), equals="the original BPE paper", called="the paper's code"
    ),
    "subword-nmt": Convention(
        Pipeline(split="spaces", boundary="glued"),
        "greatest-spelled",
        2,
        equals="the subword-nmt tool",
        called="subword-nmt",
    ),
    "gpt2": Convention(
        Pipeline(split="gpt2", alphabet="bytes", byte_order="printable", boundary="space"),
        "smallest-ids",
        equals="GPT-2",
        called="GPT-2's convention",
    ),
    "minbpe": Convention(
        Pipeline(split="gpt4", alphabet="bytes", boundary="space"),
        equals="minbpe and tiktoken",
        called="minbpe",
    ),
    "cs336": Convention(
        Pipeline(split="gpt2", alphabet="bytes", boundary="space"),
        "greatest",
        equals="Stanford's course CS336",
        called="CS336",
    ),
    # SentencePiece collapses spaces and line ends into one ▁, and cuts before each.
    "sentencepiece": Convention(
        Pipeline(split="spaces", boundary="metaspace"),
        "shortest",
        equals="SentencePiece, splitting only at spaces",
        called="SentencePiece",
    ),
    "gage": Convention(
        Pipeline(split="none", alphabet="bytes"),
        "smallest",
        equals="Gage's compressor",
        called="Gage's compressor",
    ),
}
BERT = Convention(Pipeline(split="bert"))


def named_convention(name: str | None, **parts: Any) -> Convention:
    if name not in (None, *CONVENTIONS):
        raise InputError(f"There is no convention {name!r}. Choose from {', '.join(CONVENTIONS)}.")
    return CONVENTIONS[name or "plain"].amended(**parts)
