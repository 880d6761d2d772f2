"""A table of the same sentences in several languages, with a column for each."""

import csv
import io

from bpe_core.errors import InputError, check_size
from bpe_core.limits import MAX_TEXT_BYTES
from bpe_core.reading.decoding import decode


def read_parallel(data: bytes, name: str) -> dict[str, list[str]]:
    check_size(name, len(data), MAX_TEXT_BYTES, "Use fewer sentences.")
    text, _ = decode(data, name)
    tables = [_rows(text, delimiter) for delimiter in "\t;,"]
    # The delimiter is the one that makes the most rows of one width; sentences hold commas too.
    rows = max(
        tables, key=lambda rows: [len(row) for _, row in rows if row[1:]].count(_width(rows))
    )
    width = _width(rows)
    while rows and sum(map(bool, rows[0][1])) < 2:
        rows = rows[1:]  # a title
    if width < 2 or len(rows) < 4:
        raise InputError(
            f"{name} is not a table of sentences. Give a CSV file with the names of two or more "
            "languages in its first row, and three or more rows of sentences below."
        )
    header = rows[0][1]
    if len(set(header)) < len(header) or len(header) > 40:
        raise InputError(f"{name} needs 2 to 40 columns with different names. Mend its first row.")
    for line, row in rows:
        if len(row) != len(header) or not all(row):
            raise InputError(
                f"{name}, line {line}: {sum(map(bool, row))} cells are filled, but there are "
                f"{len(header)} columns. Fill each, and put quotes round a sentence with a comma."
            )
    return {language: [row[i] for _, row in rows[1:]] for i, language in enumerate(header)}


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error:
        return []
    filled = sorted({i for _, row in rows for i, cell in enumerate(row) if cell})
    return [(line, [row[i] for i in filled if i < len(row)]) for line, row in rows if any(row)]


def _width(rows: list[tuple[int, list[str]]]) -> int:
    return sorted(len(row) for _, row in rows)[len(rows) // 2] if rows else 0
