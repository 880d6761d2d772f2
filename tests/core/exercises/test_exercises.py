from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest

from bpe_core.exercises import KINDS, LEVELS, exercise
from bpe_ui.learn import worksheet


def many(kind):
    return [exercise(kind, level, 7, number) for level in LEVELS for number in range(25)]


def pair_counts(task):
    return Counter(p for word, n in task.given for p in [*pairwise(word.split())] * int(n[2:]))


@pytest.mark.parametrize("kind", KINDS)
def test_answers_are_right_and_slips_are_named(kind):
    for task in many(kind):
        assert all(task.mark(answer)[0] for answer in task.answers)
        assert task.mark("?")[0] is None
        for wrong in task.slips.keys() - task.answers:
            assert task.mark(wrong) == (False, task.slips[wrong])


def test_any_tied_pair_is_right():
    tasks = many("merge")
    assert any(len(task.answers) > 1 for task in tasks)
    for task in tasks:
        counts = pair_counts(task)
        assert all(
            task.mark("+".join(p))[0] == (n == max(counts.values())) for p, n in counts.items()
        )


def test_longest_match_is_caught():
    for number in range(20):
        task = exercise("segment", 2, 0, number)
        [greedy] = [wrong for wrong, slip in task.slips.items() if "longest match" in slip]
        assert task.mark(greedy)[0] is False


def test_a_score_in_any_form():
    task = exercise("score", 1, 1, 1)
    score = Fraction(task.answers[0])
    for answer in f"{score.numerator * 2} / (2 × {score.denominator})", f"{float(score):.3g}":
        assert task.mark(answer)[0]
    assert (task.mark("0.9")[0], task.mark("1/0")[0]) == (False, None)


def test_a_seed_always_gives_the_same_sheet():
    task = exercise("count", 2, 1, 1)
    assert (task.question, task.answers) == ("How often does the pair r + in occur?", ["11"])
    sheet, key = (worksheet.sheet(2, 1, key=key) for key in (False, True))
    assert task.question in sheet and task.working[0] in key and task.working[0] not in sheet
