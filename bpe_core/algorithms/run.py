"""A training run: the corpus as arrays, and from them the tokenizer at any step."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bpe_core.algorithms.tokenizer import Alphabet, WordTokenizer, first_tokens
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.sampling import even_sample
from bpe_core.text.token import Token

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

GAP = -1  # stands before and after each word, so that no pair spans two
NEVER = 2**31  # above every id, so `left * NEVER + right` is one number for a pair of ids


@dataclass(frozen=True)
class WordArrays:
    """The distinct words of a corpus in one flat array, with the merge that erased each boundary.

    That is the whole history of a run: to see an earlier step, put the later boundaries back.

        symbols    l    o    w    GAP
        joined_by  -    15   16   -      at 16 tokens: lo w; at 17 tokens: low
    """

    symbols: Ints
    joined_by: Ints  # the id of the token that joined this symbol to the one before it
    starts: Ints  # where each word starts, and where one more would
    counts: Ints  # how often each word occurs

    def at(self, size: int, start: int = 0, stop: int | None = None) -> tuple[Ints, Ints]:
        """Where each token starts, and its id, when the vocabulary has `size` tokens."""
        symbols, joined_by = self.symbols[start:stop], self.joined_by[start:stop]
        # A token starts wherever the merge that erases the boundary is still to come.
        is_start = joined_by >= size
        places = np.flatnonzero(is_start)
        if len(places) == len(symbols):  # nothing is merged yet
            return places + start, symbols
        # Ids grow with time, so a token's id is the largest one that was made inside it.
        made_here = np.where(is_start, symbols, joined_by)
        ids = np.maximum.reduceat(made_here, places)
        return places + start, ids

    def word_at(self, places: Ints) -> Ints:
        """The word that each place is in. The opening GAP goes with the first word."""
        words_begun = np.searchsorted(self.starts, places, side="right")
        return np.maximum(words_begun - 1, 0, out=words_begun)

    def weight_at(self, places: Ints) -> Ints:
        """How often the word at each place occurs."""
        return self.counts[self.word_at(places)]


def group_starts(keys: Ints) -> Ints:
    """Where each group of equal keys starts: 7 7 7 2 9 9 gives 0 3 4."""
    is_start = np.ones(len(keys), bool)
    is_start[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(is_start)


def totals(groups: Ints, weights: Ints | Floats, size: int = 0) -> Floats:
    """The sum of the weights in each group."""
    return np.asarray(np.bincount(groups, weights, size), np.float64)


def check_words(words: Mapping[str, int], alphabet: str, limits: Limits) -> None:
    if not words:
        raise InputError("The corpus has no words to learn from. Type or upload some text.")
    joined = "".join(words)
    units = joined.encode() if alphabet == "bytes" else joined
    size = len(units) + len(words)  # a GAP follows each word
    if size > limits.symbols:
        raise InputError(
            f"The distinct words of this corpus hold {size:,} symbols, and the limit is"
            f" {limits.symbols:,}. Choose a split that makes shorter words, or use a part of the"
            " corpus."
        )


def word_arrays(words: Mapping[str, int], spell: Callable[[str], list[int]]) -> WordArrays:
    spelled = chain.from_iterable([*spell(word), GAP] for word in words)
    symbols = np.fromiter(chain([GAP], spelled), np.int64)
    starts = np.flatnonzero(symbols == GAP) + 1
    counts = np.fromiter(words.values(), np.int64)
    joined_by = np.full(len(symbols), NEVER)  # nothing is merged yet
    return WordArrays(symbols, joined_by, starts, counts)


@dataclass(frozen=True)
class EncodedWords:
    """The ids of many words, one word after another."""

    ids: Ints
    lengths: Ints

    @staticmethod
    def of(words: Sequence[Sequence[int]]) -> "EncodedWords":
        ids = np.fromiter(chain.from_iterable(words), np.int64)
        return EncodedWords(ids, np.fromiter(map(len, words), np.int64))

    def lists(self) -> list[list[int]]:
        ids, bounds = self.ids.tolist(), [0, *np.cumsum(self.lengths).tolist()]
        return [ids[start:stop] for start, stop in pairwise(bounds)]

    def usage(self, counts: Ints, size: int) -> Ints:
        return np.bincount(self.ids, np.repeat(counts, self.lengths), size).astype(np.int64)


# From a vocabulary size to some lists of words, encoded at that size.
EncodeAtSize = Callable[[int], list[EncodedWords]]


@dataclass(frozen=True)
class Training:
    """Everything that decides a run. With no `merges` or `size`, the run holds every size."""

    algorithm: str  # a key of ALGORITHMS
    corpus: Corpus
    convention: Convention
    merges: int = LIBRARY.vocab_size
    size: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # the algorithm's own
    limits: Limits = LIBRARY

    def with_pipeline(self, **changes: Any) -> Self:
        pipeline = replace(self.convention.pipeline, **changes)
        return replace(self, convention=replace(self.convention, pipeline=pipeline))

    def with_options(self, **changes: Any) -> Self:
        """None takes an option away. They are sorted, so that equal requests look equal."""
        options = sorted({**self.options, **changes}.items())
        return replace(self, options={name: value for name, value in options if value is not None})


class Run(ABC):
    """A finished training. It gives the tokenizer at any step, or of any smaller size."""

    algorithm: str
    hashes = False  # are the symbols after a word's first marked ##?
    seconds = 0.0  # of processor time that training took
    text, is_text_sampled = "", False  # for `sweep`; see `with_text`

    def __init__(
        self, corpus: Corpus, pipeline: Pipeline, limits: Limits, base: WordTokenizer | None = None
    ) -> None:
        self.limits = limits
        self.pipeline = pipeline = pipeline if base else corpus.fitted(pipeline)

        # Training never sees the text again: only each distinct word, and how often it occurs.
        self.words = corpus.words(pipeline.for_counting)
        check_words(self.words, pipeline.alphabet, limits)

        # The vocabulary starts as the alphabet, or as a base's tokens. Each word is spelled in it.
        if base:
            self.tokens, self.spell, specials = list(base.tokens), base.encode_word, 0
        else:
            self.tokens = first_tokens(pipeline, self.words, hashes=self.hashes)
            self.spell, specials = Alphabet(pipeline, self.tokens).symbols, len(pipeline.specials)
        self.alphabet_size = len(self.tokens)
        self.smallest_size = self.alphabet_size + specials
        if self.smallest_size > limits.vocab_size:
            raise InputError(
                f"The alphabet alone has {self.smallest_size:,} tokens, and the limit is "
                f"{limits.vocab_size:,}. Use bytes in place of characters."
            )
        self.layout = word_arrays(self.words, self.spell)

    @classmethod
    @abstractmethod
    def trained(cls, training: Training, progress: Progress) -> Self: ...

    @property
    @abstractmethod
    def last_step(self) -> int: ...

    @property
    @abstractmethod
    def sizes(self) -> range:
        """The vocabulary sizes that this run holds."""

    @abstractmethod
    def size_at(self, step: int) -> int: ...

    @abstractmethod
    def sized(self, vocab_size: int) -> WordTokenizer: ...

    def tokenizer(self, step: int | None = None) -> WordTokenizer:
        """The tokenizer after `step` steps, or after all of them."""
        step = self.last_step if step is None else check_whole("step", step, 0, self.last_step)
        return self.sized(self.size_at(step))

    def with_text(self, corpus: Corpus) -> Self:
        """A run of the library keeps its text, or a sample, for a model to be fitted on."""
        self.text = even_sample(corpus.text, self.limits.model_text)
        self.is_text_sampled = len(self.text) < len(corpus.text)
        return self

    @property
    def array_bytes(self) -> int:
        return sum(array.nbytes for array in vars(self.layout).values())

    def nearest(self, vocab_size: int) -> int:
        return min(max(vocab_size, self.sizes[0]), self.sizes[-1])

    def encoder_by_size(self, word_lists: Sequence[Mapping[str, int]]) -> EncodeAtSize:
        """For measuring at many sizes. An algorithm may know a quicker way than encoding again."""

        def encode(size: int) -> list[EncodedWords]:
            every = set(chain(*word_lists))
            ids = dict(zip(every, self.sized(size).encode_words(every), strict=True))
            return [EncodedWords.of([ids[word] for word in words]) for words in word_lists]

        return encode

    def __repr__(self) -> str:
        from bpe_core.display import notebook

        return f"<{notebook.about_run(self)}>"

    def _repr_html_(self) -> str:
        from bpe_core.display import notebook

        return notebook.run_html(self)

    def __getstate__(self) -> dict[str, Any]:
        """Runs travel between processes, and plain tuples pickle ten times as fast as tokens."""
        return vars(self) | {"tokens": [*map(tuple, self.tokens)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, tokens=[*map(Token._make, state["tokens"])])


def size_error(algorithm: str, asked: int, sizes: range) -> InputError:
    cause = (
        "is smaller than the alphabet" if asked < sizes[0] else "is more than the corpus supplies"
    )
    return InputError(
        f"A vocabulary of {asked:,} {cause}. For {algorithm} on this corpus, "
        f"choose a size from {sizes[0]:,} to {sizes[-1]:,}."
    )


class VocabularyParts(NamedTuple):
    """What a vocabulary's size is the sum of."""

    symbols: int
    learned: int
    fallback: int
    unknown: int
    specials: int


