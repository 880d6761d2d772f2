"""A BPE tokenizer is saved as its tokens and its list of merges."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from bpe_core.formats.model_file import Json
from bpe_core.formats.saved import Names, Saved
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token


@dataclass(frozen=True)
class SavedBPE(Saved):
    merges: Mapping[Pair, int]  # the id that each pair makes

    algorithm = "BPE"
    looks_up_pieces = False  # only single symbols

    @property
    def pairs(self) -> list[Pair]:
        return list(self.merges)

    def to_record(self) -> Json:
        return {"merges": self.pairs}

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        ids = {token: id for id, token in enumerate(tokens)}
        merges = {(a, b): ids[tokens[a].join(tokens[b])] for a, b in record["merges"]}
        return cls(pipeline, tokens, merges)

    def obstacle(self) -> str:
        return ""  # the format has bytes for BPE

    def to_model(self, names: Names) -> Json:
        by_bytes = self.pipeline.alphabet == "bytes"
        return {
            "type": "BPE",
            "dropout": None,
            "unk_token": None if by_bytes else names.by_id[names.unknown],
            "continuing_subword_prefix": None,
            "end_of_word_suffix": names.suffix if self.pipeline.boundary == "glued" else None,
            "fuse_unk": False,
            "byte_fallback": self.pipeline.byte_fallback and not by_bytes,
            "vocab": names.vocab,
            "merges": [[names.by_id[left], names.by_id[right]] for left, right in self.merges],
        }
