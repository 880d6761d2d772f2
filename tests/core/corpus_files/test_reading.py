import pytest

from bpe_core import InputError, read_corpus
from bpe_core.corpus_files.read import read_corpora
from bpe_ui import samples
from bpe_ui.parallel_text import read_parallel
from tests.conftest import TEXTS

COUNTS = {"low": 5, "NA": 1200, "null": 2, "007": 3}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    ["Un café — “très” naïf…\nÇa coûte 5 €.\n", samples.load("german").text],
    ids=["short", "german"],
)
def test_any_save_gives_the_same_text(text, encoding, line_end):
    assert read_corpus(text.replace("\n", line_end).encode(encoding), "a.txt").text == text


@pytest.mark.parametrize(
    ("language", "encoding"),
    [("Russian", "cp1251"), ("Japanese", "shift_jis"), ("Greek", "cp1253")],
)
def test_other_encodings_are_detected(language, encoding):
    text = "\n".join(samples.parallel()[language])
    assert read_corpus(text.encode(encoding), "a.txt").text == text


def test_the_user_overrules():
    assert read_corpus(b"\xe4", "a.txt").encoding == "cp1252"
    assert read_corpus(b"\xe4", "a.txt", encoding="cp1251").text == "д"
    assert read_corpus(b"low 5", "a.txt", kind="text").text == "low 5"
    with pytest.raises(InputError, match=r"line 51.*not utf-8"):
        read_corpus("é\n".encode() * 50 + b"\xff", "a.txt", encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "low,5\nNA,1200\nnull,2\n007,3",
        'word,count\nlow,2\nNA,"1,200"\nnull,2\n007,3\nlow,3\n',
        "low,5\nNA,1,200\nnull,2\n007,3",
        "My words;\n\nWort;Anzahl\nlow;5\n;\nNA;1 200\nnull;2,0\n007;3\n\n",
        "count\tword\n5\tlow\n1,200\tNA\n2\tnull\n3\t007",
        "low: 5\nNA: 1,200\nnull: 2\n007: 3",
        "      5 low\n   1200 NA\n      2 null\n      3 007",
        ",word,count\n0,low,5.0\n1,NA,1200.0\n2,null,2.0\n3,007,3.0",
        "low,5\nNA,1200\nnull,2\n007,3\nTotal,1210",
        '```json\n// saved today\n{"low": 5, "NA": 1200, "null": 2, "007": 3}\n```\n',
        "```\nlow,5\nNA,1200\nnull,2\n007,3\n```",
        "low: 5, NA: 1200, null: 2, 007: 3",
        '{"low": 2, "NA": 1200, "null": 2, "007": 3, "low": 3}',
        "vocab = {'l o w </w>': 5, 'N A </w>': 1200,\n  'n u l l </w>': 2, '0 0 7 </w>': 3}",
        "'l o w </w>': 5,\n'N A </w>': 1200,\n'n u l l </w>': 2,\n'0 0 7 </w>': 3",
        "Counter({'low': 5, 'NA': 1200, 'null': 2, '007': 3})",
    ],
)
@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
def test_word_counts(text, name):
    assert list(read_corpus(text.encode(), name).counts.items()) == list(COUNTS.items())


@pytest.mark.parametrize(
    "text",
    [
        *(t for t in TEXTS.values() if "\r" not in t),
        "It was 1961\nand cold.\nChapter 2",
        '{"a": "b"}',
        samples.load("code").text,
        samples.load("legal").text,
        samples.load("chat").text,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_text_stays_text(text):
    assert read_corpus(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"low,5\n\nnew,-2", "line 3.*negative"),
        (b"low,2.5\nnew,2", "line 1.*fractional"),
        (b"low;1.200\nnew;2", "line 1.*fraction or thousands"),
        (b"{'a': 1,\n'b': -1}", "line 2.*negative"),
        (b"word,count\nlow,5\nnew,many", "line 3.*not a number"),
        (b"low,0", "above 0"),
        (b"low;0,500\nnew;2", "line 1.*fractional"),
        (b'{"low": 5, "x": null}', "line 1.*not a number"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"PK\x03\x04", "Word, Excel"),
        (b"\xd0\xcf\x11\xe0", "Word or Excel"),
        (b"\x89PNG\r\n", "an image"),
        (b"\xff\xd8\xff\xe0", "an image"),
        (bytes(range(9)) * 99, "binary"),
        (b"\xef\xbb\xbf \n", "empty"),
    ],
    ids=lambda value: ascii(value[:14]),
)
def test_a_bad_file_gets_its_cause(data, message):
    with pytest.raises(InputError, match=f"^mine.txt.*{message}"):
        read_corpus(data, "mine.txt")


def test_several_files():
    assert read_corpora([(b"one", "a.txt"), ("twö".encode("utf-16"), "b.py")]).text == "one\ntwö\n"
    assert read_corpora([(b"a,1", "a.csv"), (b"a;2\nb;1", "b.csv")]).counts == {"a": 3, "b": 1}
    with pytest.raises(InputError, match="one kind at a time"):
        read_corpora([(b"a,1", "a.csv"), (b"text", "b.txt")])


def test_parallel_tables():
    table = "Title\n\nEnglish;German\nYes, please;Ja, bitte\nNo;Nein\n;\nEnglish;German\nHi;Hallo\n"
    assert read_parallel(table.encode("utf-16"), "p.csv") == {
        "English": ["Yes, please", "No", "Hi"],
        "German": ["Ja, bitte", "Nein", "Hallo"],
    }
    with pytest.raises(InputError, match="line 5"):
        read_parallel(table.replace("Nein", "").encode(), "p.csv")
    with pytest.raises(InputError, match="not a table"):
        read_parallel(b"just words", "p.csv")
