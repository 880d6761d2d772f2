"""The bpe-lab command, found as an installer finds it, and run in this process."""

import io
import sys
import tomllib
from contextlib import redirect_stdout
from importlib.metadata import EntryPoint
from pathlib import Path
from unittest.mock import patch

from tests.conftest import DATA
from tests.release import pinned

INPUTS = pinned("inputs", 2) | pinned("inputs", 3)
_PROJECT = tomllib.loads((DATA.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
_main = EntryPoint("bpe-lab", _PROJECT["project"]["scripts"]["bpe-lab"], "console_scripts").load()


def bpe_lab(arguments, stdin=None):
    """The exit code, and what went to stdout."""
    with (
        patch.object(sys, "argv", ["bpe-lab", *arguments]),
        patch.object(sys, "stdin", io.TextIOWrapper(stdin or io.BytesIO())),
        redirect_stdout(io.StringIO()) as stdout,
    ):
        try:
            code = _main()
        except SystemExit as stop:
            code = stop.code
    return code or 0, stdout.getvalue()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())
