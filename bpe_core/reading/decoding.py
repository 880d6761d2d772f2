"""From a file's bytes to text with LF line ends."""

import gzip
import io
import zlib
from typing import NamedTuple

import regex

from bpe_core.errors import InputError
from bpe_core.limits import MAX_CORPUS_BYTES

_AS_TEXT = "Save it as plain text (.txt), or a table as CSV, and use that."
_NOT_TEXT = {
    rb"%PDF-": ("a PDF", "Copy its text into a plain text file (.txt), and use that."),
    rb"PK\x03\x04": ("a Word, Excel or other zipped file", _AS_TEXT),
    rb"\xd0\xcf\x11\xe0": ("a Word or Excel file", _AS_TEXT),
    rb"\{\\rtf": ("a rich text (RTF) file", _AS_TEXT),
    rb"\x1f\x8b|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|.{257}ustar(\0|  \0)": (
        "a compressed file",
        "Unpack it, and use the text inside.",
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\0\0\0\0": (
        "an image",
        "Type its words, or use a plain text file (.txt).",
    ),
}
_CONTROL = regex.compile(r"[\x00-\x08\x0e-\x1a]")
# In a short file, these old code pages win over the Windows ones by chance.
_RARE = ("cp437", "cp860", "cp861", "cp862", "cp863", "cp865", "mac-latin2", "iso8859-4")
# Each of these reads the same under its better-known name.
_USUAL_NAMES = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
}
_SPELLINGS = {
    r"cp(125\d|874)": r"Windows-\1",
    r"iso-?8859": "ISO-8859",
    r"(cp932|shift-jis.*)": "Shift-JIS",
    r"euc-jis-2004": "EUC-JP",
    r"mac-?(\w+)": r"Mac \1",
}


class Decoded(NamedTuple):
    text: str
    encoding: str  # a Python codec's name
    notes: tuple[str, ...]


def unpack(data: bytes, name: str) -> bytes:
    """What a gzip file holds. Any other file is returned as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        # One byte past the limit is enough to know, however much more there is.
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_CORPUS_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(
            f"{name} is a compressed file that is damaged or cut short. Download it again."
        ) from None
    check_unpacked(name, len(data))
    return data


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_CORPUS_BYTES:
        raise InputError(
            f"{name} is too large when it is unpacked: the limit is "
            f"{MAX_CORPUS_BYTES / 1e6:g} MB. Use a part of it."
        )


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    for start, (what, cure) in _NOT_TEXT.items():
        if regex.match(start, data, regex.DOTALL):
            raise InputError(f"{name} is {what}, not plain text. {cure}")
    codec = encoding or _detect(data)
    try:
        text = data.decode(codec)
    except LookupError:
        raise InputError(f"There is no text encoding {codec!r}. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line:,}: these bytes are not {codec}. "
            "If it is a text file, choose another encoding, or save it again as UTF-8."
        ) from None
    if len(_CONTROL.findall(text[:4096])) > 4 + min(len(text), 4096) / 20:
        raise InputError(f"{name} is a binary file, not text in {codec}. {_AS_TEXT}")
    guess = (
        f"The encoding {encoding_name(codec)} is a guess. "
        "If some letters look wrong, choose another encoding."
    )
    notes = () if encoding or codec in ("utf-8", "utf-16", "utf-32") else (guess,)
    return Decoded(with_lf(text.removeprefix("\ufeff")), codec, notes)


def _detect(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) or 1, compat_names=False, exclude_encodings=_RARE
    )
    # chardet names no encoding for what starts like a binary format, as "BMW" does.
    codec = found["encoding"] or "utf-8"
    return _USUAL_NAMES.get(codec, codec)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_name(codec: str) -> str:
    """The name that people know.

    >>> encoding_name("cp1254"), encoding_name("utf-8")
    ('Windows-1254', 'UTF-8')
    """
    name = codec.lower().replace("_", "-")
    for pattern, spelling in _SPELLINGS.items():
        if regex.match(pattern, name):
            return regex.sub(pattern, spelling, name)
    return name.upper()
