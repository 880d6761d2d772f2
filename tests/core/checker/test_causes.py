import random
from dataclasses import replace
from functools import cache
from itertools import count
from unittest.mock import patch

import pytest

from bpe_core import check_merges, train_bpe
from bpe_core.checker import search, trial
from bpe_core.checker.mistakes import tie_mistake
from bpe_core.checker.spot_checks import SpotChecks
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from tests.core.checker.students import END, FORMS, MISTAKES, RIGHT, train

MERGES = 90
UNSPLIT = replace(CONVENTIONS["minbpe"].pipeline, split="none")
# So that every mistake has something to act on: repeats, accents, capitals and punctuation.
SEASONING = "Oooooh, mmmmm!!! Café déjà vu, naïve élève (hmmmm).\nÉté zzzzz... <-> <->"


@cache
def corpus(name):
    text = samples.load(name).text[: 900 if name == "japanese" else 2_400]
    size = len(text) // 8
    parts = [text[start : start + size].replace("_", "") for start in range(0, len(text), size)]
    return f" {SEASONING}{END}".join(parts)


@cache
def trained(name, convention, *mistakes):
    changes = {key: value for mistake in mistakes for key, value in MISTAKES[mistake][2].items()}
    return train(corpus(name), MERGES, **RIGHT[convention] | changes)


def student(name, convention, *mistakes):
    """A copy of the merges, so that a test may change it."""
    return list(trained(name, convention, *mistakes))


def checked(name, mine, convention, **options):
    return check_merges(corpus(name), mine, convention=convention, specials=[END], **options)


def first_difference(one, other):
    return next(rank for rank, a, b in zip(count(1), one, other, strict=False) if a != b)


@pytest.mark.parametrize("convention", RIGHT)
@pytest.mark.parametrize("name", ["story", "german", "code", "japanese"])
def test_a_right_list_agrees(name, convention):
    check = checked(name, student(name, convention), convention, merges=MERGES)
    assert (check.first_difference, check.causes, check.verdict) == (None, (), "same")


@pytest.mark.parametrize("name", ["story", "german", "code"])
@pytest.mark.parametrize(
    ("mistake", "convention"),
    [(mistake, each) for mistake, row in MISTAKES.items() for each in row[1]],
)
def test_one_mistake_is_named(name, mistake, convention):
    mine = student(name, convention, mistake)
    check = checked(name, mine, convention)
    assert check.first_difference == first_difference(mine, student(name, convention))
    assert check.causes == (MISTAKES[mistake][0],)


@pytest.mark.parametrize("name", ["story", "german"])
@pytest.mark.parametrize(
    ("convention", "mistakes"),
    [
        ("cs336", ("first seen", "specials left in")),
        ("cs336", ("greatest ids", "types")),
        ("cs336", ("whitespace", "lower")),
        ("cs336", ("specials left in", "GPT-4's")),
        ("minbpe", ("unsplit", "characters")),
        ("plain", ("lower", "marker")),
        ("sennrich", ("letters", "replace")),
        ("sennrich", ("greatest", "glued")),
        ("plain", ("overlaps", "replace")),
    ],
)
def test_two_mistakes_are_named_together(name, convention, mistakes):
    check = checked(name, student(name, convention, *mistakes), convention)
    assert check.causes == tuple(MISTAKES[mistake][0] for mistake in mistakes)
    assert ", and " in check.cause()
    assert len(check.advice()) == 2


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["code", "japanese"])
def test_every_form_gives_the_same_answer(name, form):
    mine = student(name, "cs336", "first seen")
    check = checked(name, FORMS[form](mine), "cs336")
    assert [(left.content, right.content) for left, right in check.merges] == mine
    assert check.causes == ("ties",)


@pytest.mark.parametrize("mistake", ["characters", "lower", "replace"])
def test_strings_are_read_as_each_attempt_needs(mistake):
    mine = train(corpus("german"), MERGES, **MISTAKES["characters"][2] | MISTAKES[mistake][2])
    printed = repr([(left.decode(), right.decode()) for left, right in mine])
    causes = {"alphabet", MISTAKES[mistake][0]}
    assert set(checked("german", printed, "cs336").causes) == causes


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_run_agrees_with_itself_and_names_its_convention_elsewhere(convention):
    run = train_bpe(corpus("german"), MERGES, convention=convention, specials=[END])
    assert checked("german", run.merges, convention).first_difference is None
    other = "cs336" if convention == "sennrich" else "sennrich"
    check = checked("german", run.merges, other)
    assert check.other_convention == convention
    assert f"choose the convention {convention}." in str(check)
    assert "No usual mistake" not in str(check)


def test_the_sentence_of_a_tie():
    words = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
    check = check_merges(words, [("e", "s"), ("es", "t"), ("l", "o")], convention="cs336")
    assert str(check).splitlines()[:2] == [
        "At merge 1 you took (e + s), and CS336 takes (s + t). Both occur 9 times.",
        "Your whole list is what BPE gives when a tie goes to the pair that is seen first.",
    ]
    assert "can fit a mistake by chance" in str(check)


