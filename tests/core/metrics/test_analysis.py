"""Each measure against a value worked out by hand."""

from dataclasses import astuple
from operator import attrgetter

import pytest

from bpe_core import InputError, Pipeline, train_bpe
from bpe_core.metrics.alignment import align
from bpe_core.metrics.comparison import compare
from bpe_core.metrics.costs import cheapest, cost
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.round_trip import changes, stages
from bpe_core.metrics.sweep import hold_out, log_sizes, measure_sizes
from bpe_core.metrics.vocabularies import script_shares, search
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import UNKNOWN, Token
from bpe_ui import samples
from bpe_ui.widgets.text_boxes import read_ids

BYTES = Pipeline(split="gpt2", alphabet="bytes")


def tokens(*pieces):
    return [UNKNOWN if piece == "?" else Token(piece.encode()) for piece in pieces]


def test_measures():
    tokenizer = train_bpe("ab ab c", 1, convention="plain").tokenizer()  # [UNK] a b c ab
    # ab ×5 | ab c | [UNK]: 8 tokens, 20 bytes, 7 words, of which 5 are whole
    got = measure_corpus(tokenizer, Corpus("ab ab ab ab ab abc x"))
    names = "tokens bytes_per_token tokens_per_word whole_words unknown_rate used rare lost"
    assert attrgetter(*names.split())(got) == pytest.approx(
        (8, 20 / 8, 8 / 7, 5 / 7, 1 / 8, 3 / 5, 0, (1 + 6) / 20)
    )


def test_held_out_is_a_fixed_tenth(prose):
    train, test = hold_out(Corpus(prose))
    assert sorted(train.text.split() + test.text.split()) == sorted(prose.split())
    assert len(test.text) / len(prose) == pytest.approx(0.1, abs=0.01)
    assert hold_out(samples.load("hug"))[1] is None
    train, test = hold_out(Corpus(counts={f"w{i}": 50 for i in range(200)}))
    assert all(train.counts[word] + test.counts.get(word, 0) == 50 for word in train.counts)


@pytest.mark.parametrize("pipeline", [BYTES, Pipeline(boundary="glued", specials=("the",))])
def test_the_sweep_equals_encoding_at_each_size(prose, pipeline):
    train, test = hold_out(Corpus(prose))
    run = train_bpe(train, pipeline=pipeline)
    points = measure_sizes(run, train, test, log_sizes(run.sizes, 6))
    for point in points:
        tokenizer = run.sized(point.size)
        assert (point.train, point.held_out) == (
            measure_corpus(tokenizer, train),
            measure_corpus(tokenizer, test),
        )
        assert point.held_out.tokens == len(tokenizer.encode(test.text))


def test_no_change_goes_unmentioned():
    assert changes("x" + "a" * 598 + "Z", "y" + "a" * 598 + "z") == (
        [("x", "y"), ("Z", "z")],
        False,
    )
    assert changes("Abcde " * 9000, "abcde " * 9000).goes_on


def test_a_column_never_ends_inside_a_character():
    row = [Token(bytes([byte])) for byte in "友a".encode()]
    assert [len(column.spans[0]) for column in align([row, row], "友a")] == [3, 1]


def test_cost():
    assert astuple(cost(1000, 4, width=10, layers=2, context=100, tied=False)) == (
        20_000,
        40_000,
        400,
        1200,
        2000,
        5000,
        8200,
    )
    assert cost(50_257, 4, width=768, layers=12, context=1024, tied=True).parameters == 38_597_376


def test_alignment():
    rows = [
        tokens("Un", "help", "ful", " Café", " 🦊", "!"),
        tokens("unhelp", "ful", "cafe", "?", "!"),
    ]
    columns = [
        ([len(span) for span in c.spans], c.agreed) for c in align(rows, "Unhelpful Café 🦊!")
    ]
    assert columns[:2] == [([2, 1], False), ([1, 1], True)]
    assert columns[-1] == ([1, 1], True)
    assert [sum(lengths[row] for lengths, _ in columns) for row in (0, 1)] == [6, 5]


def test_each_loss_is_laid_at_its_stage():
    tokenizer = train_bpe(
        "ab", pipeline=Pipeline(normalise="lowercase", boundary="end")
    ).tokenizer()
    assert [(loss.stage, loss.changes.found) for loss in stages(tokenizer, "Ab\nz").losses] == [
        ("normalising", [("A", "a")]),
        ("splitting", [("\n", " ")]),
        ("looking up symbols", [("z", "[UNK]")]),
    ]
    assert stages(tokenizer, "ab ab").losses == []
    assert read_ids("tensor([1, 2]); 3", tokenizer) == [1, 2, 3]
    with pytest.raises(InputError, match="'x' is not an id"):
        read_ids("1 x", tokenizer)


def test_comparison():
    corpus = Corpus("abc abc")
    pair = [
        train_bpe(corpus, 1, ties=rule, convention="plain").tokenizer()
        for rule in ("first", "greatest")
    ]
    result = compare(pair, corpus, corpus)
    assert (result.only, result.disputed, result.overlap[0], result.round_trips) == (
        [[b"ab"], [b"bc"]],
        ["abc"],
        [1, 3 / 4],
        [0, 0],
    )


def test_browsing():
    vocabulary = [*tokens(" The", "да", "21"), Token(b"\xf0")]
    assert list(script_shares(vocabulary)) == [
        "Latin",
        "Cyrillic",
        "Digits and signs",
        "Part of a character",
    ]
    assert (search(vocabulary, "the"), search(vocabulary, "1")) == ([0], [1, 2])


def test_the_parallel_text_and_morphemes_are_large_enough():
    table = samples.parallel()
    scripts = {next(iter(script_shares(tokens(*"".join(column))))) for column in table.values()}
    assert len(table) >= 12 and len(scripts) >= 7 and len(table["English"]) >= 40
    assert len(set(samples.morphemes())) >= 150


def test_a_space_that_is_a_token_of_its_own_is_a_difference():
    [column] = align([tokens(" g"), tokens(" ", "g")], " g")
    assert not column.agreed


@pytest.mark.parametrize(
    ("query", "found"),
    [("##ing", [0]), ("Ġthe", [2]), ("␣the", [2]), ("▁THE", [2]), ("g</w>", [4]), ("␣", [2, 5])],
)
def test_a_search_may_copy_what_a_chip_shows(query, found):
    vocabulary = [
        Token(b"ing", continues=True),
        *tokens("ing", " the", "the"),
        Token(b"ing", ends=True),
        *tokens("a␣b"),
    ]
    assert search(vocabulary, query) == found


def test_the_cheapest_size():
    sizes, packing = [100, 1_000, 100_000], [1, 3, 4]
    costs = [
        cost(v, b, width=10, layers=2, context=100, tied=True)
        for v, b in zip(sizes, packing, strict=True)
    ]
    assert cheapest(sizes, costs) == (1_000, pytest.approx((4_800 + 8_000 + 20_000) / 3))