def vocabulary_parts(run: Run, step: int) -> VocabularyParts:
    kinds = Counter(token.kind for token in run.tokens[: run.alphabet_size])
    learned = run.size_at(step) - run.smallest_size
    return VocabularyParts(
        kinds["text"], learned, kinds["fallback"], kinds["unknown"], len(run.pipeline.specials)
    )


@dataclass(frozen=True, kw_only=True)
class About:
    """An algorithm in words, for the pages that show several."""

    starts_from: str
    chooses_by: str
    encodes_by: str
    spaces: str
    trade_off: str
    usual_split: str = ""  # whose pipeline it usually has, unless that is a named convention
    scoring: str = ""  # how it ranks, unless that is a merge score and a tie rule


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """A row of the table of algorithms, which is in training.py."""

    trainer: type[Run]
    encoder: type[WordTokenizer]
    usual: Convention
    about: About
    options: tuple[str, ...] = ()  # its own settings, which a session carries from page to page
    ignores: tuple[str, ...] = ()  # the shared settings that mean nothing to it
    for_end_marker: str = ""  # the boundary that it has in place of one
    bounded_by: tuple[str, ...] = ("symbols",)  # the limits on the words that it trains on
    is_quick: bool = False  # it trains about ten times as fast as the others

    @property
    def title(self) -> str:
        return self.trainer.algorithm
