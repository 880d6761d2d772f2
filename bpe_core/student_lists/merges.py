"""Reading a list of merges as people have it: in a file, printed by Python, or as objects."""

import ast
import base64
import contextlib
import csv
import io
import json
import re
import reprlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from numbers import Integral
from typing import NamedTuple, cast

from bpe_core.algorithms.merging import Merge
from bpe_core.corpus_files.decoding import TextFile, with_lf
from bpe_core.corpus_files.sources import Source
from bpe_core.display.readings import encoding_name
from bpe_core.errors import InputError, check_size, utf8
from bpe_core.limits import LIBRARY, MAX_MERGE_LIST_BYTES
from bpe_core.student_lists.pickles import is_pickle, read_pickle
from bpe_core.text.token import PRINTABLE, printable

Half = str | bytes | int  # a token's spelling, its bytes, or its id


class Written(NamedTuple):
    """One merge, as its list has it."""

    left: Half
    right: Half
    beside: object = None  # the new id, a count, the joined token, or nothing


LIST = "The list of merges"
FORMS = "Write one merge on each line, such as e s, or paste what print(merges) shows."

_NOT_THE_VOCABULARY = "Give the merges, and not the vocabulary: a list of pairs, in their order."

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATOM = rf"b?(?:{_STRING})|\d{{1,9}}"
_LABEL = r"(?:[A-Za-z]{1,12}[ ]\#?)?\d{1,9}(?:/\d{1,9})?[.:)][ \t]++"  # 1. or Merge 1/50:
# A possessive *+ never gives back, so a long run of whitespace is read once.
_PRINTED = re.compile(
    rf"""[(\[] \s*+ ({_ATOM}) \s*+,\s*+ ({_ATOM}) \s*+ (?:,\s*+ ({_ATOM}) \s*+)? ,? \s*+ [)\]]
         (?: "? \ * (?: : | -> | , (?=\s*(?:{_ATOM})\s*[)\]]) ) \s* ({_ATOM}) )?  # what it makes
         (?: \ \( b(?:{_STRING}) \) )?                       # minbpe's log spells that too
       | ^ [ \t]*+ (?:{_LABEL})? (b?(?:{_STRING})) [ \t,+]++ (b?(?:{_STRING}))  # with no brackets
    """,
    re.VERBOSE | re.MULTILINE,
)
# What a repr puts round a value: np.int64(101), or Merge(left='e', right='s', count=9).
_NAMED = re.compile(r"np\.u?int\d+\((\d+)\)|(?<=[( ])(?:left|right|count)=(?=['\"\d])")
_BROKEN = re.compile(r"""[(\[]\s*(?:b?['"‘“][^\n)\]]*,|\d+\s*,)|,\s*b?['"][^\n]*?[)\]]""")
_UNREAD_ITEM = re.compile(r"\s*+,\s*+([(\[][^()\[\]]++[)\]])\s*+,")
_LEFT_OUT = re.compile(r"(?:^|,)[ \t]*+(?:\.\.\.|…)[ \t]*+(?:,|$)", re.MULTILINE)
_TWO_SYMBOLS = re.compile(r"\S[ \t](?:\S(?:</w>)?|</w>)(?:[ \t]\d+)?")
_ENTRY = re.compile(rf"(\d{{1,9}}):\s*+(b?(?:{_STRING}))")
_VOCABULARY_FIRST = re.compile(
    rf"[^{{]{{0,20}}\{{(?:\s*+\d++:\s*+b?(?:{_STRING}),?)++\s*+\}}(?=.{{0,20}}\[)", re.DOTALL
)
_HEADER = re.compile(r"#version.*|left[,;\t ]+right", re.IGNORECASE)
_WITH_ITS_SPACE = re.compile(r"( ?\S++| ) (\S++)")
_LINES = (
    re.compile(r"\(([^\s,]++), ?(\S+)\)()"),  # (e, s)
    re.compile(r"([^\s,;]+)[,;] ?([^\s,;]+)()"),  # typed with a comma, or from a spreadsheet
    re.compile(r"(\S+)[ \t]+(\S+)()"),  # merges.txt and subword-nmt
    re.compile(r"(\S+)[ \t]+(\S+)[ \t]+(\d+)"),  # with a count, as fastBPE writes it
    re.compile(r"(\S++)[ \t]++(\S++)[ \t]++(\1\2)"),  # with the token that it makes
    re.compile(r"([^\s+]++)\+([^\s+]++)()"),
    re.compile(
        rf"(?:{_LABEL})?(\S++)[ \t]++(?:\+[ \t]++)?(\S++)(?:[ \t]++(?:->|=>?|→)[ \t]++(\S++))?"
        r"(?:[ \t]++\([\w :=,]++\))?"  # a remark, such as (9 times)
    ),
)


