"""The visitor's own corpus: uploaded, typed, or as a table. A fault leaves the last in place."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice

import pandas as pd
import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.errors import ColumnError, check_size
from bpe_core.limits import MAX_CORPUS_BYTES, MAX_COUNT
from bpe_core.reading import describe, read_corpora, read_corpus
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_ui.elements.messages import aside, draw, problem
from bpe_ui.render.markup import h, table
from bpe_ui.session import params, undo, visits
from bpe_ui.session.bound import components, uploads, widgets
from bpe_ui.session.file import File
from bpe_ui.session.settings import Settings

KINDS = {"": "Detect", "text": "Plain text", "counts": "Word counts"}
ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257"
    " iso8859-2 koi8-r mac-roman shift-jis euc-jp gb18030 big5 euc-kr"
)
TABLE_ROWS = 100
PREVIEW_ROWS = 4
USE = "corpus"  # its name among the visit's files and problems


def _use(read: Callable[[], Corpus], source: str) -> bool:
    visit = visits.visit()
    try:
        corpus = read()
    except InputError as error:
        visit.problems[USE] = f"{error} The previous corpus is still in use."
        return False
    visit.problems.pop(USE, None)
    if visits.raw(params.CORPUS) != "custom" or not visit.custom or corpus != visit.custom:
        visit.arrived_with.pop(params.DATA.name, None)
        visits.push(params.CORPUS, "custom")
        if corpus == visit.custom:
            undo.return_to_own_corpus(visit)
    visit.custom = corpus
    visit.memory["corpus source"] = [source, corpus.digest]
    return True


def _is_from(source: str, settings: Settings) -> bool:
    return visits.visit().memory.get("corpus source") == [source, settings.corpus.digest]


def _option(label: str, name: str, labels: Mapping[str, str], then: Callable[[], object]) -> None:
    """A choice about how to read, which the visit remembers."""
    chosen = visits.visit().memory.setdefault("reading", {})
    key = f"reading-{name}{widgets.twin_for(labels)}"

    def changed() -> None:
        chosen[name] = visits.widget_value(key)
        if name == "column":
            chosen.pop("kind", None)
        elif name in ("kind", "encoding"):
            chosen.pop("column", None)  # the columns may be others now
        then()

    st.session_state[key] = chosen.get(name, "") if chosen.get(name, "") in labels else ""
    st.selectbox(label, labels, format_func=labels.__getitem__, key=key, on_change=changed)


def _chosen(name: str) -> str | None:
    return visits.visit().memory.get("reading", {}).get(name) or None


# Upload


def _read_files() -> None:
    visit = visits.visit()

    def read() -> Corpus:
        files = [(file.data, file.name) for file in visit.files[USE]]
        options = {name: _chosen(name) for name in ("encoding", "kind", "column")}
        try:
            corpus = read_corpora(files, **options)
        except ColumnError as error:
            visit.memory["columns"] = list(error.columns)
            raise
        visit.memory["columns"] = list(corpus.columns) or visit.memory.get("columns", [])
        return corpus

    _use(read, "upload")


def _uploaded(files: list[File]) -> None:
    visit = visits.visit()
    size = sum(len(file.data) for file in files)
    check_size("The upload", size, MAX_CORPUS_BYTES, "Use fewer or smaller files.")
    visit.files[USE] = files  # even if they are refused, since another reading may suit them
    visit.memory |= {"reading": {"typed kind": _chosen("typed kind") or ""}, "columns": []}
    _read_files()


def _upload(settings: Settings) -> None:
    label = "Text, code, word counts or a dataset (CSV, JSON Lines, Parquet), up to 20 MB in all"
    uploads.uploader(label, USE, _uploaded, MAX_CORPUS_BYTES // 1_000_000, several=True)
    visit = visits.visit()
    if USE not in visit.files:
        return
    names = h("b", ", ".join(file.name for file in visit.files[USE]))
    if _is_from("upload", settings) and USE not in visit.problems:
        aside(names, f" was read as {describe(settings.corpus)}. It begins:")
        _preview(settings.corpus)
    else:
        aside("Last upload: ", names)
    with st.container(horizontal=True):
        _option("Read it as", "kind", KINDS, _read_files)
        if columns := visit.memory.get("columns"):
            _option("Column", "column", {"": "Detect"} | {c: c for c in columns}, _read_files)
        encodings = {"": "Detect"} | {name: name for name in ENCODINGS.split()}
        _option("Encoding", "encoding", encodings, _read_files)


def _preview(corpus: Corpus) -> None:
    if corpus.counts is None:
        lines = filter(str.strip, corpus.text[:20_000].split("\n"))
        rows = [h("p", line[:200], dir="auto") for line in islice(lines, PREVIEW_ROWS)]
    else:
        first = islice(corpus.counts.items(), PREVIEW_ROWS)
        rows = [table([], ([h("bdi", word[:60]), f"{count:,}"] for word, count in first), "tight")]
    draw(h("div.card.preview", rows), (h("p.note", each) for each in corpus.notes))


# Type or paste


def _read_typed() -> None:
    def read() -> Corpus:
        data, kind = visits.visit().inbox.pop(components.DRAFT, b""), _chosen("typed kind")
        return replace(
            read_corpus(data, "Your typed corpus", encoding="utf-8", kind=kind), encoding=""
        )

    _use(read, "typed")


def _type() -> None:
    _option("Read it as", "typed kind", KINDS, lambda: None)
    components.corpus_box("Text, or a word and its count on each line", _read_typed)


# Table of counts


def from_table(table: pd.DataFrame) -> Corpus:
    counts: Counter[str] = Counter()
    for row, (word, count) in enumerate(zip(table["Word"], table["Count"], strict=True), 1):
        has_word = isinstance(word, str) and bool(word.strip())
        if has_word == pd.isna(count):
            raise InputError(f"Row {row} needs both a word and a count. Fill it in, or delete it.")
        if has_word:
            counts[word] += int(count)
    if not +counts:
        raise InputError("The table is empty. Add a word with a count above 0.")
    return replace(as_corpus(counts), name="Your table")


def _first_rows(corpus: Corpus) -> list[tuple[str, int]]:
    words = corpus.counts or Corpus(corpus.text[:50_000]).words(Pipeline())
    return (
        list(words.items()) if len(words) <= TABLE_ROWS else Counter(words).most_common(TABLE_ROWS)
    )


def _use_table(settings: Settings, edited: pd.DataFrame) -> None:
    """An edited example keeps its settings and its text, so that only the edit differs."""
    visit = visits.visit()
    kept = {**settings.preset, "text": settings.text} if settings.preset else {}
    if _use(lambda: from_table(edited), "table") and visit.custom:
        visit.shared = kept | visit.shared
        visit.memory["table"] |= {"for": visit.custom.digest, "is_unused": False}
    st.rerun()


def _table(settings: Settings) -> None:
    memory, digest = visits.visit().memory, settings.corpus.digest
    known = memory.get("table", {})
    if known.get("for") != digest and not known.get("is_unused"):  # edits are never thrown away
        memory["table"] = {"for": digest, "from": digest, "rows": _first_rows(settings.corpus)}
        st.session_state.pop("table start", None)
    draft = memory["table"]
    key = f"corpus-table-{draft['from']}"
    if key not in st.session_state or "table start" not in st.session_state:
        # The editor was closed: open it on the edits made so far.
        st.session_state["table start"] = pd.DataFrame(draft["rows"], columns=["Word", "Count"])
    count = st.column_config.NumberColumn(min_value=0, max_value=MAX_COUNT, step=1, default=1)
    edited = st.data_editor(
        st.session_state["table start"],
        num_rows="dynamic",
        hide_index=True,
        height=220,
        column_config={"Count": count},
        key=key,
    )
    rows = json.loads(edited.to_json(orient="values"))
    is_edited = rows != [list(row) for row in draft["rows"]]
    draft["rows"] = rows
    draft["is_unused"] = is_edited or draft.get("is_unused", False)
    if draft["for"] != digest:
        aside("These are your earlier edits.")
        st.button("Start from the current corpus", on_click=memory.pop, args=("table", None))
    if len(settings.corpus.counts or ()) not in range(1, TABLE_ROWS + 1):
        aside(f"The table starts from at most {TABLE_ROWS} common words of the current corpus.")
    # The editor reports a moment after a click elsewhere, so a table in use follows its edits.
    if st.button("Use this table", type="primary") or (is_edited and _is_from("table", settings)):
        _use_table(settings, edited)


def form(settings: Settings) -> None:
    with st.container(width=520):
        aside("A corpus is the text that a tokenizer learns from. Give it one of your own.")
        upload, typed, counts = st.tabs(["Upload", "Type or paste", "Table of counts"])
        with upload:
            _upload(settings)
        with typed:
            _type()
        with counts:
            _table(settings)
        if fault := visits.visit().problems.get(USE):
            problem(fault)
        elif settings.name == "custom":
            aside(f"Now training on {settings.corpus.name}. Click outside this box to see it.")
