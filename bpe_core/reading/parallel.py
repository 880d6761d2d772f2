"""A table of the same sentences in several languages, with a column for each."""

from collections import Counter
from itertools import dropwhile, islice

from bpe_core.errors import InputError, check_size
from bpe_core.limits import MAX_TEXT_BYTES
from bpe_core.reading.decoding import decode
from bpe_core.reading.delimited import Line, split_rows
from bpe_core.reading.tables import SAMPLE_ROWS

MAX_LANGUAGES = 40


def read_parallel(data: bytes, name: str) -> dict[str, list[str]]:
    check_size(name, len(data), MAX_TEXT_BYTES, "Use fewer sentences.")
    text = decode(data, name).text
    # The separator is the one that makes the most rows of one width; sentences hold commas too.
    separator = max("\t;,|", key=lambda each: _rows_of_one_width(text, each))
    rows = _rows(text, separator)
    rows = list(dropwhile(lambda row: _filled(row) < 2, rows))  # a title
    if len(rows) < 4 or 2 * sum(len(row.cells) > 1 for row in rows) < len(rows):
        raise InputError(
            f"{name} is not a table of sentences. Give a CSV file with the names of two or more "
            "languages in its first row, and three or more rows of sentences below."
        )
    header = rows[0].cells
    if len(set(header)) < len(header) or len(header) > MAX_LANGUAGES:
        raise InputError(
            f"{name} needs 2 to {MAX_LANGUAGES} columns with different names. Mend its first row."
        )
    for row in rows:
        if row.unclosed or len(row.cells) != len(header) or not all(row.cells):
            raise InputError(
                f"{name}, line {row.number}: {_filled(row)} cells are filled, but there are "
                f"{len(header)} columns. Fill each, and put quotes round a sentence with a comma."
            )
    body = [row.cells for row in rows[1:] if row.cells != header]
    return {language: [cells[place] for cells in body] for place, language in enumerate(header)}


def _rows(text: str, separator: str) -> list[Line]:
    """The rows, without the columns that are empty throughout."""
    rows = list(split_rows(text, separator))
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    return [
        Line(number, [cell.strip() for place, cell in enumerate(cells) if place in used], unclosed)
        for number, cells, unclosed in rows
    ]


def _rows_of_one_width(text: str, separator: str) -> int:
    widths = map(_filled, islice(split_rows(text, separator), SAMPLE_ROWS))
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _filled(row: Line) -> int:
    return sum(map(bool, row.cells))
