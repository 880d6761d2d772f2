from hypothesis import given
from hypothesis import strategies as some

from bpe_core import train_bpe
from bpe_core.textbook import bpe
from tests.core.textbook.texts import CORPORA, NEW_TEXTS


@given(CORPORA, some.integers(0, 30))
def test_the_fast_trainer_learns_the_same_merges_and_vocabulary(corpus, steps):
    words, run = bpe.count_words(corpus), train_bpe(corpus, steps, convention="sennrich")
    merges, fast = bpe.train(words, steps), run.tokenizer()
    assert [(merge.left, merge.right) for merge in run.merges] == merges
    assert [*map(fast.spell, range(fast.vocab_size))] == bpe.make_vocabulary(words, merges)


@given(CORPORA, some.integers(0, 30), NEW_TEXTS)
def test_the_fast_encoder_gives_the_same_ids_and_text(corpus, steps, new):
    fast = train_bpe(corpus, steps, convention="sennrich").tokenizer()
    words = bpe.count_words(corpus)
    merges = bpe.train(words, steps)
    vocabulary = bpe.make_vocabulary(words, merges)
    long_word = corpus.replace(" ", "") * 5  # the fast encoder has another way for long words
    for text in corpus, new, long_word:
        ids = bpe.encode_text(text, merges, vocabulary)
        assert fast.encode(text) == ids
        assert fast.decode(ids) == bpe.decode(ids, vocabulary)
