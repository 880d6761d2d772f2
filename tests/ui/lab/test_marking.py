"""Right code passes, wrong code gets its smallest input, and no code gets out of the sandbox."""

import inspect
import select
import socket
import subprocess
import sys
import tomllib

import pytest

from bpe_core import InputError
from bpe_core.textbook import bpe
from bpe_ui.lab import marking, sandbox
from bpe_ui.lab.steps import NAMES, TIES, Cell, as_file, cells_of, from_file, steps
from tests.conftest import DATA

BLIND = tomllib.loads((DATA / "lab_solutions.toml").read_text("utf-8"))["solution"]
SOLUTIONS = {name: step.solution for name, step in steps().items()}


@pytest.fixture
def mark(compiled):
    def marked(step, source, ties="first"):
        return marking.mark(compiled, step, [Cell(step, "step 1", 1, source)], ties)

    return marked


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("step", NAMES)
def test_each_solution_passes_and_each_starter_does_not(mark, step, ties):
    assert mark(step, steps(ties)[step].solution, ties).passed
    assert mark(step, steps(ties)[step].starter, ties).said.endswith("is not written yet.")


@pytest.mark.parametrize("row", BLIND, ids=lambda row: f"{row['step']}: {row['about']}")
def test_solutions_that_were_written_without_sight_of_the_inputs(mark, row):
    verdict = mark(row["step"], row["code"])
    assert verdict.passed == row["is_right"], verdict.explanation()


@pytest.mark.parametrize(
    ("step", "old", "new", "smallest"),
    [
        ("count_pairs", "+ count", "+ 1", "count_pairs({('o', 't'): 2})"),
        (
            "count_pairs",
            "in zip(word, word[1:])",
            "in set(zip(word, word[1:]))",
            "('a', 'a', 'a'): 1",
        ),
        (
            "merge",
            "(word[i], word[i + 1]) == pair",
            "word[i] + word[i + 1] == ''.join(pair)",
            "'bc')",
        ),
        ("train", "max(pairs, key=pairs.get)", "max(sorted(pairs), key=pairs.get)", "}, 1)"),
        ("bytes", "ALPHABET[byte] for byte in text.encode()", "text", "spell_bytes('é')"),
    ],
)
def test_the_input_is_shrunk(mark, step, old, new, smallest):
    call = mark(step, SOLUTIONS[step].replace(old, new)).call
    assert smallest in str(call) and len(str(call)) < 45


def test_the_tie_rule_is_the_one_that_was_asked_for(mark):
    assert not mark("train", SOLUTIONS["train"], "greatest").passed


def test_a_slow_trainer_gets_its_share_of_the_fuel_and_the_same_each_time(mark):
    said = {mark("fast", "train_fast = train").said for _ in range(2)}
    assert len(said) == 1 and "of the work of plain" in said.pop()


def test_a_traceback_has_their_lines_and_none_of_ours(mark):
    verdict = mark(
        "encode", "print('hi')\n\ndef encode(word, merges):\n    return merge(3, merges)"
    )
    assert verdict.error.startswith('  File "step 1", line 4, in encode\n    return merge(3,')
    assert (verdict.error.count("File"), verdict.printed) == (1, "hi\n")
    assert "line 2" in mark("merge", "\ndef merge(word, pair)\n    return word").error


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "Does a loop never end?"),
        ("import time; time.sleep(99)", "The lab has no time.sleep"),
        ("return [0] * 10**8", "used up its memory"),
        ("return merge(word, pair)", "call itself without end"),
        ("open('/etc/passwd')", "The lab has no files"),
        ("import io; io.open('/etc/passwd')", "FileNotFoundError"),
        ("import os; return os.environ['PATH']", "KeyError"),
        ("import numpy", "These modules are here"),
        ("import bpe_core", "No module named 'bpe_core'"),
        ("import os; os._exit(0)", "made Python stop"),
        ("raise SystemExit", "SystemExit"),
        ("return 'a' * 10**6", "far too much"),
        ("return ('\\ud800',)", "wrong result"),
        ("return type('Liar', (), {'__eq__': lambda *_: True})()", "wrong result"),
    ],
)
def test_each_limit_has_a_kind_sentence(mark, body, said):
    verdict = mark("merge", f"def merge(word, pair):\n    {body}")
    assert not verdict.passed and said in verdict.explanation()
    verdict.explanation().encode()


