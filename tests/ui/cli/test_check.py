import contextlib
import csv
import io
import json
import shlex
import shutil
import sys
import time
import venv
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from bpe_core import check_merges, train_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.checker import traps
from bpe_ui import HOME
from tests.conftest import DATA
from tests.ui.cli.conftest import text_of

CHECK = "check corpus.txt mine.txt --convention cs336"


def printed(**changes):
    """What a student's print(merges) shows."""
    run = train_bpe(text_of("corpus.txt"), 60, convention="cs336", **changes)
    return str([(merge.left_bytes, merge.right_bytes) for merge in run.merges])


def test_merges_that_differ_are_explained_as_the_api_does(lab):
    Path("mine.txt").write_text(printed(ties="first"))
    expected = check_merges(text_of("corpus.txt"), text_of("mine.txt"), convention="cs336")
    assert lab(CHECK) == (1, f"{expected}\n", "")
    found = lab(f"{CHECK} --json").json
    assert (found["agrees"], found["verdict"], found["causes"]) == (False, "explained", ["ties"])
    assert found["first_difference"] == expected.first_difference > 0
    assert lab(f"{CHECK} --ties first").code == 0


@pytest.mark.parametrize(
    ("flags", "code", "verdict"),
    [
        ("", 0, "shorter"),
        ("--merges 60", 0, "same"),
        ("--vocab-size 316", 0, "same"),
        ("--merges 61", 1, "shorter"),
        ("--vocab-size 316 --specials <|endoftext|>", 1, "longer"),
    ],
)
def test_the_length_counts_only_if_it_is_given(lab, flags, code, verdict):
    Path("mine.txt").write_text(printed(), encoding="utf-16")  # as PowerShell's > saves it
    result = lab(f"{CHECK} {flags} --json")
    assert (result.code, result.json["verdict"]) == (code, verdict)


def test_the_merges_can_come_down_a_pipe(lab, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(printed().encode())))
    assert "All 60 of your merges agree" in lab("check corpus.txt - --convention cs336").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("corpus.txt nope.txt", "Cannot read nope.txt"),
        ("corpus.txt empty.txt", "no merges"),
        ("- -", "not both"),
    ],
)
def test_bad_input_has_another_code_than_a_difference(lab, line, message):
    Path("empty.txt").touch()
    result = lab(f"check {line}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err


CS336 = ["--convention", "cs336", "--specials", "<|endoftext|>"]
STUDENT = """
import multiprocessing, os, subprocess, sys, time
from tests.core.checker import fast_student

def right(path, vocab_size, specials):
    print("training")
    with multiprocessing.Pool(1) as pool:
        return pool.apply(in_a_worker, (path, vocab_size, specials))

def in_a_worker(*given):
    return fast_student.train_bpe(*given)

def wrong(*given):
    return fast_student.train_bpe(*given, bug="left")

def dies(*given):
    os._exit(7)

def hangs(*given):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
    print(child.pid, file=open("children.txt", "a"), flush=True)
    child.wait()

if __name__ == "__main__":
    print(globals()[sys.argv[1]](sys.argv[2], int(sys.argv[3]), sys.argv[4:]))
"""


@pytest.fixture
def search(lab, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(HOME))
    monkeypatch.setattr(traps, "LONG", traps.LONG[:1])
    monkeypatch.setattr(traps, "RANDOM_TRAPS", 3)
    Path("my bpe").mkdir()
    Path("my bpe/mine.py").write_text(STUDENT)

    def run(way, function, *flags):
        line = f"{shlex.quote(sys.executable)} 'my bpe/mine.py' {function}"
        line += " {corpus} {vocab_size} {specials}"
        code = f"my bpe/mine.py:{function}" if way == "--trainer" else line
        return lab(["check", way, code, *CS336, *flags])

    return run


def test_nothing_is_written_beside_the_students_file(search, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    assert search("--trainer", "wrong").code == 1
    assert [path.name for path in Path("my bpe").iterdir()] == ["mine.py"]


def test_a_right_trainer_that_prints_and_starts_workers_agrees(search):
    result = search("--trainer", "right")
    assert (result.code, result.out.startswith("Your trainer agrees with CS336")) == (0, True)


@pytest.mark.parametrize("way", ["--trainer", "--run"])
def test_the_search_finds_a_small_text_and_its_cause(search, way):
    result = search(way, "wrong", "--json")
    assert (result.code, result.json["causes"]) == (1, ["stale-counts"])
    assert len(result.json["text"]) <= 5


@pytest.mark.parametrize("way", ["--trainer", "--run"])
def test_code_that_dies_or_hangs_is_reported_and_leaves_no_process(search, way):
    assert "exit code 7" in search(way, "dies").out
    result = search(way, "hangs", "--time-limit", "1", "--budget", "0.1")
    assert (result.code, "did not finish in 1 seconds" in result.out) == (1, True)
    for pid in map(int, text_of("children.txt").split() if Path("children.txt").exists() else []):
        deadline = time.monotonic() + 10  # a killed process takes a moment to end
        with contextlib.suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline


def test_a_command_goes_to_no_shell(lab):
    result = lab(["check", "--run", "echo {corpus} {merges} > made.txt", "--budget", "0.1"])
    assert (result.code, Path("made.txt").exists()) == (2, False)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--trainer", "mine.py"], "names no function"),
        (["--trainer", "nope.py:train"], "nope.py could not be imported"),
        (["--trainer", "json:train"], "has no attribute 'train'"),
        (["--run", "java Bpe"], "{corpus}, and {vocab_size}"),
        (["--run", "no-such-program {corpus} {vocab_size}"], "Cannot run no-such-program"),
        (["corpus.txt", "--trainer", "a.py:b"], "makes its own texts"),
        (["corpus.txt"], "Give a corpus and your merges"),
        (["corpus.txt", "--ids", "corpus.txt"], "both --text and --ids"),
    ],
)
def test_a_search_that_cannot_start_says_why(lab, flags, message):
    result = lab(["check", *flags])
    assert (result.code, message in result.err) == (2, True)


