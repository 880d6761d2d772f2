import pytest

from bpe_core import train_bpe
from bpe_core.display.chips import Chips
from bpe_core.display.labels import glyph_groups, readable
from bpe_core.display.markup import h
from bpe_core.text.token import END, Token
from bpe_ui.drawing import charts, inspector
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.experiments.audit import markdown
from tests.conftest import TEXTS

RAW = train_bpe("a", 0, convention="gpt2").tokenizer()


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("joined emoji", "👨‹ZWJ›👩‹ZWJ›👧"),
        ("space runs", "a␣␣␣b␣"),
        ("windows line end", "a‹CR›↵b"),
        ("unicode line separator", "a‹U+2028›b"),
        ("typed backslash", "a\\nb"),
        ("control character", "a‹U+0004›b‹NUL›"),
        ("real replacement character", "a\ufffdb"),
    ],
)
def test_nothing_is_invisible(kind, shown):
    assert Chips([]).label(Token(TEXTS[kind].encode())) == shown


def test_parts_of_characters():
    fox = TEXTS["one glyph, several tokens"].encode()
    parts = [Token(b" " + fox[:2]), Token(fox[2:]), Token(b"!")]
    assert [Chips([]).label(token) for token in parts] == ["␣‹F0 9F›", "‹A6 8A›", "!"]
    assert list(glyph_groups(parts)) == [(2, "🦊"), (1, "")]
    assert segmented(RAW, "🦊").count("🦊") == 1


def test_a_leading_mark_sits_on_a_dotted_circle():
    assert Chips([]).label(Token(TEXTS["combining mark"][-1].encode())) == "◌े"


def test_a_typed_marker_differs_from_the_marker():
    assert (readable(Token(b"</w>")), readable(END)) == ([("</w>", True)], [("</w>", False)])


def test_a_spaces_byte_is_32():
    assert "bytes 32 (hex 20)" in inspector.linked(RAW, Chips.of(RAW), RAW.encode(" "), None)


def test_text_stays_text():
    nasty = TEXTS["markup"]
    assert "<b>" not in h("p", nasty, [nasty], title=nasty) + Chips([]).chip(Token(nasty.encode()))
    assert charts.literal("<b>&lt;") == "&lt;b&gt;&amp;lt;"
    assert "| \\*\\*a\\*\\* &#124; \\<b\\> |" in markdown("t", {"k": "**a** |\n<b>"})
