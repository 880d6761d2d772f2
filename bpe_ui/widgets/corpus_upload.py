"""The “Upload” tab of the corpus form, and the command that counts what is too large for it."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any

import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.run import check_words
from bpe_core.corpus_files import arrow_rows
from bpe_core.corpus_files.decoding import READ_ON
from bpe_core.corpus_files.read import read_corpora
from bpe_core.corpus_files.sources import Source
from bpe_core.display.links import settings_params
from bpe_core.display.markup import h, table
from bpe_core.display.readings import describe_corpus
from bpe_core.errors import ColumnError, check_size
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_ui.server import waiting
from bpe_ui.server.commonest import commonest
from bpe_ui.server.limits import COUNTS_FILE, LIMITS, MAX_UPLOAD_BYTES, for_training
from bpe_ui.state import session
from bpe_ui.state.contents import File
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import uploads
from bpe_ui.widgets.messages import aside, draw, explained, note
from bpe_ui.widgets.own_corpus import (
    KINDS,
    SLOT,
    is_from,
    reading_choice,
    reading_option,
    set_corpus,
)

ENCODINGS = (
    f"utf-8 {READ_ON} utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp1253 cp1254 cp1255"
    " cp1256 cp1257 iso8859-2 koi8-r mac-roman shift-jis euc-jp gb18030 big5 euc-kr"
)
PREVIEW_ROWS = 4


def _read_files(*, is_new: bool = False) -> None:
    current = session.current()

    def read() -> Corpus:
        files = [(file.data, file.name) for file in current.files[SLOT]]
        options = {name: reading_choice(name) for name in ("encoding", "kind", "column")}
        try:
            corpus = read_corpora(files, **options, limits=LIMITS)
        except ColumnError as error:
            current.memory["columns"] = list(error.columns)
            raise
        if isinstance(corpus, WordCounts):
            check_words(corpus.parts, corpus.convention.pipeline.alphabet, for_training())
        current.memory["columns"] = list(corpus.columns) or current.memory.get("columns", [])
        return corpus

    set_corpus(read, "upload", is_edit=not is_new and is_from("upload"))


def _is_counts_file(file: File) -> bool:
    return file.data.startswith(b"PAR1") and bool(arrow_rows.saved_record(Source("", file.data)))


def _uploaded(files: list[File]) -> None:
    current = session.current()
    current.refused, current.too_many_words = [file.name for file in files], None  # until read
    if len(files) == 1 and _is_counts_file(files[0]):
        return _open_counts(files[0])
    size = sum(len(file.data) for file in files)
    check_size("The upload", size, LIMITS.corpus_bytes, "Use less, or count its words first.")
    current.files[SLOT] = files  # kept even if refused: other options may read them
    current.memory |= {
        "reading": {"typed kind": reading_choice("typed kind") or ""},
        "columns": [],
    }
    return _read_files(is_new=True)


def _open_counts(file: File) -> None:
    current = session.current()
    check_size(file.name, len(file.data), MAX_UPLOAD_BYTES, "Count less text.")
    current.refused = []
    try:
        # Only its symbols count, and every word has two or more.
        room = replace(for_training(), rows=for_training().symbols // 2)
        counts = read_corpora([(file.data, file.name)], limits=room)
        assert isinstance(counts, WordCounts)
        check_words(counts.parts, counts.convention.pipeline.alphabet, for_training())
    except InputError:
        current.too_many_words = file  # if it is damaged instead, choosing from it will say so
    else:
        _use_counts(counts)


def _use_counts(counts: WordCounts) -> None:
    session.current().files.pop(SLOT, None)  # there is only one way to read it
    set_corpus(lambda: counts, "upload")


def _offer_commonest(file: File) -> None:
    given = file.data, file.name, for_training(), COUNTS_FILE
    key, label = ("commonest", file.digest, file.name), "Choosing the commonest words…"
    part = waiting.compute(label, key, commonest, *given, heavy=True)
    note(h("b", file.name), " is more than the app holds, but a part of it fits. ", part.notes)
    st.button("Use the commonest words", type="primary", on_click=_use_counts, args=(part,))


def count_command(names: Sequence[str], convention: Convention) -> str:
    """The line, for a POSIX shell, that counts these files under that convention."""

    def values(each: Convention) -> dict[str, Any]:
        return asdict(each.pipeline) | {"ties": each.ties, "min_count": each.min_count}

    nearest = settings_params(convention)["convention"]
    usual = values(CONVENTIONS[nearest])
    words = ["bpe-lab", "count", *(f"./{n}" if n.startswith("-") else n for n in names)]
    words += ["--convention", nearest]
    for name, value in values(convention).items():
        flag = name.replace("_", "-")
        if value == usual[name]:
            continue
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
            continue
        for each in map(str, value if isinstance(value, tuple) else [value]):
            # After a space, a value that starts with a dash would be taken for a flag.
            words += [f"--{flag}={each}"] if each.startswith("-") else [f"--{flag}", each]
    if "counts.parquet" in names:
        words += ["--output", "all-counts.parquet"]
    return shlex.join(words)


def counting_line(settings: Settings, algorithm: str, counting: Convention | None) -> str:
    names = session.current().refused
    try:
        convention = counting or settings.convention(algorithm)
    except InputError:  # such as a half-typed regex, which the page explains
        convention = settings.defaults(algorithm)
    return count_command(names or ["corpus.txt"], convention)


def explain_counting(line: str) -> None:
    """Always shown, since Streamlit refuses a very large file without telling us."""
    aside("Too large? Count its words on your own computer, then upload the file that this makes:")
    box = h("textarea", line, readonly="", rows="2", aria_label="Command that counts the words")
    draw(h("div.share", box, h("button", "Copy", data_copy="")))


def upload_tab(settings: Settings) -> None:
    megabytes = MAX_UPLOAD_BYTES // 10**6
    label = (
        "Text, code, word counts or a dataset (CSV, JSON, Parquet, Arrow), up to"
        f" {LIMITS.corpus_bytes // 10**6} MB in all, or one counts file of up to {megabytes} MB"
    )
    uploads.uploader(label, SLOT, _uploaded, megabytes, several=True, shows_refusal=False)
    current = session.current()
    if current.too_many_words:
        with explained():
            _offer_commonest(current.too_many_words)
        return
    if SLOT not in current.files:
        return
    names = h("b", ", ".join(file.name for file in current.files[SLOT]))
    if is_from("upload") and SLOT not in current.problems:
        aside(names, f" was read as {describe_corpus(settings.corpus)}. It begins:")
        _preview(settings.corpus)
    else:
        aside("Last upload: ", names)
    with st.container(horizontal=True):
        reading_option("Read it as", "kind", KINDS, _read_files)
        if columns := current.memory.get("columns"):
            reading_option(
                "Column", "column", {"": "Detect"} | {c: c for c in columns}, _read_files
            )
        encodings = {"": "Detect"} | {name: name for name in ENCODINGS.split()}
        reading_option("Encoding", "encoding", encodings, _read_files)


def _preview(corpus: Corpus) -> None:
    if corpus.counts is None:
        lines = filter(str.strip, corpus.text[:20_000].split("\n"))
        rows = [h("p", line[:200], dir="auto") for line in islice(lines, PREVIEW_ROWS)]
    else:
        first = islice(corpus.counts.items(), PREVIEW_ROWS)
        rows = [table([], ([h("bdi", word[:60]), f"{count:,}"] for word, count in first), "tight")]
    draw(h("div.card.preview", rows), (h("p.note", each) for each in corpus.notes))
