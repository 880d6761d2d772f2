"""Encoding with Unigram: of all the ways to segment a word, take the most probable."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from bpe_core.algorithms.lattices import Lattices
from bpe_core.algorithms.run import NEVER, Ints
from bpe_core.algorithms.saved import Json, Names
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

MAX_WORD = 128  # in a lattice of many words, which takes a turn for each symbol of the longest
MANY_WORDS, BATCH = 1_000, 30_000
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

    def reaches(self, token: Token) -> bool:
        word = token.content.decode(errors="surrogateescape")  # a piece may be half a character
        return len(self.best_path(word)) == 1

    def units(self, word: str) -> str | bytes:
        return word.encode(errors="surrogateescape") if self.pipeline.alphabet == "bytes" else word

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

    def encode_word(self, word: str) -> list[int]:
        unknown, fallback = self.alphabet.unknown, self.alphabet.fallback
        ids: list[int] = []
        for edge in self.best_path(word):
            if edge.id == unknown and fallback and edge.end == edge.start + 1:
                ids += [fallback[byte] for byte in word[edge.start].encode()]
            elif edge.id != unknown or ids[-1:] != [unknown]:  # a run of unknowns is one [UNK]
                ids.append(edge.id)
        return ids

    def encode_words(self, words: Collection[str]) -> list[list[int]]:
        """Many words are quicker together, as lattices. Odd ones still go one at a time."""
        if len(words) < MANY_WORDS:
            return super().encode_words(words)
        symbols = {piece[0] for piece, id in self.pieces.items() if len(piece) == 1 and id >= 0}
        usual = [w for w in words if len(w) <= MAX_WORD and symbols.issuperset(self.units(w))]
        encoded: dict[str, list[int]] = {}
        for start in range(0, len(usual), BATCH):
            batch = usual[start : start + BATCH]
            paths = self._lattices(batch).best_paths(np.array(self.scores))
            found = zip(batch, paths.lists(), strict=True)  # a file may read a typed <unk> as that
            encoded |= ((word, ids) for word, ids in found if self.alphabet.unknown not in ids)
        return [encoded.get(word) or self.encode_word(word) for word in words]

    @cached_property
    def _steps(self) -> tuple[Ints, Ints]:
        """`pieces` as a tree: each one's parent and last symbol as a sorted key, and its id."""
        keys, ids, place_of = list[int](), [], {self.units(""): -1}
        for piece in sorted(filter(None, self.pieces), key=lambda piece: (len(piece), piece)):
            symbol = piece[-1] if isinstance(piece, bytes) else ord(piece[-1])
            place_of[piece] = len(keys)
            keys.append(place_of[piece[:-1]] * NEVER + symbol)
            ids.append(self.pieces[piece])
        return np.array(keys), np.array(ids)

    def _lattices(self, words: Sequence[str]) -> Lattices:
        keys, ids = self._steps
        lengths = np.array([len(self.units(word)) for word in words])
        text = self.units("".join(words))
        if isinstance(text, bytes):
            symbols: Ints = np.frombuffer(text, np.uint8).astype(int)
        else:
            symbols = np.frombuffer(text.encode("utf-32-le"), np.int32).astype(int)
        starts = np.cumsum(lengths) - lengths
        ends = np.repeat(starts + lengths, lengths)

        # From every place at once, follow the tree for as long as the word allows.
        places, nodes, rows = np.arange(len(symbols)), np.full(len(symbols), -1), list[Ints]()
        while len(places):
            wanted = nodes * NEVER + symbols[places + len(rows)]
            nodes = np.searchsorted(keys[:-1], wanted)
            is_found = keys[nodes] == wanted
            rows.append(np.full(len(symbols), -1, np.int32))
            rows[-1][places] = np.where(is_found, ids[nodes], -1)
            goes_on = is_found & (places + len(rows) < ends[places])
            places, nodes = places[goes_on], nodes[goes_on]
        return Lattices(np.array(rows), starts, lengths)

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
        generator = random.Random(seed)

        def draw() -> Path:
            position, path = len(arriving) - 1, []
            while position:
                path += generator.choices(arriving[position], weights[position])
                position = path[-1].start
            return tuple(reversed(path))

        return Counter(draw() for _ in range(draws))

    def to_record(self) -> Json:
        return {"scores": self.scores}

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        scores = record["scores"]
        if not scores or len(scores) != len(tokens) or not all(map(math.isfinite, scores)):
            raise ValueError("The scores do not fit the tokens.")
        return cls(pipeline, tokens, scores)

    def to_model(self, names: Names) -> Json:
        pieces = [list(piece) for piece in zip(names.by_id, self.scores, strict=False)]
        return {"type": "Unigram", "unk_id": names.unknown, "vocab": pieces, "byte_fallback": False}
