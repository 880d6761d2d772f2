"""A file is word counts only when it plainly is."""

import pytest

from bpe_core import InputError, read_corpus
from bpe_core.errors import ColumnError


def read(text, name="a.txt", **options):
    return read_corpus(text.encode(), name, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Token;Frequency\nin the middle of;5\nlow;2",
        "id,type,word,count\n1,a,in the middle of,5\n2,b,low,2",
        "Wort\tHäufigkeit\nin the middle of\t5\nlow\t2",
        "| # | **word** | count |\n|:--|---:|---|\n| 1 | in the middle of | 5 |\n| 2 | low | 2 |",
    ],
)
def test_under_a_header_a_word_may_be_a_phrase(text):
    corpus = read(text)
    assert corpus.counts == {"in the middle of": 5, "low": 2}
    assert len(corpus.columns) > 1


@pytest.mark.parametrize(
    "text",
    ["1. the 1200\n2. of 300", "1,the,1,200\n2,of,300", "Sija;Muoto;Kpl\n1;the;1200\n2;of;300"],
)
def test_a_ranking_needs_no_known_header(text):
    assert read(text).counts == {"the": 1200, "of": 300}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("new york: 5\nlos angeles: 3", "beside phrases"),
        ("good 1\nbad 0\nfine 1\npoor 0", "look like labels"),
        ("1 eggs\n2 milk\n3 tea\n4 rice", "look like line numbers"),
        ("cat 7\nand so on\nhat 4", "line 2 has no count"),
    ],
)
def test_what_is_doubtful_is_text_with_a_note(text, note):
    corpus = read(text)
    assert corpus.text == text
    assert note in corpus.notes[0]


def test_the_user_can_insist():
    assert read("new york: 5\nla paz: 3", kind="counts").counts == {"new york": 5, "la paz": 3}
    table = "city,land,size\nrome,it,5\nparis,fr,3"
    with pytest.raises(ColumnError, match="no clear column of words"):
        read(table, "a.csv", kind="counts")
    assert read(table, "a.csv", kind="counts", column="land").counts == {"it": 5, "fr": 3}


def test_numbers_that_are_no_counts_offer_the_columns():
    with pytest.raises(ColumnError, match=r"line 2.*fractional.*choose one column") as caught:
        read("city,warmth\nrome,20.5\noslo,3.5", "a.csv")
    assert caught.value.columns == ("city", "warmth")


def test_each_skipped_row_is_noted():
    corpus = read("Muoto,Kpl\nlow,5\nnew,0\n# rare ones\nMuoto,Kpl\nold,1")
    assert corpus.notes == (
        "Skipped 3 rows as a title, a header or a comment: line 1, line 4, line 5.",
        "Skipped 1 row with a count of 0: line 3.",
    )


def test_a_list_of_ids_is_a_vocabulary():
    with pytest.raises(InputError, match="vocabulary"):
        read("IQ== 0\nIg== 1\nIw== 2\nJA== 3", "gpt2.tiktoken")


def test_marks_are_words_too():
    corpus = read('low,1\n,,9\n",4\n" low",2')
    assert (corpus.counts, corpus.column) == ({"low": 1, ",": 9, '"': 4, " low": 2}, "")


def test_full_width_digits():
    assert read("猫 １２\n犬 ３").counts == {"猫": 12, "犬": 3}
