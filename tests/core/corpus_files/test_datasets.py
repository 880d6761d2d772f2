import csv
import gzip
import io
import json
import pickle

import pandas as pd
import pytest

from bpe_core import InputError, read_corpus
from bpe_core.corpus_files.read import read_corpora
from bpe_core.display.readings import describe_corpus
from bpe_core.errors import ColumnError

REVIEWS = ["the soup, at last, was warm", 'a "fine" walk; by the river', "NA", "two\nlines of café"]
TEXT = "\n".join(REVIEWS) + "\n"
FRAME = pd.DataFrame(
    {"id": [7, 8, 9, 10], "who": ["ann", "bo", "cy", "di"], "review": REVIEWS, "ok": [1, 0, 1, 0]}
)
SAVES = {
    "a.csv": FRAME.to_csv(index=False),
    "index.csv": FRAME.to_csv(),
    "WINDOWS.CSV": "\ufeff" + FRAME.to_csv(sep=";", index=False, lineterminator="\r\n"),
    "quoted.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "title.csv": "Reviews,,,\nSaved,2024,,\n,,,\n" + FRAME.to_csv(index=False) + ",,,\n\n",
    "sep.csv": "sep=|\n" + FRAME.to_csv(sep="|", index=False),
    "r.csv": FRAME.to_csv(index_label=False),
    "alone.csv": FRAME[["review"]].to_csv(index=False),
    "a.tsv": FRAME.to_csv(sep="\t", index=False),
    "a.jsonl": FRAME.to_json(orient="records", lines=True),
    "lines.json": FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "list.json": FRAME.to_json(orient="records", indent=2),
    "wrapped.json": FRAME.to_json(orient="table"),
    "columns.json": FRAME.to_json(),
}
FILES = {name: text.encode() for name, text in SAVES.items()} | {"a.parquet": FRAME.to_parquet()}


def read(text, name="a.csv", **options):
    return read_corpus(text.encode(), name, **options)


@pytest.mark.parametrize("name", FILES)
def test_any_save_gives_the_column_of_text(name):
    for corpus in (
        read_corpus(FILES[name], name),
        read_corpus(gzip.compress(FILES[name]), f"{name}.gz"),
    ):
        assert (corpus.text, corpus.column) == (TEXT, "review")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "list.json", "a.parquet"])
def test_another_column_can_be_chosen(name):
    assert read_corpus(FILES[name], name).columns == ("id", "who", "review", "ok")
    assert read_corpus(FILES[name], name, column="WHO").text == "ann\nbo\ncy\ndi\n"
    assert read_corpus(FILES[name], name, column="ok", kind="text").text == "1\n0\n1\n0\n"
    with pytest.raises(ColumnError, match=r"no column “txt”.*“review”") as caught:
        read_corpus(FILES[name], name, column="txt")
    assert pickle.loads(pickle.dumps(caught.value)).columns == ("id", "who", "review", "ok")


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl", "list.json"])
def test_a_table_with_no_name_to_say_so_is_read_only_when_asked(name):
    with pytest.raises(ColumnError, match=r"looks like a table.*“review”.*as text"):
        read_corpus(FILES[name], "stdin")
    assert read_corpus(FILES[name], "a.txt", column="review").text == TEXT
    assert read_corpus(FILES[name], "a.txt", kind="text").text == SAVES[name]


def test_reading_as_a_dataset_can_be_switched_off():
    for name in ("a.csv", "a.jsonl"):
        corpus = read_corpus(FILES[name], name, kind="text")
        assert (corpus.text, corpus.column, len(corpus.columns)) == (SAVES[name], "", 4)
    assert read('{"text": "a"}\n{"te', "a.jsonl", kind="text").text == '{"text": "a"}\n{"te'
    parquet = read_corpus(FILES["a.parquet"], "a.parquet", kind="text")
    assert describe_corpus(parquet) == "text, from column “review”"
    assert "no plain text form" in parquet.notes[0]


@pytest.mark.parametrize(
    ("name", "text", "column", "lines"),
    [
        ("a.csv", "the soup was warm,1\nthe bus was late,0", "column 1", "the soup was warm"),
        ("a.csv", "Note;Meinung\n5;gut, sehr gut\n1;kalt, sehr kalt", "Meinung", "gut, sehr gut"),
        ("a.csv", "text,label\ngood,1\nbad,0", "text", "good"),
        ("a.csv", "text,word_count\nwarm soup,2\nlate,1", "text", "warm soup"),
        ("a.csv", "汤很好，人也好。,5\n车迟了，真气人。,2", "column 1", "汤很好，人也好。"),
        ("a.csv", "text\nwarm, good soup\nlate, slow bus", "text", "warm, good soup"),
        ("a.csv", 'text , label\n"warm, good" , 1\nlate , 0', "text", "warm, good"),
        ("a.csv", 'text,label\n"Hi" she said,1\nlate,0', "text", '"Hi" she said'),
        ("a.csv", "text,text\na,warm soup\nb,late bus", "text (column 2)", "warm soup"),
        ("a.csv", "text,label\n" + "a " * 99_999 + "a,1", "text", "a " * 99_999 + "a"),
        ("a.tsv", 'id\ttext\n1\t"Hi, she said\n2\tbye now"\n', "text", '"Hi, she said'),
        ("a.tsv", "ham\tsee you at six\nspam\tyou won a prize", "column 2", "see you at six"),
        ("a.json", '[["it was so warm", 5], ["it was so late", 2]]', "column 1", "it was so warm"),
        ("a.json", '["warm soup", "late bus"]', "column 1", "warm soup"),
        ("a.jsonl", '{"pair": {"en": "warm soup", "de": "Suppe"}}', "pair.en", "warm soup"),
        ("a.jsonl", '{"chat": [{"role": "u", "content": "hi you"}]}', "chat.content", "hi you"),
    ],
    ids=lambda value: ascii(value[:16]),
)  # fmt: skip
def test_the_column_of_text_is_found(name, text, column, lines):
    corpus = read(text, name)
    assert (corpus.column, corpus.text.split("\n")[0]) == (column, lines)