class ListReading(NamedTuple):
    """One way to understand a list. Only the corpus can tell which of several is meant."""

    merges: list[Written]
    notes: tuple[str, ...] = ()


def read_merges(mine: object, name: str = LIST) -> list[Written]:
    return readings(mine, name)[0].merges


def readings(mine: object, name: str = LIST) -> list[ListReading]:
    """The likeliest first. Printed text is only matched and parsed: nothing in it is ever run."""
    found: list[ListReading] = []
    for content, notes in _contents(mine, name):
        try:
            if isinstance(content, str):
                merges = _from_text(content, name)
            else:
                merges = _from_objects(content, name)
            _check_halves(merges, name)
        except InputError:
            if not found:
                raise
            continue
        found += [ListReading(decoded, (*notes, note)) for decoded, note in _decoded(merges)]
        found.append(ListReading(_with_ids(merges) if isinstance(content, str) else merges, notes))
    return found


def saved_vocabulary(mine: object) -> object:
    """The vocabulary that was saved or returned with the merges, or None."""
    value, _ = next(_contents(mine, LIST))
    if isinstance(value, str) and (printed := _VOCABULARY_FIRST.match(value)):
        return {int(id): _literal(token) for id, token in _ENTRY.findall(printed[0])}
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    if isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[0], Mapping):
        return value[0]
    if isinstance(value, Mapping) and isinstance(value.get("model"), Mapping):
        with contextlib.suppress(TypeError, KeyError):
            added = {each["content"]: each["id"] for each in value.get("added_tokens") or ()}
            return value["model"].get("vocab", {}) | added or None
    return value.get("vocab") if isinstance(value, Mapping) else None


def decoded_tokens(tokens: list[object]) -> list[object]:
    """A vocabulary's tokens as bytes, if they are all written in one code."""
    for to_bytes in _CODES.values():
        with contextlib.suppress(ValueError):
            return [to_bytes(str(token)) for token in tokens]
    return tokens


class Numbering(NamedTuple):
    vocab: dict[str, int]
    note: str


def as_merges_txt(data: bytes) -> tuple[list[str], Numbering | None] | None:
    """The lines of a merges.txt, with the ids if its tokens are bytes. None if it is no list."""
    try:
        merges, vocab = read_merges(data), saved_vocabulary(data)
    except InputError:
        return None
    halves = [half for merge in merges for half in merge[:2]]
    if isinstance(halves[0], int) or len(halves[0]) != 1:  # a first merge joins single symbols
        return None
    names = [printable(half) if isinstance(half, bytes) else str(half) for half in halves]
    pairs = list(zip(names[::2], names[1::2], strict=True))
    lines = ["#version: 0.2", *map(" ".join, pairs)]
    if isinstance(halves[0], str):
        return lines, None
    if isinstance(vocab, Mapping) and all(str(id).isdecimal() for id in vocab):
        tokens = decoded_tokens(list(vocab.values()))
        if tokens and all(isinstance(token, bytes) for token in tokens):
            ids = dict(zip(map(printable, cast(list[bytes], tokens)), map(int, vocab), strict=True))
            return lines, Numbering(ids, "The ids are those of the vocabulary in the file.")
    ordered = dict.fromkeys([*map(PRINTABLE.__getitem__, range(256)), *map("".join, pairs)])
    note = "The file has no ids, so each byte's id is its value, and then each merge has the next."
    return lines, Numbering({name: id for id, name in enumerate(ordered)}, note)


