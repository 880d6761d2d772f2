"""The tab “Which suits my corpus?” of the Real models page."""

import re

import pytest

from bpe_core import InputError, train_bpe
from bpe_core.display.links import pack
from bpe_core.metrics.suitability import RankedTokenizer, TokenizerRanking, assess
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.drawing.table_files import to_csv
from bpe_ui.state import models
from bpe_ui.state.params import SUBJECT
from bpe_ui.widgets import own_tokenizers
from tests.visiting import Visit, plain


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    runs = {
        "bytes": train_bpe("a", 0, convention="gpt2"),
        "lossy": train_bpe("low", convention="plain"),
    }
    files = {name: run.tokenizer().to_json().encode() for name, run in runs.items()}
    monkeypatch.setattr(models, "load", lambda name, **_: LibraryTokenizer(files[name], name))


def ranked(corpus, **params):
    params = {"tab": "rank", "model": "lossy,bytes", "convention": "gpt2", "text": "low"} | params
    return Visit("models", data=pack(corpus), **params)


def table(visit):
    [body] = re.findall(r'<table class="ranking">.*?<tbody>(.*?)</tbody>', visit.html)
    rows = re.findall("<tr>.*?</tr>", body)
    return [[plain(cell) for cell in re.findall(r"<t[hd].*?</t[hd]>", row)] for row in rows]


@pytest.mark.parametrize("heavy", [10**9, 0], ids=["in the page", "in a worker"])
def test_all_are_ranked_on_text_that_none_was_trained_on(heavy, monkeypatch):
    monkeypatch.setattr(own_tokenizers, "HEAVY", heavy)
    lines = 400 if heavy else 500  # two corpora, so that neither finds the other's result
    # Each word fills one block, and only the held-out blocks have "zoo".
    text = "".join(("\nzoo" if block % 10 == 9 else "\nlow") * (lines // 10) for block in range(50))
    visit = ranked(Corpus(text))
    tokens = f"{2 * lines:,}"  # one for each byte: "Trained here" has learned nothing of "zoo"
    assert sorted(row[:3] for row in table(visit)[:2]) == [
        ["Trained here", "1", tokens],
        ["bytes", "1", tokens],
    ]
    assert "tie for the fewest tokens on the held-out text" in visit.text
    assert "lossy is left out: 50% of the text" in visit.text
    assert f"zoo ×{lines // 2}" in visit.text


def test_with_nothing_to_hold_out_the_one_trained_here_is_not_ranked():
    visit = ranked(Corpus("low low zoo"))
    assert [row[:3] for row in table(visit)] == [["bytes", "1", "11"], ["lossy†", "–", "5"]]
    assert "“Trained here” is not ranked" in visit.text


def test_japanese_is_ranked_by_the_character():
    visit = ranked(Corpus("海の海"), model="bytes")
    assert table(visit)[0][4] == "3.00" and "Tokens per character" in visit.text
    assert "海 ×2" in visit.text and "Tokens per word" not in visit.text


@pytest.mark.parametrize(
    ("page", "params", "verdicts"),
    [
        ("models", {"tab": "rank", "model": "bytes"}, 2),
        *(
            ("experiments", {"tab": tab, SUBJECT.name: "openai-community/gpt2"}, 1)
            for tab in ("languages", "numbers", "tail", "morphemes", "audit")
        ),
    ],
)
def test_a_verdict_names_an_assumed_split(page, params, verdicts, monkeypatch):
    monkeypatch.setattr(LibraryTokenizer, "assumed_split", "no split")
    data = train_bpe("a", 0, convention="gpt2").tokenizer().to_json().encode()
    monkeypatch.setattr(models, "load", lambda name, **_: LibraryTokenizer(data, name))
    monkeypatch.setattr(models, "key", lambda name: "a guess")
    text = Visit(page, corpus="story", **params).text
    assert text.count("assumes the split “no split”, since its file names none.") == verdicts


def test_typing_does_not_measure_again(monkeypatch):
    calls = []
    monkeypatch.setattr(
        own_tokenizers, "assess", lambda *given, **named: calls.append(1) or assess(*given, **named)
    )
    corpus = Corpus("low, typed once")
    ranked(corpus, text="lo", model="bytes")
    ranked(corpus, text="low", model="bytes")
    assert len(calls) == 1
    ranked(corpus)
    assert len(calls) == 2


def test_one_that_fails_leaves_the_others(monkeypatch):
    def refusing(tokenizer, corpus, limits):
        if tokenizer.vocab_size == 256:
            raise InputError("It is broken.")
        return assess(tokenizer, corpus)

    monkeypatch.setattr(own_tokenizers, "assess", refusing)
    visit = ranked(Corpus("low low, with a failure"))
    assert visit.problems == ["bytes could not be measured. It is broken."]
    assert [row[0] for row in table(visit)] == ["lossy†"]


def test_word_counts_are_said_to_be_words():
    visit = ranked(Corpus(counts={"low": 3, "zoo": 1}))
    assert table(visit)[-1][6] == "75.0%"
    assert "each word is encoded alone" in visit.text


def test_the_csv_holds_numbers_and_no_formula():
    tokenizer = train_bpe("low", 1).tokenizer()
    row = RankedTokenizer("=1+1", tokenizer, *assess(tokenizer, Corpus("low low")))
    head, line = (
        to_csv(own_tokenizers.csv_columns(TokenizerRanking([row]), Corpus("low low")))
        .decode("utf-8-sig")
        .splitlines()
    )
    assert head.startswith('"tokenizer","rank","vocab_size","tokens","bytes_per_token"')
    assert line == '"\'=1+1",1,257,5,1.4,2.5,0.0,1.0,0.0,False,"","low"'
