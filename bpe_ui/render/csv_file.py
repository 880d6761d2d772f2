"""A table as a CSV file that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Columns = Mapping[str, Sequence[Any]]


def _cell(value: object) -> object:
    """A spreadsheet would run `=1+1`; a leading apostrophe keeps it text."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@", "'"))
    return f"'{value}" if is_formula or str(value).startswith(("\t", "\r")) else value


def to_csv(columns: Columns) -> bytes:
    rows: Iterable[Iterable[object]] = [columns, *zip(*columns.values(), strict=True)]
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes another encoding
