import pytest

from bpe_core import Pipeline, train_bpe, train_unigram, train_wordpiece
from bpe_ui.drawing import legends
from bpe_ui.drawing.text import segmented
from tests.visiting import Visit, plain


@pytest.mark.parametrize(
    ("run", "text", "shown"),
    [
        (train_bpe("a", pipeline=Pipeline(boundary="end", end_marker="_")), "a", ["_"]),
        (train_bpe("a", convention="gpt2"), "a é\n\u200d", ["␣", "‹C3›", "↵", "‹ZWJ›"]),
        (train_bpe("a\u200d", convention="plain"), "a\u200d", ["‹ZWJ›"]),
        (train_wordpiece("ab", 3), "ab z", ["##", "[UNK]"]),
        (train_unigram("a", 3), "a", ["▁"]),
        (
            train_bpe("</w> ## ▁ ␣ ‹F0›", convention="plain"),
            "</w> ## ▁ ␣ ‹F0›",
            [],
        ),  # typed, so they are no marks
        (train_bpe("a", pipeline=Pipeline(specials=("<s>",))), "a<s>", []),
    ],
)
def test_the_key_has_the_marks_of_the_picture(run, text, shown):
    found = legends.marks_in(segmented(run.tokenizer(), text))
    assert [example for example, _ in found.values()] == shown


def test_a_page_explains_a_mark_once():
    assert Visit("tokenize", corpus="story", text="a b").text.count("␣ is a space") == 1


def test_the_reason_for_an_unknown_token():
    def reason(run, text):
        return plain(legends.unknown_note(run.tokenizer(), text, len(run.words)))

    assert reason(train_bpe("ab ba", convention="plain"), "ab") == ""
    assert "corpus's 2 words use only 2 letters. Missing: <." in reason(
        train_bpe("ab ba", convention="plain"), "a<"
    )
    assert "in a place (first, or later)" in reason(train_wordpiece("ab", 3), "ba")


def test_a_dashed_whole_word_is_no_unknown_token():
    text = Visit("tokenize", corpus="story", text="👨\u200d👩\u200d👧").text
    assert "Unknown0" in text and "out of vocabulary (dashed)" in text
    assert "cannot spell" not in text
