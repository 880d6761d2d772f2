"""Where a corpus's bytes are: uploads, files, folders and pipes, packed or not.

A source can be read again from its start. So whatever is decided about a file can look at as much
of it as it needs, and never depends on the size of a buffer.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits

PACKED = (".gz", ".zst", ".bz2", ".xz")
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def _zstd(file: IO[bytes]) -> IO[bytes]:
    import pyarrow

    return io.BufferedReader(pyarrow.input_stream(file, compression="zstd"))


# By how each kind of packed file starts. pzstd's start with a frame that is to be skipped.
_UNPACKERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[P-_]\*M\x18": _zstd,
}


def shown(path: str | os.PathLike[str]) -> str:
    """A file's name as text. On Linux, a name can hold bytes that are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if reason := getattr(error, "strerror", None):
            cure = "Check its name, and that you may read it."
            raise InputError(f"Cannot read {name}: {reason}. {cure}") from None
        what = "is a compressed file that is damaged or cut short. Download it again."
        if "too much memory" in str(error):
            what = "was packed with zstd --long. Unpack it first, with zstd -d --long=31."
        raise InputError(f"{name} {what}") from None


class Source:
    def __init__(self, name: str, content: bytes | Path, *, is_named: bool = True) -> None:
        """It `is_named` unless it was only found in a folder."""
        self.name, self.content, self.is_named = name, content, is_named
        with explained(name):
            self.size = len(content) if isinstance(content, bytes) else content.stat().st_size
        stem, suffix = os.path.splitext(name.lower())  # noqa: PTH122 (a Path is slow to make)
        self.is_packed = suffix in PACKED
        self.suffix = os.path.splitext(stem)[1] if self.is_packed else suffix  # noqa: PTH122
        self.raw: IO[bytes] = io.BytesIO()  # as it was last opened
        self._kept: object = None  # a temporary folder, which lasts as long as this does

    @staticmethod
    def copied(name: str, stream: IO[bytes]) -> "Source":
        """For what can be read only once, such as a pipe."""
        folder = tempfile.TemporaryDirectory(prefix="bpe-lab-")
        with explained(name), (path := Path(folder.name, "copy")).open("wb") as file:
            shutil.copyfileobj(stream, file)
        source = Source(name, path)
        source._kept = folder
        return source

    @staticmethod
    def at(path: Path) -> "Source":
        with explained(shown(path)), path.open("rb") as file:
            return Source(shown(path), path) if path.is_file() else Source.copied(shown(path), file)

    @property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(120)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """It is unpacked as it is read."""
        data = self.content
        with explained(self.name):
            self.raw = raw = io.BytesIO(data) if isinstance(data, bytes) else data.open("rb")
            with raw:
                start = raw.read(8)
                raw.seek(0)
                fitting = (each for magic, each in _UNPACKERS.items() if re.match(magic, start))
                yield next(fitting, lambda file: file)(raw)


def unpack(data: bytes, name: str, limits: Limits = LIBRARY) -> bytes:
    """What a packed file holds. Any other file is returned as it is."""
    source = Source(name, data)
    with source.open() as file:
        if file is not source.raw:
            # One byte past the limit is enough to know, however much more there is.
            data = file.read(limits.corpus_bytes + 1)
            check_unpacked(name, len(data), limits)
    return data


def check_unpacked(name: str, size: int, limits: Limits) -> None:
    if size > limits.corpus_bytes:
        raise InputError(
            f"{name} is too large when it is unpacked: the limit is "
            f"{limits.corpus_bytes / 1e6:g} MB. Use a part of it."
        )


def files_in(folder: Path, passed_over: list[Path]) -> Iterator[Path]:
    """In name order, with those of its folders. A link to a folder could lead round in a circle."""
    with explained(shown(folder)):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name.startswith(".") or not (is_folder or entry.is_file()):
                passed_over.append(Path(entry))
            elif is_folder:
                yield from files_in(Path(entry), passed_over)
            else:
                yield Path(entry)
