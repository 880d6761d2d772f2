from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bpe_core import InputError, Pipeline, extend_bpe, sweep, train_bpe, train_wordpiece
from bpe_core.metrics.costs import suggested_size
from bpe_core.metrics.modelling import REPAIR_BITS, best_range, model_sizes, repair_bits
from bpe_core.metrics.ngram import ORDERS, KneserNey
from bpe_core.metrics.sweep import hold_out
from bpe_core.text.corpus import Corpus
from bpe_ui import samples


def plainly(ids, size, order):
    """The formula, with dictionaries."""
    seen = {
        k: Counter(zip(*(ids[i:] for i in range(k)), strict=False)) for k in range(1, order + 1)
    }
    counts = {k: Counter(gram[1:] for gram in seen[k + 1]) for k in range(1, order)}
    counts[order] = seen[order]

    def probability(context, token):
        if not context:
            return (counts[1][token,] + 1) / (counts[1].total() + size)
        after = {g[-1]: n for g, n in counts[len(context) + 1].items() if g[:-1] == context}
        lower = probability(context[1:], token)
        if not after:
            return lower
        return (max(after.get(token, 0) - 0.75, 0) + 0.75 * len(after) * lower) / sum(
            after.values()
        )

    return lambda before, token: probability(tuple(before[1 - order :]), token)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("length", "size"), [(1, 3), (4, 2), (60, 3), (400, 7)])
def test_it_equals_the_plain_formula_and_adds_up_to_one(order, length, size):
    dice = np.random.RandomState(length)
    train = dice.randint(size, size=length)
    test = np.concatenate([train[-8:], dice.randint(size + 1, size=20), train[:8]])
    right = plainly(train.tolist(), size + 1, order)
    for model in KneserNey(train, size + 1, order), KneserNey(train, size + 1, 6).up_to(order):
        expected = [right(test[:n].tolist(), id) for n, id in enumerate(test.tolist())]
        assert model.probabilities(test) == pytest.approx(expected)
        for n, id in enumerate(test):
            chances = model.next_token(test[:n].tolist())
            assert (chances.sum(), chances[id]) == pytest.approx((1, expected[n]))


def test_keys_that_are_too_wide_to_sort_with_their_places():
    from bpe_core.metrics.ngram import _numbered

    for wide in 1, 2**60:
        found = _numbered(np.array([3, 1, 3, 2]) * wide)
        assert [each.tolist() for each in found[1:]] == [[2, 0, 2, 1], [1, 1, 2]]


def test_it_writes_by_its_probabilities_and_by_the_seed():
    model = KneserNey(np.array([0, 1, 2] * 500), 3, 2)
    assert model.write([0], 5, 0) == [1, 2, 0, 1, 2]
    noisy = KneserNey(np.random.RandomState(0).randint(9, size=99), 9, 2)
    assert noisy.write([], 9, 1) == noisy.write([], 9, 1) != noisy.write([], 9, 2)


def test_order_2_gives_the_figures_of_the_last_release():
    train, test = hold_out(samples.load("speeches-100k"))
    rows = sweep(train_bpe(train), test, sizes=[256, 512, 2_048, 2_956], order=2)
    released = [3.534579510882, 2.490201097257, 2.136914125478, 2.117403629662]
    assert [row.bits_per_byte for row in rows] == pytest.approx(released, abs=1e-9)


def test_it_needs_running_text_on_both_sides():
    text, counts = "low lower newest " * 9, {"low": 5, "new": 2}
    assert sweep(train_bpe(counts), text)[0].bits_per_byte is None
    assert sweep(train_bpe(text), counts)[0].bits_per_byte is None
    assert sweep(extend_bpe(train_bpe("a").tokenizer(), text, 5), text)[0].bits_per_byte > 0
    with pytest.raises(InputError, match="order is 7"):
        sweep(train_bpe(text), text, order=7)


def test_a_long_text_is_sampled_and_says_so(prose):
    run = train_bpe(prose, 50)
    run.limits = replace(run.limits, model_text=len(prose) // 4)
    found = model_sizes(run, prose, [Corpus("We must")], [300], [2])
    assert found.is_sampled and 0.15 < found.fitted_bytes / len(prose) <= 0.26
    assert "even sample" in repr(sweep(run.with_text(Corpus(prose)), "We must", sizes=[300]))


def test_lost_text_is_charged(prose):
    lower = train_bpe("ab", pipeline=Pipeline(normalise="lowercase", boundary="end")).tokenizer()
    for text, bits in ("ab ab", 0), ("ab Ab\nab aé", 3 * REPAIR_BITS + 8 + 8 + 16):
        assert repair_bits(lower, text, Corpus(text).words(lower.pipeline)) == bits

    train, test = hold_out(Corpus(prose))
    whole = Pipeline(split="gpt2", alphabet="bytes")
    kept, *lossy = (
        sweep(train_bpe(train, 800, pipeline=each), test, sizes=[800], order=2)[0].bits_per_byte
        for each in (whole, replace(whole, normalise="lowercase"), Pipeline())
    )
    assert kept < min(lossy)
    train, test = hold_out(samples.load("story"))
    unsplit = train_wordpiece(train, 600, pipeline=Pipeline(split="none"))
    assert sweep(unsplit, test, sizes=[600])[0].bits_per_byte > 8


def test_the_best_range_is_unbroken():
    assert best_range([1, 2, 3, 4, 5], [1.005, 2, 1.009, 1, 1.011]) == (3, 4, 4, 1)


@pytest.mark.parametrize(
    ("parameters", "width", "size"), [(7e9, 4_096, 62_000), (7e10, 8_192, 210_000)]
)
def test_the_published_fit(parameters, width, size):
    assert suggested_size(width, parameters / 12 / width**2) == size
