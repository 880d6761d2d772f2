"""Different tokens never share a label, and ordinary ones keep theirs."""

import pytest
from hypothesis import given
from hypothesis import strategies as some

from bpe_core import Pipeline, train_bpe, train_wordpiece
from bpe_core.display.chips import Chips
from bpe_core.display.labels import text_table
from bpe_core.text.token import END, UNKNOWN, Token
from tests.visiting import plain

BITS = [*" ␣▁\n↵#_a…◌\u0301\r", "##", "</w>", "[UNK]", "‹F0›", "‹CR›", "‹typed ", "›", "a" * 20]
CONTENTS = some.lists(some.sampled_from([*map(str.encode, BITS), b"\xf0"]), max_size=4)


def typed(text):
    return Token(text.encode())


@pytest.mark.parametrize(
    ("one", "other", "labels"),
    [
        (typed(" a"), typed("␣a"), ["␣a", "‹typed ␣›a"]),
        (typed("␣ "), typed(" ␣"), ["‹typed ␣›␣", "␣‹typed ␣›"]),
        (Token(b"a", continues=True), typed("##a"), ["##a", "‹typed ##›a"]),
        (END, typed("</w>"), ["</w>", "‹typed </w>›"]),
        (UNKNOWN, typed("[UNK]"), ["[UNK]", "‹typed [UNK]›"]),
        (UNKNOWN, Token(b"[UNK]", kind="special"), ["[UNK]", "[UNK] (special)"]),
        (Token(b"<s>", kind="special"), typed("<s>"), ["<s>", "‹typed <s>›"]),
        (Token(b"\xf0"), typed("‹F0›"), ["‹F0›", "‹typed ‹F0››"]),
        (Token(b"\xf0"), Token(b"\xf0", kind="fallback"), ["‹F0›", "‹F0› (fallback)"]),
        (typed("A"), Token(b"A", kind="fallback"), ["A", "‹41›"]),
        (typed("##"), typed("‹oui›"), ["##", "‹oui›"]),  # this vocabulary has no ## pieces
    ],
)
def test_lookalikes(one, other, labels):
    chips = Chips([one, other])
    assert [chips.label(0), chips.label(1)] == labels


def test_long_tokens_that_are_shortened_alike():
    middles = "b" * 9, "c" * 9, "b" * 10
    chips = Chips(
        [*(typed(f"{'a' * 20}{middle}{'a' * 12}") for middle in middles), typed("z" * 50)]
    )
    added = [" (41 characters, no. 1)", " (41 characters, no. 2)", " (42 characters)", ""]
    assert [chips.label(id)[33:] for id in range(4)] == added
    assert [plain(chips.chip(id))[33:] for id in range(4)] == added


@pytest.mark.parametrize(
    "pipeline", [Pipeline(), Pipeline(boundary="metaspace"), Pipeline(end_marker="_")]
)
@given(some.lists(CONTENTS, min_size=20, max_size=60))
def test_any_vocabulary_has_as_many_labels_as_tokens(pipeline, contents):
    flags = (False, False), (True, False), (False, True)
    tokens = list({UNKNOWN, *(Token(b"".join(c), *flag) for c in contents for flag in flags)})
    chips = Chips(tokens, pipeline)
    assert len({chips.label(id) for id in range(len(tokens))}) == len(tokens)


@pytest.mark.parametrize("spelled", [False, True])
def test_trained_vocabularies(spelled):
    text = "##a ba ▁a ␣a [UNK] a</w> a ‹F0› <0xF0> " * 2
    fallback = Pipeline(boundary="metaspace", byte_fallback=True)
    for run in (
        train_bpe(text, convention="sennrich"),
        train_bpe(text, pipeline=fallback),
        train_wordpiece(text, 44, pipeline=Pipeline()),
    ):
        chips, size = Chips.of(run.tokenizer(), spelled=spelled), run.sizes[-1]
        assert len({chips.label(id) for id in range(size)}) == size


def test_a_table_lines_up_wide_characters():
    assert text_table([["猫", "1"], ["abc", "22"]], right={1}) == ["猫    1", "abc  22"]