@pytest.mark.parametrize(
    "text",
    [
        "Hello, world\nGoodbye, moon",
        "Story, part one\nIt rained, so we stayed\nIt stopped, so we left",
        "1,200 people came to the fair\n3,400 people left it",
        "\tindented line\n\tand another",
        "HAMLET\tTo be, or not to be\nGHOST\tMark me",
        "[1] Smith, A Book\n[2] Jones, Another",
    ],
)
def test_text_that_only_lines_up_stays_whole(text):
    corpus = read(text, "a.txt")
    assert (corpus.text, corpus.column) == (text, "")


def test_no_row_is_dropped_unannounced():
    corpus = read("My reviews\nid,text\n1,warm soup\n2,\n3,late bus\nSource: a survey")
    assert corpus.text == "warm soup\nlate bus\n"
    assert corpus.notes == (
        "Skipped line 1, 'My reviews', as a title or header.",
        "Skipped 2 rows with nothing in the column “text”: line 4, line 6.",
    )
    assert read('{"text": "a"}\n{"text": null}', "a.jsonl").notes[0].endswith("line 2.")
    assert read("text,label\nwarm soup,1\nThe end").notes[0].startswith("Kept 1 row")


def test_a_header_that_comes_again_in_joined_files_is_no_row():
    assert read(SAVES["a.csv"] * 2).text == TEXT * 2


def test_a_second_column_of_text_is_noted():
    corpus = read(
        "question,answer\nwhy is the sky blue,because the air scatters blue light", column=None
    )
    assert corpus.notes == ("There is also text in “question”. Only “answer” was read.",)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"text,label\nlate bus,0\nwarm, good,1", "line 3.*3 cells.*quotation marks"),
        ("a.csv", b'text,label\n"warm soup,1\nlate bus,0', "line 2.*none closes it"),
        ("a.jsonl", b'{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', "line 3.*not complete JSON"),
        ("a.json", b'[{"text": "a"},\n{"text": b}]', "line 2.*not complete JSON"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "\\ud83d"}', "line 2.*half of a character"),
        ("a.jsonl", b"[" * 100_000, "line 1.*not complete JSON"),
        ("a.csv.gz", gzip.compress(FILES["a.csv"])[:-9], "cut short"),
        ("a.parquet", FILES["a.parquet"][:-9], "cut short"),
        ("a.parquet", pd.DataFrame({"image": [b"\x89PNG"]}).to_parquet(), "no column of words"),
    ],
    ids=lambda value: ascii(value[:12]) if isinstance(value, str) else "",
)
def test_a_bad_dataset_gets_its_cause(name, data, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        read_corpus(data, name)


def test_running_text_has_no_column():
    with pytest.raises(InputError, match="not a table"):
        read("just words", "a.txt", column="text")


def test_nested_parquet():
    chats = [[{"role": "u", "content": "hi you"}, {"role": "a", "content": "hello"}]] * 3
    file = io.BytesIO()
    pd.DataFrame({"chat": chats, "image": [b"\0"] * 3}).to_parquet(file, row_group_size=2)
    corpus = read_corpus(file.getvalue(), "a.parquet")
    assert (corpus.text, corpus.column) == ("hi you\nhello\n" * 3, "chat.content")


def test_several_datasets():
    files = [(FILES[name], name) for name in ("index.csv", "a.parquet")]
    both = read_corpora(files)
    assert (both.text, describe_corpus(both)) == (TEXT * 2, "text, from column “review”, UTF-8")
    assert both.columns == ("id", "who", "review", "ok")
    mixed = read_corpora([files[0], (b"just words", "b.txt")], column="who")
    assert mixed.text == "ann\nbo\ncy\ndi\njust words\n"
    assert mixed.column == "who"


def test_records_that_name_their_counts():
    records = [{"word": "new york", "count": 5}, {"word": "low", "count": 2}]
    for data, name in [
        (json.dumps(records).encode(), "a.json"),
        (pd.DataFrame(records).to_parquet(), "a.parquet"),
    ]:
        assert read_corpus(data, name).counts == {"new york": 5, "low": 2}
        assert read_corpus(data, name, column="word").text == "new york\nlow\n"


def test_a_row_of_totals_does_not_make_a_dataset_word_counts():
    corpus = read("id,review,label\n1,warm soup,1\n2,late bus,1\nTotal,,2")
    assert corpus.text == "warm soup\nlate bus\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,review,label\n", "no rows"),
        ("id,review\n1,\n2,", "no column of words"),
        ("id,text,label\n1,,1\n2,,0\n3,,1", "no column of words"),
    ],
)
def test_a_header_is_not_taken_for_the_text(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
