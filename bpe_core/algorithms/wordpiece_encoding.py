"""Encoding with WordPiece: take the longest piece that fits, then go on from its end."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bpe_core.algorithms.saved import Json, Names
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token


class PieceSearch(NamedTuple):
    """The search for one piece."""

    rejected: list[Token]  # longest first
    found: int | None


class WordPieceTokenizer(WordTokenizer):
    algorithm = "WordPiece"
    marks_continuations = True

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.unknown = [token.kind for token in tokens].index("unknown")
        # Bytes can spell any word, so there is no reason to give up. A file names its own limit.
        self.longest_word = math.inf if pipeline.alphabet == "bytes" else MAX_WORDPIECE_WORD

    @cached_property
    def pieces(self) -> tuple[dict[bytes, int], dict[bytes, int]]:
        """The pieces that start a word, and the ## pieces."""
        tables: tuple[dict[bytes, int], dict[bytes, int]] = {}, {}
        for id, token in enumerate(self.tokens):
            if token.kind == "text":
                tables[token.continues][token.content] = id
        return tables

    @cached_property
    def longest_piece(self) -> int:
        return max(len(token.content) for token in self.tokens)

    def reaches(self, token: Token) -> bool:
        """The longest match in a piece's own text is that piece."""
        return not self.too_long(token.content.decode(errors="ignore"))

    def too_long(self, word: str) -> bool:
        return len(word.encode() if self.pipeline.alphabet == "bytes" else word) > self.longest_word

    def encode_word(self, word: str) -> list[int]:
        if self.too_long(word):
            return [self.unknown]
        starting, continuing = self.pieces
        text, start = word.encode(), 0
        ids: list[int] = []
        while start < len(text):
            pieces = continuing if ids else starting
            # Shorten what is left of the word until it is a piece.
            end = min(len(text), start + self.longest_piece)
            while end > start and text[start:end] not in pieces:
                end -= 1
            if end == start:
                return [self.unknown]  # one part with no piece makes the whole word unknown
            ids.append(pieces[text[start:end]])
            start = end
        return ids

    def trace(self, word: str) -> Iterator[PieceSearch]:
        """`encode_word`, showing every prefix that it tries."""
        by_bytes = self.pipeline.alphabet == "bytes"
        units = [bytes([b]) for b in word.encode()] if by_bytes else [c.encode() for c in word]
        start = 0
        while start < len(units) and not self.too_long(word):
            rejected: list[Token] = []
            for end in range(len(units), start, -1):
                piece = Token(b"".join(units[start:end]), continues=start > 0)
                if (id := self.pieces[piece.continues].get(piece.content)) is not None:
                    yield PieceSearch(rejected, id)
                    start = end
                    break
                rejected.append(piece)
            else:
                yield PieceSearch(rejected, None)
                return

    @property
    def restores_spaces(self) -> bool:
        return self.pipeline.drops_whitespace  # with no other marker, ## shows where words begin

    def apart(self, left: Token, right: Token) -> bool:
        return not right.continues and not self.pipeline.leads_with_space

    def to_model(self, names: Names) -> Json:
        return {
            "type": "WordPiece",
            "unk_token": names.by_id[names.unknown],
            "continuing_subword_prefix": names.prefix,
            "max_input_chars_per_word": MAX_WORDPIECE_WORD,
            "vocab": names.vocab,
        }
