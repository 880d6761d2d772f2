import hashlib
import re

import pytest

from bpe_core import InputError
from bpe_ui.lessons import worksheet
from bpe_ui.lessons.exercises import KINDS, LEVELS, exercise, for_a_sheet
from bpe_ui.lessons.word_lists import OwnWords
from tests.release import pinned
from tests.visiting import plain

LISTS = [
    "low 5, lower 2, newest 6, widest 3",
    "ab ac ad",
    "Haus Häuser Maus Mäuse Laus heraus hinaus Straße",
    "किताब किताबें कलम कमल कमला",
    "aaaaaaaaaaaa aaaa aa",
]


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("level", LEVELS)
def test_an_exercise_is_of_the_given_words_and_its_answer_is_right(text, kind, level):
    words = OwnWords(text)
    for number in range(1, 5):
        task = exercise(kind, level, 7, number, words)
        assert task.mark(task.answers[0])[0] is True
        if kind in ("segment", "path"):
            assert task.answers[0].replace(" ", "") in words.counts
        else:
            given = {word.replace(" ", "").replace("##", ""): count for word, count in task.given}
            assert set(given) <= set(words.counts)
            assert all(given[w] == f"× {words.counts[w]}" for w in given if words.counts[w])


@pytest.mark.parametrize(
    "text",
    ["low\t5\r\nLower;2\r\nnew\r\n", "{'low': 5, 'lower': 2, 'new'}", "low ×3 lower 2 new low 2"],
)
def test_a_list_as_people_type_it(text):
    assert OwnWords(text).counts == {"low": 5, "lower": 2, "new": 0}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("low lower", "at least 3"),
        ("low lower <b>", "“<b>” cannot be"),
        ("5 low lower newest", "“5” cannot be"),
        ("low 1000 lower newest", "from 1 to 999"),
        (" ".join(a + b for a in "abcdefghijklmno" for b in "abcdefghijklmno"), "more than 200"),
    ],
)
def test_a_list_that_cannot_be_used_says_why(text, said):
    with pytest.raises(InputError, match=said):
        OwnWords(text)


def test_the_kinds_and_the_number_are_the_lecturers():
    tasks = for_a_sheet(["count", "path"], 7, 2, 5, OwnWords(LISTS[2]))
    assert [task.kind for task in tasks] == ["count"] * 4 + ["path"] * 3
    assert tasks == for_a_sheet(["count", "path"], 7, 2, 5, OwnWords(LISTS[2]))
    with pytest.raises(InputError, match="different questions of the 30"):
        for_a_sheet(["merge"], 30, 3, 1, OwnWords(LISTS[0]))
    with pytest.raises(InputError, match="Choose at least one"):
        for_a_sheet([], 2, 3, 1)


@pytest.mark.parametrize("pin", pinned("sheets"), ids=lambda pin: f"{pin['level']}-{pin['seed']}")
def test_a_seed_keeps_its_sheet(pin):
    level, seed = pin["level"], pin["seed"]
    sheet = worksheet.sheet(for_a_sheet(list(KINDS), 10, level, seed), level, seed, key=pin["key"])
    body, lines_for_a_name = re.subn("Name: _+", "", plain(sheet.partition("<body>")[2]))
    assert lines_for_a_name == (0 if pin["key"] else 1)
    assert hashlib.sha256(body.encode()).hexdigest() == pin["sha256"]


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize("level", LEVELS)
def test_every_word_to_cut_needs_a_merge(text, level):
    for number in range(1, 22):
        tokens = exercise("segment", level, 1, number, OwnWords(text)).answers[0].split()
        assert max(map(len, tokens)) > 1


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize("level", LEVELS)
def test_a_short_list_fills_the_default_sheet(text, level):
    for seed in range(1, 6):
        tasks = for_a_sheet(list(KINDS), 10, level, seed, OwnWords(text))
        assert len({(task.question, frozenset(task.given)) for task in tasks}) == 10
