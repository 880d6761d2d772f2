"""From files, as people really save them, to a corpus. `choosing.py` decides what a file is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bpe_core.errors import InputError, check_size, check_type
from bpe_core.limits import MAX_CORPUS_BYTES
from bpe_core.reading.choosing import read_table, read_text, with_notes
from bpe_core.reading.decoding import check_unpacked, decode, encoding_name, unpack
from bpe_core.reading.parquet import is_parquet, read_parquet
from bpe_core.text.corpus import Corpus, as_corpus


def read_corpus(
    data: bytes,
    name: str = "corpus.txt",
    *,
    encoding: str | None = None,
    kind: str | None = None,
    column: str | None = None,
) -> Corpus:
    """Read a file's bytes as running text, as one column of a dataset, or as word counts.

    `encoding`, `kind` ("text" or "counts") and `column` overrule what is detected.

    >>> read_corpus(b"text,label\\nwarm soup,1\\nlate bus,0", "reviews.csv").text
    'warm soup\\nlate bus\\n'
    """
    if not isinstance(data, bytes | bytearray):
        raise InputError(
            f"data is a {type(data).__name__}. Give the file's bytes: open it with 'rb'."
        )
    check_type("name", name, str)
    check_size(name, len(data), MAX_CORPUS_BYTES, "Use a part of it.")
    corpus = _read(unpack(bytes(data), name), name, encoding, kind, column)
    if column and not corpus.columns:
        raise InputError(f"{name} is not a table, so it has no column “{column}”. Choose none.")
    return corpus


def read_corpora(
    files: Sequence[tuple[bytes, str]],
    *,
    encoding: str | None = None,
    kind: str | None = None,
    column: str | None = None,
) -> Corpus:
    """Several files as one corpus: texts one after another, or counts added up.

    `column` is taken from each file that is a dataset. Running text beside them is read whole.
    """
    check_size("The upload", sum(len(data) for data, _ in files), MAX_CORPUS_BYTES, "Use less.")
    if len(files) == 1:
        return read_corpus(*files[0], encoding=encoding, kind=kind, column=column)
    corpora, size = [], 0
    for packed, name in files:
        data = unpack(packed, name)
        check_unpacked("The upload", size + len(data))
        corpora.append(_read(data, name, encoding, kind, column))
        size += max(len(data), corpora[-1].stored)  # Parquet grows as it is read
    return as_corpus(_joined(corpora))


def describe(corpus: Corpus) -> str:
    """How a corpus was read, such as `text, from column “review”, Windows-1254`."""
    parts = ["text" if corpus.counts is None else "word counts"]
    if corpus.column:
        parts.append(f"from column “{corpus.column}”")
    if corpus.encoding:
        parts.append(" and ".join(map(encoding_name, corpus.encoding.split(", "))))
    return ", ".join(parts)


def _read(
    data: bytes, name: str, encoding: str | None, kind: str | None, column: str | None
) -> Corpus:
    check_type("encoding", encoding or "", str)
    check_type("column", "" if column is None else column, str)
    if kind not in (None, "text", "counts"):
        raise InputError(f"There is no kind {kind!r}. Choose text or counts.")
    if is_parquet(data):
        corpus = read_table(read_parquet(data, name), name, kind, column)
        if kind == "text" and not column:
            corpus = with_notes(corpus, "Parquet has no plain text form, so one column was read.")
        return as_corpus(replace(corpus, name=name))
    text, encoding, guess = decode(data, name, encoding)
    if not text.strip():
        raise InputError(f"{name} is empty. Give some text, or words with their counts.")
    corpus = with_notes(read_text(text, name, kind, column), *guess)
    return as_corpus(replace(corpus, name=name, encoding=encoding))


def _joined(corpora: list[Corpus]) -> Corpus:
    tables = [corpus for corpus in corpora if corpus.counts is not None]
    if 0 < len(tables) < len(corpora):
        raise InputError(
            f"{tables[0].name} holds word counts, but other files hold text. "
            "Upload one kind at a time, or read them all as text."
        )
    counts: Counter[str] = Counter()
    for table in tables:
        counts.update(table.parts)
    notes = [f"{corpus.name}: {note}" for corpus in corpora for note in corpus.notes]
    taken = {corpus.column for corpus in corpora}
    if len(taken) > 1:
        notes += [f"{c.name}: Read the column “{c.column}”." for c in corpora if c.column]
    offers = [corpus.columns for corpus in corpora if corpus.columns] or [()]
    shared = set(offers[0]).intersection(*offers)
    return Corpus(
        text="".join(corpus.text.removesuffix("\n") + "\n" for corpus in corpora if corpus.text),
        counts=dict(counts) or None,
        name=f"{len(corpora)} files",
        encoding=", ".join(dict.fromkeys(c.encoding for c in corpora if c.encoding)),
        notes=tuple(notes),
        column=taken.pop() if len(taken) == 1 else "",
        columns=tuple(column for column in offers[0] if column in shared),
    )
