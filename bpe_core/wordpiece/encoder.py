"""WordPiece encoding: take the longest piece that fits, then go on from its end."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_core.wordpiece.saving import SavedWordPiece


class Attempt(NamedTuple):
    """The search for one piece."""

    rejected: list[Token]  # longest first
    found: int | None


class WordPieceTokenizer(WordTokenizer):
    algorithm = "WordPiece"
    longest_word = MAX_WORDPIECE_WORD  # another tool's file may name its own limit

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.unknown = next(id for id, token in enumerate(tokens) if token.kind == "unknown")

    def saved(self) -> SavedWordPiece:
        return SavedWordPiece(self.pipeline, self.tokens)

    @cached_property
    def pieces(self) -> tuple[dict[bytes, int], dict[bytes, int]]:
        """The pieces that start a word, and the ## pieces."""
        tables: tuple[dict[bytes, int], dict[bytes, int]] = {}, {}
        for id, token in enumerate(self.tokens):
            if token.kind == "text":
                tables[token.continues][token.content] = id
        return tables

    def too_long(self, word: str) -> bool:
        return len(word.encode() if self.pipeline.alphabet == "bytes" else word) > self.longest_word

    def cut(self, word: str) -> list[int]:
        if self.too_long(word):
            return [self.unknown]
        starting, continuing = self.pieces
        rest = word.encode()
        ids: list[int] = []
        while rest:
            pieces = continuing if ids else starting
            # Shorten what is left of the word until it is a piece.
            end = len(rest)
            while end and rest[:end] not in pieces:
                end -= 1
            if not end:
                return [self.unknown]  # one gap spoils the whole word
            ids.append(pieces[rest[:end]])
            rest = rest[end:]
        return ids

    def trace(self, word: str) -> Iterator[Attempt]:
        """`cut`, showing every prefix that it tries."""
        by_bytes = self.pipeline.alphabet == "bytes"
        units = [bytes([b]) for b in word.encode()] if by_bytes else [c.encode() for c in word]
        start = 0
        while start < len(units) and not self.too_long(word):
            rejected: list[Token] = []
            for end in range(len(units), start, -1):
                piece = Token(b"".join(units[start:end]), continues=start > 0)
                if (id := self.pieces[piece.continues].get(piece.content)) is not None:
                    yield Attempt(rejected, id)
                    start = end
                    break
                rejected.append(piece)
            else:
                yield Attempt(rejected, None)
                return

    @property
    def restores_spaces(self) -> bool:
        return self.pipeline.drops_whitespace  # with no other marker, ## shows where words begin

    def apart(self, left: Token, right: Token) -> bool:
        return not right.continues and not self.pipeline.leads_with_space
