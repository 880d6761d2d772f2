"""The measured part of a tokenizer's audit."""

from dataclasses import dataclass

from bpe_core.analysis.experiments import Parallel, fragmentation, language_tokens
from bpe_core.analysis.measures import exact_round_trips, ratio, unknowns
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit

NAMES = ["Maria", "Nguyen", "Oluwaseun", "Siobhán", "Krzysztof", "Muhammad", "Smith", "Yuki"]
NUMBERS = ["7", "42", "365", "1984", "65536", "3.14159", "1,000,000", "2026-12-25"]
CODE = ["getElementById", "self.__init__", "x[i]+=1", "std::vector<int>", "snake_case_name"]


@dataclass(frozen=True)
class Audit:
    bytes_per_token: float
    unknown: float  # share of tokens
    used: float  # share of the vocabulary
    fragmentation: dict[str, float]  # tokens per item
    parity: dict[str, float]  # tokens, relative to the first language
    language_unknown: dict[str, float]
    round_trips: float  # share of lines
    language_round_trips: float


@one_time_limit()
def audit(tokenizer: Tokenizer, corpus: Corpus, parallel: Parallel) -> Audit:
    encoded = [(tokenizer.encode(part), count) for part, count in corpus.parts.items()]
    tokens = sum(len(ids) * count for ids, count in encoded)
    languages = language_tokens(tokenizer, parallel)
    probes = {"names": NAMES, "numbers": NUMBERS, "code": CODE}
    sentences = Corpus(counts={s: 1 for column in parallel.values() for s in column})
    return Audit(
        ratio(corpus.size, tokens),
        ratio(sum(unknowns(tokenizer, ids) * count for ids, count in encoded), tokens),
        len({id for ids, _ in encoded for id in ids}) / tokenizer.vocab_size,
        {kind: fragmentation(tokenizer, items) for kind, items in probes.items()},
        {name: ratio(n, next(iter(languages.values()))) for name, n in languages.items()},
        {
            name: ratio(
                sum(unknowns(tokenizer, tokenizer.encode(s)) for s in column), languages[name]
            )
            for name, column in parallel.items()
        },
        exact_round_trips(tokenizer, corpus),
        exact_round_trips(tokenizer, sentences),
    )
