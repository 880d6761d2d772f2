"""Reading a list of merges as people have it: in a file, printed by Python, or as objects."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from numbers import Integral
from typing import NamedTuple

from bpe_core.errors import InputError, check_size, utf8
from bpe_core.limits import MAX_MERGE_LIST_BYTES, MAX_VOCAB_SIZE
from bpe_core.merging.run import Merge
from bpe_core.reading.decoding import decode, with_lf

Half = str | bytes | int  # a token's spelling, its bytes, or its id


class Written(NamedTuple):
    """One merge, as its list has it."""

    left: Half
    right: Half
    beside: object = None  # the new id, a count, the joined token, or nothing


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


def read_merges(mine: object, name: str = "The list of merges") -> list[Written]:
    """Printed text is only matched and parsed. Nothing in it is ever run."""
    if isinstance(mine, bytes | str):
        merges = _from_text(_as_text(mine, name), name)
    else:
        merges = _from_objects(mine, name)
    if not merges:
        raise InputError(f"{name} holds no merges. {FORMS}")
    _check_count(len(merges), name)
    for rank, (left, right, _) in enumerate(merges, 1):
        if not (type(left) is type(right) is type(merges[0].left)) or {left, right} & {"", b""}:
            raise InputError(
                f"{name} has {_short((left, right))} as merge {rank:,}. Each merge must be two "
                "tokens, and all must be written alike: as strings, as bytes or as ids."
            )
    return merges


def _check_count(count: int, name: str) -> None:
    if count > MAX_VOCAB_SIZE:
        raise InputError(
            f"{name} holds too many merges: the limit is {MAX_VOCAB_SIZE:,}. "
            "Check the first part of it."
        )


def _as_text(data: bytes | str, name: str) -> str:
    size = len(data if isinstance(data, bytes) else utf8(data))
    check_size(
        name, size, MAX_MERGE_LIST_BYTES, "Give the merges alone, or the first part of them."
    )
    if isinstance(data, str):
        return with_lf(data.removeprefix("\ufeff"))
    if re.match(rb"\x80[\x02-\x05]", data):
        raise InputError(
            f"{name} is a pickle, which is not opened because it can run code. "
            "Load it in Python, and paste what print(merges) shows."
        )
    return decode(data, name).text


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
    # In a plain list, a late token of program code could look like a printed pair.
    is_plain = start.startswith("#version") or _TWO_SYMBOLS.fullmatch(start)
    bare = _NAMED.sub(r"\1", text)
    if not is_plain and (_PRINTED.search(bare) or _BROKEN.search(bare[:1000])):
        return list(islice(_from_printed(bare, name), MAX_VOCAB_SIZE + 1))
    if not is_plain and re.match(rf"\{{\s*(?:{_ATOM})\s*:", text.lstrip()):
        raise InputError(f"{name} has no pairs. {_NOT_THE_VOCABULARY}")
    return _from_lines(text, name)


def _from_objects(value: object, name: str) -> list[Written]:
    for key in "model", "merges":  # a tokenizer.json has its merges two levels down
        if isinstance(value, Mapping) and key in value:
            value = value[key]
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
    lines = list(islice((each for each in stripped if each[1]), MAX_VOCAB_SIZE + 2))
    if lines and _HEADER.fullmatch(lines[0][1]):
        del lines[0]
    _check_count(len(lines), name)
    misfits = []
    for form in _LINES:
        matches = [form.fullmatch(line) for _, line in lines]
        if all(matches):
            return _with_ids([Written(*match.groups()) for match in matches if match])
        misfits.append([line for line, match in zip(lines, matches, strict=True) if not match])
    if spaced := _with_their_spaces(raw):
        return spaced
    number, _ = min(misfits, key=len)[0]
    line = raw[number - 1]
    raise InputError(
        f"{name}, line {number:,}: {_short(line)} is not two tokens with a space between. {FORMS}"
        " If tokens hold spaces or line breaks, use print(merges), which puts them in quotes."
    )


def _with_their_spaces(lines: list[str]) -> list[Written]:
    """What print(left, right) shows when a word keeps the space before it."""
    if not any(len(line) == 3 and line.startswith("  ") for line in lines):
        return []
    matches = [_WITH_ITS_SPACE.fullmatch(line) for line in lines if line]
    return [Written(*match.groups()) for match in matches if match] if all(matches) else []


def _with_ids(merges: list[Written]) -> list[Written]:
    """A first merge joins single symbols, so in `101 32` the numbers are ids."""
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
    shown = repr(value)
    return shown if len(shown) <= 40 else f"{shown[:40]}…"
