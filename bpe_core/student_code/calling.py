"""Calling a student's trainer: a function in this process, one in a file, or a program.

Only the library and the command use this, on the student's own machine. The server never does.
"""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, cast

from bpe_core.child import Child, kill
from bpe_core.errors import InputError
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_core.student_code import student

IMPORT_SECONDS = 120  # a file that imports torch can take long to start


class Call(NamedTuple):
    arguments: tuple[Any, ...]
    merges: int  # that are asked for
    seconds: float


class Outcome(NamedTuple):
    kind: str  # "returned", "raised" or "hung"
    value: object = None  # what it returned, or the text of its error
    printed: str = ""


class Trainer(Protocol):
    def parameters(self) -> list[str]:
        """Its name, and then those of its arguments."""

    def __call__(self, call: Call) -> Outcome: ...


class _OutOfTime(BaseException):
    """Not an Exception, which the student's own code might catch."""


@contextlib.contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Only the main thread can be interrupted, and not on Windows. The command has no such gap."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _OutOfTime

    handler = signal.signal(signal.SIGALRM, ring)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


class Function(NamedTuple):
    train: Callable[..., object]

    def parameters(self) -> list[str]:
        return student.parameters(self.train)

    def __call__(self, call: Call) -> Outcome:
        try:
            with _alarm(call.seconds):
                return Outcome(*student.call(self.train, call.arguments))
        except _OutOfTime:
            return Outcome("hung")


def their_python(file: Path) -> str:
    """That of the active environment, unless it is ours, or else that of the project's .venv."""
    projects = []
    for folder in file.resolve().parents:
        projects.append(folder / ".venv")
        if (folder / "pyproject.toml").exists() or (folder / ".git").exists():
            break
    for home in filter(None, [os.getenv("VIRTUAL_ENV"), *projects, os.getenv("CONDA_PREFIX")]):
        folders = os.pathsep.join(str(Path(home, each)) for each in ("bin", "Scripts", ""))
        if (found := shutil.which("python", path=folders)) and not Path(home).samefile(sys.prefix):
            return found
    return sys.executable


class FunctionInFile:
    """`my_bpe.py:train_bpe`, in a process that is started again after it hangs or dies."""

    def __init__(self, target: str, python: str | None = None) -> None:
        self.file, _, self.function = target.rpartition(":")
        if not (self.file and self.function.isidentifier()):
            raise InputError(f"{target} names no function. Write it as my_bpe.py:train_bpe.")
        self.python = shutil.which(python) if python else their_python(Path(self.file))
        if not self.python:
            raise InputError(f"Cannot run {python}. Give --python a path such as .venv/bin/python.")
        self.child: Child | None = None

    def parameters(self) -> list[str]:
        if not (self.child and self.child.is_alive):
            self.child = Child(Path(student.__file__), python=str(self.python))
        kind, value, _ = self._ask(None, IMPORT_SECONDS)
        if kind != "returned":
            raise InputError(
                f"{self.file} could not be imported by {self.python}. If a package is missing, name"
                " your project's Python with --python. Put any code that runs at once under"
                f' `if __name__ == "__main__":`.\n{value or ""}'.strip()
            )
        return cast(list[str], value)

    def __call__(self, call: Call) -> Outcome:
        if not (self.child and self.child.is_alive):
            self.parameters()  # so that importing does not count as a part of the call
        return self._ask(call.arguments, call.seconds)

    def _ask(self, arguments: object, seconds: float) -> Outcome:
        assert self.child
        try:
            return Outcome(*self.child.ask(self.file, self.function, arguments, seconds=seconds))
        except TimeoutError:
            return Outcome("hung")
        except EOFError:
            code = self.child.process.returncode
            return Outcome("raised", f"Its process ended, with exit code {code}.")

    def close(self) -> None:
        if self.child:
            self.child.close()


class Program:
    """A command line in any language, which prints its merges. No shell reads it."""

    def __init__(self, line: str) -> None:
        try:
            # On Windows a backslash is part of a path, and no escape.
            self.words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
        except ValueError:
            raise InputError("A quotation mark in the command is not closed. Close it.") from None
        if "{corpus}" not in line or not ("{vocab_size}" in line or "{merges}" in line):
            raise InputError(
                "The command must say where its arguments go: {corpus}, and {vocab_size} or"
                " {merges}. An example is 'java Bpe {corpus} {vocab_size}'."
            )

    def parameters(self) -> list[str]:
        has_size = any("{vocab_size}" in word for word in self.words)
        return [self.words[0], "path", "vocab_size" if has_size else "merges", "specials"]

    def __call__(self, call: Call) -> Outcome:
        path, size, specials = call.arguments
        values = {"{corpus}": path, "{vocab_size}": size, "{merges}": call.merges}
        command: list[str] = []
        for word in self.words:
            command += specials if word == "{specials}" else [_filled(word, values)]
        # Files and not pipes, which a worker that outlives the program would hold open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors
                )
            except OSError as error:
                raise InputError(
                    f"Cannot run {command[0]}: {error.strerror}. Check its name. No shell is used,"
                    " so | and > do not work."
                ) from None
            try:
                if not _finishes(process, call.seconds, [out, errors]):
                    return Outcome("hung")
            finally:
                kill(process)
                process.wait()
            if process.returncode:
                errors.seek(max(errors.seek(0, os.SEEK_END) - 1_000, 0))
                last = errors.read().decode(errors="replace")
                return Outcome("raised", f"{last}It ended with exit code {process.returncode}.")
            out.seek(0)
            return Outcome("returned", out.read())

    def close(self) -> None:
        """Each call has ended its own process."""


def _filled(word: str, values: Mapping[str, object]) -> str:
    for name, value in values.items():
        word = word.replace(name, str(value))
    return word


def _finishes(process: subprocess.Popen[bytes], seconds: float, outputs: list[IO[bytes]]) -> bool:
    """In time, and before an endless loop fills the disk with what it prints."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
            return True
        if any(os.fstat(each.fileno()).st_size > MAX_MERGE_LIST_BYTES for each in outputs):
            break
    return False
