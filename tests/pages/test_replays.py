"""What the tabs of Real models say about each kind of tokenizer."""

import json
from unittest.mock import PropertyMock, patch

import pytest

from bpe_core import Pipeline, train_bpe, train_unigram, train_wordpiece
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui import samples
from bpe_ui.player import lattice
from bpe_ui.state import models
from bpe_ui.widgets.model_tabs import TABS
from tests.core.tokenizer_files.test_replay_encoder import case, opened, with_model
from tests.peers.kinds import every_split
from tests.visiting import Visit

TEXT = "the otters swim"
WORDS = {"type": "WordLevel", "vocab": {"[UNK]": 0, "the": 1}, "unk_token": "[UNK]"}


def visit(tokenizer, tab, text=TEXT, **params):
    with patch.object(models, "load", return_value=tokenizer):
        return Visit("models", corpus="hug", model="a/b", tab=tab, text=text, **params)


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("kind", ["characters", "ours", "wordpiece", "unigram", "words"])
def test_each_tab_takes_any_tokenizer(kind, tab):
    tokenizer = {
        "characters": lambda: opened(case("character_bpe")),
        "ours": lambda: train_bpe(TEXT, 5).tokenizer(),
        "wordpiece": lambda: train_wordpiece(TEXT, 20).tokenizer(),
        "unigram": lambda: train_unigram(TEXT, 11).tokenizer(),
        "words": lambda: opened(case("character_bpe") | {"model": WORDS}),
    }[kind]()
    has_no_merges = tab in ("history", "tree") and tokenizer.algorithm != "BPE"
    page = visit(tokenizer, tab)
    assert page.problems == ["This needs a BPE model. Add GPT-2 above."] * has_no_merges
    assert ("cannot replay this WordLevel" in page.text) == ((kind, tab) == ("words", "why"))
    assert "replay differs" not in page.text


def test_a_whole_word_runs_no_merge():
    model = opened(case("ignore_merges"))
    said = visit(model, "why", "the kettle", word=" kettle").text
    assert "The whole word is in the vocabulary, so no merge runs: ␣kettle" in said
    assert "normaliser" not in said
    assert "the merges do not reach: ␣kettle" in visit(model, "history", "the kettle").text


def test_a_recovered_history_is_called_so():
    file = case("character_bpe")
    converted = every_split(file)
    listed, learned = (len(each["model"]["merges"]) for each in (converted, file))
    said = visit(opened(converted), "history").text
    assert f"This file lists {listed} merges" in said
    assert f"These are those {learned}," in said
    assert "This file lists" not in visit(opened(file), "history").text


@pytest.mark.parametrize("is_apart", [True, False])
def test_han_characters_are_explained(is_apart):
    rules = {"clean_text": True, "strip_accents": None, "lowercase": True}
    bert = {"type": "BertNormalizer", "handle_chinese_chars": is_apart, **rules}
    file = json.loads(train_wordpiece("the 今日 海", 10).tokenizer().to_json())
    said = visit(opened(file | {"normalizer": bert}), "why", "The 今日 海").text
    assert ("sets each Han (Chinese) character apart, such as 今" in said) == is_apart
    assert "T became t" in said


def test_a_word_that_is_dropped():
    model = opened(with_model(case("character_bpe"), unk_token=None))
    assert "So the word is left out." in visit(model, "why", "zzz").text


@pytest.mark.parametrize("tab", ["why", "history"])
def test_a_replay_that_differs_shows_the_real_tokens_and_no_reason(tab):
    wrong = opened(case("character_bpe")).replay_encoder.until(3)
    with patch.object(LibraryTokenizer, "replay_encoder", PropertyMock(return_value=wrong)):
        said = visit(opened(case("character_bpe")), tab, "the otters the").text
    assert (
        "Our replay differs from the real tokenizer, first at token 2 of your text. The library's"
        " tokens are the real ones. There it gives otters"
    ) in said
    assert "because" not in said


@pytest.mark.parametrize(
    ("train", "has_fallback", "said"),
    [
        (lambda **how: train_unigram(TEXT, 10, **how), False, "stand together become one token"),
        (lambda **how: train_unigram(TEXT, 266, **how), True, "is written as its bytes. So"),
        (lambda **how: train_bpe(TEXT, 3, **how), True, "Byte fallback: a character"),
    ],
)
def test_what_becomes_of_unknown_characters(train, has_fallback, said):
    tokenizer = train(pipeline=Pipeline(byte_fallback=has_fallback)).tokenizer()
    assert said in visit(tokenizer, "why", "thezz").text
    assert said not in visit(tokenizer, "why", "the").text


@pytest.mark.parametrize("alphabet", ["characters", "bytes"])
def test_a_word_too_long_for_the_lattice_is_shown_up_to_a_cut(alphabet):
    text = "すべての人は自由であり、すべての国の法律によって平等に保護される権利を有する"
    corpus = samples.load("declaration-japanese")
    tokenizer = train_unigram(corpus, 700, pipeline=Pipeline(alphabet=alphabet)).tokenizer()
    with patch.object(lattice, "LatticeTimeline", wraps=lattice.LatticeTimeline) as timeline:
        page = visit(tokenizer, "why", text)
    assert (page.problems, "Here is its start" in page.text) == ([], True)
    start = timeline.call_args.args[1]
    ids = tokenizer.encode(start)
    assert 14 < len(tokenizer.units(start)) <= lattice.MAX_WORD
    assert tokenizer.encode(text)[: len(ids)] == ids
