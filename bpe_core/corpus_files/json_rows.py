"""The records of JSON Lines, or of a JSON document of any size, one at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from bpe_core.corpus_files import tables
from bpe_core.corpus_files.decoding import TextFile
from bpe_core.corpus_files.tables import Record, Table
from bpe_core.display.readings import quoted
from bpe_core.errors import InputError
from bpe_core.limits import Limits

_JSON = json.JSONDecoder(
    parse_constant=lambda _: None,
    parse_int=lambda digits: digits if digits[4_000:] else int(digits),  # past the limit of `int`
    strict=False,
)
# What may stand between values: space, a comma, a comment, or a Markdown code fence.
_GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```).*)*+")
_MARGIN = 16  # characters; nearer to the end than this, a number or an escape may be cut short
_KEYS_OF_ROWS = ["data", "rows", "records", "items", "results", "examples"]
_MAX_COLUMNS = 50  # each is read in a pass of its own


class Stream:
    """Walks through lists and objects, and has the `json` module parse each value in them."""

    def __init__(self, file: TextFile, limits: Limits) -> None:
        self.name, self.pieces, self.limits = file.name, file.pieces(), limits
        self.text, self.at, self.line = "", 0, 1

    def _more(self) -> bool:
        """Read as much again as is held, so that a long value is parsed only a few times."""
        held = self.text[self.at :]
        self.text, self.at = held, 0
        while len(self.text) <= 2 * len(held) and (piece := next(self.pieces, "")):
            self.text += piece
        # A short text can hold millions of empty lists, so they are counted before it is parsed.
        tables.check_rows(self.name, held.count("[") + held.count("{"), 4 * self.limits.rows)
        return len(self.text) > len(held)

    def _move(self, to: int) -> None:
        self.line, self.at = self.line + self.text.count("\n", self.at, to), to

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while (gap := _GAP.match(self.text, self.at)) and gap.end() + _MARGIN > len(self.text):
            if not self._more():
                gap = _GAP.match(self.text)
                break
        self._move(gap.end() if gap else self.at)
        return self.text[self.at : self.at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _JSON.raw_decode(self.text, self.at)
                length = end - self.at
                if end + _MARGIN <= len(self.text) or not self._more():
                    self._move(self.at + length)
                    return value
            except (ValueError, RecursionError) as error:
                stop = getattr(error, "pos", self.at)
                is_cut = stop + _MARGIN > len(self.text) or "Unterminated" in str(error)
                if not (is_cut and self._more()):
                    raise InputError(
                        f"{self.name}, line {self.line:,}: this is not complete JSON. Check the"
                        " quotation marks, commas and brackets there, or read the file as text."
                    ) from None

    def members(self) -> Iterator[str]:
        """Go into a list or an object. After each key, the caller takes its value."""
        closing, self.at = "]" if self.peek() == "[" else "}", self.at + 1
        while self.peek() != closing:
            key = str(self.value()) if closing == "}" else "0"
            if closing == "}" and self.peek() == ":":
                self.at += 1
            yield key
        self.at += 1

    def record(self) -> Record:
        self.peek()
        return f"line {self.line:,}", self.value()

    def skim(self) -> tuple[int, Any, bool]:
        """Pass over a value. Give its length, its first item, and if it is a list or {"0": …}."""
        if self.peek() not in ("[", "{"):
            return 0, self.value(), False
        length, first, is_list = 0, None, True
        for key in self.members():
            item = self.value()
            length, first = length + 1, first if length else item
            is_list &= key.isdigit()
        return length, first, is_list and length > 0


def json_table(file: TextFile, limits: Limits, *, has_lines: bool) -> Table:
    def values() -> Iterator[Record]:
        stream = Stream(file, limits)
        while stream.peek():
            yield stream.record()

    def items(key: str | None = None) -> Iterator[Record]:
        """Of the whole document, or of its member `key`."""
        stream = Stream(file, limits)
        for each in stream.members() if key is not None else ():
            if each == key:
                break
            stream.skim()
        return (stream.record() for _ in stream.members())

    if has_lines:
        return Table.of_records(values)
    stream, members = Stream(file, limits), {}
    if stream.peek() == "{":
        for key in stream.members():
            members["0" if key.isdigit() else key] = stream.skim()
    elif stream.skim()[2]:
        return Table.of_records(values if stream.peek() else items)
    if stream.peek():  # the name says one document, but here is the next
        return Table.of_records(values)
    if list(members) == ["0"]:
        return Table.of_records(items)

    lists = {key: first for key, (_, first, is_list) in members.items() if is_list}
    lengths = {length for length, _, _ in members.values()}
    named = tables.find_name(lists, _KEYS_OF_ROWS)
    of_rows = [named] if named else [key for key in lists if isinstance(lists[key], dict)]
    has_text = tables.find_name(members.keys() - lists.keys(), tables.TEXT)
    others = quoted(key for key in members if key not in (*of_rows, "columns"))
    notes = (f"Read the rows under {quoted(of_rows)}, and not {others}.",) if others else ()
    if of_rows and "columns" in lists and isinstance(lists[of_rows[0]], list):  # pandas' "split"
        names = [str(name) for _, name in items("columns")]

        def split_rows() -> Iterator[Record]:
            for at, row in items(of_rows[0]):
                yield at, dict(zip(names, row, strict=False)) if isinstance(row, list) else row

        return Table.of_records(split_rows, notes)
    if of_rows and not has_text:
        return Table.of_records(lambda: chain.from_iterable(map(items, of_rows)), notes)
    are_objects = len(members) > 1 and not lists and 0 not in lengths  # rows have names, as ids
    columns = list(members if are_objects and has_text else lists)
    if len(lengths) == 1 and 0 < len(columns) <= _MAX_COLUMNS:
        return Table.of_records(  # {"text": [...], "label": [...]}
            lambda: (
                (row[0][0], {key: cell for key, (_, cell) in zip(columns, row, strict=True)})
                for row in zip(*map(items, columns), strict=True)
            )
        )
    table = Table.of_records(items if are_objects and not has_text else values)  # or settings
    return replace(table, is_certain=bool(tables.find_name(table.columns, tables.TEXT)))
