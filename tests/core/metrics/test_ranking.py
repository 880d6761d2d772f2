"""Who suits a corpus, and how that is said."""

import pickle

import pytest
import tokenizers
from tokenizers import normalizers

from bpe_core import Pipeline, train_bpe
from bpe_core.metrics.measures import Length
from bpe_core.metrics.suitability import (
    RankedTokenizer,
    TokenizerRanking,
    assess,
    split_characters,
    worst_words,
)
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.drawing import verdicts

CORPUS = Corpus("Low low lower\nlow")
BYTES = train_bpe("a", 0, convention="gpt2").tokenizer()  # 17 tokens
TOKENIZERS = {
    "Bytes": BYTES,
    "Twin": BYTES,
    "Exact": train_bpe(CORPUS, convention="gpt2").tokenizer(),  # 5 tokens
    "Lower": train_bpe(
        CORPUS, pipeline=Pipeline(normalise="lowercase", boundary="glued")
    ).tokenizer(),
    "Lossy": train_bpe("low", convention="plain").tokenizer(),
}


def ranking(*names):
    return TokenizerRanking(
        RankedTokenizer(n, TOKENIZERS[n], *assess(TOKENIZERS[n], CORPUS)) for n in names
    )


def test_one_that_loses_text_has_no_place_and_equals_share_one():
    found = ranking("Lossy", "Bytes", "Twin", "Exact")
    places = [(row.name, found.place(row)) for row in found.rows]
    assert places == [("Exact", 1), ("Bytes", 2), ("Twin", 2), ("Lossy", None)]
    assert found.rows[-1].measures.tokens < found.rows[1].measures.tokens
    assert verdicts.ranking_columns(found, CORPUS)["Tokenizer"][-1] == "Lossy†"


LEFT_OUT = (
    " Lossy is left out: 35% of the text is lost or changed."
    " It has no token for some characters (such as “L”) and drops spaces or indents."
)


@pytest.mark.parametrize(
    ("names", "sentence"),
    [
        ("Bytes", "Bytes needs 17 tokens for this corpus."),
        ("Bytes Twin", "Bytes and Twin tie for the fewest tokens on this corpus (17)."),
        ("Lossy", "No tokenizer here suits this corpus." + LEFT_OUT),
        ("Lossy Bytes", "Only Bytes keeps the text of this corpus. It needs 17 tokens." + LEFT_OUT),
        (
            "Bytes Exact",
            "Exact needs the fewest tokens for this corpus: 5, which is 71% fewer than Bytes.",
        ),
        (
            "Bytes Exact Lower",
            "Exact needs the fewest tokens for this corpus: 5, which is 71% fewer than Bytes."
            " Lower is left out: 7% of the text is lost or changed."
            " It makes capitals small (“L” becomes “l”).",
        ),
    ],
)
def test_the_sentence(names, sentence):
    assert verdicts.best_suited(ranking(*names.split()), CORPUS) == sentence


def test_a_few_changes_can_win_but_are_told():
    corpus = Corpus("Low" + "\nlow" * 49)  # 1 letter of 150
    found = TokenizerRanking(
        RankedTokenizer(n, TOKENIZERS[n], *assess(TOKENIZERS[n], corpus))
        for n in ("Bytes", "Lower")
    )
    assert found.rows[0].measures.lost == pytest.approx(1 / 150)
    assert verdicts.best_suited(found, corpus).endswith(
        "But with Lower, 2% of the lines come back changed."
        " If you need the exact text back, choose Bytes."
    )


