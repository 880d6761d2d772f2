"""The public `measure` and `sweep`."""

from dataclasses import asdict

import pandas as pd
import pytest

from bpe_core import InputError, Pipeline, measure, sweep, train_bpe, train_unigram, train_wordpiece
from bpe_core.metrics.comparison import compare
from bpe_core.metrics.measures import measure_corpus, measure_with_round_trips
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.lessons.experiments.audit import corpus_fit
from bpe_ui.server.limits import LIMITS

RUN = train_bpe("ab ab c", 1, convention="plain")  # [UNK] a b c ab
AB = RUN.tokenizer()
UNSPLIT = train_bpe("a", convention="gage").tokenizer()
TRAINERS = {
    "bytes": lambda text: train_bpe(text, 300, convention="gpt2", specials=["<s>"]),
    "glued": lambda text: train_bpe(text, 300, convention="subword-nmt"),
    "lowercase": lambda text: train_bpe(text, 99, pipeline=Pipeline(normalise="lowercase")),
    "wordpiece": lambda text: train_wordpiece(text, 400, score="frequency", specials=["<s>"]),
    "unigram": lambda text: train_unigram(text, 300, specials=["<s>"]),
}


def test_each_figure_of_a_text():
    # ab | ab c | ab, [UNK]: the last line loses its space and its é
    assert asdict(measure(AB, "ab\n\nabc\nab é")) == pytest.approx(
        {
            "vocab_size": 5,
            "tokens": 5,
            "bytes_per_token": 13 / 5,
            "tokens_per_word": 5 / 4,
            "unknown_rate": 1 / 5,
            "round_trips": 2 / 3,
            "lost": (2 + 3) / 12,  # and each of the three gaps
        }
    )


def test_a_word_counts_as_often_as_it_occurs():
    found = measure(AB, {"abc": 9, "z": 1})
    assert (found.tokens, found.unknown_rate, found.round_trips) == (19, 1 / 19, 9 / 10)
    assert (found.tokens_per_word, found.lost) == pytest.approx((1.9, 1 / 28))


@pytest.mark.parametrize(
    ("text", "share"),
    [("ab\n" * 300 + "z\n" * 700, 0.3), ("ab" * 2000 + "z\nab", 0.5)],
    ids=["a late line", "late in a line"],
)
def test_round_trips_look_at_all_of_the_text(text, share):
    corpus = Corpus(text)
    assert measure(AB, corpus).round_trips == share
    assert corpus_fit(AB, corpus).round_trips == share
    assert compare([AB], corpus, corpus).round_trips == [share]


def test_a_token_that_spans_a_line_end_counts_once():
    tokenizer = train_bpe("a\nb", convention="gage").tokenizer()
    assert measure(tokenizer, "a\nb").tokens == 1


def test_the_library_measures_as_our_encoder_does(prose, mixed):
    ours = train_bpe(prose, 300, convention="gpt2").tokenizer()
    theirs = LibraryTokenizer(ours.to_json().encode(), "tokenizer.json")
    assert measure(theirs, mixed) == measure(ours, mixed)
    assert measure(theirs, mixed).tokens == len(ours.encode(mixed))


def test_the_pages_and_the_api_share_their_figures():
    lower = train_bpe("ab", pipeline=Pipeline(normalise="lowercase")).tokenizer()
    found = measure_corpus(lower, Corpus("AB ab é"))
    assert measure(lower, "AB ab é").lost == found.lost == 6 / 8
    assert found.lost_ignoring_case == 2 / 6


def test_text_that_grows_does_not_hide_text_that_is_lost():
    # NFKC writes the two bytes of ½ as the five of 1⁄2, as many as the whole text has.
    tokenizer = train_bpe("½", pipeline=Pipeline(normalise="nfkc")).tokenizer()
    assert measure_corpus(tokenizer, Corpus("½ xyz")).lost_ignoring_case == 1


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_sweep_equals_measuring_each_size(trainer, prose, mixed):
    run = TRAINERS[trainer](prose[:20_000])
    for held_out in mixed + " <s> " + prose[-3000:], {"the": 5, "Ünion": 2, "<s>": 1}, "<s>":
        rows = sweep(run, held_out)
        assert (rows[0].vocab_size, rows[-1].vocab_size) == (run.sizes[0], run.sizes[-1])
        assert rows[::6] == [measure(run.sized(row.vocab_size), held_out) for row in rows[::6]]


def test_results_go_into_a_data_frame_and_show_themselves():
    rows = sweep(RUN, "ab abc", sizes=[5, 4, 5])
    assert pd.DataFrame(rows)[["vocab_size", "tokens"]].to_numpy().tolist() == [[4, 5], [5, 3]]
    assert repr(rows).splitlines()[2].split()[:4] == ["5", "3", "2", "1.5"]
    assert "<td>2.5</td>" in rows._repr_html_()
    assert "tokens=3, bytes_per_token=2.333, " in repr(measure(AB, "ab abc\n"))
    assert "round_trips=0.99999," in repr(measure(AB, {"ab": 99_999, "z": 1}))


def test_progress_only_rises_and_the_tokenizer_is_left_as_it_was(prose):
    shares = []
    measure_with_round_trips(AB, Corpus(prose), shares.append)
    assert shares == sorted(shares) and shares[-1] > 0.95
    assert "encode_word" not in vars(AB)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measure(RUN, "ab"), r"run\.tokenizer\(\)"),
        (lambda: measure(AB, " \n"), "no words"),
        (lambda: measure(AB, b"ab"), "cannot be a bytes"),
        (
            lambda: measure_with_round_trips(UNSPLIT, Corpus("a" * 1_200_001), limits=LIMITS),
            "split",
        ),
        (lambda: sweep(AB, "ab"), "train_bpe"),
        (lambda: sweep(RUN, ""), "no words"),
        (lambda: sweep(RUN, "ab", sizes=[6]), "from 4 to 5"),
        (lambda: sweep(RUN, "ab", sizes=5), "sizes is of type int"),
        (lambda: sweep(RUN, "ab", sizes=[]), "sizes is empty"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
