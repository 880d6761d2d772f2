"""Why not just add tokens? What appending merges gives, beside going on with BPE."""

from typing import NamedTuple

from bpe_core.algorithms.extending import ExtendedRun, appended
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.vocabularies import unreachable_tokens
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token
from bpe_ui.server.limits import for_training

EXAMPLES = 12  # unreachable tokens that are shown
# Why not just add tokens?


class Addition(NamedTuple):
    """What one way of adding tokens gave."""

    added: int
    length: int  # of the test text, in tokens
    unreachable: int  # of the added tokens
    examples: list[Token]


def naive_and_continued(
    run: ExtendedRun, train: Corpus, test: Corpus, progress: Progress = silent
) -> tuple[Addition, Addition]:
    old = run.smallest_size

    def outcome(tokenizer: Tokenizer) -> Addition:
        ids = [id for id in unreachable_tokens(tokenizer) if id >= old]
        return Addition(
            added=tokenizer.vocab_size - run.base.vocab_size,
            length=measure_corpus(tokenizer, test).tokens,
            unreachable=len(ids),
            examples=[tokenizer.tokens[id] for id in ids[:EXAMPLES]],
        )

    naive = outcome(appended(run.grown, train, len(run.sizes) - 1, for_training()))
    progress(0.5)
    # To be fair, continued BPE may add no more tokens than the naive way found.
    return naive, outcome(run.sized(run.nearest(run.base.vocab_size + naive.added)))
