"""The tokens that training starts from, and how a word is written in them."""

from collections.abc import Collection, Sequence

from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import END, PRINTABLE, UNKNOWN, Token


def first_tokens(pipeline: Pipeline, words: Collection[str], *, hashes: bool) -> list[Token]:
    """The vocabulary before any merge. With `hashes`, all but a word's first symbol are ##."""
    if pipeline.alphabet == "bytes":
        order = PRINTABLE if pipeline.byte_order == "printable" else range(256)
        first = later = [bytes([byte]) for byte in order]
    else:
        first, later = _characters(pipeline, words, hashes=hashes)
    has_fallback = pipeline.alphabet == "characters" and pipeline.byte_fallback

    # First, what stands in for unknown text. WordPiece gives up on long words, even with bytes.
    tokens = []
    if pipeline.alphabet == "characters" or hashes:
        tokens.append(UNKNOWN)
    if has_fallback:
        tokens += [Token(bytes([byte]), kind="fallback") for byte in range(256)]

    # Then the symbols, in each form that they can take.
    tokens += [Token(content) for content in first]
    if hashes:
        tokens += [Token(content, continues=True) for content in later]
    if pipeline.boundary == "glued":
        tokens += [Token(content, ends=True) for content in first]

    # Fallback bytes have no glued form, so there too the marker must be able to stand alone.
    if pipeline.boundary == "end" or (pipeline.boundary == "glued" and has_fallback):
        tokens.append(END)
    return tokens


def _characters(
    pipeline: Pipeline, words: Collection[str], *, hashes: bool
) -> tuple[list[bytes], list[bytes]]:
    """The characters that need a plain token, and those that occur after a word's first."""
    later = set("".join(word[1:] for word in words))
    first = {word[0] for word in words}
    if not hashes:
        first |= later  # one token serves for both
    if pipeline.leads_with_space:
        first.add(" ")  # so that a boundary is never unknown
    return sorted(map(str.encode, first)), sorted(map(str.encode, later))


class Alphabet:
    """Writes words as the ids of single characters or bytes."""

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        self.pipeline = pipeline
        self.unknown = next((id for id, t in enumerate(tokens) if t.kind == "unknown"), -1)
        self.fallback = {t.content[0]: id for id, t in enumerate(tokens) if t.kind == "fallback"}
        self.end = tokens.index(END) if END in tokens else -1

        # The id of each single symbol, in its three forms: `w`, `##w` and `w</w>`.
        self.plain: dict[str | int, int] = {}
        self.continuing: dict[str | int, int] = {}
        self.ending: dict[str | int, int] = {}
        for id, (content, continues, ends, kind) in enumerate(tokens):
            if kind != "text" or len(content) > 4:  # no character has more than four bytes
                continue
            units = content if pipeline.alphabet == "bytes" else content.decode()
            if len(units) != 1:
                continue
            if continues:
                self.continuing[units[0]] = id
            elif ends:
                self.ending[units[0]] = id
            else:
                self.plain[units[0]] = id

    @property
    def size(self) -> int:
        """In a vocabulary that was trained here, the alphabet has the first ids."""
        tables = self.fallback, self.plain, self.continuing, self.ending
        return 1 + max(self.unknown, self.end, *(id for table in tables for id in table.values()))

    def symbols(self, word: str) -> list[int]:
        """`low` is l, o, w, </w> under one pipeline, and l, ##o, ##w under another."""
        units = word.encode() if self.pipeline.alphabet == "bytes" else word
        # Write every symbol as if it were inside the word, then mend the two ends.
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
        """Spell each unknown character in fallback bytes, if there are any."""
        if not self.fallback:
            return [id for id in ids if id >= 0]  # with no [UNK] either, libraries drop the symbol
        known = []
        for character, id in zip(word, ids, strict=True):
            if id == self.unknown:
                known += [self.fallback[byte] for byte in character.encode()]
            else:
                known.append(id)
        lost_marker = self.pipeline.boundary == "glued" and ids[-1] == self.unknown
        return [*known, self.end] if lost_marker else known
