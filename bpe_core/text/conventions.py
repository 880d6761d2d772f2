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
    called: str = field(default="", compare=False)  # as the subject of a sentence

    def __post_init__(self) -> None:
        if not isinstance(self.pipeline, Pipeline):
            raise InputError("pipeline must be a bpe_core.Pipeline. For a name, use convention=.")
        if self.ties not in tuple(TIE_RULES):
            raise InputError(
                f"There is no tie rule {self.ties!r}. Choose from {', '.join(TIE_RULES)}."
            )
        check_whole("The minimum count", self.min_count, 1, MAX_COUNT)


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
