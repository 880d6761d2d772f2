"""One guess at what the visitor's code does, short of its tie rule."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bpe_core.base.layout import check_words, lay_out
from bpe_core.checking.chains import BothSlips, MergesByReplace, OverlapsOnce
from bpe_core.merging.chain import Chain
from bpe_core.text.alphabet import Alphabet, first_tokens
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline

_CHAINS: dict[tuple[bool, bool], type[Chain]] = {
    (False, False): Chain,
    (True, False): OverlapsOnce,
    (False, True): MergesByReplace,
    (True, True): BothSlips,
}


@dataclass(frozen=True)
class Attempt:
    pipeline: Pipeline
    deleted: tuple[str, ...] = ()  # taken out of the text first, so that their neighbours meet
    pieces: str = ""  # a regex: the pipeline is given each match by itself
    suffix: str = ""  # added to each word, as ordinary characters
    each_word_once: bool = False
    overlaps_once: bool = False
    by_replace: bool = False

    @property
    def splitting(self) -> "Attempt":
        """Only what decides the words, so that attempts can share a split."""
        pipeline = self.pipeline
        boundary = pipeline.boundary if pipeline.leads_with_space else "none"
        plain = replace(pipeline, alphabet="bytes", boundary=boundary, end_marker="</w>")
        return Attempt(plain, self.deleted, self.pieces)

    @property
    def training(self) -> tuple[object, ...]:
        """Only what decides the merges, once the words are known."""
        pipeline = self.pipeline
        symbols = pipeline.alphabet, pipeline.byte_order, pipeline.boundary, pipeline.end_marker
        return *symbols, self.each_word_once, self.overlaps_once, self.by_replace

    def without_deleted(self, text: str) -> str:
        for string in self.deleted:
            text = text.replace(string, "")
        return text

    def split(self, parts: Mapping[str, int]) -> Counter[str]:
        if not (self.deleted or self.pieces):
            return Corpus(counts=parts).words(self.pipeline)
        pieces: Counter[str] = Counter()
        for part, count in parts.items():
            for text, is_special in self.pipeline.segments(self.without_deleted(part)):
                found = re.findall(self.pieces, text) if self.pieces else [text]
                for piece in () if is_special else found:
                    pieces[piece] += count
        return Corpus(counts=pieces).words(self.pipeline)

    def chain(self, split: Mapping[str, int]) -> Chain:
        words = {w + self.suffix: 1 if self.each_word_once else n for w, n in split.items()}
        check_words(words, self.pipeline.alphabet)
        tokens = first_tokens(self.pipeline, words, hashes=False)
        layout = lay_out(words, Alphabet(self.pipeline, tokens))
        return _CHAINS[self.overlaps_once, self.by_replace](layout, tokens, self.pipeline)
