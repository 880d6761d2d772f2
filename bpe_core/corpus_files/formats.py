"""What one file holds. Its name decides its format, and its content only that format's options."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bpe_core.corpus_files import arrow_rows, delimited, tables, word_counts
from bpe_core.corpus_files.decoding import PIECE, TextFile, with_lf
from bpe_core.corpus_files.json_rows import json_table
from bpe_core.corpus_files.sources import Source
from bpe_core.corpus_files.tables import Table
from bpe_core.corpus_files.word_counts import IF_COUNTS, Entry
from bpe_core.display.readings import RowNotes, quoted
from bpe_core.errors import ColumnError, InputError, NoTextError
from bpe_core.limits import Limits
from bpe_core.text.corpus import Corpus
from bpe_core.text.counts_record import from_batches

CSV, JSON_LINES, ARROW = (".csv", ".tsv", ".tab"), (".jsonl", ".ndjson"), (".arrow", ".feather")
TABLES = (*CSV, *JSON_LINES, *ARROW, ".json", ".parquet")
_SOURCE_CODE = (".c", ".h", ".cpp", ".css", ".go", ".java", ".js", ".ts", ".rs", ".html")
_MAX_LISTED_COLUMNS = 500


class UnnamedTableError(ColumnError):
    """A plain file that seems to be a table. To read it either way would be a guess."""


@dataclass
class Reading:
    source: Source
    encoding: str | None
    kind: str | None
    column: str | None
    limits: Limits
    is_alone: bool  # only then is a plain file looked into, to see if it is a list of counts
    # What the reading finds.
    file: TextFile | None = None
    table: Table | None = None
    columns: dict[str, None] = field(default_factory=dict)
    taken: str = ""  # the column
    notes: list[str] = field(default_factory=list)

    def pieces(self, *, keep_crs: bool = False) -> Iterator[str | Corpus]:
        """Its text a piece at a time, or else its counts whole."""
        source, suffix, name = self.source, self.source.suffix, self.source.name
        if arrow_rows.is_parquet(source.start) or (source.size and suffix in ARROW):
            if source.is_packed:  # these formats are read from their end
                with source.open() as unpacked:
                    source = Source.copied(name, unpacked)
            if record := arrow_rows.saved_record(source):
                yield from_batches(record, arrow_rows.batches(source, self.limits), name)
                return
            self.table = Table.of_records(lambda: arrow_rows.records(source, self.limits))
            if self.kind == "text" and not self.column:
                self.notes.append("This format has no plain text form, so one column was read.")
            yield from self._rows_of(self.table)
            return
        self.file = file = TextFile(source, self.encoding)
        self.notes += file.notes
        if not file.head.strip() and not any(map(str.strip, file.pieces())):
            raise NoTextError(f"{name} is empty. Give some text, or words with their counts.")
        self.table = self._table_in(file)
        if counts := self._list_of_counts(file, self.table):
            yield Corpus(counts=counts)
        elif self.table and self._is_read_by_rows(self.table):
            yield from self._rows_of(self.table)
        elif self.kind == "counts":
            cure = "Put a word and its count on each line, or read it as text."
            raise InputError(f"{name} holds no word counts. {cure}")
        else:
            self.table = None
            yield from file.pieces(keep_crs=keep_crs)

    def _table_in(self, file: TextFile) -> Table | None:
        suffix = self.source.suffix
        is_plain = suffix not in TABLES
        is_looked_into = self.is_alone or self.kind == "counts"  # text beside a dataset is whole
        if is_plain and (suffix in _SOURCE_CODE or not is_looked_into):
            return None
        is_json = "json" in suffix or (is_plain and file.head.lstrip().startswith(("{", "[")))
        try:
            if is_json:
                table: Table | None = json_table(file, self.limits, has_lines=suffix in JSON_LINES)
            else:
                table = delimited.find_table(file, self.column, expected=not is_plain)
            if table and is_plain and not table.first_rows:
                return None
            self.columns = dict.fromkeys(table.columns if table else ())
        except InputError:
            if not (is_plain or (self.kind == "text" and not self.column)):
                raise
            return None  # it only starts like one
        return table

    def _is_read_by_rows(self, table: Table) -> bool:
        suffix, name = self.source.suffix, self.source.name
        if self.column or self.kind:
            return bool(self.column) or self.kind == "counts"
        if suffix in TABLES and not (table.is_certain and table.columns):
            cure = "Choose a column, or read the JSON itself as text."
            raise NoTextError(f"{name} holds no list of records. {cure}", table.columns)
        if suffix in TABLES or (word_counts.names_counts(table) and not table.sentence_columns):
            return True
        if suffix in ("", ".txt") and table.is_certain and (best := table.text_column()):
            raise UnnamedTableError(
                f"{name} looks like a table, but its name does not say so. Choose the column to"
                f" read, such as “{best}”, or read the whole file as text.",
                table.columns,
            )
        return False

    def _list_of_counts(self, file: TextFile, table: Table | None) -> dict[str, int] | None:
        """Counts with no header to name them: a word and a number on each line, or a dictionary."""
        suffix, name, is_asked = self.source.suffix, file.name, self.kind == "counts"
        may_be = suffix in (*CSV, ".json") or (self.is_alone and suffix not in _SOURCE_CODE)
        if suffix in JSON_LINES or self.column or (table and word_counts.names_counts(table)):
            return None  # it is a table
        if self.kind == "text" or not (may_be or is_asked):
            return None
        notes = RowNotes()
        entries: Iterable[Entry]
        if pairs := word_counts.find_dictionary(file):
            entries = pairs
            doubt = not is_asked and word_counts.why_not_counts(pairs, name, tables.SENTENCE)
        elif suffix != ".json" and (found := word_counts.find_list(file)):
            entries = found.read(file.lines(), notes, name)
            doubt = not is_asked and found.doubt(name, expected=suffix in CSV)
        else:
            return None
        try:
            counts = None if doubt else word_counts.add_up(entries, notes, name, self.limits)
        except InputError as error:
            if is_asked or suffix in CSV or not isinstance(error, word_counts.NotAListError):
                cure = " You can also choose one column." if len(self.columns) > 1 else ""
                raise ColumnError(f"{error}{cure}", self.columns if cure else ()) from None
            counts, doubt = None, f"it is not a whole list. {error}".removesuffix(".")
        if doubt:
            self.notes.append(f"The numbers were not read as counts, because {doubt}. {IF_COUNTS}")
        else:
            self.notes += notes
        return counts

    def _rows_of(self, table: Table) -> Iterator[str | Corpus]:
        name, notes, self.columns = self.source.name, RowNotes(), dict.fromkeys(table.columns)
        self.notes += table.notes
        column = table.column_called(self.column, name) if self.column else None
        names_counts = not (self.kind or column) and word_counts.names_counts(table)
        if not table.first_rows:
            raise NoTextError(f"{name} has a header, but no rows. Add some rows below it.")
        if self.kind == "counts" or (names_counts and not table.sentence_columns):
            entries = word_counts.of_table(table, column, notes, name)
            yield Corpus(counts=word_counts.add_up(entries, notes, name, self.limits))
        elif not (taken := column or table.text_column()):
            cure = "Choose one to read, or read the file as text."
            raise NoTextError(f"{name} has no column of words. {cure}", table.columns)
        else:
            self.taken = taken
            others = quoted(each for each in table.sentence_columns if each != taken)
            if others and not column:
                self.notes.append(f"There is also text in {others}. Only “{taken}” was read.")
            if names_counts:
                self.notes.append(f"It was read as text: a column holds sentences. {IF_COUNTS}")
            yield from self._column_of(table, notes)
        self.notes += notes

    def _column_of(self, table: Table, notes: RowNotes) -> Iterator[str]:
        """A row to a line."""
        name, column, held, length, has_text = self.source.name, self.taken, [], 0, False
        filled = (cells for cells in table.first_rows if cells.get(column, "").strip())
        beside = {each for cells in filled for each in cells if cells[each].strip()}
        for number, (where, cells) in enumerate(table.rows(notes), 1):
            tables.check_rows(name, number, self.limits.rows)
            if not cells.keys() <= self.columns.keys() and len(self.columns) < _MAX_LISTED_COLUMNS:
                self.columns |= dict.fromkeys(cells)
                notes.add("Left out a field that the first rows do not have, from {rows}", where)
            if not (cell := cells.get(column, "")).strip():
                apart = (each for each in cells if each not in beside)
                other = next((each for each in apart if tables.has_words(cells[each])), None)
                if other and not self.column:
                    raise ColumnError(
                        f"{name}, {where}: the text is in “{other}” here, and in “{column}” in"
                        " other rows. Give both one name, or choose the column to read.",
                        self.columns,
                    )
                notes.add(f"Skipped {{rows}} with nothing in the column “{column}”", where)
                continue
            if len(table.header) > len(cells) == 1:  # it may be a footer
                notes.add("Kept {rows} with nothing in the other columns", where)
            tables.check_characters(cell, name, where)
            held.append(with_lf(cell).removesuffix("\n") + "\n")
            length, has_text = length + len(cell), True
            if length >= PIECE:
                yield "".join(held)
                held, length = [], 0
        if not has_text:
            raise tables.missing_column(name, column, self.columns)
        yield "".join(held)
