"""Unigram encoding: of all the ways to cut a word, take the most probable."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_core.unigram.saving import SavedUnigram

UNKNOWN_PENALTY = 10  # below the least likely piece, as in SentencePiece


class Edge(NamedTuple):
    """A piece that covers the symbols from `start` up to `end`."""

    start: int
    end: int
    id: int
    score: float  # its log-probability


Path = tuple[Edge, ...]


def piece_table(ids: Iterable[tuple[str | bytes, int]]) -> dict[str | bytes, int]:
    """Each piece's id, and -1 for what only begins a piece, so a search knows to go on."""
    pieces: dict[str | bytes, int] = {}
    for piece, id in ids:
        pieces[piece] = id
        while (piece := piece[:-1]) and piece not in pieces:
            pieces[piece] = -1
    return pieces


class UnigramTokenizer(WordTokenizer):
    algorithm = "Unigram"

    def __init__(
        self, pipeline: Pipeline, tokens: Sequence[Token], scores: Sequence[float]
    ) -> None:
        super().__init__(pipeline, tokens)
        self.scores = list(scores)
        self.unknown_score = min(scores) - UNKNOWN_PENALTY

    def saved(self) -> SavedUnigram:
        return SavedUnigram(self.pipeline, self.tokens, self.scores)

    def units(self, word: str) -> str | bytes:
        return word.encode() if self.pipeline.alphabet == "bytes" else word

    @cached_property
    def pieces(self) -> dict[str | bytes, int]:
        return piece_table(
            (token.content if self.pipeline.alphabet == "bytes" else token.content.decode(), id)
            for id, token in enumerate(self.tokens)
            if token.kind == "text"
        )

    def lattice(self, word: str) -> Iterator[Edge]:
        """Every piece that occurs in the word, in order of its start."""
        units, pieces = self.units(word), self.pieces
        for start in range(len(units)):
            if pieces.get(units[start : start + 1], -1) < 0:
                yield Edge(start, start + 1, self.alphabet.unknown, self.unknown_score)
            for end in range(start + 1, len(units) + 1):
                if (id := pieces.get(units[start:end])) is None:
                    break
                if id >= 0:
                    yield Edge(start, end, id, self.scores[id])

    def viterbi(self, word: str) -> tuple[list[float], dict[int, Edge]]:
        """For each position: the score of the best way to reach it, and that way's last edge."""
        best = [0.0] + [-math.inf] * len(self.units(word))
        last = {}
        for edge in self.lattice(word):
            if (score := best[edge.start] + edge.score) > best[edge.end]:
                best[edge.end], last[edge.end] = score, edge
        return best, last

    def best_path(self, word: str, end: int | None = None) -> Path:
        best, last = self.viterbi(word)
        position, path = len(best) - 1 if end is None else end, []
        while position:
            path.append(last[position])
            position = last[position].start
        return tuple(reversed(path))

    def cut(self, word: str) -> list[int]:
        unknown, fallback = self.alphabet.unknown, self.alphabet.fallback
        ids: list[int] = []
        for edge in self.best_path(word):
            if edge.id == unknown and fallback and edge.end == edge.start + 1:
                ids += [fallback[byte] for byte in word[edge.start].encode()]
            elif edge.id != unknown or ids[-1:] != [unknown]:  # a run of unknowns is one [UNK]
                ids.append(edge.id)
        return ids

    def n_best(self, word: str, n: int) -> list[tuple[float, Path]]:
        """Viterbi, keeping the n best ways to each position in place of one."""
        ways: list[list[tuple[float, Path]]] = [[(0.0, ())], *([] for _ in self.units(word))]
        for edge in self.lattice(word):
            longer = [(score + edge.score, (*path, edge)) for score, path in ways[edge.start]]
            ways[edge.end] = heapq.nlargest(n, ways[edge.end] + longer, key=lambda way: way[0])
        return ways[-1]

    def sample(self, word: str, temperature: float, seed: int, draws: int) -> Counter[Path]:
        """Draw segmentations in proportion to probability ** (1 / temperature) (Kudo 2018)."""
        arriving: list[list[Edge]] = [[] for _ in range(len(self.units(word)) + 1)]
        for edge in self.lattice(word):
            arriving[edge.end].append(edge)
        total, weights = [0.0], [[1.0]]
        for edges in arriving[1:]:
            scores = [total[edge.start] + edge.score / temperature for edge in edges]
            weights.append([math.exp(score - max(scores)) for score in scores])
            total.append(max(scores) + math.log(sum(weights[-1])))
        dice = random.Random(seed)

        def draw() -> Path:
            position, path = len(arriving) - 1, []
            while position:
                path += dice.choices(arriving[position], weights[position])
                position = path[-1].start
            return tuple(reversed(path))

        return Counter(draw() for _ in range(draws))
