"""The tab “Which suits my corpus?” of the Real models page."""

import re

import pytest

from bpe_core import InputError, train_bpe
from bpe_core.analysis.ranking import Ranking, Row, assess
from bpe_core.library import LibraryTokenizer
from bpe_core.text.corpus import Corpus
from bpe_ui.panels import ranking
from bpe_ui.render.csv_file import to_csv
from bpe_ui.session import links, models
from tests.visiting import Visit, plain

OWN = "“Trained here” learned its tokens from this very corpus"


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    runs = {"bytes": train_bpe("a", 0, convention="gpt2"), "lossy": train_bpe("low")}
    files = {name: run.tokenizer().to_json().encode() for name, run in runs.items()}
    monkeypatch.setattr(models, "load", lambda name: LibraryTokenizer(files[name], name))


def ranked(corpus, **params):
    params = {"tab": "rank", "model": "lossy,bytes", "convention": "gpt2", "text": "low"} | params
    return Visit("models", data=links.pack(corpus), **params)


def table(visit):
    [body] = re.findall(r'<table class="ranking">.*?<tbody>(.*?)</tbody>', visit.html)
    rows = re.findall("<tr>.*?</tr>", body)
    return [[plain(cell) for cell in re.findall(r"<t[hd].*?</t[hd]>", row)] for row in rows]


@pytest.mark.parametrize("heavy", [10**9, 0], ids=["in the page", "in a worker"])
def test_all_of_the_corpus_is_ranked(heavy, monkeypatch):
    monkeypatch.setattr(ranking, "HEAVY", heavy)
    lines = 400 if heavy else 500  # two corpora, so that neither finds the other's result
    visit = ranked(Corpus("low\n" * lines + "zoo\n" * lines))
    assert [row[:3] + row[5:7] for row in table(visit)] == [
        ["Trained here", "1", f"{4 * lines:,}", "0.0%", "100.0%"],
        ["bytes", "2", f"{8 * lines:,}", "0.0%", "100.0%"],
        ["lossy†", "–", f"{4 * lines:,}", "25.0%", "50.0%"],
    ]
    assert "which is 50% fewer than bytes. lossy is left out: 17% of the text" in visit.text
    assert visit.text.count("learned its tokens") == 1 and OWN in visit.text
    assert f"zoo ×{lines}" in visit.text


def test_typing_does_not_measure_again(monkeypatch):
    calls = []
    monkeypatch.setattr(ranking, "assess", lambda *given: calls.append(1) or assess(*given))
    corpus = Corpus("low, typed once")
    ranked(corpus, text="lo", model="bytes")
    ranked(corpus, text="low", model="bytes")
    assert len(calls) == 2
    ranked(corpus)
    assert len(calls) == 3


def test_one_that_fails_leaves_the_others(monkeypatch):
    def refusing(tokenizer, corpus):
        if tokenizer.vocab_size == 256:
            raise InputError("It is broken.")
        return assess(tokenizer, corpus)

    monkeypatch.setattr(ranking, "assess", refusing)
    visit = ranked(Corpus("low low, with a failure"))
    assert visit.problems == ["bytes could not be measured. It is broken."]
    assert [row[0] for row in table(visit)] == ["Trained here", "lossy†"]


def test_word_counts_are_said_to_be_words():
    visit = ranked(Corpus(counts={"low": 3, "zoo": 1}))
    assert table(visit)[-1][6] == "75.0%"
    assert "each word is encoded alone" in visit.text


def test_the_csv_holds_numbers_and_no_formula():
    tokenizer = train_bpe("low", 1).tokenizer()
    row = Row("=1+1", tokenizer, *assess(tokenizer, Corpus("low low")))
    head, line = to_csv(ranking.csv_columns(Ranking([row]))).decode("utf-8-sig").splitlines()
    assert head.startswith('"tokenizer","rank","vocab_size","tokens","bytes_per_token"')
    assert line == '"\'=1+1",1,5,4,1.75,2.0,0.0,0.0,0.0,False,"","low"'
