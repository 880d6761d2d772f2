"""What every finished training offers: a tokenizer at any step, or of any smaller size."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

from bpe_core.base.cuts import Cuts, Cutter
from bpe_core.base.layout import check_words, lay_out
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.pictures import notebook
from bpe_core.progress import Progress
from bpe_core.text.alphabet import Alphabet, first_tokens
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token


@dataclass(frozen=True)
class Training:
    """Everything that decides a run. With no `merges` or `size`, the run holds every size."""

    algorithm: str  # a key of ALGORITHMS
    corpus: Corpus
    convention: Convention
    merges: int = MAX_VOCAB_SIZE
    size: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # the algorithm's own

    def with_options(self, **changes: Any) -> Self:
        """None takes an option away. They are sorted, so that equal requests look equal."""
        options = sorted({**self.options, **changes}.items())
        return replace(self, options={name: value for name, value in options if value is not None})


class Run(ABC):
    algorithm: str
    hashes = False  # are the symbols after a word's first marked ##?
    seconds = 0.0  # that training took

    def __init__(self, corpus: Corpus, pipeline: Pipeline) -> None:
        self.pipeline = pipeline = corpus.fitted(pipeline)

        # Training never sees the text again: only each distinct word, and how often it occurs.
        self.words = corpus.words(pipeline)
        check_words(self.words, pipeline.alphabet)

        # The vocabulary starts as the alphabet, and each word is spelled out in it.
        self.tokens = first_tokens(pipeline, self.words, hashes=self.hashes)
        self.alphabet_size = len(self.tokens)
        self.smallest_size = self.alphabet_size + len(pipeline.specials)
        if self.smallest_size > MAX_VOCAB_SIZE:
            raise InputError(
                f"The alphabet alone has {self.smallest_size:,} tokens, and the limit is "
                f"{MAX_VOCAB_SIZE:,}. Use bytes in place of characters."
            )
        self.layout = lay_out(self.words, Alphabet(pipeline, self.tokens))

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

    def nearest(self, vocab_size: int) -> int:
        return min(max(vocab_size, self.sizes[0]), self.sizes[-1])

    def cutter(self, word_lists: Sequence[Mapping[str, int]]) -> Cutter:
        """For measuring at many sizes. An algorithm may know a quicker way than cutting again."""

        def cut(size: int) -> list[Cuts]:
            tokenizer = self.sized(size)
            cuts = {word: tokenizer.cut(word) for word in set(chain(*word_lists))}
            return [Cuts.of([cuts[word] for word in words]) for words in word_lists]

        return cut

    def __repr__(self) -> str:
        return notebook.run_repr(self)

    def _repr_html_(self) -> str:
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
