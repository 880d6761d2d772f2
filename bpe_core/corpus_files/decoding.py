"""From a file's bytes to text with LF line ends, a piece at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice

from bpe_core.corpus_files.sources import Source
from bpe_core.display.readings import encoding_name
from bpe_core.errors import InputError, NoTextError

PIECE = 250_000  # characters that are read at a time
HEAD = 1_000_000  # characters, from which a format's options are decided
BLOCK, SAMPLE = 65_536, 1_000_000  # bytes, of what the encoding is decided from
READ_ON = "utf-8:replace"  # as an encoding: puts U+FFFD in place of each bad byte

_AS_TEXT = "Save it as plain text (.txt), or a table as CSV, and use that."
_NOT_TEXT = {
    rb"%PDF-": ("a PDF", "Copy its text into a plain text file (.txt), and use that."),
    rb"PK\x03\x04": ("a Word, Excel or other zipped file", _AS_TEXT),
    rb"\xd0\xcf\x11\xe0": ("a Word or Excel file", _AS_TEXT),
    rb"\{\\rtf": ("a rich text (RTF) file", _AS_TEXT),
    rb"\x1f\x8b|7z\xbc\xaf|.{257}ustar(\0|  \0)": ("an archive", "Unpack it, and use its files."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": ("an image", "Type its words."),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# The encodings in common use. In a short file, a rare one could win by chance.
_ENCODINGS = str.split(
    "ascii utf-8 utf-16 utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258"
    " cp874 cp850 cp866 iso8859-2 iso8859-5 iso8859-7 koi8-r koi8-u mac-roman cp932 euc_jis_2004"
    " iso2022_jp_2 gb18030 big5hkscs cp949"
)
_WIDE_WITHOUT_MARK = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


class TextFile:
    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.source, self.name, self.has_crs = source, source.name, False
        sample = _sample(source, 0 if encoding else SAMPLE)
        for magic, (what, cure) in _NOT_TEXT.items():
            if re.match(magic, sample, re.DOTALL):
                raise NoTextError(f"{self.name} is {what}, not plain text. {cure}")
        self.encoding, _, self.errors = (encoding or _detect(sample)).partition(":")
        try:
            start = sample[:4096].decode(self.encoding, "replace") if sample else ""
            codecs.lookup_error(self.errors or "strict")
        except (LookupError, ValueError):
            raise InputError(f"There is no text encoding {encoding!r}. Try utf-8.") from None
        if len(_CONTROL.findall(start)) > 4 + len(start) / 20:
            raise NoTextError(f"{self.name} is a binary file, not text. {_AS_TEXT}")
        self.has_mark, self.may_be_binary = start.startswith("\ufeff"), b"\0" in sample[:4096]
        is_sure = encoding or self.encoding in ("utf-8", "utf-16", "utf-32")
        guess = f"The encoding {encoding_name(self.encoding)} is a guess."
        self.notes = () if is_sure else (f"{guess} If some letters look wrong, choose another.",)

    @contextmanager
    def open(self, *, keep_crs: bool = False) -> Iterator[io.TextIOWrapper]:
        try:
            with self.source.open() as file:
                newline = "" if keep_crs else None
                text = io.TextIOWrapper(file, self.encoding, self.errors or "strict", newline)
                text.read(self.has_mark)
                yield text
                self.has_crs |= text.newlines not in (None, "\n")
        except UnicodeError:
            raise (NoTextError if self.may_be_binary else InputError)(
                f"{self.name}, line {self._bad_line():,}: these bytes are not {self.encoding}."
                f" Mend them, choose another encoding, or read on with the encoding {READ_ON},"
                " which puts \ufffd in their place."
            ) from None

    def _bad_line(self) -> int:
        line, decoder = 1, codecs.getincrementaldecoder(self.encoding)()
        with self.source.open() as file:
            for part in iter(partial(file.readline, BLOCK), b""):
                try:
                    line += decoder.decode(part).count("\n")
                except UnicodeError:
                    break
        return line

    def pieces(self, *, keep_crs: bool = False) -> Iterator[str]:
        with self.open(keep_crs=keep_crs) as text:
            yield from iter(partial(text.read, PIECE), "")

    def lines(self) -> Iterator[str]:
        with self.open() as text:
            yield from text

    @cached_property
    def head(self) -> str:
        with self.open() as text:
            return text.read(HEAD) + text.readline(HEAD)

    @cached_property
    def first_lines(self) -> list[str]:
        return list(islice(io.StringIO(self.head), 2_000))


def _sample(source: Source, most: int) -> bytes:
    """The file's first block, and its next ones that are not ASCII: only those tell anything."""
    with source.open() as file:
        sample = file.read(BLOCK)
        while len(sample) < most and (block := file.read(BLOCK)):
            sample += b"" if block.isascii() else block
    return sample


def _detect(sample: bytes) -> str:
    # One bad byte makes chardet give up UTF-8. But in an older encoding, bad bytes are the rule.
    text = sample.decode(errors="replace")
    bad = text.count("\ufffd") - sample.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if good >= bad and b"\0" not in sample and (good or b"\x1b" not in sample):
        return "utf-8"
    import chardet

    # UTF-16 has a NUL in every space and line end. A stray NUL in a cell is no sign of it.
    may_be_wide = 2 * sample.count(b"\0") > sample.count(b" ") + sample.count(b"\n")
    encodings = _ENCODINGS + (_WIDE_WITHOUT_MARK if may_be_wide else [])
    codec = chardet.detect(
        sample, max_bytes=len(sample), compat_names=False, include_encodings=encodings
    )["encoding"]
    # chardet names no encoding for text that starts like a binary format, as "BMW" does.
    return "utf-8" if codec is None or codec == "ascii" else codec


def decode(data: bytes, name: str, *, keep_crs: bool = False) -> str:
    return "".join(TextFile(Source(name, data)).pieces(keep_crs=keep_crs))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
