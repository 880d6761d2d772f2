import random
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as some

from bpe_core import train_unigram
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.textbook import unigram
from tests.core.textbook.texts import CORPORA, NEW_TEXTS, SHORT_CORPORA


def seeded(corpus):
    return UnigramRun(Corpus(corpus), CONVENTIONS["sentencepiece"].pipeline)


def trained(corpus):
    """A run with the textbook's M step, pruned down to the alphabet."""
    run = seeded(corpus)
    assert run.exact
    run.train(run.smallest_size, em="plain")
    return run


def by_piece(run, ids, values):
    """One number for each piece but [UNK], to which the textbook gives none."""
    spelled = (run.pipeline.spell(run.tokens[id]) for id in ids)
    return {p: value for p, value in zip(spelled, values, strict=True) if p != unigram.UNKNOWN}


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=1e-8)


def cheapest(run, round):
    """The pieces that may go next. There are several when only rounding errors tell them apart."""
    costs, scores = by_piece(run, round.ids, round.cost), by_piece(run, round.ids, round.after)
    last = list(costs)[-1]
    return [p for p in costs if (costs[p], scores[p]) == close((costs[last], scores[last]))]


@given(CORPORA)
@example("abcdefghijklmnopqr abcdefghijklmnopqr")
def test_the_fast_trainer_starts_from_the_same_seeds(corpus):
    run = seeded(corpus)
    seeds = by_piece(run, range(len(run.tokens)), run.seed_counts)
    assert seeds == unigram.count_seeds(unigram.count_words(corpus))


@settings(max_examples=25)
@given(SHORT_CORPORA)
def test_each_round_has_the_same_scores_loss_and_costs(corpus):
    words, run = unigram.count_words(corpus), trained(corpus)
    for round in run.rounds:
        scores = by_piece(run, round.ids, round.before)
        for _ in range(2):
            scores = unigram.fit(unigram.expected_counts(words, scores))
        assert by_piece(run, round.ids, round.after) == close(scores)
        assert round.loss == close(unigram.loss(words, scores))
        costs = by_piece(run, round.ids, round.cost)
        longer = {piece: cost for piece, cost in costs.items() if len(piece) > 1}
        assert longer == close(unigram.removal_costs(words, scores))


@settings(max_examples=25)
@given(SHORT_CORPORA)
def test_the_pieces_go_in_the_same_order(corpus):
    run = trained(corpus)
    with mock.patch.object(unigram, "removal_costs", wraps=unigram.removal_costs) as each_round:
        unigram.train(unigram.count_words(corpus), 0)
    history = [call.args[1] for call in each_round.call_args_list]
    may_go = []
    for round, scores in zip(run.rounds, history, strict=True):
        fast = by_piece(run, round.ids, round.after)
        if fast.keys() != scores.keys():
            # From a perfect tie the two may go separate ways, and both are right.
            assert fast.keys() ^ scores.keys() <= set(may_go)
            break
        assert fast == close(scores)
        may_go = cheapest(run, round)


def test_both_stop_with_the_same_pieces():
    corpus = "play play plays playing sing sing singing going"
    run = trained(corpus)
    for size in 11, 13, 14:
        fast, scores = run.sized(size), unigram.train(unigram.count_words(corpus), size)
        assert sorted(map(fast.spell, range(size))) == sorted(unigram.make_vocabulary(scores))


@given(SHORT_CORPORA, some.floats(0, 1), NEW_TEXTS)
@example("aa aa", 1, "axxa")  # unknown characters in a row
def test_the_fast_encoder_gives_the_same_pieces_and_text(corpus, share, new):
    sizes = seeded(corpus).supply
    fast = train_unigram(corpus, sizes[int(share * (len(sizes) - 1))]).tokenizer()
    scores = {fast.spell(id): fast.scores[id] for id in range(1, fast.vocab_size)}
    vocabulary = unigram.make_vocabulary(scores)
    for text in corpus, new:
        ids = unigram.encode_text(text, scores)
        assert fast.tokenize(text) == [vocabulary[id] for id in ids]
        assert fast.decode(fast.encode(text)) == unigram.decode(ids, vocabulary)


@given(CORPORA, some.integers(0, 99))
def test_viterbi_breaks_ties_in_the_same_way(corpus, seed):
    run, dice = seeded(corpus), random.Random(seed)
    whole_numbers = [-dice.randint(1, 2) for _ in run.tokens]  # so that many cuts tie exactly
    fast = UnigramTokenizer(run.pipeline, run.tokens, whole_numbers)
    scores = by_piece(run, range(len(run.tokens)), whole_numbers)
    word = corpus.replace(" ", "")
    assert fast.tokenize(word) == unigram.encode(unigram.START + word, scores)
