"""A dataset's rows, whichever format they came in, and the text in one of its columns."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import regex

from bpe_core.errors import ColumnError, InputError
from bpe_core.reading import cells
from bpe_core.reading.decoding import with_lf
from bpe_core.text.corpus import Corpus

SAMPLE_ROWS = 200  # what a file is, is judged from its first rows
_LETTER = regex.compile(r"[\pL\p{So}]")  # emoji are text too
_HALF_PAIR = regex.compile(r"\p{Cs}")


class Row(NamedTuple):
    where: str  # "line 7", for messages
    cells: dict[str, str]  # by the column's name
    is_alone: bool = False  # one cell in a table of several columns, as a footer is


@dataclass(frozen=True)
class Table:
    rows: Callable[[], Iterator[Row]]  # read on demand, so a large file is never held as cells
    notes: tuple[str, ...] = ()
    header: tuple[str, ...] = ()  # records have none: each names its own cells
    is_plain: bool = True  # False when it may be running text that happens to line up

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """Each column's filled cells in the first rows."""
        sample: dict[str, list[str]] = {column: [] for column in self.header}
        for row in islice(self.rows(), SAMPLE_ROWS):
            for column, cell in row.cells.items():
                sample.setdefault(column, []).append(cell[:2_000])
        return {column: list(filter(str.strip, found)) for column, found in sample.items()}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.sample)

    def holds_numbers(self, column: str) -> bool:
        return 2 * sum(map(cells.is_number, self.sample[column])) > len(self.sample[column])

    def holds_sentences(self, column: str) -> bool:
        return self.words_in(column) >= cells.SENTENCE * max(len(self.sample[column]), 1)

    def words_in(self, column: str) -> int:
        return sum(cells.word_count(cell) for cell in self.sample[column] if _LETTER.search(cell))


@dataclass
class Rows:
    """Rows that share a fault, counted so that one note can tell of them all."""

    first: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, where: str) -> None:
        self.count += 1
        if self.count <= 3:
            self.first.append(where)

    def note(self, wording: str) -> list[str]:
        """`wording` has `{rows}` where their number goes."""
        rows = "1 row" if self.count == 1 else f"{self.count:,} rows"
        places = ", ".join(self.first) + (" and more" if self.count > 3 else "")
        return [f"{wording.replace('{rows}', rows, 1)}: {places}."] if self.count else []


def skipped_title(number: int, line: str) -> str:
    return f"Skipped line {number:,}, {line.strip()[:40]!r}, as a title or header."


def column_names(header: list[str]) -> list[str]:
    """A different name for each column, also where the header has none or repeats one."""
    times = Counter(cell.strip() for cell in header)
    names = []
    for number, cell in enumerate(map(str.strip, header), 1):
        if not cell:
            names.append(f"column {number}")
        else:
            names.append(cell if times[cell] == 1 else f"{cell} (column {number})")
    return names


def find_column(table: Table, column: str, name: str) -> str:
    """The column that was asked for, in any letter case."""
    if column in table.sample:
        return column
    alike = [each for each in table.columns if each.lower() == column.strip().lower()]
    if len(alike) != 1:
        listed = ", ".join(f"“{each}”" for each in table.columns[:12])
        raise ColumnError(
            f"{name} has no column “{column}”. Choose one of its columns: {listed}.", table.columns
        )
    return alike[0]


def text_column(table: Table) -> str | None:
    """The column named for text, or else the one with the most words."""
    words = {column: table.words_in(column) for column in table.columns}
    most = max(words.values(), default=0)
    if not most:
        return None
    # A name does not outweigh the contents: a column "comment" may be nearly empty.
    likely = [column for column in words if 10 * words[column] >= most]
    named = cells.find_name(likely, cells.TEXT)
    if named is not None:
        return likely[named]
    return max(likely, key=lambda column: (words[column], len(set(table.sample[column]))))


def read_column(table: Table, column: str, name: str) -> Corpus:
    """One column as running text, a row to a line."""
    lines, empty, alone = [], Rows(), Rows()
    for row in table.rows():
        cell = row.cells.get(column, "")
        if not cell.strip():
            empty.add(row.where)
            continue
        if row.is_alone:
            alone.add(row.where)
        check_characters(cell, name, row.where)
        lines.append(with_lf(cell).removesuffix("\n"))
    if not lines:
        raise ColumnError(
            f"{name} has nothing in the column “{column}”. Choose another column.", table.columns
        )
    notes = [
        *table.notes,
        *empty.note(f"Skipped {{rows}} with nothing in the column “{column}”"),
        *alone.note("Kept {rows} with nothing in the other columns"),
    ]
    return Corpus("\n".join(lines) + "\n", notes=tuple(notes), column=column)


def other_text_note(table: Table, column: str) -> list[str]:
    others = [each for each in table.columns if each != column and table.holds_sentences(each)]
    listed = ", ".join(f"“{each}”" for each in others[:5])
    return [f"There is also text in {listed}. Only “{column}” was read."] if others else []


def check_characters(cell: str, name: str, where: str) -> None:
    """JSON can spell half of an emoji, which no encoding can hold."""
    if not cell.isascii() and (half := _HALF_PAIR.search(cell)):
        raise InputError(
            f"{name}, {where}: {half[0]!a} is only half of a character. Remove it from the file."
        )
