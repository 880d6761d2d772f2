"""The tokens that training starts from, and how a word is written in them."""

from collections.abc import Collection, Sequence

from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import END, PRINTABLE, UNKNOWN, Token


def first_tokens(pipeline: Pipeline, words: Collection[str], *, hashes: bool) -> list[Token]:
    """The vocabulary before any merge. With `hashes`, all but a word's first symbol are ##."""
    tokens = []
    if pipeline.alphabet == "bytes":
        order = PRINTABLE if pipeline.byte_order == "printable" else range(256)
        first = later = [bytes([byte]) for byte in order]
        if hashes:
            tokens.append(UNKNOWN)  # WordPiece gives up on long words, even with every byte
    else:
        if pipeline.byte_fallback:
            tokens += [Token(bytes([byte]), kind="fallback") for byte in range(256)]
        tokens.insert(0, UNKNOWN)
        starts = {word[0] for word in words} if hashes else set("".join(words))
        if pipeline.leads_with_space:
            starts.add(" ")  # so that a boundary is never unknown
        first = [character.encode() for character in sorted(starts)]
        later = [character.encode() for character in sorted(set("".join(w[1:] for w in words)))]
    tokens += [Token(content) for content in first]
    if hashes:
        tokens += [Token(content, continues=True) for content in later]
    if pipeline.boundary == "glued":
        tokens += [Token(content, ends=True) for content in first]
    # Fallback bytes have no glued form, so there too the marker must be able to stand alone.
    if pipeline.boundary == "end" or (
        pipeline.boundary == "glued" and tokens[1].kind == "fallback"
    ):
        tokens.append(END)
    return tokens


class Alphabet:
    """Writes words as the ids of single characters or bytes."""

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        self.pipeline = pipeline
        self.unknown = next((id for id, t in enumerate(tokens) if t.kind == "unknown"), -1)
        self.fallback = {t.content[0]: id for id, t in enumerate(tokens) if t.kind == "fallback"}
        self.end = tokens.index(END) if END in tokens else -1
        self.plain: dict[str | int, int] = {}
        self.continuing: dict[str | int, int] = {}
        self.ending: dict[str | int, int] = {}
        for id, (content, continues, ends, kind) in enumerate(tokens):
            if kind == "text" and len(content) <= 4:
                units = content if pipeline.alphabet == "bytes" else content.decode()
                if len(units) == 1:
                    table = self.continuing if continues else self.ending if ends else self.plain
                    table[units[0]] = id

    def symbols(self, word: str) -> list[int]:
        """`low` is l, o, w, </w> under one pipeline, and l, ##o, ##w under another."""
        units = word.encode() if self.pipeline.alphabet == "bytes" else word
        unknown, table = self.unknown, self.continuing or self.plain
        ids = [table.get(unit, unknown) for unit in units]
        if self.continuing:
            ids[0] = self.plain.get(units[0], unknown)
        if self.pipeline.boundary == "glued":
            ids[-1] = self.ending.get(units[-1], unknown)
        if unknown in ids:
            ids = self._stand_ins(word, ids)
        if self.pipeline.boundary == "end":
            ids.append(self.end)
        return ids

    def _stand_ins(self, word: str, ids: list[int]) -> list[int]:
        if not self.fallback:
            return [id for id in ids if id >= 0]  # with no [UNK] either, libraries drop the symbol
        known = []
        for character, id in zip(word, ids, strict=True):
            known += [self.fallback[b] for b in character.encode()] if id == self.unknown else [id]
        lost_marker = self.pipeline.boundary == "glued" and ids[-1] == self.unknown
        return [*known, self.end] if lost_marker else known
