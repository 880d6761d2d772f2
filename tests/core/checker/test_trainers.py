"""The search for the smallest text on which a trainer is wrong."""

import re
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_core import InputError, Pipeline, check_trainer, train_bpe
from bpe_core.checker import traps
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui.state import links
from tests.core.checker import students
from tests.core.checker.fast_student import BUGS, with_bug
from tests.core.checker.students import END

CS336 = {"convention": "cs336", "specials": [END]}
RIGHT = with_bug(None)


@pytest.fixture(autouse=True)
def no_megabyte_traps(monkeypatch):
    monkeypatch.setattr(traps, "LONG", traps.LONG[:2])


def text_of(path):
    return Path(path).read_bytes().decode()


@pytest.mark.parametrize("bug", BUGS)
def test_each_planted_bug_is_shrunk_and_named(bug, tmp_path):
    found = check_trainer(with_bug(bug), **CS336)
    assert (found.agrees, found.causes) == (False, (BUGS[bug],))
    assert len(found.text.replace(END, "|")) <= 16

    # The test that it prints fails for this trainer, and passes for a right one.
    test = str(found).partition("A test to add to your own:")[2]
    exec(test, right := {"train_bpe": RIGHT})
    right["test_small_text"](tmp_path)
    exec(test, wrong := {"train_bpe": with_bug(bug)})
    with pytest.raises(AssertionError):
        wrong["test_small_text"](tmp_path)


def test_one_merge_too_many_needs_a_trap_that_stops_early():
    found = check_trainer(with_bug("one more"), **CS336)
    assert found.vocab_size == 258
    assert "It made 2 merges, and should make 1." in str(found)


@pytest.mark.parametrize("chunk", [rb".{1,4096}", rb".{1,4096}[^\n]*\n?"], ids=["any", "line end"])
def test_a_read_of_fixed_size_needs_a_long_trap(chunk, tmp_path):
    def train(path, vocab_size, specials):
        chunks = re.findall(chunk, Path(path).read_bytes(), re.DOTALL)
        parts = [each.decode(errors="ignore") for each in chunks]
        (path := tmp_path / "joined.txt").write_bytes(END.join(parts).encode())
        return RIGHT(path, vocab_size, specials)

    found = check_trainer(train, **CS336)
    assert 4096 < len(found.text) < 4200
    exec(str(found).partition("your own:")[2], right := {"train_bpe": RIGHT})
    right["test_small_text"](tmp_path)


@pytest.mark.parametrize("name", CONVENTIONS)
def test_a_right_trainer_agrees_under_every_convention_and_another_tie_rule_does_not(name):
    def train(path, vocab_size, specials, **changes):
        options = {"convention": name, "specials": specials} | changes
        run = train_bpe(text_of(path), vocab_size=vocab_size, **options)
        assert run.tokenizer().vocab_size == vocab_size  # no trap asks for more than there is
        return run.merges

    found = check_trainer(train, convention=name, specials=[END])
    assert (found.agrees, found.text, found.vocab_size) == (True, None, None)
    assert "special tokens" in str(found) and "no proof" in str(found)
    other = "greatest" if CONVENTIONS[name].ties == "first" else "first"
    wrong = check_trainer(lambda *given: train(*given, ties=other), convention=name, specials=[END])
    assert "ties" in wrong.causes


def test_a_trainer_of_characters_need_not_count_an_unknown_token():
    def train(path, vocab_size, specials):
        symbols = set("".join(text_of(path).split()))
        return students.train(text_of(path), vocab_size - len(symbols), **students.RIGHT["plain"])

    assert check_trainer(train).agrees
    assert not check_trainer(lambda *given: []).agrees


def test_the_link_opens_that_text_at_that_merge():
    found = check_trainer(with_bug("negated"), **CS336, min_count=2)
    url = urlsplit(found.link)
    params, corpus = links.read_link(dict(parse_qsl(url.query)))
    assert (url.path, corpus.text) == ("/check", found.text)
    assert (params["convention"], params["specials"], params["min"]) == ("cs336", END, "2")
    assert int(params["step"]) == found.check.first_difference - 1
    assert found.link in str(found)


def failing_on(character, fail):
    return lambda path, *rest: fail() if character in text_of(path) else RIGHT(path, *rest)


def never_ends():
    while True:
        print("still here")
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("fail", "said"),
    [
        (lambda: {}["pair"], "KeyError: 'pair'"),
        (exit, "SystemExit"),
        (lambda: print([(b"a", b"b")]), "It printed something, but it must return its merges."),
        (lambda: {0: b"a"}, "Give the merges, and not the vocabulary"),
        (lambda: 7, "Its result is 7."),
        (never_ends, "did not finish in 0.3 seconds"),
    ],
)
def test_code_that_gives_no_merges_is_reported_with_its_smallest_text(fail, said, capsys):
    found = check_trainer(failing_on("é", fail), **CS336, time_limit=0.3)
    assert (found.text, said in str(found)) == ("é", True)
    assert capsys.readouterr() == ("", "")


def test_a_search_that_runs_out_of_time_cannot_tell():
    found = check_trainer(RIGHT, **CS336, budget=1e-9)
    assert (found.outcome, found.agrees) == ("cannot tell", False)
    assert "The time ran out after 1 text" in str(found)


def test_a_pipeline_of_ones_own():
    pipeline = Pipeline(normalise="lowercase", alphabet="bytes", split="gpt2")
    found = check_trainer(RIGHT, **CS336, pipeline=pipeline)
    assert (found.causes, found.text.islower()) == (("normalise",), False)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: check_trainer([]), "not a function"),
        (lambda: check_trainer(RIGHT, time_limit=0), "The time limit is 0"),
    ],
)
def test_bad_input(call, said):
    with pytest.raises(InputError, match=said):
        call()