def _contents(mine: object, name: str) -> Iterator[tuple[object, tuple[str, ...]]]:
    """The list as text or as objects, with notes on how it was got out of a file."""
    if isinstance(mine, bytes | str):
        size = len(mine if isinstance(mine, bytes) else utf8(mine))
        check_size(name, size, MAX_MERGE_LIST_BYTES, "Give the merges alone, or their first part.")
    if isinstance(mine, str):
        yield with_lf(mine.removeprefix("\ufeff")), ()
    elif not isinstance(mine, bytes):
        yield mine, ()
    elif is_pickle(mine):
        yield read_pickle(mine, name), ()
    else:
        file = TextFile(Source(name, mine))
        text, encoding, is_a_guess = "".join(file.pieces()), file.encoding, file.notes
        texts = {encoding: text}
        if is_a_guess:  # a list is too short to guess from, and > on Windows writes cp1252
            texts = {"cp1252": with_lf(mine.decode("cp1252", errors="replace"))} | texts
        for encoding, text in texts.items():
            note = f"The list is not UTF-8, and was read as {encoding_name(encoding)}."
            yield text, (note,) if is_a_guess else ()


def _decoded(merges: list[Written]) -> Iterator[tuple[list[Written], str]]:
    """Text cannot hold every byte, so people write them in a code. A first merge joins single
    bytes, which shows the code."""
    for code, to_bytes in _CODES.items():
        with contextlib.suppress(ValueError):
            first = [to_bytes(str(half)) for half in merges[0][:2]]
            if isinstance(merges[0].left, str) and [*map(len, first)] == [1, 1]:
                decoded = [
                    Written(to_bytes(str(a)), to_bytes(str(b)), made) for a, b, made in merges
                ]
                yield decoded, f"The tokens were read as {code}."


def _printed_bytes(text: str) -> bytes:
    if not (re.fullmatch(f"b(?:{_STRING})", text) and isinstance(value := _literal(text), bytes)):
        raise ValueError("These are not bytes as Python prints them.")
    return value


_CODES: dict[str, Callable[[str], bytes]] = {
    "hex": bytes.fromhex,
    "base64": partial(base64.b64decode, validate=True),
    "bytes that Python printed": _printed_bytes,
}


def _check_halves(merges: list[Written], name: str) -> None:
    if not merges:
        raise InputError(f"{name} holds no merges. {FORMS}")
    _check_count(len(merges), name)
    for rank, (left, right, _) in enumerate(merges, 1):
        if not (type(left) is type(right) is type(merges[0].left)) or {left, right} & {"", b""}:
            raise InputError(
                f"{name} has {_short((left, right))} as merge {rank:,}. Each merge must be two "
                "tokens, and all must be written alike: as strings, as bytes or as ids."
            )


def _check_count(count: int, name: str) -> None:
    if count > LIBRARY.vocab_size:
        raise InputError(
            f"{name} holds too many merges: the limit is {LIBRARY.vocab_size:,}. "
            "Check the first part of it."
        )


def _from_text(text: str, name: str) -> list[Written]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if isinstance(value, list | dict):
        return _from_objects(value, name)
    start = text.lstrip().partition("\n")[0].strip()
    if start == "minbpe v1":
        return _from_minbpe(text, name)
    if cells := _from_cells(text):
        return cells
    # In a plain list, a late token of program code could look like a printed pair.
    is_plain = start.startswith("#version") or _TWO_SYMBOLS.fullmatch(start)
    bare = _NAMED.sub(r"\1", text if is_plain else _without_vocabulary(text))
    if not is_plain and (_PRINTED.search(bare) or _BROKEN.search(bare[:1000])):
        return list(islice(_from_printed(bare, name), LIBRARY.vocab_size + 1))
    if not is_plain and re.match(rf"\{{\s*(?:{_ATOM})\s*:", text.lstrip()):
        raise InputError(f"{name} has no pairs. {_NOT_THE_VOCABULARY}")
    return _from_lines(text, name)


