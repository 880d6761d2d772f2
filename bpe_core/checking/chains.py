"""Two slips that are not in the pipeline, but in the training loop. Each is a faulty `Chain`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

from bpe_core.base.layout import GAP, NEVER, Layout
from bpe_core.merging.chain import Chain
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Pair, Token

SPACE = "\u2423"  # between symbols; the symbols themselves are in Latin-1, so none can hold it


class OverlapsOnce(Chain):
    """Counts `aaa` as one `a a`, as `str.count` does."""

    def __init__(self, layout: Layout, tokens: Sequence[Token], pipeline: Pipeline) -> None:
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

    def __init__(self, layout: Layout, tokens: Sequence[Token], pipeline: Pipeline) -> None:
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
        self.meeting: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            for junction in set(pairwise(word.replace(SPACE, ""))):
                self.meeting[junction].append(index)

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
        return [index for index in self.meeting[left[-1:], right[:1]] if spaced in words[index]]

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


class BothSlips(MergesByReplace, OverlapsOnce):
    def pairs_in(self, word: str) -> Iterable[Pair]:
        """Only a pair such as `a a` can follow itself."""
        return [pair for _, run in groupby(super().pairs_in(word)) for pair in list(run)[::2]]
