"""CSV and its kin: find the separator and the header, and cut lines into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bpe_core.errors import InputError
from bpe_core.limits import MAX_CORPUS_BYTES
from bpe_core.reading import cells
from bpe_core.reading.tables import SAMPLE_ROWS, Row, Table, column_names, skipped_title

TITLE_LINES = 6  # the most that may stand above a table
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_SEPARATORS = ("\t", ";", ",", "|", _ONE_COLUMN)  # a tie goes to the one that is rarer in prose
_HEAD = 1_000_000  # characters, in which the layout is looked for
_MAX_COLUMNS = 5_000  # more cells than this are a long text, cut at its commas
_RULE = re.compile(r"\|?(\s*:?--+:?\s*\|)+(\s*:?--+:?)?\s*|```\w*\s*")  # Markdown's

# A cell may hold a whole book. The limit is one for the whole process, so it is only raised.
csv.field_size_limit(max(csv.field_size_limit(), MAX_CORPUS_BYTES))


class Line(NamedTuple):
    number: int
    cells: list[str]  # without the empty ones at the end
    unclosed: bool = False  # a quotation mark opens a cell, and none closes it


class Layout(NamedTuple):
    separator: str
    titles: list[Line]
    header: Line | None
    body: list[Line]  # the first rows
    width: int

    @property
    def is_named(self) -> bool:
        return self.header is not None and any(map(cells.is_known_name, self.header.cells))

    @property
    def names(self) -> list[str]:
        """The header's cells. R writes none above its column of row numbers."""
        written = self.header.cells if self.header else []
        return [""] * (self.width - len(written)) + written

    @property
    def margin(self) -> int:
        """The number of columns at the left that have no name and no contents."""
        rows = [self.names, *(line.cells for line in self.body)]
        return min(place for row in rows for place, cell in enumerate(row) if cell)

    @property
    def fit(self) -> float:
        """The share of rows that fill the table's width."""
        return sum(len(line.cells) == self.width for line in self.body) / len(self.body)


def is_rule(line: str) -> bool:
    """The line under a Markdown table's header, or the fence round a pasted answer."""
    return ("--" in line or "```" in line) and _RULE.fullmatch(line.strip()) is not None


def split_line(line: str, separator: str) -> list[str]:
    """The cells of a row that takes one line."""
    if '"' in line:
        # People leave a space after a closing quote, where `csv` allows none.
        tidy = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)
        for attempt in (line, tidy):
            reader = csv.reader([attempt], delimiter=separator, skipinitialspace=True, strict=True)
            try:
                return list(map(str.rstrip, next(reader)))
            except csv.Error:
                continue  # the quotation marks may belong to the text
    return list(map(str.strip, line.split(separator)))


def split_rows(text: str, separator: str) -> Iterator[Line]:
    """Each row that is not empty. A quoted cell may run over several lines."""
    source: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            source.append(line)
            yield line

    feed = lines()
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    a_row_a_line = separator == "\t" and _tabs_line_up(text)
    number = 1
    while True:
        unclosed = False
        try:
            row = split_line(next(feed).rstrip("\n"), separator) if a_row_a_line else next(reader)
        except StopIteration:
            return
        except csv.Error:
            row, unclosed = split_line(source[0].rstrip("\n"), separator), len(source) > 1
        row = list(map(str.rstrip, row))
        while row and not row[-1]:
            row.pop()
        if row and not is_rule(source[0]):
            yield Line(number, row, unclosed)
        number += len(source)
        source.clear()


def _tabs_line_up(text: str) -> bool:
    """Many TSV files quote nothing, so a lone `"` in them must not swallow the next rows."""
    tabs = [line.count("\t") for line in io.StringIO(text) if line.strip()]
    titles = next((index for index, count in enumerate(tabs) if count), 0)
    return len(set(tabs[titles:])) == 1


def find_table(text: str, name: str, *, expected: bool) -> Table | None:
    """The table in `text`. Unless one is `expected`, prose with commas must not pass for one."""
    head = text[:_HEAD]
    layouts = [layout for each in _SEPARATORS if (layout := _layout(head, each))]
    best = max(layouts, key=_merit, default=None)
    if best is None or not (expected or _could_be_table(best)):
        return None
    titles = [skipped_title(line.number, best.separator.join(line.cells)) for line in best.titles]
    return Table(
        rows=lambda: _rows(text, best, name),
        notes=tuple(titles),
        header=tuple(column_names(best.names)[best.margin :]),
        is_plain=expected or _is_plainly_a_table(best),
    )


def is_only_a_header(text: str) -> bool:
    if len(text) > 1_000 or "\n" in text.strip():
        return False
    return sum(map(cells.is_known_name, re.split(r'[\t;,|"]', text))) > 1