def _without_vocabulary(text: str) -> str:
    """A printed `(vocab, merges)` has a dictionary first. Its line ends stay, for the messages."""
    found = _VOCABULARY_FIRST.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def _from_objects(value: object, name: str) -> list[Written]:
    for key in "model", "merges":  # a tokenizer.json has its merges two levels down
        # In a vocabulary, these two words are tokens, and have ids.
        if isinstance(value, Mapping) and not isinstance(value.get(key, 0), Integral):
            value = value[key]
    if isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[0], Mapping):
        value = value[1]  # (vocab, merges)
    if (
        isinstance(value, Mapping)
        and all(isinstance(each, Integral) for each in value.values())
        and not all(map(_from_object, value, value.values()))
    ):
        raise InputError(f"{name} is a vocabulary, with no pairs. {_NOT_THE_VOCABULARY}")
    if isinstance(value, set | frozenset):
        raise InputError(f"{name} is a set, which has lost their order. Keep the merges in a list.")
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        raise InputError(f"{name} is {_short(value)}. Give a list of pairs, or the text of a file.")
    if isinstance(value, Mapping):
        items = [(made, key) if _is_listed(made) else (key, made) for key, made in value.items()]
    else:
        items = [(item, None) for item in value]
    _check_count(len(items), name)
    merges = []
    for rank, (item, beside) in enumerate(items, 1):
        if not (merge := _from_object(item, beside)):
            raise InputError(
                f"{name} has {_short(item)} as merge {rank:,}, which is not two tokens. "
                + _NOT_THE_VOCABULARY
            )
        merges.append(merge)
    return merges


def _is_listed(value: object) -> bool:
    return isinstance(value, list | tuple)


def _from_object(item: object, beside: object) -> Written | None:
    if isinstance(item, Merge):
        return Written(item.left, item.right)
    if isinstance(item, str):  # JSON has no tuples, so a pair becomes "e s" or "(101, 32)"
        printed = _PRINTED.fullmatch(item) or _PRINTED.fullmatch(f"({item})")
        if printed and printed[1]:
            item = [_literal(printed[1]), _literal(printed[2])]
        else:
            item = item.split(" ")
    if not isinstance(item, Sequence) or isinstance(item, bytes) or len(item) not in (2, 3):
        return None
    if _is_listed(item[0]) and not _is_listed(item[1]):
        return _from_object(item[0], item[1])
    left, right = _half(item[0]), _half(item[1])
    if left is None or right is None:
        return None
    return Written(left, right, item[2] if len(item) == 3 else beside)


def _half(value: object) -> Half | None:
    if isinstance(value, str):
        return utf8(value).decode()
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, bytes | bytearray | list | tuple):  # JSON keeps bytes as their values
        try:
            return bytes(value)
        except (TypeError, ValueError):
            return None
    return None


def _from_printed(text: str, name: str) -> Iterator[Written]:
    """Every pair in a printed list, dictionary or log. None may be lost between two of them."""
    end = 0
    for match in _PRINTED.finditer(text):
        if end and (dots := _LEFT_OUT.search(text[end : match.start()])):
            raise InputError(
                f"{name}, line {_line(text, end + dots.end() - 1):,}: some merges are left out at "
                "the three dots. Use print(merges), or write them to a file."
            )
        if end and (unread := _UNREAD_ITEM.match(text, end, match.start())):
            raise _broken(text, unread.start(1), name)
        _check_unbroken(text, end, match.start(), name)
        left, right, *beside = [_literal(atom) for atom in match.groups() if atom]
        is_a_word = match[3] and _is_another_token(beside[0], left, right)  # ('l', 'o', 'w')
        if left is None or right is None or is_a_word:
            raise _broken(text, match.start(), name)
        yield Written(left, right, *beside[:1])
        end = match.end()
    _check_unbroken(text, end, len(text), name)


def _is_another_token(third: Half | None, left: Half | None, right: Half | None) -> bool:
    """A third item may be a count, an id or the joined token, which is longer than its halves."""
    if not isinstance(third, str | bytes):
        return False
    return any(isinstance(half, str | bytes) and len(half) >= len(third) for half in (left, right))


def _check_unbroken(text: str, start: int, stop: int, name: str) -> None:
    if broken := _BROKEN.search(text, start, min(stop, start + 1000)):
        raise _broken(text, broken.start(), name)


