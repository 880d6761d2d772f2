"""A fixed split of a corpus into a part to train on and a part to measure on."""

import numpy as np
import regex

from bpe_core.text.corpus import Corpus

MIN_TEXT = 2_000  # characters
MIN_WORDS = 100  # distinct, in a table of counts


def hold_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    """Nine tenths and one tenth; or all and None, when the corpus is too small to split."""
    if corpus.counts is not None:
        if len(corpus.counts) < MIN_WORDS:
            return corpus, None
        # Each occurrence is held out with probability 0.1. RandomState's stream never changes.
        counts = np.array(list(corpus.counts.values()))
        held = np.random.RandomState(0).binomial(np.minimum(counts, 2**31 - 1), 0.1)
        train, test = (
            {word: n for word, n in zip(corpus.counts, share.tolist(), strict=True) if n}
            for share in (counts - held, held)
        )
        return Corpus(counts=train, name=corpus.name), Corpus(counts=test, name=corpus.name)
    if len(corpus.text) < MIN_TEXT:
        return corpus, None
    # Every tenth block, so that both parts span the whole text. A block ends with its word.
    block = min(len(corpus.text) // 50, 2_000)
    blocks = regex.findall(rf"(?s).{{1,{block}}}\S{{0,30}}", corpus.text)
    rest = "".join(text for index, text in enumerate(blocks) if index % 10 != 9)
    return Corpus(rest, name=corpus.name), Corpus("".join(blocks[9::10]), name=corpus.name)
