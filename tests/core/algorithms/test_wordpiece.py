import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given

from bpe_core import InputError, train_wordpiece
from bpe_core.algorithms.steps import Step
from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.algorithms.wordpiece_scores import SCORES
from bpe_core.text.conventions import BERT
from bpe_core.text.corpus import Corpus
from tests.core.algorithms.test_bpe import WORDS


def merged(words, pair):
    def merge(word):
        out = []
        for token in word:
            if out and (out[-1], token) == pair:
                out[-1] += token[2:]
            else:
                out.append(token)
        return tuple(out)

    return {merge(word): n for word, n in words.items()}


def counted(words):
    return Counter(token for word, n in words.items() for token in word * n)


def likelihood(words):
    counts = counted(words)
    return math.prod(Fraction(n, counts.total()) ** n for n in counts.values())


def recount(words, score):
    """Every step's tied pairs, from whole recounts in exact fractions."""
    words = {(word[0], *("##" + c for c in word[1:])): n for word, n in words.items()}
    while pairs := Counter(p for word, n in words.items() for p in [*pairwise(word)] * n):
        counts = counted(words)
        scores = {
            (a, b): {
                "ratio": Fraction(n, counts[a] * counts[b]),
                "likelihood": likelihood(merged(words, (a, b))),
                "frequency": n,
            }[score]
            for (a, b), n in pairs.items()
        }
        tied = [pair for pair in pairs if scores[pair] == max(scores.values())]
        yield tied
        words = merged(words, tied[0])


@pytest.mark.parametrize("score", SCORES)
@given(WORDS)
def test_fast_trainer_equals_a_plain_recount(score, words):
    run = WordPieceRun(Corpus(counts=words), BERT, score)
    run.train(99)
    spell, expected = run.tokenizer().spell, list(recount(run.words, score))
    assert [(m.left, m.right) for m in run.merges] == [tied[0] for tied in expected]
    for number, tied in enumerate(expected):
        assert [tuple(map(spell, pair)) for pair in Step(run, number).tied()] == tied


@pytest.mark.parametrize("score", SCORES)
def test_a_ranking_that_was_kept_up_agrees_with_a_fresh_one(score, prose):
    run = train_wordpiece(prose[:30_000], 1_500, score=score)
    assert all(Step(run, n).ranking.best() == run.pairs[n] for n in range(0, run.last_step, 61))


def test_scores_that_floats_confuse_are_told_apart():
    big = 10**12
    run = train_wordpiece({"ab": big - 1, "cd": big - 2}, 6)
    assert run.merges[0].left == "c"
    assert len(Step(run, 0).tied()) == 1


def test_trace_shows_how_a_word_becomes_unknown():
    tokenizer = train_wordpiece({"hug": 3, "bum": 1}, 6).tokenizer()
    attempts = list(tokenizer.trace("hux"))
    assert [[*map(tokenizer.pipeline.spell, a.rejected)] for a in attempts] == [
        ["hux", "hu"],
        ["##ux"],
        ["##x"],
    ]
    assert attempts[-1].found is None
    assert tokenizer.tokenize("hux") == tokenizer.tokenize("h" + "u" * 100) == ["[UNK]"]
    assert len(tokenizer.tokenize("h" + "u" * 99)) == 100
    assert tokenizer.decode(tokenizer.encode("hug  bum")) == "hug bum"


@pytest.mark.parametrize("size", [2, 50])
def test_an_impossible_size_gives_the_range(size):
    with pytest.raises(InputError, match="from 4 to 6"):
        train_wordpiece("abc", size)
