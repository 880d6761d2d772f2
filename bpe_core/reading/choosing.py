"""Decide what a file is: word counts, a dataset with a column of text, or running text."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from bpe_core.errors import ColumnError, InputError
from bpe_core.reading import cells, count_lists, delimited, records, tables, word_counts
from bpe_core.reading.count_dictionaries import find_dictionary
from bpe_core.reading.tables import Table
from bpe_core.text.corpus import Corpus

_SOURCE_CODE = (".c", ".h", ".cpp", ".css", ".go", ".java", ".js", ".ts", ".rs", ".html")
_DELIMITED = (".csv", ".tsv", ".tab")
_DATASETS = (*_DELIMITED, ".jsonl", ".ndjson", ".json")
_DOCUMENTS = (".log", ".md", ".py")  # a table in one of these is only a part of the text


def read_text(text: str, name: str, kind: str | None, column: str | None) -> Corpus:
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if suffix in _SOURCE_CODE and kind != "counts" and not column:
        return Corpus(text)
    if kind == "text" and not column:
        with suppress(InputError):  # a broken dataset can still be read as it stands
            table = records.find_records(text, name, suffix) or _find_csv(text, name, suffix)
            return Corpus(text, columns=table.columns if table else ())
        return Corpus(text)

    json_table = records.find_records(text, name, suffix)
    table = json_table or _find_csv(text, name, suffix)
    if table and column:
        return read_table(table, name, kind, column)
    try:
        counts, doubts = _read_counts(text, name, suffix, kind == "counts", json_table)
    except InputError as error:
        if len(columns := _columns(table)) > 1:
            raise ColumnError(f"{error} You can also choose one column.", columns) from None
        raise
    if counts:
        return replace(counts, columns=_columns(table))
    if kind == "counts" and not (table and len(table.columns) > 1):
        raise InputError(
            f"{name} holds no word counts. Put a word and its count on each line, "
            "such as low,5, or read it as text."
        )
    if table and kind == "counts":
        return read_table(table, name, kind, None)
    if suffix in _DELIMITED and delimited.is_only_a_header(text):
        raise InputError(f"{name} has a header, but no rows. Add some rows below it.")
    corpus = _read_dataset(text, table, name, suffix) if table else Corpus(text)
    return with_notes(corpus, *doubts)


def read_table(table: Table, name: str, kind: str | None, column: str | None) -> Corpus:
    column = tables.find_column(table, column, name) if column else None
    names_counts = word_counts.named_columns(list(table.columns)) is not None
    if kind == "counts" or (names_counts and not kind and not column):
        corpus = word_counts.add_up(word_counts.table_entries(table, column, name), name)
        corpus = with_notes(corpus, *table.notes)
    elif column:
        corpus = tables.read_column(table, column, name)
    elif found := tables.text_column(table):
        corpus = tables.read_column(table, found, name)
        corpus = with_notes(corpus, *tables.other_text_note(table, found))
    elif table.columns:
        raise ColumnError(f"{name} has no column of words. Choose one to read.", table.columns)
    else:
        raise InputError(f"{name} holds no text. Use a file with a column of text.")
    return replace(corpus, columns=table.columns)


def with_notes(corpus: Corpus, *notes: str) -> Corpus:
    return replace(corpus, notes=(*corpus.notes, *notes))


def _find_csv(text: str, name: str, suffix: str) -> Table | None:
    return delimited.find_table(text, name, expected=suffix in _DELIMITED)


def _columns(table: Table | None) -> tuple[str, ...]:
    """The columns to offer. Rows that are too broken to be cut into cells have none."""
    try:
        return table.columns if table else ()
    except InputError:
        return ()


def _read_counts(
    text: str, name: str, suffix: str, insist: bool, json_table: Table | None
) -> tuple[Corpus | None, list[str]]:
    """The counts. Or none, and notes on why a file that resembles them was not taken for them."""
    if json_table and "column 2" not in _columns(json_table):
        return None, []  # records have names, which decide it; only a list of pairs has none
    if entries := find_dictionary(text):
        if not insist:
            word_counts.refuse_vocabulary(entries, name)
            sample = entries[: tables.SAMPLE_ROWS]
            are_sentences = word_counts.mostly_longer(sample, cells.SENTENCE)
            if word_counts.are_labels(sample) or (json_table and are_sentences):
                return None, [f"The numbers were taken for labels. {word_counts.IF_COUNTS}"]
        return word_counts.add_up(entries, name), []
    if json_table or not (trial := count_lists.find_list(text)):
        return None, []
    if not insist:
        doubts = count_lists.why_not_counts(trial, expected=suffix in _DELIMITED)
        if doubts is not None:
            return None, doubts
        if not trial.layout.header:
            word_counts.refuse_vocabulary(trial.entries, name)
    return count_lists.read_list(text, trial, name), []


def _read_dataset(text: str, table: Table, name: str, suffix: str) -> Corpus:
    """A table's text. What only resembles a dataset stays running text."""
    if not table.is_plain or suffix in _DOCUMENTS:
        return Corpus(text, columns=_columns(table))
    try:
        if tables.text_column(table) or any(map(cells.is_known_name, table.header)):
            return read_table(table, name, None, None)
    except InputError as error:
        if suffix in _DATASETS:
            raise
        return Corpus(text, notes=(f"Read as text, because it is not a whole table. {error}",))
    note = "No column holds words, so the whole file was read as text."
    return Corpus(text, notes=(note,), columns=table.columns)
