"""From a file's bytes to text with LF line ends."""

import codecs

import charset_normalizer
import regex

from bpe_core.errors import InputError

_AS_TEXT = "Save it as plain text (.txt), or a table as CSV, and use that."
_NOT_TEXT = {
    rb"%PDF-": ("a PDF", "Copy its text into a plain text file (.txt), and use that."),
    rb"PK\x03\x04": ("a Word, Excel or other zipped file", _AS_TEXT),
    rb"\xd0\xcf\x11\xe0": ("a Word or Excel file", _AS_TEXT),
    rb"\{\\rtf": ("a rich text (RTF) file", _AS_TEXT),
    rb"\x1f\x8b|7z\xbc\xaf|\xfd7zXZ": ("a compressed file", "Unpack it, and use the text inside."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\0\0\0\0": (
        "an image",
        "Type its words, or use a plain text file (.txt).",
    ),
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # first: it begins with UTF-16's mark
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Other encodings, read as Windows-1252, give runs of odd characters or symbols inside words.
_MISREAD = regex.compile(r"[^\x00-\x7f‘’“”–—…\xa0«»]{3,}|\pL[^\x00-\x7f\pL‘’“”–—…\xa0\xad´·]\pL")
_CONTROL = regex.compile(r"[\x00-\x08\x0e-\x1a]")


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that was taken."""
    for start, (what, cure) in _NOT_TEXT.items():
        if regex.match(start, data, regex.DOTALL):
            raise InputError(f"{name} is {what}, not plain text. {cure}")
    encoding = encoding or _detect(data)
    if encoding is None:
        raise InputError(f"{name} is not text in any known encoding. {_AS_TEXT}")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"There is no text encoding {encoding!r}. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line:,}: these bytes are not {encoding}. "
            "Choose another encoding, or save the file again as UTF-8."
        ) from None
    if len(_CONTROL.findall(text[:4096])) > 4 + min(len(text), 4096) / 20:
        raise InputError(f"{name} is a binary file, not text in {encoding}. {_AS_TEXT}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding


def _detect(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(1, len(head) / 40, 9 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    # A few broken bytes among many good characters are damaged UTF-8, not another encoding.
    loose = data.decode(errors="replace")
    broken = loose.count("\ufffd") - data.count("\ufffd".encode())
    if broken * 10 <= len(loose) - len(loose.encode("ascii", "ignore")):
        return "utf-8"
    western = data.decode("cp1252", errors="replace")
    unusual = len(western) - len(western.encode("ascii", "ignore"))
    if "\ufffd" not in western and sum(map(len, _MISREAD.findall(western))) * 10 <= unusual:
        return "cp1252"
    best = charset_normalizer.from_bytes(data).best()
    return best.encoding if best else None
