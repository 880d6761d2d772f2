from hypothesis import given
from hypothesis import strategies as some

from bpe_core import Pipeline, train_wordpiece
from bpe_core.textbook import wordpiece
from tests.core.textbook.texts import CORPORA, NEW_TEXTS


def both(corpus, steps):
    """The textbook's vocabulary after some merges, and the fast tokenizer of that size."""
    words = wordpiece.count_words(corpus)
    alphabet = wordpiece.train(words, 0)
    vocabulary = wordpiece.train(words, len(alphabet) + steps)
    return vocabulary, train_wordpiece(corpus, len(vocabulary), pipeline=Pipeline()).tokenizer()


@given(CORPORA, some.integers(0, 30))
def test_the_fast_trainer_learns_the_same_tokens_in_the_same_order(corpus, steps):
    vocabulary, fast = both(corpus, steps)
    assert [*map(fast.spell, range(fast.vocab_size))] == vocabulary


@given(CORPORA, some.integers(0, 30), NEW_TEXTS)
def test_the_fast_encoder_gives_the_same_ids_and_text(corpus, steps, new):
    vocabulary, fast = both(corpus, steps)
    for text in corpus, new:
        ids = wordpiece.encode_text(text, vocabulary)
        assert fast.encode(text) == ids
        assert fast.decode(ids) == wordpiece.decode(ids, vocabulary)


def test_both_stop_at_the_size_and_give_up_on_the_same_long_words():
    vocabulary, fast = both("aaaa", 1)
    assert vocabulary == ["[UNK]", "a", "##a", "aa"]
    text = f"{'a' * 100} {'a' * 101}"
    assert fast.encode(text) == wordpiece.encode_text(text, vocabulary) == [3, *[2] * 98, 0]
