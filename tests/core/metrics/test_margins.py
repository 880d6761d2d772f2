"""When a lead is too small to name a winner, and what a training's time counts."""

import time

import pytest

from bpe_core import train_bpe
from bpe_core.metrics.comparison import margins
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_core.text.corpus import Corpus

LETTERS, PAIR = (
    train_bpe("ab ab c d", merges, convention="plain").tokenizer() for merges in (0, 1)
)


@pytest.mark.parametrize("times", [200, 20_000])
def test_the_margin_is_that_of_a_binomial_share(times):
    # If a share p of the words is "ab", the gap is 2 / (2 - p) - 1, whose slope at ½ is 8/9.
    found = margins([LETTERS, PAIR, PAIR], Corpus(counts={"ab": times, "cd": times}))
    error = 8 / 9 * (0.25 / (2 * times)) ** 0.5
    assert found[0][1] == found[1][0] == pytest.approx(1.96 * error, rel=0.08)
    assert found[1][2] == 0  # the same draws for all, so twins never differ


def test_running_text_is_drawn_in_blocks_from_a_fixed_seed():
    even, uneven = Corpus(" ab cd" * 600), Corpus(" ab" * 600 + " cd" * 600)
    found = margins([LETTERS, PAIR], uneven)
    assert found == margins([LETTERS, PAIR], uneven)
    assert found[0][1] > 0.1 > 0.01 > margins([LETTERS, PAIR], even)[0][1]


@pytest.mark.parametrize(
    ("second", "third", "leaders", "noise"),
    [(0.02, 0.3, "A", 0.02), (0.03, 0.3, "AB", 0.03), (0.02, 0.6, "ABC", 0.6)],
)
def test_each_rival_is_held_to_its_own_margin(second, third, leaders, noise):
    entries = [Contestant("C", 3), Contestant("A", 3.51), Contestant("B", 3.48)]
    contest = Contest(entries, True, 2).with_margins([[9] * 3, [third, 0, second], [9] * 3])
    assert ("".join(each.name for each in contest.leaders), contest.noise) == (leaders, noise)


def test_training_time_is_the_processor_time_of_its_own_thread(monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter([10.0, 12.5]).__next__)
    assert train_bpe("ab", convention="plain").seconds == 2.5
