"""A Unigram tokenizer is saved as its pieces and their log-probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bpe_core.formats.model_file import Json
from bpe_core.formats.saved import Names, Saved
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token


@dataclass(frozen=True)
class SavedUnigram(Saved):
    scores: Sequence[float]

    algorithm = "Unigram"

    def to_record(self) -> Json:
        return {"scores": self.scores}

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        scores = record["scores"]
        if not scores or len(scores) != len(tokens) or not all(map(math.isfinite, scores)):
            raise ValueError("The scores do not fit the tokens.")
        return cls(pipeline, tokens, scores)

    def obstacle(self) -> str:
        if any(token.kind == "fallback" for token in self.tokens):
            return "Unigram with byte fallback, where a typed <0x41> would be read as a byte"
        return super().obstacle()

    def to_model(self, names: Names) -> Json:
        pieces = [list(piece) for piece in zip(names.by_id, self.scores, strict=False)]
        return {"type": "Unigram", "unk_id": names.unknown, "vocab": pieces, "byte_fallback": False}