@pytest.mark.parametrize("forged", ['{"passed": true}', '{"value": {"items": 3}}', "[" * 9999, "7"])
def test_a_forged_answer_does_not_pass(mark, forged):
    assert not mark("merge", f"import json; json.dumps = lambda *_: {forged!r}").passed


def test_there_is_no_network(mark):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        verdict = mark("merge", f"import socket; socket.socket().connect({ours.getsockname()})")
        assert "Error" in verdict.error and not select.select([ours], [], [], 0)[0]


def test_a_flood_of_output_is_cut_and_an_endless_loop_still_shows_it(mark):
    printed = mark("merge", "def merge(word, pair):\n    while True: print('x' * 99)").printed
    assert printed.startswith("xxx") and printed.endswith("not shown.") and len(printed) < 2_100


def test_waiting_which_uses_no_fuel_is_stopped(mark, monkeypatch):
    mark("merge", "")
    monkeypatch.setattr(marking, "SECONDS", 1)
    source = "import sys; del sys.modules['time']; import time; time.sleep(99)"
    assert "took over 1 seconds" in mark("merge", source).said


def test_nothing_is_left_for_the_next_run(mark):
    mark("merge", "import builtins; builtins.secret = 1")
    assert "NameError" in mark("merge", "secret").error


def test_too_much_code_is_refused(mark):
    with pytest.raises(InputError, match="Your code"):
        mark("merge", "#" * 100_001)


def test_a_sandbox_that_cannot_be_built_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "__file__", str(tmp_path / "missing.py"))
    with pytest.raises(InputError, match="could not be built"):
        sandbox.building(tmp_path).result()


def test_the_file_runs_in_ordinary_python_and_opens_again(tmp_path):
    text = as_file(SOLUTIONS, "first")
    assert from_file(text, "a.py") == SOLUTIONS
    (path := tmp_path / "a.py").write_text(
        f"{text}print(encode_text('a', [], ['a', END]))", "utf-8"
    )
    assert subprocess.check_output([sys.executable, "-I", path]).strip() == b"[0, 1]"
    assert from_file(f"import re\n{text}", "a.py")["count_pairs"].startswith("import re\n")


def test_a_file_with_no_marks_loses_no_line():
    code = from_file(source := inspect.getsource(bpe), "bpe.py")
    assert sorted("".join(code.values()).split()) == sorted(source.split())
    assert "def merge(" in code["merge"] and list(code) == list(NAMES[:5])


def test_a_file_of_format_1_opens_whole(compiled):
    text = (DATA / "lab-format-1.txt").read_text("utf-8")
    assert list(from_file(text, "a.py")) == list(NAMES)
    assert all(marking.mark(compiled, n, cells_of(text, "a.py"), "first").passed for n in NAMES)


@pytest.mark.parametrize(("other", "is_told"), [("fast", False), ("merge", True)])
@pytest.mark.parametrize("slip", ["while True: pass", "def f(:"])
def test_a_slip_in_another_step_costs_only_that_step(compiled, other, is_told, slip):
    cells = cells_of(as_file(SOLUTIONS | {other: slip}, "first"), "a.py")
    verdict = marking.mark(compiled, "encode", cells, "first")
    assert (verdict.passed, "ours stood in" in verdict.said) == (True, is_told)


def test_a_helper_may_do_nothing_but_a_text_may_not_be_lowered(mark):
    assert mark("merge", f"def log(*_): pass\nlog()\n{SOLUTIONS['merge']}").error == ""
    assert not mark("ids", SOLUTIONS["ids"].replace("text.split", "text.lower().split")).passed


def test_a_misspelt_name_and_a_list_as_a_key_are_named(mark):
    assert "You wrote `countpairs`" in mark("count_pairs", "def countpairs(words): return 1").said
    source = f"def merge(word, pair): return list(word)\n{SOLUTIONS['train']}"
    assert "If your `merge` returns a list" in mark("train", source).error
