import hashlib

import pytest

from bpe_core import InputError
from bpe_core.exercises import KINDS, LEVELS, exercise, for_a_sheet
from bpe_core.exercises.own_words import OwnWords
from bpe_ui.learn import worksheet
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
    with pytest.raises(InputError, match="only 1 different question"):
        for_a_sheet(["merge"], 2, 3, 1, OwnWords(LISTS[0]))
    with pytest.raises(InputError, match="Choose at least one"):
        for_a_sheet([], 2, 3, 1)


@pytest.mark.parametrize("pin", pinned("sheets"), ids=lambda pin: f"{pin['level']}-{pin['seed']}")
def test_a_seed_keeps_its_sheet(pin):
    level, seed = pin["level"], pin["seed"]
    sheet = worksheet.sheet(for_a_sheet(list(KINDS), 10, level, seed), level, seed, key=pin["key"])
    assert hashlib.sha256(plain(sheet.partition("<body>")[2]).encode()).hexdigest() == pin["sha256"]