def test_an_encoder_is_checked_with_or_without_the_corpus(lab):
    shutil.copytree(DATA / "merges", ".", dirs_exist_ok=True)
    Path("story.txt").write_text("the otter<|endoftext|>")
    flags = ["merges.pkl", "--text", "story.txt", "--ids", "ids.json", *CS336, "--json"]
    Path("ids.json").write_text("[116, 272, 256]")
    alone = lab(["check", *flags])
    assert (alone.code, alone.json["first_difference"]) == (1, 1)
    Path("ids.json").write_text("[264, 272, 256]")
    both = lab(["check", "corpus.txt", *flags])
    assert (both.code, both.json["merges"]["verdict"]) == (0, "shorter")


def test_a_class_gets_a_row_each_from_one_training(lab):
    folder = Path("class")
    (folder / "zoe").mkdir(parents=True)
    for name, content in {
        "=ana.txt": printed(),
        "ben.txt": printed(ties="first"),
        "cy.txt": "my code did not finish",
        "zoe/merges.txt": printed(),
        ".DS_Store": "",
    }.items():
        (folder / name).write_text(content)
    line = "check corpus.txt class --convention cs336"
    with patch.object(BPERun, "train", autospec=True, side_effect=BPERun.train) as train:
        result = lab(f"{line} --output marks.csv")
    assert (result.code, train.call_count, "cy.txt, line 1" in result.err) == (1, 1, True)
    rank = str(
        check_merges(
            text_of("corpus.txt"), printed(ties="first"), convention="cs336"
        ).first_difference
    )
    rows = [
        ["=ana.txt", "yes", "shorter"],
        ["ben.txt", "no", "explained", rank, "ties"],
        ["cy.txt", "cannot", "tell", "unreadable"],
        ["zoe/merges.txt", "yes", "shorter"],
    ]
    assert [row.split() for row in result.out.splitlines()[1:]] == rows
    saved = list(csv.reader(io.StringIO(text_of("marks.csv"))))
    assert (saved[1][0], saved[2][:5]) == ("'=ana.txt", rows[1])
    found = lab(f"{line} --json --output marks.json").json
    assert [(row["file"], row["agrees"]) for row in found["submissions"]] == [
        (r[0], r[1] == "yes") for r in rows
    ]
    assert json.loads(text_of("marks.json")) == found


def test_a_class_with_no_size_is_held_to_its_longest_right_list_and_leaves_nobody_out(lab):
    Path("class/empty").mkdir(parents=True)
    Path("class/linked").symlink_to(Path("class/empty").resolve())
    Path("class/lost.txt").symlink_to("nowhere.txt")
    Path("class/one.txt").write_text(printed().partition("),")[0] + ")]")

    def outcomes():
        result = lab("check corpus.txt class --convention cs336 --json")
        return result.code, {row["file"]: row["outcome"] for row in result.json["submissions"]}

    unread = dict.fromkeys(["empty", "linked", "lost.txt"], "cannot tell")
    assert outcomes() == (2, unread | {"one.txt": "cannot tell"})
    Path("class/whole.txt").write_text(printed())
    assert outcomes() == (1, unread | {"one.txt": "differs", "whole.txt": "agrees"})


def test_a_project_runs_in_its_own_python(lab, monkeypatch):
    monkeypatch.setattr(traps, "LONG", traps.LONG[:1])
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    venv.create("project/.venv")
    (next(Path("project/.venv").rglob("site-packages")) / "only_here.py").touch()
    right = json.loads((DATA / "release-3/inputs.json").read_text())["right.py"]
    for name in "project/bpe.v2.py", "token.py":
        Path(name).write_text(f"import only_here\n{right}")
    line = "check --alphabet bytes --ties greatest --trainer"
    assert lab(f"{line} project/bpe.v2.py:train_bpe").code == 0
    assert "--python" in lab(f"{line} token.py:train_bpe").err
    assert lab(f"{line} token.py:train_bpe --python project/.venv/bin/python").code == 0
    monkeypatch.setenv("VIRTUAL_ENV", str(Path("project/.venv").resolve()))
    assert lab(f"{line} token.py:train_bpe").code == 0
