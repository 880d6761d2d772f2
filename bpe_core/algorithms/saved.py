"""What the writers of files need of a tokenizer, and what they hand back to it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

Json = dict[str, Any]


class Names(NamedTuple):
    """How a tokenizer.json writes the tokens."""

    by_id: list[str]
    vocab: dict[str, int]  # without the last special tokens, so that they can be read as plain text
    unknown: int
    prefix: str  # of a token that continues a word
    suffix: str  # of a token that ends one


class Savable(Protocol):
    algorithm: str
    pipeline: Pipeline
    tokens: Sequence[Token]
    replays_merges: bool
    marks_continuations: bool

    def to_record(self) -> Json: ...

    def to_model(self, names: Names) -> Json: ...
