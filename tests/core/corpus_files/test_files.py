"""Small files of the kinds that people bring, byte for byte."""

import json
from pathlib import Path

import pytest

from bpe_core import InputError, read_corpus
from bpe_core.corpus_files.read import read_corpora
from bpe_core.display.readings import describe_corpus

FILES = Path(__file__).parent / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))


def read(name, **options):
    return read_corpus((FILES / name).read_bytes(), name, **options)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_a_file_is_read_as_what_it_is(case):
    corpus = read(case["file"], column=case.get("column"))
    assert (corpus.text, corpus.counts) == (case.get("text", ""), case.get("counts"))


def test_numbered_sentences_come_once_each():
    corpus = read("numbered_sentences.txt", column="column 2")
    assert corpus.text.splitlines() == [
        "The soup was warm.",
        "The bus was late again.",
        "A fine walk by the river.",
        "My boots leak badly.",
    ]
    assert (corpus.column, corpus.columns) == ("column 2", ("column 1", "column 2"))


def test_a_log_is_unchanged():
    corpus = read("status.log")
    assert (corpus.text.encode(), corpus.column) == ((FILES / "status.log").read_bytes(), "")


def test_a_missing_count_gets_its_line():
    with pytest.raises(InputError, match="line 2: 'cats' has no count"):
        read("missing_count.txt")


def test_a_vocabulary_is_sent_to_its_page():
    with pytest.raises(InputError, match=r"vocabulary.*Real models page"):
        read("vocab.json")
    assert read("vocab.json", kind="counts").notes == ("Skipped 1 row with a count of 0: line 1.",)


def test_the_reading_in_words():
    assert describe_corpus(read("labelled.csv")) == "text, from column “text”, UTF-8"
    assert describe_corpus(read("turkish_cp1254.txt")) == "text, Windows-1254"
    assert describe_corpus(read("polish_latin2.txt")) == "text, ISO-8859-2"
    assert describe_corpus(read("table.md")) == "word counts, UTF-8"
    both = read_corpora([(b"one", "a.txt"), ("two".encode("utf-16"), "b.txt")])
    assert describe_corpus(both) == "text, UTF-8 and UTF-16"


def test_a_guessed_encoding_is_noted():
    assert "Windows-1250 is a guess" in read("czech_cp1250.txt").notes[0]
    assert read("czech_cp1250.txt", encoding="cp1250").notes == ()
    assert "is a guess" in read_corpus("with no mark at its start".encode("utf-16-le")).notes[0]


@pytest.mark.parametrize(
    "text", ["BMW baut Motorräder", "OTTO said no", "\x1b[31mred", "PAR1 gene"]
)
def test_text_that_starts_like_a_binary_file(text):
    corpus = read_corpus(text.encode())
    assert (corpus.text, corpus.encoding, corpus.column) == (text, "utf-8", "")
