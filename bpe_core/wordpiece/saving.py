"""A WordPiece tokenizer is saved as its tokens alone: encoding never looks at the merges."""

from dataclasses import dataclass
from typing import Self

from bpe_core.formats.model_file import Json
from bpe_core.formats.saved import Names, Saved
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token


@dataclass(frozen=True)
class SavedWordPiece(Saved):
    algorithm = "WordPiece"
    marks_continuations = True

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        if not any(token.kind == "unknown" for token in tokens):
            raise ValueError("WordPiece needs an unknown token.")
        return cls(pipeline, tokens)

    def to_model(self, names: Names) -> Json:
        return {
            "type": "WordPiece",
            "unk_token": names.by_id[names.unknown],
            "continuing_subword_prefix": names.prefix,
            "max_input_chars_per_word": MAX_WORDPIECE_WORD,
            "vocab": names.vocab,
        }