def _broken(text: str, place: int, name: str) -> InputError:
    near = text[place : place + 30].partition("\n")[0]
    return InputError(
        f"{name}, line {_line(text, place):,}: the merge at {near} cannot be read. "
        "It needs two tokens in straight quotes, or two ids, with brackets round them."
    )


def _literal(atom: str) -> Half | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of an escape such as \w
            return _half(ast.literal_eval(atom))
    except (ValueError, SyntaxError):
        return None


def _from_lines(text: str, name: str) -> list[Written]:
    """All lines have one form, so that a token such as `+` or `1.` is not taken for layout."""
    raw = text.split("\n")
    stripped = ((number, line.strip(" \t")) for number, line in enumerate(raw, 1))
    lines = list(islice((each for each in stripped if each[1]), LIBRARY.vocab_size + 2))
    if lines and _HEADER.fullmatch(lines[0][1]):
        del lines[0]
    _check_count(len(lines), name)
    misfits = []
    for form in _LINES:
        matches = [form.fullmatch(line) for _, line in lines]
        if all(matches):
            return [Written(*match.groups()) for match in matches if match]
        misfits.append([line for line, match in zip(lines, matches, strict=True) if not match])
    if spaced := _with_their_spaces(raw):
        return spaced
    number, _ = min(misfits, key=len)[0]
    line = raw[number - 1]
    raise InputError(
        f"{name}, line {number:,}: {_short(line)} is not two tokens with a space between. {FORMS}"
        " If tokens hold spaces or line breaks, use print(merges), which puts them in quotes."
    )


def _from_cells(text: str) -> list[Written]:
    """Two columns, as a spreadsheet or `csv.writer` saves them. A cell keeps its spaces."""
    for separator in "\t,;":
        lines: Iterable[list[str]] = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
        try:
            rows = list(islice(filter(None, lines), LIBRARY.vocab_size + 2))
        except csv.Error:  # in a file that quotes nothing, " is a token like any other
            lines = (line.split(separator) for line in text.split("\n") if line)
            rows = list(islice(lines, LIBRARY.vocab_size + 2))
        if rows and _HEADER.fullmatch(",".join(rows[0])):
            del rows[0]
        if not rows or any(len(row) != 2 or "" in row for row in rows):
            continue
        merges = [Written(*row) for row in rows]
        # A first merge joins single symbols, so in `e, s` the space is only layout.
        if all(len(cell) == 1 for cell in rows[0]):
            # A backslash that is never a token by itself starts an escape, as in "\n".
            has_escapes = text[0] == '"' and "\\" in text and not any("\\" in row for row in rows)
            return [] if has_escapes else merges
        if all(cell == cell.strip() for cell in rows[0]) and any(_decoded(merges)):
            return merges
    return []


def _with_their_spaces(lines: list[str]) -> list[Written]:
    """What print(left, right) shows when a word keeps the space before it."""
    if not any(len(line) == 3 and line.startswith("  ") for line in lines):
        return []
    matches = [_WITH_ITS_SPACE.fullmatch(line) for line in lines if line]
    return [Written(*match.groups()) for match in matches if match] if all(matches) else []


def _with_ids(merges: list[Written]) -> list[Written]:
    """A first merge joins single symbols, so in `101 32` the numbers are ids."""
    if not isinstance(merges[0].left, str):
        return merges
    halves = [str(half) for merge in merges for half in merge[:2]]
    if not all(re.fullmatch("[0-9]{1,9}", half) for half in halves) or len("".join(halves[:2])) < 3:
        return merges
    return [Written(int(left), int(right), _literal(str(made))) for left, right, made in merges]


def _from_minbpe(text: str, name: str) -> list[Written]:
    """Its model file has a version, a regex, a number of special tokens, those, and the merges."""
    lines = text.lstrip().split("\n")
    count = lines[2].strip() if len(lines) > 2 else ""
    skipped = 3 + (int(count) if re.fullmatch("[0-9]{1,6}", count) else 0)
    return _from_lines("\n" * skipped + "\n".join(lines[skipped:]), name)


def _line(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _short(value: object) -> str:
    shown = reprlib.repr(value) if isinstance(value, list | tuple | dict) else repr(value)
    return shown if len(shown) <= 40 else f"{shown[:40]}…"
