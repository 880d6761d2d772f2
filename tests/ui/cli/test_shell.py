"""The commands in a process of their own, as a shell runs them."""

import errno
import io
import os
import pty
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from bpe_ui import HOME

MAIN = [sys.executable, "-c", "from bpe_ui.cli.main import main; main()"]
ENV = os.environ | {"PYTHONPATH": str(HOME)}


@pytest.mark.parametrize(
    "line",
    [
        "train corpus.txt --merges 9",
        "compare corpus.txt merges.txt",
        "check corpus.txt merges.txt --convention gpt2",
    ],
)
def test_no_command_imports_streamlit(lab, line):
    lab("train corpus.txt --convention gpt2 --merges 9 --output merges.txt")
    env = ENV | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*MAIN, *line.split()], env=env, capture_output=True, check=True)
    assert b"bpe_core" in done.stderr
    assert b"streamlit" not in done.stderr


def test_progress_is_drawn_on_a_terminal_only(lab):
    line = [*MAIN, "train", "corpus.txt", "--json"]
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))
    shown = subprocess.run(line, env=ENV, stdout=subprocess.PIPE, stderr=device, check=True)
    os.close(device)
    assert b"Training" in os.read(screen, 4096)
    os.close(screen)
    piped = subprocess.run(line, env=ENV, capture_output=True, check=True)
    assert (piped.stdout, piped.stderr) == (shown.stdout, b"")


def test_standard_input_and_a_terminal_that_has_only_ascii():
    line, env = [*MAIN, "train", "-", "--convention", "gpt2"], ENV | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(line, env=env, input=b"a b b", capture_output=True, check=True)
    assert rb"\u2423 + b" in done.stdout


def test_a_reader_that_leaves_gets_no_traceback(lab):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*MAIN, "train", "corpus.txt"], env=ENV, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_flag_of_the_app_is_not_silently_ignored(lab):
    result = lab("--prefetch train corpus.txt")
    assert result.code == 2 and "--prefetch is for the app" in result.err


@pytest.mark.parametrize(
    ("redirect", "code", "said"),
    [
        (">/dev/full", 2, b"Cannot print the result: No space left on device."),
        (">&-", 2, b"Cannot print the result: standard output is closed."),
        (">/dev/full 2>/dev/full", 2, b""),
        (">/dev/null 2>&-", 0, b""),
    ],
)
def test_a_stream_that_fails_is_never_taken_for_a_difference(lab, redirect, code, said):
    lab("train corpus.txt --merges 9 --convention gpt2 --output merges.txt")
    line = f'"$@" check corpus.txt merges.txt --convention gpt2 {redirect}'
    done = subprocess.run(["sh", "-c", line, "sh", *MAIN], env=ENV, capture_output=True)
    assert (done.returncode, done.stderr.partition(b" Send")[0]) == (code, said)


def test_a_closed_pipe_as_windows_reports_it(lab, monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    assert lab("train corpus.txt --merges 1").code == 141


def test_a_pattern_that_the_shell_left_is_expanded(lab):
    Path("a.text").write_text("ab ab")
    Path("b.text").write_text("cd cd cd")
    found = lab("train *.text --convention plain --json").json
    assert [merge["count"] for merge in found["merges"]] == [3, 2]
    assert "Cannot read *.none" in lab("train *.none").err


@pytest.mark.parametrize("command", ["walkthrough", "train"])
def test_a_file_name_that_is_not_utf8(lab, command):
    name = os.fsdecode(b"caf\xe9.txt")
    Path(name).write_text("low lower")
    result = lab(f"{command} {name} --merges 2")
    assert (result.code, "caf\ufffd.txt" in result.out) == (0, True)
