"""Conventions: rows of data that decide whose answer a run matches."""

from dataclasses import dataclass, field

from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_COUNT
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.ties import TIE_RULES


@dataclass(frozen=True)
class Convention:
    pipeline: Pipeline
    ties: str = "first"
    min_count: int = 1  # a pair that is rarer than this is never merged
    equals: str = field(default="", compare=False)  # whose answer it gives

    def __post_init__(self) -> None:
        if not isinstance(self.pipeline, Pipeline):
            raise InputError("pipeline must be a bpe_core.Pipeline. For a name, use convention=.")
        if self.ties not in tuple(TIE_RULES):
            raise InputError(
                f"There is no tie rule {self.ties!r}. Choose from {', '.join(TIE_RULES)}."
            )
        check_whole("The minimum count", self.min_count, 1, MAX_COUNT)


CONVENTIONS = {
    "plain": Convention(Pipeline(), equals="most tutorials"),
    "sennrich": Convention(Pipeline(boundary="end"), equals="the original BPE paper"),
    "subword-nmt": Convention(
        Pipeline(split="spaces", boundary="glued"),
        "greatest-spelled",
        2,
        equals="the subword-nmt tool",
    ),
    "gpt2": Convention(
        Pipeline(split="gpt2", alphabet="bytes", byte_order="printable", boundary="space"),
        "smallest-ids",
        equals="GPT-2",
    ),
    "minbpe": Convention(
        Pipeline(split="gpt4", alphabet="bytes", boundary="space"), equals="minbpe and tiktoken"
    ),
    "cs336": Convention(
        Pipeline(split="gpt2", alphabet="bytes", boundary="space"),
        "greatest",
        equals="Stanford's course CS336",
    ),
    # SentencePiece collapses spaces and line ends into one ▁, and cuts before each.
    "sentencepiece": Convention(
        Pipeline(split="spaces", boundary="metaspace"),
        "shortest",
        equals="SentencePiece, splitting only at spaces",
    ),
    "gage": Convention(
        Pipeline(split="none", alphabet="bytes"), "smallest", equals="Gage's compressor"
    ),
}
BERT = Convention(Pipeline(split="bert"))
