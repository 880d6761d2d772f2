"""Any tokenizer, measured on all of a corpus: the public `measure` and `sweep`."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from bpe_core.analysis.measures import (
    Tally,
    exact_round_trips,
    lost_in,
    ratio,
    remembering,
    spaced_words,
    stage,
    token_counts,
    unknown_rate,
)
from bpe_core.analysis.sweep import log_sizes
from bpe_core.base.run import Run
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.errors import InputError, check_type, check_whole
from bpe_core.limits import MAX_SYMBOLS
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_core.text.custom_split import one_time_limit

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Measurement:
    """docs/measures.md defines each figure."""

    vocab_size: int
    tokens: int
    bytes_per_token: float
    tokens_per_word: float
    unknown_rate: float  # this and the rest are shares, from 0 to 1
    round_trips: float
    lost: float

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={_short(value)}" for name, value in asdict(self).items())
        return f"Measurement({figures})"


def _short(value: float) -> str:
    """Four figures, unless that would turn "nearly all" into "all"."""
    is_exact = isinstance(value, int) or 0.9999 < value < 1
    return str(value) if is_exact else f"{value:.4g}"


class Sweep(list[Measurement]):
    """One row for each vocabulary size, smallest first. It shows itself as a table."""

    def _table(self) -> "DataFrame":
        from pandas import DataFrame  # slow to import, and only showing needs it

        return DataFrame(self)

    def __repr__(self) -> str:
        return self._table().to_string(index=False, float_format=_short)

    def _repr_html_(self) -> str:
        return self._table().to_html(index=False, float_format=_short, border=0)


def measure(tokenizer: Tokenizer, corpus: Corpus | str | Mapping[str, int]) -> Measurement:
    """How well a tokenizer fits all of a text, or of a table of word counts."""
    if not isinstance(tokenizer, Tokenizer):
        raise InputError(
            f"A {type(tokenizer).__name__} cannot be measured. "
            "Give what run.tokenizer() or load_tokenizer returns."
        )
    return measured(tokenizer, as_corpus(corpus))


@one_time_limit()
def measured(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> Measurement:
    words = spaced_words(corpus)
    if not words:
        raise InputError("The corpus has no words to measure. Give some text.")
    _check_unsplit(tokenizer, corpus)
    tokenizer = remembering(tokenizer)
    counts = token_counts(tokenizer, corpus, stage(progress, 0, 0.3))
    return Measurement(
        vocab_size=tokenizer.vocab_size,
        tokens=counts.total(),
        bytes_per_token=ratio(corpus.size, counts.total()),
        tokens_per_word=ratio(counts.total(), words),
        unknown_rate=unknown_rate(tokenizer, counts),
        round_trips=exact_round_trips(tokenizer, corpus, stage(progress, 0.3, 1)),
        lost=lost_in(tokenizer, corpus, counts, as_written=True),
    )


def _check_unsplit(tokenizer: Tokenizer, corpus: Corpus) -> None:
    """With no split the text is one word, and cutting it takes as much memory as training on it."""
    is_unsplit = isinstance(tokenizer, WordTokenizer) and tokenizer.pipeline.split == "none"
    if is_unsplit and len(corpus.text) > MAX_SYMBOLS:
        raise InputError(
            f"This tokenizer does not split text into words, so it can be measured on at most"
            f" {MAX_SYMBOLS:,} characters, and the corpus has {len(corpus.text):,}."
            " Use a part of it."
        )


@one_time_limit()
def sweep(
    run: Run, held_out: Corpus | str | Mapping[str, int], *, sizes: Iterable[int] | None = None
) -> Sweep:
    """`measure` at each of `sizes`, or at up to 32 sizes spread over all that the run holds."""
    if not isinstance(run, Run):
        raise InputError(
            f"A {type(run).__name__} cannot be swept. "
            "Give what train_bpe, train_wordpiece or train_unigram returns."
        )
    sizes = log_sizes(run.sizes) if sizes is None else sizes
    check_type("sizes", sizes, Iterable)
    sizes = sorted({check_whole("A size", size, run.sizes[0], run.sizes[-1]) for size in sizes})
    if not sizes:
        raise InputError("sizes is empty. Give some vocabulary sizes, or leave it out.")

    # What is lost, and which lines come back, depend on the alphabet and not on the size.
    corpus, largest = as_corpus(held_out), run.sized(sizes[-1])
    fixed = measured(largest, corpus)
    tally = Tally(corpus, run.pipeline)
    cut, rows = run.cutter([tally.words]), Sweep()
    for size in sizes:
        found = tally.measure(cut(size)[0], size, largest.alphabet, fixed.lost)
        rows.append(
            replace(
                fixed,
                vocab_size=size,
                tokens=found.tokens,
                bytes_per_token=found.bytes_per_token,
                tokens_per_word=found.tokens_per_word,
                unknown_rate=found.unknown,
            )
        )
    return rows
