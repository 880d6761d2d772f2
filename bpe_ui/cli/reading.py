"""A command's corpus: its flags, and reading it at any size."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from bpe_core import InputError, Pipeline
from bpe_core.corpus_files.read import RESULT, Reader, reader_of
from bpe_core.corpus_files.sources import Source
from bpe_core.display.readings import describe_corpus
from bpe_core.errors import ColumnError
from bpe_core.limits import MAX_PARTS
from bpe_core.progress import progress_bar
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus, WordCounts, as_corpus
from bpe_core.text.sampling import EvenSample, Sampled
from bpe_ui.cli import files, terminal

IN_MEMORY = 20_000_000  # bytes of text; of more, only the word counts or a sample are kept
_FLAG_OF_CURE = {
    "as text": "--kind text",
    "as word counts": "--kind counts",
    "encoding": "--encoding",
}


def add_corpus(parser: ArgumentParser, *, nargs: int | str = 1) -> None:
    parser.add_argument(
        "corpus",
        nargs=nargs,
        help="text, word counts, a dataset (CSV, JSON, Parquet, Arrow) or a folder, of any size;"
        " - reads standard input",
    )
    add = parser.add_argument_group("reading the corpus (detected if not given)").add_argument
    add("--encoding", help="such as cp1252; utf-8:replace reads on past bad bytes")
    add("--kind", choices=["text", "counts"], help="running text, or words with their counts")
    add("--column", help="the column of a dataset that holds the text")


def reader_for(names: list[str], flags: Namespace) -> Reader:
    """It lists the files, and protects them from being written to. It reads none yet."""
    stdin = Source.copied("stdin", sys.stdin.buffer) if files.STDIN in names else None
    choices = {"encoding": flags.encoding, "kind": flags.kind, "column": flags.column}
    reader = reader_of(names, stdin=stdin, **choices)
    files.protect(names)
    files.protect(each.content for each in reader.sources if isinstance(each.content, Path))
    files.protect(name for why, some in reader.skipped.items() if why != RESULT for name in some)
    return reader


@contextmanager
def _with_flags() -> Iterator[None]:
    """The reader's cures are worded for the app and the library too, so name the flags."""
    try:
        yield
    except InputError as error:
        cures = [flag for wording, flag in _FLAG_OF_CURE.items() if wording in str(error)]
        if isinstance(error, ColumnError) and error.columns:
            cures.insert(0, f"--column with one of: {', '.join(map(repr, error.columns))}")
        raise InputError(f"{error} Give {'; or '.join(cures)}." if cures else str(error)) from None


def corpus_from(
    reader: Reader,
    convention_for: Callable[[Corpus], Convention] | None = None,
    sampled: Sampled | None = None,
) -> Corpus:
    """Whatever the reader chose, left out or doubted is said on stderr."""
    corpus = _read(reader, convention_for, sampled)
    is_table = corpus.counts is not None and not corpus.split_by
    if corpus.column or is_table or corpus.encoding not in ("utf-8", ""):
        terminal.note(f"Read {corpus.name} as {describe_corpus(corpus)}.")
    for note in corpus.notes:
        terminal.note(note)
    return corpus


def parts_of(reader: Reader, name_of: Callable[[str], str] = str) -> dict[str, Corpus]:
    """Each file by itself, or each group of files that get one name."""
    groups: dict[str, list[Source]] = {}
    for source in reader.sources:
        groups.setdefault(name_of(source.name), []).append(source)
    if len(groups) > MAX_PARTS:
        terminal.note(f"There are over {MAX_PARTS} parts, so none gets figures of its own.")
        return {}
    parts = {}
    for name, sources in groups.items():
        with suppress(InputError):  # it holds no text, and was skipped in the whole too
            parts[name] = _read(replace(reader, sources=sources, title=name, skipped={}))
    return parts


def _read(
    reader: Reader,
    convention_for: Callable[[Corpus], Convention] | None = None,
    sampled: Sampled | None = None,
) -> Corpus:
    """A large text is counted, less what `sampled` takes. With no convention to count it by, a
    sample stands for it."""
    with _with_flags(), progress_bar("Reading") as progress:
        pieces = reader.pieces(progress)
        start: list[str | Corpus] = []
        length = 0
        while length <= IN_MEMORY and (piece := next(pieces, None)) is not None:
            start.append(piece)
            length += len(piece) if isinstance(piece, str) else 0
        every = chain(start, pieces)
        if length <= IN_MEMORY:
            return reader.joined(start)
        if convention_for:
            convention = convention_for(as_corpus(start[0]))
            rest = sampled(every, convention.pipeline) if sampled else every
            return reader.counted(rest, convention)
        sample = EvenSample(IN_MEMORY)
        if any(isinstance(piece, Corpus) for piece in sample.rest(every, Pipeline())):
            raise InputError(f"{reader.title} holds both text and word counts. Give one kind.")
        name = f"an even sample, one part in {sample.every}, of {reader.title}"
        return replace(reader.described(sample.corpus), name=name)


def count_with_crs(reader: Reader, pipeline: Pipeline) -> WordCounts:
    again = replace(reader)
    with progress_bar("Counting again") as progress:
        return again.counted(again.pieces(progress, keep_crs=True), Convention(pipeline))


def about_corpus(corpus: Corpus) -> dict[str, object]:
    return {
        "name": corpus.name,
        "kind": "counts" if corpus.is_from_counts else "text",
        "bytes": corpus.size,
        "encoding": corpus.encoding or None,
        "column": corpus.column or None,
        "notes": corpus.notes,
    }
