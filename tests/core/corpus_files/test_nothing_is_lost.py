"""Cells are kept as they are, and whatever is left out gets a note."""

import csv
import gzip
import io
import json
import random
from dataclasses import replace

import pandas as pd
import pytest

from bpe_core import InputError, read_corpus
from bpe_core.corpus_files.read import read_corpora
from bpe_core.limits import LIBRARY
from tests.core.corpus_files.test_files import FILES
from tests.core.corpus_files.test_files import read as read_file

SENTENCES = ["the soup was very warm", "the bus was late again"]
TEXT = "\n".join(SENTENCES) + "\n"


def read(text, name="a.csv", **options):
    return read_corpus(text.encode(), name, **options)


def as_csv(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
def test_what_the_csv_module_writes_is_read_back(separator):
    rng = random.Random(1)
    for _ in range(40):
        words = ["".join(rng.choices(' \n",;:#ab', k=rng.randint(1, 3))) for _ in range(6)]
        counts = {word: rng.randint(1, 99) for word in ["low", *words]}
        assert read(as_csv([("word", "count"), *counts.items()], separator)).counts == counts
        cells = [f"{word}x{word} " for word in words]
        table = as_csv([("id", "text"), *enumerate(cells)], separator)
        assert read(table).text == "\n".join(cells) + "\n"


@pytest.mark.parametrize("cell", ["a\0b", "\0", "café\0", "a\0b\0c\0d"])
def test_nul_in_a_cell_is_kept(cell):
    corpus = read(as_csv([("text", "label"), (cell, 1), ("late bus", 0)]))
    assert (corpus.text, corpus.encoding) == (f"{cell}\nlate bus\n", "utf-8")


@pytest.mark.parametrize("text", ["~{ab~}", "see ~{<:Ky2;S{#,NpJ)l6HK!#~}", "1 +AGEAYgBj- 2"])
def test_ascii_is_not_taken_for_an_escaped_encoding(text):
    assert read(text, "a.txt").text == text


def test_a_first_row_that_may_be_a_header_is_kept():
    corpus = read_file("short_first_row.tsv")
    assert corpus.text.splitlines()[0] == "See you"
    assert len(corpus.text.splitlines()) == 5
    assert corpus.notes == ("Kept line 1 as a row, though it may be a header.",)


def test_asking_for_a_column_makes_its_line_the_header():
    table = as_csv([("Frage", "Antwort"), SENTENCES])
    assert read(table, column="frage").text == SENTENCES[0] + "\n"


def test_a_list_of_contents_above_prose_is_text():
    assert (
        read_file("contents_first.txt").text.encode() == (FILES / "contents_first.txt").read_bytes()
    )
    text = "".join(f"Chapter {number}\n" for number in range(1, 300)) + TEXT
    corpus = read(text, "a.txt")
    assert corpus.text == text
    assert "line 300" in corpus.notes[0]


def test_sentences_outrank_a_header_of_counts():
    frame = pd.DataFrame({"line": SENTENCES, "type": ["News", "Sport"], "count": [5, 2]})
    for data, name in [(frame.to_csv().encode(), "a.csv"), (frame.to_parquet(), "a.parquet")]:
        corpus = read_corpus(data, name)
        assert corpus.text == TEXT
        assert "a column holds sentences" in corpus.notes[0]
        assert read_corpus(data, name, kind="counts").counts == {"News": 5, "Sport": 2}


@pytest.mark.parametrize("orient", ["split", "records", "index", "columns", "values", "table"])
def test_each_of_pandas_json_layouts(orient):
    frame = pd.DataFrame({"Meinung": SENTENCES, "Note": [1, 5]})
    assert read(frame.to_json(orient=orient), "a.json").text == TEXT


@pytest.mark.parametrize("text", ['{"a": {"b": "c"}, "d": 1}', "[1, 2]", "[]", '"hi"', "no JSON"])
def test_json_with_no_records_is_read_as_it_stands_only_when_asked(text):
    with pytest.raises(InputError, match="as text"):
        read(text, "a.json")
    assert read(text, "a.json", kind="text").text == text


def test_a_list_of_words_in_a_field_is_one_line():
    lines = [json.dumps({"tokens": sentence.split()}) for sentence in SENTENCES]
    assert read("\n".join(lines), "a.jsonl").text == TEXT


def test_what_is_left_out_is_noted():
    late = read_file("late_field.jsonl")
    assert late.columns == ("title", "text")
    assert "a field that the first rows do not have" in late.notes[0]
    assert "not “version”" in read_file("strings_under_data.json").notes[0]
    assert read("id,text\n1,a\nid,text\n2,b").notes == (
        "Skipped 1 row with a repeated header: line 3.",
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv.gz", gzip.compress(b"text\n" + b"a\n" * 101 + b'"')),
        ("a.txt", b"a 5\n" * 101),
        ("a.jsonl", b'{"text": "a"}\n' * 101),
        ("a.json", json.dumps(["a"] * 101).encode()),
        ("a.jsonl", b'{"text": [' + b"[]," * 401),
        ("a.parquet", pd.DataFrame({"text": ["a"] * 101}).to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_too_many_rows_are_refused(name, data):
    with pytest.raises(InputError, match=r"limit for a table is [14]00 rows"):
        read_corpora([(data, name)], limits=replace(LIBRARY, rows=100))


def test_the_limit_of_rows_is_not_for_running_text():
    limits = replace(LIBRARY, rows=100)
    assert read_corpora([(TEXT.encode() * 99, "a.txt")], limits=limits).text == TEXT * 99
    assert read_corpora([(b"a,5\n" * 100, "a.csv")], limits=limits).counts == {"a": 500}


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.tsv", 'id\ttext\tlabel\n1\tone\t1\n2\t"two\nlines"\t0\n', "one\ntwo\nlines\n"),
        ("a.csv", 'text,label\n"Good.\nThanks",5\nfine,4\nbad,2\n', "Good.\nThanks\nfine\nbad\n"),
        ("a.json", '{"x": {"text": "one"}, "y": {"text": "two", "id": 1}}', "one\ntwo\n"),
        ("a.json", '{"text": {"x": "one", "y": "two"}, "id": {"x": 1, "y": 2}}', "one\ntwo\n"),
        ("a.json", '{"columns": ["text"], "data": [["one"], null, ["two"]]}', "one\ntwo\n"),
    ],
)
def test_cells_of_two_lines_and_rows_that_have_names(name, content, text):
    assert read(content, name).text == text


def test_text_that_moves_to_a_field_that_was_blank_is_refused():
    rows = [{"text": "a b c d", "content": ""}] * 300 + [{"text": "", "content": "e f g h"}]
    with pytest.raises(InputError, match="the text is in “content” here"):
        read("\n".join(map(json.dumps, rows)), "a.jsonl")
