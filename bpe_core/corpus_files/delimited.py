"""CSV and its kin: split lines into cells, and find the separator and the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from bpe_core.corpus_files import tables
from bpe_core.corpus_files.decoding import TextFile
from bpe_core.corpus_files.tables import SAMPLE_ROWS, TITLE_LINES, Row, Table
from bpe_core.display.readings import RowNotes
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY

SEPARATORS = "\t;,|"  # a tie goes to the one that is rarer in prose
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_MAX_COLUMNS = 5_000  # more cells than this are a long text, split at its commas
# The line under a Markdown table's header, or a code fence.
_MARKDOWN = re.compile(r"\|?(\s*:?--+:?\s*\|)+(\s*:?--+:?)?\s*|```\w*\s*")

# A cell may hold a whole book. The limit is one for the whole process, so it is only raised.
csv.field_size_limit(max(csv.field_size_limit(), LIBRARY.corpus_bytes))


class Line(NamedTuple):
    number: int
    cells: list[str]  # without the empty ones at the end
    text: str  # as written
    unclosed: bool = False  # a quotation mark opens a cell, and none closes it

    @property
    def where(self) -> str:
        return f"line {self.number:,}"


class Dialect(NamedTuple):
    separator: str
    padded: bool = False  # written as `a, b`: the spaces round a cell are no part of it

    def split(self, lines: Iterable[str]) -> Iterator[Line]:
        """Each row that is not empty."""
        for number, cells, text, unclosed in self._parse(lines):
            row = [cell.rstrip(" ") for cell in cells] if self.padded else cells
            while row and not row[-1]:
                row.pop()
            if any(map(str.strip, row)) and not _MARKDOWN.fullmatch(text):
                yield Line(number, row, text, unclosed)

    def _parse(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str], str, bool]]:
        taken: list[str] = []  # the lines of one row: a quoted cell may run over several

        def feed() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        reader, first, usual = self._reader(feed()), 1, 0  # tabs in the last row of one line
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            is_unquoted = False
            if len(taken) == 1:
                usual = taken[0].count("\t") or usual
            elif self.separator == "\t":
                # Many TSV files quote nothing, so a `"` in them must not swallow the next rows.
                tabs = {line.count("\t") for line in taken if line.strip()}
                is_unquoted = tabs == {usual or max(*tabs, 1)}
            if cells is None or is_unquoted:
                for number, line in enumerate(taken, first):
                    unclosed = number == first and len(taken) > 1 and not is_unquoted
                    yield number, self._split_line(line), line, unclosed
            else:
                yield first, cells, taken[0], False
            first += len(taken)
            taken.clear()

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        separator, padded = self
        return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)

    def _split_line(self, line: str) -> list[str]:
        """A line that `csv` cannot read as it stands."""
        line = line.removesuffix("\n")
        try:  # people leave a space after a closing quotation mark
            return next(self._reader([re.sub(rf'" +(?=[{self.separator}]|$)', '"', line)]))
        except csv.Error:  # the quotation marks belong to the text
            return line.split(self.separator)


def first_lines(head: list[str], separator: str) -> tuple[Dialect, list[Line]]:
    dialect = Dialect(separator)
    lines = list(islice(dialect.split(head), SAMPLE_ROWS))
    last_cells = [line.cells[-1] for line in lines if len(line.cells) > 1]
    if last_cells and all(cell.startswith(" ") for cell in last_cells):
        dialect = Dialect(separator, padded=True)
        lines = list(islice(dialect.split(head), SAMPLE_ROWS))
    return dialect, [] if any(len(line.cells) > _MAX_COLUMNS for line in lines) else lines


class CsvFormat(NamedTuple):
    dialect: Dialect
    titles: list[Line]
    header: list[str]  # empty if there is none
    body: list[Line]  # the first rows
    width: int
    is_named: bool  # the header has a name that we know

    @property
    def fit(self) -> float:
        """The share of rows that fill the table's width."""
        return sum(len(line.cells) == self.width for line in self.body) / max(len(self.body), 1)

    @property
    def number_columns(self) -> int:
        full = [line.cells for line in self.body if len(line.cells) == self.width]
        return sum(map(tables.mostly_numbers, zip(*full, strict=True)))

    def likelihood(self) -> tuple[bool, bool, bool, float]:
        """Sentences hold separators too, so names and numbers count for more than fit."""
        if self.dialect.separator == _ONE_COLUMN:
            return False, False, self.is_named, 0.75  # what fits worse than this is no table
        return self.is_named, self.fit >= 0.5 and self.number_columns > 0, False, self.fit

    def columns(self) -> dict[str, int]:
        """The place of each column that is in use, under a name of its own."""
        # R writes no name above its column of row numbers.
        names = [""] * (self.width - len(self.header)) + [cell.strip() for cell in self.header]
        rows = [names, *(line.cells for line in self.body)]
        margin = min(place for row in rows for place, cell in enumerate(row) if cell)
        times = Counter(names)
        columns = {}
        for place, name in enumerate(names[margin:], margin):
            numbered = f"{name} (column {place + 1})" if name else f"column {place + 1}"
            columns[name if name and times[name] == 1 else numbered] = place
        return columns


