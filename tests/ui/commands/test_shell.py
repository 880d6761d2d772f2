"""The commands in a process of their own, as a shell runs them."""

import os
import pty
import subprocess
import sys
import termios

import pytest

from bpe_ui.paths import HOME

MAIN = [sys.executable, "-c", "from bpe_ui.commands.cli import main; main()"]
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
