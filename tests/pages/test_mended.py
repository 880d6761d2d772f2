"""Results and sentences that once were wrong or partial."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpe_core import Pipeline, load_tokenizer, train_bpe, train_wordpiece
from bpe_core.display.chips import visible
from bpe_core.metrics.round_trip import changes
from bpe_core.metrics.vocabularies import search
from bpe_core.text.token import Token
from bpe_ui import samples
from bpe_ui.lessons.exercises import KINDS, exercise, for_a_sheet
from bpe_ui.lessons.word_lists import OwnWords
from bpe_ui.lessons.worksheet import as_print, working
from bpe_ui.state import models
from tests.conftest import GPT2
from tests.pages.test_counts_file import rerun
from tests.visiting import Visit, plain


def test_wordpiece_on_bytes_loses_nothing():
    text = samples.load("japanese").text + "あ" * 5_000
    made = train_wordpiece(text[:2_000], 600, pipeline=Pipeline(split="gpt2", alphabet="bytes"))
    for tokenizer in made.tokenizer(), load_tokenizer(made.tokenizer().to_lab_json()):
        assert tokenizer.decode(tokenizer.encode(text)) == text


@given(st.integers(0, 70))
def test_a_mark_stays_on_its_letter_wherever_it_stands(before):
    text = "x" * before + "स्वतन्त्रता"
    assert plain(visible(text)) == text


@given(st.text("aA<>/;( \n", max_size=60))
def test_a_change_of_spaces_or_case_names_nothing_else(text):
    for was, now in changes(text, " ".join(re.findall(r"\w+|\S", text.lower()))).found:
        assert "".join(was.lower().split()) == "".join(now.split())


def test_the_round_trip_of_code_has_no_extra_sign():
    found = changes("if (a) { b; }  \n<p>hi</p>", "if ( a ) { b ; } < p > hi < / p >").found
    assert found == [("", " "), (" \n", "")]


def test_a_row_with_unknown_tokens_is_marked():
    page = Visit("compare", text="Grüße aus München, schöne Straße")
    assert "WordPiece† 7 tokens" in page.text and "† It lost part" in page.text
    assert "its lead" not in Visit("compare", corpus="code").text


def test_the_largest_size_measured_is_not_called_the_corpuss_largest():
    page = Visit("vocabulary", tab="cost", closer="unigram", width=65_536)
    assert "the largest size measured" in page.text


def test_a_search_prefers_the_same_capitals():
    tokens = [Token(each) for each in (b"Hello", b" hello", b"hello")]
    assert (search(tokens, "hello"), search(tokens, "Hello")) == ([2, 1, 0], [0, 2, 1])


def test_a_guess_hides_the_merges_to_come():
    history = Visit("", corpus="hug", guess=1, step=2).html.split('class="history"')[1]
    assert re.findall(r'data-go="(\d+)"', history.split("</table>")[0]) == ["1", "2"]
    assert "hug" not in "".join(
        Visit("", corpus="hug", guess=1, tab="tree").app.selectbox[0].options
    )


@pytest.mark.parametrize("model", [GPT2])
def test_a_real_model_has_no_share_of_english(model):
    assert not Visit("experiments", model=model).app.slider


@pytest.mark.parametrize("kind", KINDS)
def test_a_worksheet_repeats_no_exercise(kind):
    tasks = for_a_sheet([kind], 10, 2, 3)
    assert len({(task.question, frozenset(task.given)) for task in tasks}) == 10


@pytest.mark.parametrize("kind", KINDS)
def test_each_arabic_token_and_word_is_isolated(kind):
    task = exercise(kind, 2, 1, 1, OwnWords("كتاب 5, كاتب 3, مكتب 2, كتب 4"))
    shown = task.question + plain(working(task, as_print))
    assert not re.search("[\u0600-\u06ff]", re.sub("\u2068[^ ]*?\u2069", "", shown))


def test_an_answer_may_use_the_questions_sign_for_division():
    task = replace(exercise("score", 1, 1, 1), answers=["1/16"])
    assert task.mark("1÷16")[0] and task.mark("4 ÷ (8 × 8)")[0]


def test_merges_to_add_belong_to_their_page():
    page = Visit("extend", model="own", merges=20)
    state = page.app.session_state["visit"]
    assert "With 20 new tokens" in page.text and "merges" not in state.shared
    state.pages["extend"].pop("merges")
    state.shared["merges"] = "7"
    assert "With 1,000 new tokens" in rerun(page) and "merges" not in state.params()


def test_extend_shows_ids():
    page = Visit("extend", model="own", merges=20, step=20, text="ja oikeus")
    ids = page.app.session_state["timeline step"][2].run.tokenizer().encode("ja oikeus")
    assert re.findall(r"<small>(\d+)</small>", page.playing) == [*map(str, ids)]


@pytest.mark.parametrize("model", [GPT2])
def test_uploads_leave_the_chosen_models(model):
    page = Visit("models", model=",".join([model, *(f"a/{n}" for n in range(9))]), tab="cards")
    files = [(f"{n}.json", train_bpe(n).tokenizer().to_json().encode(), "") for n in ("ab", "cd")]
    page.app.file_uploader[0].set_value(files)
    rerun(page)
    chosen = page.app.multiselect[0].value
    assert chosen[0] == model and chosen[10:] == list(models.UPLOADS)[:2]
