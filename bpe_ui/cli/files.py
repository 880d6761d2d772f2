"""A command's files. One function writes, and it knows every file that the command was given."""

import glob
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bpe_core import InputError
from bpe_core.corpus_files import sources
from bpe_core.tokenizer_files.sources import refuse_gguf

STDIN = "-"
_inputs: set[tuple[int, int]] = set()  # by device and inode, which every link to a file shares


def protect(paths: Iterable[str | Path]) -> None:
    """These files are never written to, under any name."""
    for path in paths:
        with suppress(OSError, ValueError):  # reading it will say what is wrong
            found = os.fstat(sys.stdin.fileno()) if path == STDIN else Path(path).stat()
            _inputs.add((found.st_dev, found.st_ino))


def forget_inputs() -> None:
    _inputs.clear()


@contextmanager
def _as_input_error(action: str, path: object, cure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {action} {path}: {error.strerror}. {cure}") from None


def expanded(names: Iterable[str]) -> list[str]:
    """A shell on Windows leaves `*.txt` as it is."""
    found = []
    for name in names:
        matches = [] if os.path.lexists(name) else sorted(glob.glob(name))  # noqa: PTH207
        found += matches or [name]
    return found


def shown(name: str) -> str:
    return "stdin" if name == STDIN else sources.shown(name)


def read_file(name: str, limit: int) -> bytes:
    """Read at most `limit` + 1 bytes, which is enough to know that a file is too large."""
    protect([name])
    with _as_input_error("read", name, "Check the name of the file."):
        if name == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(min(limit, os.fstat(file.fileno()).st_size or limit) + 1)
    refuse_gguf(data, name)
    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return data


def submissions(folder: Path) -> Iterator[Path]:
    """A class's files in name order, and whatever stands in a file's place. Nobody is left out."""
    with _as_input_error("read", folder, "Check its permissions."):
        entries = sorted(folder.iterdir())
    for path in entries:
        if not path.name.startswith(".") and path.name not in ("__pycache__", "__MACOSX"):
            is_open = path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK)
            yield from (list(submissions(path)) if is_open else []) or [path]


def read_submission(path: Path, limit: int) -> bytes:
    if not path.is_file():
        what = "a link that leads to no file" if path.is_symlink() else "no file, and holds none"
        raise InputError(f"{shown(str(path))} is {what}. Put the student's file in its place.")
    return read_file(str(path), limit)


def check_suffix(output: str | None, first: str, second: str) -> None:
    if output and Path(output).suffix.lower() not in (first, second):
        raise InputError(f"{output} is neither {first} nor {second}. Give --output one of those.")


def check_outputs(paths: Iterable[Path]) -> None:
    """Refuse paths that must not be written, or cannot be. Call this before any slow work too."""
    for path in paths:
        with _as_input_error("write", path, "Choose another --output, in a folder that exists."):
            target = Path(os.path.realpath(path))
            if any(part.startswith("models--") for part in target.parts[:-1]):
                raise InputError(
                    f"{path} is in the Hugging Face cache, which other programs rely on."
                    " Choose another --output."
                )
            tempfile.TemporaryFile(dir=target.parent).close()
            if not target.exists():
                continue
            if not target.is_file() or not os.access(target, os.W_OK):
                raise InputError(
                    f"{path} is not a file that can be replaced. Choose another --output."
                )
            if (target.stat().st_dev, target.stat().st_ino) in _inputs:
                raise InputError(f"{path} is an input, and would be lost. Choose another --output.")


def make_folder(path: Path) -> None:
    with _as_input_error("make the folder", path, "Choose another."):
        path.mkdir(exist_ok=True)


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write to temporary files and then rename them, so that no file is left half written."""
    check_outputs(contents)
    temporary_files: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))  # write through a symbolic link
            temporary = temporary_files[target] = target.with_name(
                f".bpe-lab-{secrets.token_hex(8)}"
            )
            with (
                _as_input_error("write", path, "No file was changed."),
                temporary.open("xb") as file,
            ):
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, temporary)
        for target, temporary in temporary_files.items():
            with _as_input_error("replace", target, "Close any program that has it open."):
                temporary.replace(target)
    finally:
        for temporary in temporary_files.values():
            temporary.unlink(missing_ok=True)
