"""The experiments' values, against small worked examples."""

import numpy as np
import pytest

from bpe_core import train_bpe
from bpe_core.text.corpus import Corpus
from bpe_ui.lessons.experiments.audit import audit, corpus_fit
from bpe_ui.lessons.experiments.compression import packed_sizes, smallest_step
from bpe_ui.lessons.experiments.glitches import junk_effect
from bpe_ui.lessons.experiments.languages import language_mix, parity, sharing
from bpe_ui.lessons.experiments.morphemes import (
    MorphemeScore,
    WordScore,
    fair_sizes,
    morpheme_contest,
    morpheme_score,
)
from bpe_ui.lessons.experiments.numbers import LOST, digit_groups
from bpe_ui.lessons.experiments.rare_words import long_tail

SMALL = train_bpe({"un": 9, "do": 8, "19": 7, "84": 6, "ne": 1}, 4).tokenizer()
AB = train_bpe("ab", 1, convention="plain").tokenizer()


def test_digit_groups():
    assert (digit_groups(SMALL, 1984), digit_groups(SMALL, 1977)) == ((2, 2), LOST)


def test_the_long_tail():
    bands = long_tail(SMALL, {"un": 9, "undo": 2, "one": 3, "z": 1})
    found = {low: (entry.value, entry.lost) for low, entry in bands.items()}
    assert found == {1: (1, 1), 2: (2.5, 0), 8: (1, 0)}


def test_a_morpheme_score():
    score = morpheme_score(SMALL, ["un-done"])  # un·do·n·e: 3 cuts in 5 places, 1 on the boundary
    assert (score.precision, score.recall, score.chance) == pytest.approx((1 / 3, 1, 1 / 5))
    assert morpheme_score(SMALL, ["un-zz"]).lost == 1 / 2


def test_a_lead_is_the_difference_of_the_bars():
    assert MorphemeScore([WordScore(1_000, 524, 600, 196)]).lead == 52 - 20


def test_the_noise_agrees_with_resampling_the_words():
    random = np.random.RandomState(0)
    cuts = random.randint(1, 5, (2, 180))
    hits = random.binomial(cuts, 0.5)
    scores = {
        name: MorphemeScore([WordScore(c, h, 4, c / 5) for c, h in zip(*rows, strict=True)])
        for name, *rows in zip("AB", cuts.tolist(), hits.tolist(), strict=True)
    }
    draws = random.randint(0, 180, (2_000, 180))
    one, other = hits[:, draws].sum(2) / cuts[:, draws].sum(2)
    assert morpheme_contest(scores).noise == pytest.approx(196 * np.std(one - other), abs=0.7)


def test_rivals_get_one_size_if_they_share_any():
    short, long = train_bpe("abc", 1, convention="plain"), train_bpe("abc", 2, convention="plain")
    assert fair_sizes([short, long], 2_000) == [5, 5]
    assert fair_sizes([short, train_bpe("abcdefgh", 1, convention="plain")], 2_000) == [5, 10]


@pytest.mark.parametrize(
    ("percent", "counts"),
    [(80, {"a": 160, "b": 20, "c": 20}), (0, {"b": 100, "c": 100}), (100, {"a": 200})],
)
def test_the_mix(percent, counts):
    assert language_mix({"A": ["a"], "B": ["b"], "C": ["c"]}, "A", percent).counts == counts


def test_a_lost_language_is_not_the_most_costly():
    found = parity(AB, {"Lost": ["zzzz"], "en": ["ab"], "Kept": ["ba"]})
    assert [(e.name, e.value) for e in found.most_costly.leaders] == [("Kept", 2)]
    assert found.unknown == found.lost == {"Lost": 1, "en": 0, "Kept": 0}


def test_sharing_merges():
    alone, counts = train_bpe("ab", 1, convention="plain"), {"xy": 3, "pq": 2, "ab": 1}
    assert sharing(alone, train_bpe(counts, 3, convention="plain"), ["ab"]) == (1, 1, 2, 3)
    assert sharing(alone, train_bpe(counts, 2, convention="plain"), ["ab"]).merges_to_match is None


def test_junk():
    clean, dirty = (
        train_bpe("ab", 1, convention="plain"),
        train_bpe("ab xy xy", 1, convention="plain"),
    )
    found = junk_effect(clean, dirty, "xy", Corpus("ab"))
    assert ([dirty.tokens[id].content for id in found.won], found.change) == ([b"xy"], 1)


def test_packing():
    packed = packed_sizes(train_bpe("aaabdaaabac", 3, convention="gage"))
    assert [(p.data, p.table) for p in packed] == [(11, 0), (9, 3), (7, 6), (5, 9)]
    assert smallest_step(packed) == 0


def test_a_fit():
    found = corpus_fit(AB, Corpus("ab\nab z"))
    assert (found.unknown, found.used, found.round_trips) == (1 / 3, 2 / 4, 1 / 2)
    assert found.bytes_per_token[1:] == pytest.approx((7 / 3, 1 / 5))
    assert corpus_fit(AB, Corpus(counts={"ab": 3, "z": 2})).bytes_per_token.lost == 2 / 8


def test_an_audit_tries_every_passage():
    table = {"A": ["a" * n for n in range(1, 301)], "B": ["z" * n for n in range(1, 101)]}
    assert audit(AB, Corpus("ab"), table).language_round_trips == 3 / 4