@pytest.mark.parametrize(
    ("text", "lost", "said"),
    [
        ("Ea A A", 3 / 4, "makes capitals small (“A” becomes “a”)"),
        ("é a", 2 / 3, "removes accents (“é” becomes “e”)"),
        ("e\u0301 a", 2 / 4, "removes accents (“e\u0301” becomes “e”)"),
        ("ａ e", 3 / 4, "rewrites some characters (“ａ” becomes “a”)"),
        ("a\x1b", 1 / 2, "drops some characters (such as U+001B)"),
        (
            "z z A a",
            3 / 4,
            "has no token for some characters (such as “z”) and makes capitals small (“A” becomes "
            "“a”)",
        ),
    ],
)
def test_the_verdict_says_what_is_changed(text, lost, said):
    file = tokenizers.Tokenizer(tokenizers.models.BPE({"?": 0, "a": 1, "e": 2}, [], unk_token="?"))
    file.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.BertNormalizer()])
    file.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer, corpus = LibraryTokenizer(file.to_str().encode(), "file"), Corpus(text)
    row = RankedTokenizer("It", tokenizer, *assess(tokenizer, corpus))
    assert row.measures.lost == pytest.approx(lost)
    assert verdicts.best_suited(TokenizerRanking([row]), corpus).endswith(f"changed. It {said}.")


def worst(tokenizer, corpus):
    return [(cut.word, cut.times, len(cut.ids)) for cut in worst_words(tokenizer, corpus)]


def test_the_worst_words_cost_the_most_extra_tokens():
    tokenizer = train_bpe("ab ab c", 1, convention="plain").tokenizer()
    corpus = Corpus(counts={"ab": 99, "cccc": 2, "abc": 7, "cc": 1})
    assert worst(tokenizer, corpus) == [("abc", 7, 2), ("cccc", 2, 4), ("cc", 1, 2)]
    assert worst(tokenizer, Corpus("abc abc\nabc")) == [("abc", 3, 2)]


def test_unknown_words_come_first_but_leave_room():
    tokenizer = train_bpe("a", 0, convention="plain").tokenizer()
    unknown = {"x": 1, "y": 3, "z": 2}
    costly = {"a" * length: 9 for length in range(2, 6)}
    words = [word for word, *_ in worst(tokenizer, Corpus(counts=unknown | costly))]
    assert words == ["y", "z", "aaaaa", "aaaa", "aaa"]
    assert [word for word, *_ in worst(tokenizer, Corpus(counts=unknown))] == ["y", "z", "x"]


def test_a_word_is_cut_as_it_stands():
    corpus = Corpus("Thanks all\nThanks all")
    tokenizer = train_bpe(corpus, convention="gpt2").tokenizer()
    assert worst(tokenizer, corpus) == []
    assert worst(tokenizer, Corpus("\nall")) == [("all", 1, 2)]


def test_a_result_can_come_back_from_a_worker():
    result = assess(TOKENIZERS["Lossy"], CORPUS)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0.0%"), (1e-6, "under 0.1%"), (0.25, "25.0%"), (0.9996, "over 99.9%"), (1, "100.0%")],
)
def test_nearly_all_is_never_shown_as_all(share, shown):
    assert verdicts.fine_percent(share) == shown


@pytest.mark.parametrize(
    ("corpus", "length"),
    [
        (Corpus("今日は海へ。"), (6, "character")),
        (Corpus("สวัสดี ครับ"), (11, "character")),
        (Corpus("Pythonで書く"), (1, "word")),
        (Corpus("안녕 하세요"), (2, "word")),
        (Corpus(counts={"今日": 2, "海": 1}), (3, "word")),
    ],
)
def test_a_script_without_spaces_is_measured_in_characters(corpus, length):
    assert Length.of(corpus) == length


def test_split_characters_are_counted_where_they_stand():
    # The one merge beyond の joins it to the first byte of 海, so の stays whole and 海 does not.
    tokenizer = train_bpe({"の": 9, "の海": 2}, 3, convention="gpt2", ties="first").tokenizer()
    corpus = Corpus("の海の海の\n海山")
    found = split_characters(tokenizer, corpus)
    assert [(each.word, each.times, len(each.ids)) for each in found] == [
        ("海", 3, 3),
        ("山", 1, 3),
    ]
    assert tokenizer.decode(found[0].ids) == "の海"
    assert worst(tokenizer, Corpus("の海のab海")) == [("ab", 1, 2)]
    [unknown] = split_characters(train_bpe("の海", convention="plain").tokenizer(), corpus)
    assert (unknown.word, unknown.times, unknown.is_unknown) == ("山", 1, True)