def find_table(file: TextFile, column: str | None, *, expected: bool) -> Table | None:
    """Unless the file's name makes one `expected`, prose must not pass for a table."""
    head = file.first_lines
    formats = [_find_format(head, separator, column) for separator in SEPARATORS + _ONE_COLUMN]
    best = max(filter(None, formats), key=CsvFormat.likelihood, default=None)
    if best is None:
        return None
    columns, has_tabs = best.columns(), best.dialect.separator == "\t"
    lines_up = (has_tabs or best.number_columns) and best.fit == 1 and len(best.body) > 1
    has_names = best.is_named and best.fit >= 0.5 and " " not in "".join(columns)
    if not (expected or (len(columns) > 1 and (lines_up or has_names))):
        return None
    names_its_text = bool(tables.find_name(best.header, tables.TEXT)) and best.fit >= 0.8
    has_one_text = has_tabs and best.number_columns == best.width - 1
    is_certain = expected or names_its_text or (has_one_text and len(best.titles) < len(best.body))

    notes = [
        f"Skipped {t.where}, {t.text.strip()[:40]!r}, as a title or header." for t in best.titles
    ]
    if not best.header and len(best.body) > 1 and _could_be_header(best.body[0]):
        notes.append(f"Kept {best.body[0].where} as a row, though it may be a header.")

    def rows(row_notes: RowNotes) -> Iterator[Row]:
        for line in best.dialect.split(file.lines()):
            if not best.body or line.number < best.body[0].number:
                continue
            if line.cells == best.header:  # where files were joined
                row_notes.add("Skipped {rows} with a repeated header", line.where)
                continue
            _check_row(line, best, file.name)
            yield line.where, {c: line.cells[at] for c, at in columns.items() if line.cells[at:]}

    return Table(rows, tuple(columns), tuple(notes), is_certain)


def _find_format(head: list[str], separator: str, column: str | None) -> CsvFormat | None:
    dialect, lines = first_lines(head, separator)
    least = 1 if separator == _ONE_COLUMN else 2
    top = [line for line in lines[: TITLE_LINES + 1] if len(line.cells) >= least]
    if not top:
        return None
    # The usual width. A tie goes to the lower rows, since titles stand above.
    usual = Counter(len(line.cells) for line in reversed(lines)).most_common(1)[0][0]
    asked = column.lower() if column else None
    header, most = None, 0
    for line in top:
        known = sum(tables.is_known_name(cell) or cell.lower() == asked for cell in line.cells)
        if known > most and _could_be_header(line):
            header, most = line, known
        if tables.word_count(" ".join(line.cells)) > 12:
            break  # the rows have begun
    first = header or next((line for line in top if len(line.cells) >= usual), lines[0])
    titles, body = lines[: lines.index(first)], lines[lines.index(first) + 1 :]
    if header or _stands_above_numbers(first, body):
        width = len(first.cells)
        if body and all(len(line.cells) == width + 1 and line.cells[0].isdigit() for line in body):
            width += 1  # R's row numbers
        titles += [] if header else [first]  # a header that is a guess gets a note
        found = CsvFormat(dialect, titles, first.cells, body, width, bool(header))
    else:
        found = CsvFormat(dialect, titles, [], [first, *body], min(len(first.cells), usual), False)
    return found if found.width >= least and (found.body or header) else None


def _could_be_header(line: Line) -> bool:
    filled = [cell for cell in line.cells if cell]
    if len(filled) > 1 and filled == [str(number) for number in range(len(filled))]:
        return True  # how pandas names columns that have no names
    return not any(tables.is_number(cell) or tables.word_count(cell) > 4 for cell in filled)


def _stands_above_numbers(line: Line, below: list[Line]) -> bool:
    """A header in any language has a word above a column of numbers."""
    columns = zip(*(row.cells for row in below if len(row.cells) >= len(line.cells)), strict=False)
    return _could_be_header(line) and any(
        cell and tables.mostly_numbers(column)
        for cell, column in zip(line.cells, columns, strict=False)
    )


def _check_row(line: Line, table: CsvFormat, name: str) -> None:
    if line.unclosed:
        raise InputError(
            f'{name}, {line.where}: a quotation mark (") opens a cell, but none closes it. '
            "Close it, or read the file as text."
        )
    if len(line.cells) > table.width:
        raise InputError(
            f"{name}, {line.where}: this row has {len(line.cells)} cells, but the table has "
            f"{table.width} columns. Put quotation marks round text that holds "
            f"{table.dialect.separator!r}, or read the file as text."
        )
