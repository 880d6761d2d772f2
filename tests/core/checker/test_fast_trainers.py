"""The bugs of a fast trainer, explained from its list of merges alone."""

import hashlib

import pytest

from bpe_core import check_merges, train_bpe
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.incremental import Incremental
from bpe_core.checker.traps import TRAP_CORPUS_SIZE, trap_corpus
from bpe_core.checker.trial import train_along
from bpe_core.text.conventions import CONVENTIONS
from tests.core.checker.fast_student import BUGS, with_bug
from tests.core.checker.students import END

CS336 = {"convention": "cs336", "specials": [END]}


def merges_of(text, folder, bug, size=TRAP_CORPUS_SIZE):
    path = folder / "corpus.txt"
    path.write_bytes(text.encode())
    return with_bug(bug)(path, size, [END])[1]


def test_the_trap_corpus_never_changes_and_passes_a_right_trainer(tmp_path):
    text = trap_corpus()
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "90dce54c769d7ae6"
    check = check_merges(text, merges_of(text, tmp_path, None), vocab_size=500, **CS336)
    assert (check.verdict, check.untested[0][:16]) == ("same", "the merges after")
    longer = check_merges(text, merges_of(text, tmp_path, "one more"), vocab_size=500, **CS336)
    assert longer.verdict == "longer"


@pytest.mark.parametrize("bug", BUGS)
def test_the_trap_corpus_exposes_each_bug_and_its_cause(bug, tmp_path):
    check = check_merges(trap_corpus(), merges_of(trap_corpus(), tmp_path, bug), **CS336)
    assert check.causes == (BUGS[bug],)


@pytest.mark.parametrize("bug", ["left", "stale entry", "not pushed", "frequency", "overwritten"])
def test_a_bug_is_named_on_real_text(bug, prose, tmp_path):
    text = prose[:30_000].replace("\n\n", END)
    check = check_merges(text, merges_of(text, tmp_path, bug), **CS336)
    assert (check.causes, check.may_be_chance) == ((BUGS[bug],), False)


@pytest.mark.parametrize("name", CONVENTIONS)
def test_with_no_switch_the_incremental_trainer_is_right(name):
    text, convention = trap_corpus(())[:1500], CONVENTIONS[name]
    run = train_bpe(text, 80, convention=name)
    tokens = run.tokens[: run.alphabet_size]
    layout = Attempt(run.pipeline).arrays(run.words)[0]
    merges = [(run.tokens[left], run.tokens[right]) for left, right in run.pairs]
    trial = train_along(Incremental(layout, tokens, run.pipeline, None), merges, [convention.ties])
    assert (trial.differences, trial.counts) == ({}, run.counts)


def spoiled(words, mine):
    """With a last merge that no mistake gives, so that only evidence is left."""
    check = check_merges(words, [*mine, mine[0], mine[0]], convention="plain")
    assert (check.verdict, check.causes) == ("unexplained", ())
    return str(check)


def test_a_list_that_nothing_explains_gets_facts_and_no_guess():
    mine = train_bpe(text := trap_corpus(), 200, **CS336).merges
    mine[3], mine[150] = mine[150], mine[3]
    check = check_merges(text, mine, **CS336)
    assert (check.verdict, check.first_difference) == ("unexplained", 4)
    assert "?" not in " ".join(check.advice()) and "--trainer" in str(check)


def test_the_report_has_both_lists_and_the_counts():
    assert spoiled({"abc": 9, "xy": 5}, [("a", "b"), ("x", "y")]).splitlines()[-9:] == [
        "  Merge  Yours    Right",
        "  1      (a + b)  (a + b)",
        "  2      (x + y)  (ab + c)  <- first difference",
        "  3      (a + b)  (x + y)",
        "  4      (a + b)",
        "",
        "  Pair      Count before merge 2",
        "  (ab + c)  9                     <- right",
        "  (x + y)   5                     <- yours",
    ]


def test_a_cause_that_one_merge_supports_may_be_chance():
    words = {letter + letter.upper(): 30 - n for n, letter in enumerate("abcdefghijkl")}
    mine = [*map(tuple, words), ("y", "Y"), ("x", "X")]
    check = check_merges(words | {"xX": 2, "yY": 2}, mine, convention="plain")
    assert check.causes == ("ties",)
    assert "by chance" in str(check) and "check_trainer" in str(check)


def test_an_agreement_says_what_it_left_untested():
    said = str(check_merges("low lower", [(b"o", b"w")], **CS336))
    assert f"does not test the special token {END}, which is never in the corpus;" in said
    assert "the merges after number 1," in said
