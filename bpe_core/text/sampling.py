"""A stream of text, with word counts among it: in blocks, and an even sample of those."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import cast

from bpe_core.text.blocks import blocks
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline

SAMPLE_BLOCK = 50_000  # characters


def in_blocks(
    pieces: Iterable[str | Corpus], pipeline: Pipeline, size: int
) -> Iterator[str | Corpus]:
    """The text, cut again where the pipeline allows it. Counts pass through."""
    for is_text, group in groupby(pieces, lambda piece: isinstance(piece, str)):
        if is_text:
            yield from blocks(cast(Iterable[str], group), pipeline, size)
        else:
            yield from group


class EvenSample:
    """Evenly spaced blocks of a text whose length is not known beforehand."""

    def __init__(self, most: int, every: int = 1) -> None:
        """It takes one block in `every`, or fewer, so as to hold at most `most` characters."""
        self.most, self.every = most, every
        self.blocks: list[str] = []

    @property
    def corpus(self) -> Corpus:
        return Corpus("".join(self.blocks))

    def rest(self, pieces: Iterable[str | Corpus], pipeline: Pipeline) -> Iterator[str | Corpus]:
        """All that it does not take."""
        number = length = 0
        for block in in_blocks(pieces, pipeline, SAMPLE_BLOCK):
            number += isinstance(block, str)
            if not isinstance(block, str) or number % self.every:
                yield block
                continue
            self.blocks.append(block)
            if (length := length + len(block)) > self.most and self.blocks[1:]:
                yield from self.blocks[::2]  # it gives every other block back
                self.blocks, self.every = self.blocks[1::2], 2 * self.every
                length = sum(map(len, self.blocks))
