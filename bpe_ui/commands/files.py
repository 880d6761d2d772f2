"""Reading a command's files, and writing its results whole or not at all."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bpe_core import InputError

STDIN = "-"


@contextmanager
def _explained(action: str, path: object, cure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {action} {path}: {error.strerror}. {cure}") from None


def read(name: str, limit: int) -> bytes:
    """One byte past the limit is enough to refuse a file, however large it is."""
    with _explained("read", name, "Check the name of the file."):
        if name == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return data


def check_outputs(paths: Iterable[Path], inputs: Iterable[str]) -> None:
    """Call it before the work, so that none is wasted."""
    sources = [Path(name) for name in inputs if name != STDIN]
    for path in paths:
        with _explained("write", path, "Choose another --output, in a folder that exists."):
            tempfile.TemporaryFile(dir=os.path.realpath(path.parent)).close()
            if not path.exists():
                continue
            if not path.is_file() or not os.access(path, os.W_OK):
                raise InputError(
                    f"{path} is not a file that can be replaced. Choose another --output."
                )
            if any(map(path.samefile, sources)):
                raise InputError(f"{path} is an input, and would be lost. Choose another --output.")


def write(contents: Mapping[Path, str]) -> None:
    """Every file is finished under another name before any takes its real one."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))  # a link stays a link
            draft = drafts[target] = target.with_name(f".bpe-lab-{secrets.token_hex(8)}")
            with _explained("write", path, "No file was changed."), draft.open("xb") as file:
                file.write(content.encode())
                file.flush()
                os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
        for target, draft in drafts.items():
            with _explained("replace", target, "Close any program that has it open."):
                draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
