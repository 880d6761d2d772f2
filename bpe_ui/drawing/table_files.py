"""A table as CSV that a spreadsheet opens safely. A leading apostrophe marks a cell as text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import regex

Columns = Mapping[str, Sequence[Any]]

# A spreadsheet would run `=1+1` as a formula. Text that starts with an apostrophe is escaped
# too, so that the escaping can be undone.
_FORMULA = regex.compile(r"\s*[=+\-@']|[\t\r]")
# If the file is read with another separator, a cell can also start in the middle of our text.
_FORMULA_INSIDE = regex.compile(r"""(?<=[;\t\r\n])(?=[ "]*[=+\-@'])""")
# `007` would become 7, `1e5` 100000, and `3/4` or `Mar1` a date.
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NAMES = _MONTHS.split() + _DAYS.split()
_NUMBER_OR_DATE = regex.compile(
    r"(?i)(?=\D*\d)(?:\L<names>|[\d\s.,:/%()'’+\-−\p{Sc}]"
    # These letters count only after a number, as in `1e5`, `…25T10:00Z` or `5 pm`. `T5` is text.
    r"|(?<=\d\.?)[et](?=[+\-]?\d)|(?<=:[\d.]+)z|(?<=\d\s*)[ap]m)++",
    names=["sept", *_NAMES, *(name[:3] for name in _NAMES)],
)
_CONSTANT = regex.compile(r"(?i)\s*(?:true|false|#n/a|#name\?|#[a-z/0]+!)\s*")
# A measure that a page has already rounded, such as `4.20` or `98%`.
_MEASURE = regex.compile(r"[0-9]+(?:\.[0-9]{2}%?|%)")


def by_column(head: Iterable[str], rows: Iterable[Iterable[Any]]) -> Columns:
    """There must be at least one row."""
    return dict(zip(head, zip(*rows, strict=True), strict=True))


def _csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    is_misread = (
        _FORMULA.match(value) or _NUMBER_OR_DATE.fullmatch(value) or _CONSTANT.fullmatch(value)
    )
    text = _FORMULA_INSIDE.sub("'", value)
    return f"'{text}" if is_misread else text


def _csv_column(values: Sequence[Any]) -> Sequence[object]:
    are_measures = all(isinstance(value, str) and _MEASURE.fullmatch(value) for value in values)
    return values if are_measures and len(values) > 1 else [_csv_cell(value) for value in values]


def to_csv(columns: Columns) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(zip(*map(_csv_column, columns.values()), strict=True))
    return file.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to see UTF-8
