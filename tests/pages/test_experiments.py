"""Each experiment's caption and finding are true of the run that it draws."""

import re

import pytest

from bpe_core import train_bpe
from bpe_ui.state import params
from bpe_ui.state.contents import File
from bpe_ui.widgets import downloads
from tests.conftest import BERT, T5
from tests.visiting import Visit, plain

NONSENSE = re.compile(
    r" (nan|inf)[ %×]|(?<![\d,.])(1 (tokens|merges|rows|copies|ids|points)|0% more)\b|-0\.0"
    r"|only (\d+) of these \4\b"
)
STORY = {"corpus": "story"}


@pytest.mark.parametrize(
    ("tab", "link", "said", "unsaid"),
    [
        ("languages", STORY | {"mix": 0}, "minbpe and tiktoken. In the mix, 0%", "story"),
        ("languages", {"mix": 100}, "Universal Declaration", "model-written"),
        pytest.param("languages", {"model": T5}, "are left out", "trained only", id="model=t5-mix"),
        ("numbers", STORY | {"apart": 1}, "but with each digit apart", "Your tokenizer cuts"),
        (
            "numbers",
            {"corpus": "legal", "digits": 1},
            "four-digit numbers in 1 way",
            "With each digit",
        ),
        ("numbers", STORY | {"alphabet": "characters"}, "digit", "commonest is unknown"),
        ("domain", {"budget": 0, "convention": "gage"}, "following GPT-2", "mismatch"),
        ("domain", {"budget": 1_000}, "runs out of pairs after", "speeches"),
        ("tail", STORY | {"algorithm": "wordpiece"}, "WordPiece with", "following GPT-2"),
        ("morphemes", STORY, "the alphabet “Characters”", "handicap"),
        ("morphemes", STORY | {"alphabet": "bytes"}, "WordPiece has a handicap", "†"),
        ("morphemes", {"corpus": "japanese"}, "no fair winner", "has the largest"),
        ("duplicates", STORY | {"copies": 0, "convention": "plain"}, "following GPT-2", "bold"),
        ("duplicates", STORY | {"copies": 500}, "the junk and nine tenths of a", "100 kB"),
        ("pipeline", STORY | {"change": "normalise:nfkc"}, "no difference", "bold"),
        ("wrong", STORY | {"other": "story"}, "are the same", "only"),
        ("wrong", STORY | {"text": "the " * 80}, "Only the first 300 characters", "Type some"),
        ("compression", STORY | {"amount": 1}, "the first 1,000 characters of a", "GPT-2"),
        ("compression", STORY | {"amount": 100}, "all 8,451 characters", "the first"),
        ("audit", {"corpus": "japanese", "convention": "sentencepiece"}, "4.32† bytes", "small"),
        ("audit", {"corpus": "hug"}, "too small to hold out", "held-out"),
        pytest.param(
            "audit", {"corpus": "hug", "model": T5}, "×†", "German 0%", id="model=t5-card"
        ),
    ],
)
def test_what_is_said_and_what_is_not(tab, link, said, unsaid):
    visit = Visit("experiments", tab=tab, **link)
    text = visit.text.partition("Clear my work")[2]
    assert visit.problems == [] and not NONSENSE.search(text)
    assert said in text and unsaid not in text


@pytest.mark.parametrize("corpus", ["legal", "chat", "german", "japanese"])
@pytest.mark.parametrize("tab", params.EXPERIMENT.options[3:])
def test_the_small_samples_on_characters(tab, corpus):
    visit = Visit("experiments", tab=tab, corpus=corpus, convention="plain")
    assert visit.problems == [] and not NONSENSE.search(visit.text)


def rerun(page, change):
    """The page's text after `change` has been made to its visit."""
    change(page.app.session_state["visit"])
    assert not page.app.run().exception
    return plain("".join(each.proto.body for each in page.app.get("html")))


@pytest.mark.parametrize("tab", ["numbers", "tail", "audit"])
def test_a_saved_file_is_named(tab):
    file = File(
        train_bpe("1984 ab", 2, convention="plain").tokenizer().to_lab_json().encode(),
        "<mine>.json",
    )
    page = Visit("experiments", tab=tab, corpus="story", algorithm="file")
    text = rerun(page, lambda visit: visit.files.update(tokenizer=[file]))
    assert "<mine>.json: BPE with 9 tokens" in text and "Trained on" not in text


def test_a_refused_table_is_explained_above_the_result():
    text = rerun(Visit("experiments"), lambda visit: visit.problems.update(parallel="No table."))
    assert text.index("No table.") < text.index("was not used") < text.index("× the tokens")


def test_a_table_of_three_long_rows():
    file = File(("en,fr\n" + f"{'a ' * 150},b\n" * 3).encode(), "mine.csv")
    text = rerun(Visit("experiments"), lambda visit: visit.files.update(parallel=[file]))
    assert "1 row of “mine.csv”" in text and "Only the first 200 characters" in text
    assert "Declaration" not in text


def test_the_myths_compare_like_with_like():
    text = Visit("learn", tab="myths").text
    alone, shared = re.findall(r"English takes ([\d,]+\d)", text)
    assert int(alone.replace(",", "")) < int(shared.replace(",", ""))
    assert "against 20% for random cuts" in text and "by accident" not in text
    assert "Both rows have 300 merges" in text and "BPE on characters needs one" in text


def test_the_myth_about_splitting_shows_a_token_of_two_words():
    assert "of␣the␣" in Visit("learn", tab="myths").text


@pytest.mark.parametrize(
    ("page", "link", "said"),
    [
        ("experiments", {"tab": "audit", "corpus": "hug"}, "7 symbols (characters) and [UNK]"),
        ("experiments", {"tab": "audit", "corpus": "hug"}, "Encoding its training text uses 33%"),
        ("experiments", {"tab": "domain"}, "the code from its first class"),
        ("", {"corpus": "japanese", "convention": "sentencepiece"}, "splitting only at spaces"),
        ("unigram", {"em": "plain"}, "The course does not refit, but this run does."),
        ("unigram", {"em": "none"}, "with each word cut in its most probable way"),
    ],
)
def test_a_page_says_what_was_counted_or_changed(page, link, said):
    assert said in Visit(page, **link).text


@pytest.mark.parametrize("model", [BERT], ids=["model=bert"])
def test_korean_and_greek_are_marked_under_bert_and_english_is_not(model, monkeypatch):
    tables = {}
    monkeypatch.setattr(downloads, "csv_button", tables.__setitem__)
    assert "Greek" in Visit("experiments", tab="languages", model=model).text
    assert {"Korean†", "Greek†", "English"} <= {
        name.replace(" ", "") for name in tables["languages"]["Language"]
    }
    card = Visit("experiments", tab="audit", model=model).text
    assert re.search(r"Korean [\d.]+× ?†", card) and re.search(r"Greek [\d.]+× ?†", card)
    assert "English 1.0×," in card
