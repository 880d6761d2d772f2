"""The measured part of a tokenizer's audit."""

from dataclasses import dataclass

from bpe_core.analysis.findings import Entry
from bpe_core.analysis.measures import exact_round_trips, lost_in, ratio, token_counts, unknown_rate
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.experiments.languages import Parallel, Parity, parity
from bpe_core.experiments.words import fragmentation
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

NAMES = ["Maria", "Nguyen", "Oluwaseun", "Siobhán", "Krzysztof", "Muhammad", "Smith", "Yuki"]
NUMBERS = ["7", "42", "365", "1984", "65536", "3.14159", "1,000,000", "2026-12-25"]
CODE = ["getElementById", "self.__init__", "x[i]+=1", "std::vector<int>", "snake_case_name"]


@dataclass(frozen=True)
class Fit:
    """Of any tokenizer, to one corpus."""

    bytes_per_token: Entry
    unknown: float  # share of tokens
    used: float  # share of the vocabulary
    round_trips: float  # share of lines


@dataclass(frozen=True)
class Audit:
    fit: Fit
    fragmentation: list[Entry]  # tokens per item
    parity: Parity
    language_round_trips: float


@one_time_limit()
def fit(tokenizer: Tokenizer, corpus: Corpus) -> Fit:
    counts = token_counts(tokenizer, corpus)
    return Fit(
        Entry(corpus.name, ratio(corpus.size, counts.total()), lost_in(tokenizer, corpus, counts)),
        unknown_rate(tokenizer, counts),
        len(counts) / tokenizer.vocab_size,
        exact_round_trips(tokenizer, corpus),
    )


@one_time_limit()
def audit(tokenizer: Tokenizer, corpus: Corpus, parallel: Parallel) -> Audit:
    probes = {"names": NAMES, "numbers": NUMBERS, "code": CODE}
    passages = Corpus(counts={s: 1 for column in parallel.values() for s in column})
    return Audit(
        fit(tokenizer, corpus),
        [fragmentation(tokenizer, items, kind) for kind, items in probes.items()],
        parity(tokenizer, parallel),
        exact_round_trips(tokenizer, passages),
    )
