"""JSON Lines, and a JSON list of records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any

from bpe_core.errors import InputError
from bpe_core.reading import cells
from bpe_core.reading.tables import Row, Table

# Numbers keep their spelling, and a typed tab or line end in a string is no fault.
_JSON = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
# What may stand between records: space, a comma, a comment, or the fence of a pasted answer.
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```).*)*+")
_WRAPPERS = ("data", "rows", "records", "items", "results", "examples")


def find_records(text: str, name: str, suffix: str) -> Table | None:
    """The records in `text`. A fault in them is refused only if the `suffix` promises JSON."""
    opening = text[_skip(text, 0) :][:1_000]
    one_a_line = suffix in (".jsonl", ".ndjson")
    if not (one_a_line or opening.startswith(("{", "["))):
        return None
    try:
        first = [value for _, value in islice(_values(text, name), 2)]
    except InputError:
        if one_a_line or (suffix == ".json" and re.match(r"\[\s*\{|\{.*\}\s*\n\s*\{", opening)):
            raise
        return None
    is_one_record = one_a_line and opening.startswith("{")
    if len(first) == 1 and not is_one_record and (records := _listed(first[0])):
        return Table(lambda: rows_of(records, "record"))
    are_records = bool(first) and all(isinstance(value, dict) for value in first)
    if one_a_line or (are_records and (len(first) == 2 or _names_its_text(first[0]))):
        return Table(lambda: (Row(where, _flat(each)) for where, each in _values(text, name)))
    return None


def rows_of(records: Iterable[object], unit: str) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        yield Row(f"{unit} {number:,}", _flat(record))


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def _values(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """The JSON values that follow one another in `text`, each with its first line."""
    line, counted, end = 1, 0, 0
    while (start := _skip(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _JSON.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            # A record that is left open is noticed only on the next line. A list is one value.
            at = getattr(error, "lineno", line) if text[start] == "[" else line
            raise InputError(
                f"{name}, line {at:,}: this is not complete JSON. Check the quotation marks, "
                "commas and brackets there, or read the file as text."
            ) from None
        yield f"line {line:,}", value


def _listed(value: Any) -> list[Any]:
    """The records that one JSON value holds, if it holds a dataset."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return []
    for key, inner in value.items():  # {"data": [...]}
        is_wrapper = key.lower() in _WRAPPERS or len(value) == 1
        if is_wrapper and isinstance(inner, list) and inner and isinstance(inner[0], dict):
            return inner
    # pandas and `datasets` also save a column at a time: {"text": [...], "label": [...]}
    columns = [_as_column(inner) for inner in value.values()]
    if len({len(column) for column in columns}) > 1 or not _names_its_text(value, cells.WORD):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip_longest(*columns)]


def _as_column(value: Any) -> list[Any]:
    if isinstance(value, dict) and all(key.isdigit() for key in value):
        return list(value.values())
    return value if isinstance(value, list) else []


def _names_its_text(record: dict[str, Any], also: Iterable[str] = ()) -> bool:
    texts = [key for key, value in record.items() if not cells.is_number(str(value)[:50])]
    return cells.find_name(texts, [*cells.TEXT, *also]) is not None


def _flat(record: object) -> dict[str, str]:
    """A record's cells. Inner fields get names like `user.name`, and a list's items a line each."""
    if isinstance(record, list):
        record = {f"column {number}": cell for number, cell in enumerate(record, 1)}
    elif not isinstance(record, dict):
        record = {"column 1": record}
    found: dict[str, list[str]] = {}
    waiting: list[tuple[str, object]] = [("", record)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            inner = [(f"{path}.{key}"[:200] if path else key, each) for key, each in value.items()]
            waiting += reversed(inner)
        elif isinstance(value, list):
            waiting += [(path, each) for each in reversed(value)]
        elif value is not None and not isinstance(value, bool):
            found.setdefault(path, []).append(str(value))
    return {path: "\n".join(values) for path, values in found.items()}
