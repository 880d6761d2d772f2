"""One guess at what a student's code does, as a trainer that can be run."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from bpe_core.algorithms.chain import Chain
from bpe_core.algorithms.run import GAP, NEVER, WordArrays, check_words, word_arrays
from bpe_core.algorithms.tokenizer import Alphabet, first_tokens
from bpe_core.checker.chunks import Chunking
from bpe_core.checker.incremental import Bug, Incremental
from bpe_core.limits import LIBRARY, Limits
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Pair, Token

SPACE = "\u2423"  # between symbols; the symbols themselves are in Latin-1, so none can hold it


class OverlapsOnce(Chain):
    """Counts `aaa` as one `a a`, as `str.count` does."""

    def __init__(self, layout: WordArrays, tokens: Sequence[Token], pipeline: Pipeline) -> None:
        super().__init__(layout, tokens, pipeline)
        self._recount(range(len(tokens)))

    def merge(self, pair: Pair) -> tuple[int, Collection[Pair]]:
        merged = super().merge(pair)
        self._recount([*pair, len(self.tokens) - 1])
        return merged

    def _recount(self, ids: Sequence[int]) -> None:
        for id in ids:
            if (id, id) in self.places:
                self.counts[id, id] = self.replacements((id, id))


class MergesByReplace(Chain):
    """Keeps each word as a string with spaces between its symbols, and merges by `str.replace`.

    So merging `t h` also turns `at he` into `athe`. Only the counts of the chain are kept up.
    """

    def __init__(self, layout: WordArrays, tokens: Sequence[Token], pipeline: Pipeline) -> None:
        super().__init__(layout, tokens, pipeline)
        is_marked = pipeline.boundary in END_MARKED
        self.marker = pipeline.end_marker.encode().decode("latin-1") if is_marked else ""
        self.names = [*map(self.name_of, tokens)]
        self.id_of = _Ids(self)
        self.words = [
            SPACE + SPACE.join([self.names[id] for id in ids]) + SPACE
            for is_gap, ids in groupby(self.id, GAP.__eq__)
            if not is_gap
        ]
        self.times: list[int] = layout.counts.tolist()
        # The words in which two bytes meet, so that a merge need not look through them all.
        self.words_with: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            for junction in set(pairwise(word.replace(SPACE, ""))):
                self.words_with[junction].append(index)

    def name_of(self, token: Token) -> str:
        return token.content.decode("latin-1") + self.marker * token.ends

    def pairs_in(self, word: str) -> Iterable[Pair]:
        return pairwise(map(self.id_of.__getitem__, word[1:-1].split(SPACE)))

    def first_place(self, pair: Pair) -> int:
        left, right = self.names[pair[0]], self.names[pair[1]]
        spaced = SPACE.join(["", left, right, ""])
        index = self.holding(spaced, left, right)[0]
        return index * NEVER + len(self.words[index].partition(spaced)[0].replace(SPACE, ""))

    def holding(self, spaced: str, left: str, right: str) -> list[int]:
        words = self.words
        return [index for index in self.words_with[left[-1:], right[:1]] if spaced in words[index]]

    def merge(self, pair: Pair) -> tuple[int, Collection[Pair]]:
        return self.replace(self.names[pair[0]], self.names[pair[1]])

    def replace(self, left: str, right: str) -> tuple[int, Collection[Pair]]:
        spaced, replaced = left + SPACE + right, 0
        change: defaultdict[Pair, int] = defaultdict(int)
        for index in self.holding(spaced, left, right):
            old, times = self.words[index], self.times[index]
            new = self.words[index] = old.replace(spaced, left + right)
            replaced += times * (len(old) - len(new))
            for each in self.pairs_in(old):
                change[each] -= times
            for each in self.pairs_in(new):
                change[each] += times
        for each, by in change.items():
            self.counts[each] = self.counts.get(each, 0) + by
        return replaced, [each for each, by in change.items() if by > 0]


class _Ids(dict[str, int]):
    """Gives a symbol the next id when it is first seen, since one merge can make several."""

    def __init__(self, chain: MergesByReplace) -> None:
        super().__init__((name, id) for id, name in enumerate(chain.names))
        self.chain = chain

    def __missing__(self, name: str) -> int:
        chain, content = self.chain, name.removesuffix(self.chain.marker)
        self[name] = len(chain.tokens)
        chain.names.append(name)
        chain.tokens.append(Token(content.encode("latin-1"), ends=content != name))
        return self[name]


class BothMistakes(MergesByReplace, OverlapsOnce):
    def pairs_in(self, word: str) -> Iterable[Pair]:
        """Only a pair such as `a a` can follow itself."""
        return [pair for _, run in groupby(super().pairs_in(word)) for pair in list(run)[::2]]


@dataclass(frozen=True)
class Attempt:
    """All of a guess but its tie rule."""

    pipeline: Pipeline
    deleted: tuple[str, ...] = ()  # taken out of the text first, so that their neighbours meet
    pieces: str = ""  # a regex: the pipeline is given each match by itself
    suffix: str = ""  # added to each word, as ordinary characters
    each_word_once: bool = False
    overlaps_once: bool = False
    by_replace: bool = False
    bug: Bug | None = None  # of an incremental trainer
    chunking: Chunking | None = None

    @property
    def splitting(self) -> "Attempt":
        """Only what decides the words, so that attempts can share a split."""
        return Attempt(self.pipeline.splitting, self.deleted, self.pieces, chunking=self.chunking)

    @property
    def training(self) -> tuple[object, ...]:
        """Only what decides the merges, once the words are known."""
        pipeline = self.pipeline
        symbols = pipeline.alphabet, pipeline.byte_order, pipeline.boundary, pipeline.end_marker
        return *symbols, self.each_word_once, self.overlaps_once, self.by_replace, self.bug

    def without_deleted(self, text: str) -> str:
        for string in self.deleted:
            text = text.replace(string, "")
        return text

    def split(self, parts: Mapping[str, int]) -> Counter[str]:
        if self.chunking:
            return self.chunking.words("".join(parts), replace(self, chunking=None).split)
        if not (self.deleted or self.pieces):
            return Corpus(counts=parts).words(self.pipeline)
        pieces: Counter[str] = Counter()
        for part, count in parts.items():
            for text, is_special in self.pipeline.segments(self.without_deleted(part)):
                if is_special:
                    continue
                for piece in re.findall(self.pieces, text) if self.pieces else [text]:
                    pieces[piece] += count
        return Corpus(counts=pieces).words(self.pipeline)

    def arrays(
        self, split: Mapping[str, int], limits: Limits = LIBRARY
    ) -> tuple[WordArrays, list[Token]]:
        words = {w + self.suffix: 1 if self.each_word_once else n for w, n in split.items()}
        check_words(words, self.pipeline.alphabet, limits)
        tokens = first_tokens(self.pipeline, words, hashes=False)
        return word_arrays(words, Alphabet(self.pipeline, tokens).symbols), tokens

    def chain(self, split: Mapping[str, int], limits: Limits = LIBRARY) -> Chain:
        layout, tokens = self.arrays(split, limits)
        if self.bug:
            return Incremental(layout, tokens, self.pipeline, self.bug)
        kind: type[Chain] = OverlapsOnce if self.overlaps_once else Chain
        if self.by_replace:
            kind = BothMistakes if self.overlaps_once else MergesByReplace
        return kind(layout, tokens, self.pipeline)
