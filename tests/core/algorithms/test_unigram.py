import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from bpe_core import InputError, Pipeline, train_unigram
from bpe_core.algorithms.lattices import Lattices
from bpe_core.algorithms.unigram import UnigramRun, digamma
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from tests.core.algorithms.test_bpe import WORDS


def all_cuts(word, pieces):
    if not word:
        return [[]]
    starts = [id for id, piece in enumerate(pieces) if word.startswith(piece)]
    return [[id, *rest] for id in starts for rest in all_cuts(word[len(pieces[id]) :], pieces)]


def seeded(words, seed):
    run = UnigramRun(Corpus(counts=words), Pipeline())
    scores = np.log(np.random.default_rng(seed).dirichlet(np.ones(len(run.tokens))))
    return run, [token.content.decode() for token in run.tokens], scores


@given(WORDS, some.integers(0, 99))
def test_viterbi_and_n_best_equal_enumeration(words, seed):
    run, pieces, scores = seeded(words, seed)
    tokenizer = UnigramTokenizer(run.pipeline, run.tokens, scores)
    starts, lengths, _ = run.word_parts()
    at_once = Lattices(run.piece_at, starts, lengths).best(scores)
    for word, best in zip(words, at_once, strict=True):
        totals = sorted((scores[cut].sum() for cut in all_cuts(word, pieces)), reverse=True)
        assert [score for score, _ in tokenizer.n_best(word, 5)] == pytest.approx(totals[:5])
        assert [best, scores[tokenizer.encode_word(word)].sum()] == pytest.approx([totals[0]] * 2)


@given(WORDS, some.integers(0, 99))
def test_forward_backward_equals_enumeration(words, seed):
    run, pieces, scores = seeded(words, seed)
    expected, likelihood = np.zeros(len(pieces)), 0
    for word, count in words.items():
        cuts = all_cuts(word, pieces)
        total = sum(math.exp(scores[cut].sum()) for cut in cuts)
        likelihood += count * math.log(total)
        for cut in cuts:
            np.add.at(expected, cut, count * math.exp(scores[cut].sum()) / total)
    starts, lengths, counts = run.word_parts()
    used, got = Lattices(run.piece_at, starts, lengths).expected(scores, counts)
    assert [*used, got] == pytest.approx([*expected, likelihood])


@given(WORDS, some.integers(0, 99))
def test_plain_em_never_lowers_the_likelihood(words, seed):
    run, _, scores = seeded(words, seed)
    starts, lengths, counts = run.word_parts()
    lattices, previous = Lattices(run.piece_at, starts, lengths), -math.inf
    for _ in range(6):
        used, likelihood = lattices.expected(scores, counts)
        assert likelihood >= previous - 1e-9
        scores, previous = run.fit(used, "plain"), likelihood


@given(WORDS, some.floats(0, 1))
def test_training_ends_at_the_size_and_keeps_every_character(words, share):
    supply = UnigramRun(Corpus(counts=words), Pipeline()).supply
    size = supply[int(share * (len(supply) - 1))]
    tokenizer = train_unigram(words, size, pipeline=Pipeline()).tokenizer()
    assert tokenizer.vocab_size == size
    assert all(tokenizer.tokenize(character) == [character] for character in "".join(words))


@pytest.mark.parametrize("name", ["story", "japanese"])
def test_real_text(name):
    text = samples.load(name).text
    run = train_unigram(text, 600)
    assert [run.sized(size).vocab_size for size in (600, 777)] == [600, 777]
    assert run.tokenizer().decode(run.tokenizer().encode(text)).split() == text.split()


def test_sampling_follows_the_probabilities():
    run, pieces, scores = seeded({"aaba": 2}, 1)
    tokenizer = UnigramTokenizer(run.pipeline, run.tokens, scores)
    weights = {tuple(cut): math.exp(scores[cut].sum() / 2) for cut in all_cuts("aaba", pieces)}
    drawn = Counter(
        {tuple(e.id for e in path): n for path, n in tokenizer.sample("aaba", 2, 0, 5000).items()}
    )
    for cut, weight in weights.items():
        assert drawn[cut] / 5000 == pytest.approx(weight / sum(weights.values()), abs=0.025)


def test_digamma():
    euler = 0.5772156649
    assert digamma(np.array([0.5, 1, 2])) == pytest.approx(
        [-euler - 2 * math.log(2), -euler, 1 - euler], abs=1e-6
    )


@pytest.mark.parametrize("size", [2, 50])
def test_an_impossible_size_gives_the_range(size):
    with pytest.raises(InputError, match="from 4 to 7"):
        train_unigram("ab ab", size)


def test_rounding_error_decides_no_id(mixed, monkeypatch):
    """numpy's exp differs in its last bit from one processor to another."""
    tokens = train_unigram(mixed, 700).tokenizer().tokens
    exp, dice = np.exp, np.random.default_rng(0)
    monkeypatch.setattr(np, "exp", lambda x: exp(x) * (1 + dice.integers(2, size=len(x)) * 2e-16))
    assert train_unigram(mixed, 700).tokenizer().tokens == tokens
