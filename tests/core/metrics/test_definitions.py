"""Measures at the edges of their definitions, where a small mistake would change the value."""

import pytest

from bpe_core import train_bpe
from bpe_core.metrics.comparison import compare
from bpe_core.metrics.measures import measure_corpus
from bpe_core.text.corpus import Corpus


def test_a_token_is_rare_if_it_occurs_fewer_than_five_times():
    counts = {"ab": 6, "cd": 5, "ef": 4}
    tokenizer = train_bpe(counts, 3, convention="plain").tokenizer()
    assert measure_corpus(tokenizer, Corpus(counts=counts)).rare == pytest.approx(1 / 3)


def test_overlap_is_a_share_of_the_rows_own_pieces():
    corpus = Corpus("ab cd")
    run = train_bpe(corpus, 2, convention="plain")
    small, large = run.tokenizer(0), run.tokenizer(2)  # a b c d, and those with ab and cd
    assert compare([small, large], corpus, corpus).overlap == [[1, 1], [4 / 6, 1]]
