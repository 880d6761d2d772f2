"""What every finished training offers: a tokenizer at any step, or of any smaller size."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from bpe_core.base.layout import check_symbols, lay_out
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.text.alphabet import Alphabet, first_tokens
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token


class Run(ABC):
    algorithm: str
    hashes = False  # are the symbols after a word's first marked ##?

    def __init__(self, corpus: Corpus, pipeline: Pipeline) -> None:
        leading = any(word.startswith(" ") for word in corpus.counts or ())
        if leading and pipeline.drops_whitespace and pipeline.boundary == "none":
            pipeline = replace(pipeline, boundary="space")  # in a table, that space is meant
        self.pipeline = pipeline
        self.words = corpus.words(pipeline)
        if not self.words:
            raise InputError("The corpus has no words to learn from. Type or upload some text.")
        check_symbols(self.words, pipeline.alphabet)
        self.tokens = first_tokens(pipeline, self.words, hashes=self.hashes)
        self.alphabet_size = len(self.tokens)
        self.smallest_size = self.alphabet_size + len(pipeline.specials)
        if self.smallest_size > MAX_VOCAB_SIZE:
            raise InputError(
                f"The alphabet alone has {self.smallest_size:,} tokens, and the limit is "
                f"{MAX_VOCAB_SIZE:,}. Use bytes in place of characters."
            )
        self.layout = lay_out(self.words, Alphabet(pipeline, self.tokens))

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