def test_no_cause_is_named_when_nothing_gives_the_list():
    three = checked("story", student("story", "cs336", "types", "lower", "whitespace"), "cs336")
    assert (three.verdict, three.causes) == ("unexplained", ())

    mine = student("story", "cs336")
    mine[60:] = [(b"e", b"."), *mine[60:]]
    check = checked("story", mine, "cs336")
    assert (check.first_difference, check.verdict, check.causes) == (61, "unexplained", ())
    assert "Yours does not occur" in str(check)
    assert "no cause is named" in str(check)


@pytest.mark.parametrize("seed", range(3))
def test_ties_chosen_at_random_are_a_legal_run(seed):
    def any_of_the_best(counts, ids, dice=random.Random(seed)):  # noqa: B008
        return dice.choice([pair for pair in counts if counts[pair] == max(counts.values())])

    check = checked("story", train(corpus("story"), 40, best=any_of_the_best), "cs336")
    assert (check.verdict, check.causes) == ("legal", ())
    assert "legal run" in str(check)


def test_figure_1_of_the_paper_is_legal():
    words = {"low": 1, "lowest": 1, "newer": 1, "wider": 1}
    check = check_merges(words, "r ·\nl o\nlo w\ne r·", convention="sennrich")
    assert (check.verdict, check.causes) == ("legal", ())


def test_a_list_that_agrees_is_told_of_its_length():
    mine = student("story", "cs336")
    assert "shorter than a full run" in str(checked("story", mine, "cs336"))
    short = checked("story", mine, "cs336", vocab_size=350)
    assert (short.verdict, short.first_difference) == ("shorter", None)
    assert "3 shorter than the 93 merges asked for" in str(short)
    assert checked("story", mine, "cs336", merges=89).verdict == "longer"
    assert checked("story", mine, "cs336", vocab_size=347).verdict == "same"


def test_a_list_that_goes_on_when_training_has_ended():
    rare = check_merges({"ab": 2, "cd": 1}, "a b</w>\nc d</w>", convention="subword-nmt")
    assert (rare.verdict, rare.first_difference, rare.causes) == ("longer", 2, ())
    assert "no pair occurs 2 times any more" in str(rare)
    spent = check_merges({"ab": 2}, "a b\na b")
    assert (spent.verdict, spent.first_difference) == ("longer", 2)
    assert "no pair is left" in str(spent)


def test_special_tokens_that_were_not_named():
    check = check_merges(corpus("story"), student("story", "cs336"), convention="cs336")
    assert check.causes == ("specials",)
    assert f"first cut at {END}" in str(check)


def test_code_with_a_second_mistake_is_not_called_right():
    check = check_merges(
        corpus("story"), student("story", "cs336", "first seen"), convention="cs336"
    )
    assert check.causes == ("ties", "specials")
    assert "code is right" not in str(check)
    assert f"asks you to cut the text at {END}" in str(check)


def test_a_byte_that_is_spelled_as_a_dot_is_no_end_marker():
    words = {"зз": 9, "ab": 1, "abc": 1, "abd": 1}
    assert "word-counts" in check_merges(words, "a b\nÐ ·", convention="cs336").causes


def test_spot_checks_allow_for_a_cut_before_a_combining_mark():
    text = "Ae\u0301x Ae\u0301y Ae\u0301z ae\u0301"
    pipeline = replace(CONVENTIONS["plain"].pipeline, normalise="nfc", boundary="none")
    assert "split" in check_merges(text, "A e", pipeline=pipeline).causes


def test_the_cure_for_ids_in_another_order_names_the_order():
    assert "bytes_to_unicode" in tie_mistake("smallest-values", "smallest-ids").cure


def test_unsplit_text_may_be_what_was_asked_for():
    mine = train_bpe(corpus("story"), 30, convention="minbpe", pipeline=UNSPLIT).merges
    check = check_merges(corpus("story"), mine, convention="minbpe")
    assert "BasicTokenizer" in str(check)


@pytest.mark.parametrize("seed", range(12))
def test_spot_checks_change_no_answer(seed):
    dice = random.Random(seed)
    convention = dice.choice(list(RIGHT))
    mistakes = dice.sample(
        [mistake for mistake, row in MISTAKES.items() if convention in row[1]], 2
    )
    mine = student("chat", convention, *mistakes)[: dice.choice([8, 30, MERGES])]
    quick = checked("chat", mine, convention)
    with patch.object(SpotChecks, "passed", lambda self, attempt, rules: rules):
        assert checked("chat", mine, convention) == quick


def test_most_attempts_are_never_trained(prose):
    mine = train_bpe(prose, 300, convention="cs336").merges
    with patch.object(search, "train_along", wraps=trial.train_along) as follow:
        check = check_merges(prose, [*mine[:250], *mine[280:]], convention="cs336")
    assert check.verdict == "unexplained"
    assert follow.call_count <= 3 + 7  # overwritten chunks have no spot check
