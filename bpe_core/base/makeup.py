"""What a vocabulary's size is the sum of."""

from collections import Counter
from typing import NamedTuple

from bpe_core.base.run import Run


class Makeup(NamedTuple):
    symbols: int
    learned: int
    fallback: int
    unknown: int
    specials: int


def makeup(run: Run, step: int) -> Makeup:
    kinds = Counter(token.kind for token in run.tokens[: run.alphabet_size])
    learned = run.size_at(step) - run.smallest_size
    return Makeup(
        kinds["text"], learned, kinds["fallback"], kinds["unknown"], len(run.pipeline.specials)
    )
