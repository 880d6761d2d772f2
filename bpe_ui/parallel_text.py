"""A table of the same sentences in several languages, with a column for each."""

import io
from collections import Counter
from itertools import dropwhile

from bpe_core.corpus_files.decoding import decode
from bpe_core.corpus_files.delimited import SEPARATORS, Dialect, Line, first_lines
from bpe_core.errors import InputError

MAX_LANGUAGES = 40


def read_parallel(data: bytes, name: str) -> dict[str, list[str]]:
    lines = list(io.StringIO(decode(data, name)))
    # The separator is the one that makes the most rows of one width; sentences hold commas too.
    separator = max(SEPARATORS, key=lambda each: _rows_of_one_width(lines, each))
    rows = list(dropwhile(lambda row: _filled(row) < 2, _parallel_rows(lines, separator)))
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


def _parallel_rows(lines: list[str], separator: str) -> list[Line]:
    """The rows, without the columns that are empty throughout."""
    rows = list(Dialect(separator, padded=True).split(lines))
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    return [
        row._replace(cells=[cell.strip() for at, cell in enumerate(row.cells) if at in used])
        for row in rows
    ]


def _rows_of_one_width(lines: list[str], separator: str) -> int:
    widths = map(_filled, first_lines(lines, separator)[1])
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _filled(row: Line) -> int:
    return sum(map(bool, row.cells))
