"""A stream of text, with word counts among it: in blocks, and an even sample of those."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import cast

from bpe_core.text.blocks import blocks
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline

_TO_A_SPACE = re.compile(r"\A\S{0,30}(?=\s)|\s\S{0,30}\Z")  # the halves of words at both ends
Pieces = Iterable[str | Corpus]
Sampled = Callable[[Pieces, Pipeline], Pieces]  # takes samples from a text as it passes
SAMPLE_BLOCK = 50_000  # characters


def in_blocks(pieces: Pieces, pipeline: Pipeline, size: int) -> Iterator[str | Corpus]:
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

    def rest(self, pieces: Pieces, pipeline: Pipeline, *, copies: bool = False) -> Pieces:
        """All that it does not take, which is everything if it only `copies`."""
        number = length = 0
        for block in in_blocks(pieces, pipeline, SAMPLE_BLOCK):
            number += isinstance(block, str)
            if not isinstance(block, str) or number % self.every:
                yield block
                continue
            self.blocks.append(block)
            length += len(block)
            if copies:
                yield block
            if length > self.most and len(self.blocks) > 1:
                if not copies:
                    yield from self.blocks[::2]  # it gives every other block back
                self.blocks, self.every = self.blocks[1::2], 2 * self.every
                length = sum(map(len, self.blocks))


def even_sample(text: str, most: int) -> str:
    """All of a text, or about `most` characters of it, in 200 stretches that end with a word."""
    if len(text) <= most:
        return text
    starts = (len(text) * part // 200 for part in range(200))
    return "".join(_TO_A_SPACE.sub("", text[start : start + most // 200]) for start in starts)