def _layout(head: str, separator: str) -> Layout | None:
    lines = list(islice(split_rows(head, separator), SAMPLE_ROWS))
    if not lines or any(len(line.cells) > _MAX_COLUMNS for line in lines):
        return None
    # The usual width; a tie goes to the lower rows, since titles stand above.
    usual = Counter(len(line.cells) for line in reversed(lines)).most_common(1)[0][0]
    least = 1 if separator == _ONE_COLUMN else 2
    at = _named_header(lines, least)
    if at is None:
        at = _other_header(lines, usual)
    if at is None:
        start = next(i for i, line in enumerate(lines) if len(line.cells) >= usual)
        start = start if start <= TITLE_LINES else 0
        width = min(len(lines[start].cells), usual)
        layout = Layout(separator, lines[:start], None, lines[start:], width)
    else:
        body, width = lines[at + 1 :], len(lines[at].cells)
        if all(len(line.cells) == width + 1 and line.cells[0].isdigit() for line in body):
            width += 1
        layout = Layout(separator, lines[:at], lines[at], body, width)
    return layout if layout.body and layout.width >= least else None


def _could_be_header(line: Line) -> bool:
    filled = [cell for cell in line.cells if cell]
    if len(filled) > 1 and filled == [str(number) for number in range(len(filled))]:
        return True  # how pandas names columns that have no names
    return not any(cells.is_number(cell) or cells.word_count(cell) > 4 for cell in filled)


def _named_header(lines: list[Line], least: int) -> int | None:
    """Of the first lines, the one with the most names such as `text` and `label`."""
    best, most = None, 0
    for index, line in enumerate(lines[: TITLE_LINES + 1]):
        known = sum(map(cells.is_known_name, line.cells))
        if known > most and len(line.cells) >= least and _could_be_header(line):
            best, most = index, known
        if len(line.cells) >= least and cells.word_count(" ".join(line.cells)) > 12:
            break  # the rows have begun
    return best


def _other_header(lines: list[Line], width: int) -> int | None:
    """A line of names in any language: short words, above numbers or above sentences."""
    for index, line in enumerate(lines[: TITLE_LINES + 1]):
        if len(line.cells) < width:
            continue
        below = [each.cells for each in lines[index + 1 :] if len(each.cells) >= width]
        if not below or not _could_be_header(line):
            continue
        for place, cell in enumerate(line.cells[:width]):
            column = [row[place] for row in below]
            above_numbers = cells.is_number(column[0]) and _mostly_numbers(column)
            words = sum(cells.word_count(each[:500]) for each in column) / len(column)
            above_sentences = words >= cells.SENTENCE and all(
                cells.word_count(each) <= 2 and not each.endswith((".", "!", "?"))
                for each in line.cells
            )
            # A value that comes again below, such as the label "spam", is no column's name.
            is_value = any(row[0] == line.cells[0] or row[-1] == line.cells[-1] for row in below)
            if cell and (above_numbers or (above_sentences and not is_value)):
                return index if not any(_is_data(each, width) for each in lines[:index]) else None
    return None


def _is_data(line: Line, width: int) -> bool:
    return len(line.cells) == width and not _could_be_header(line)


def _mostly_numbers(column: list[str]) -> bool:
    return 2 * sum(map(cells.is_number, column)) > len(column)


def _number_columns(layout: Layout) -> int:
    full = [line.cells for line in layout.body if len(line.cells) == layout.width]
    return sum(_mostly_numbers(list(column)) for column in zip(*full, strict=True))


def _merit(layout: Layout) -> tuple[bool, bool, bool, float]:
    """Sentences hold separators too, so names and columns of numbers count for more than fit."""
    if layout.separator == _ONE_COLUMN:
        return False, False, layout.is_named, 0.75  # what fits worse than this is no table
    has_numbers = layout.fit >= 0.5 and _number_columns(layout) > 0
    return layout.is_named, has_numbers, False, layout.fit


def _could_be_table(layout: Layout) -> bool:
    if layout.width - layout.margin < 2:
        return False
    has_a_sign = layout.separator == "\t" or _number_columns(layout) > 0
    if layout.is_named:
        is_prose = not has_a_sign and any(" " in name for name in layout.names)  # Story, part one
        return layout.fit >= 0.5 and not is_prose
    return has_a_sign and layout.fit == 1 and len(layout.body) > 1


def _is_plainly_a_table(layout: Layout) -> bool:
    """It has a header that names its text, or it is sentences with numbers beyond a tab."""
    if layout.header and cells.find_name(layout.header.cells, cells.TEXT) is not None:
        return layout.fit >= 0.8
    has_one_text = _number_columns(layout) == layout.width - 1
    return layout.separator == "\t" and has_one_text and len(layout.titles) < len(layout.body)


def _rows(text: str, layout: Layout, name: str) -> Iterator[Row]:
    header = layout.header.cells if layout.header else None
    margin = layout.margin
    names = column_names(layout.names)[margin:]
    for line in split_rows(text, layout.separator):
        if line.number < layout.body[0].number or line.cells == header:
            continue  # a header comes again where files were joined
        where = f"line {line.number:,}"
        if line.unclosed:
            raise InputError(
                f'{name}, {where}: a quotation mark (") opens a cell, but none closes it. '
                "Close it, or read the file as text."
            )
        if len(line.cells) > layout.width:
            raise InputError(
                f"{name}, {where}: this row has {len(line.cells)} cells, but the table has "
                f"{layout.width} columns. Put quotation marks round text that holds "
                f"{layout.separator!r}, or read the file as text."
            )
        row = dict(zip(names, line.cells[margin:], strict=False))
        yield Row(where, row, is_alone=len(row) == 1 < len(names))
