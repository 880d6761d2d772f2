"""The visitor's own corpus: uploaded, typed, or as a table. A fault leaves the last in place."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.errors import utf8
from bpe_core.limits import MAX_COUNT
from bpe_core.reading import read_corpora, read_corpus
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_ui.elements.messages import aside, problem
from bpe_ui.session import params, visits
from bpe_ui.session.settings import Settings

KINDS = {"": "Detect", "text": "Text", "counts": "Word counts"}
ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 koi8-r"
    " mac-roman shift-jis euc-jp gb18030 big5 euc-kr"
)
TABLE_ROWS = 100
session = st.session_state


def forget_problem() -> None:
    session.pop("corpus problem", None)


def _use(read: Callable[[], Corpus]) -> None:
    try:
        corpus = read()
    except InputError as error:
        session["corpus problem"] = f"{error} The previous corpus is still in use."
        return
    forget_problem()
    visits.visit().custom = corpus
    visits.visit().arrived_with.pop("data", None)
    visits.push(params.CORPUS, "custom")


def _read_files() -> None:
    if files := session.get("corpus files"):
        options = {
            "encoding": session.get("corpus-encoding"),
            "kind": session.get("corpus-file-kind"),
        }
        _use(
            lambda: read_corpora(files, **{name: value or None for name, value in options.items()})
        )


def _uploader_key() -> str:
    return f"corpus-upload-{session.get('corpus uploads', 0)}"


def _uploaded() -> None:
    """Each upload replaces the last, so a fresh uploader takes the used one's place."""
    if files := session.get(_uploader_key()):
        session["corpus files"] = [(file.getvalue(), file.name) for file in files]
        session["corpus uploads"] = session.get("corpus uploads", 0) + 1
        session["corpus-encoding"] = session["corpus-file-kind"] = ""
        _read_files()


def _read_typed() -> None:
    def read() -> Corpus:
        data, kind = utf8(session.get("corpus-typed", "")), session.get("corpus-typed-kind") or None
        return replace(read_corpus(data, "Your text", encoding="utf-8", kind=kind), encoding="")

    _use(read)


def _kind(key: str, on_change: Callable[[], None]) -> None:
    st.selectbox(
        "Read it as",
        KINDS,
        format_func=KINDS.__getitem__,
        key=key,
        on_change=on_change,
        persist_state="session",
    )


def _upload() -> None:
    st.file_uploader(
        "Text, source code or word counts: one file or several, up to 20 MB in all",
        accept_multiple_files=True,
        max_upload_size=20,
        key=_uploader_key(),
        on_change=_uploaded,
    )
    if files := session.get("corpus files"):
        aside("Last upload: ", ", ".join(name for _, name in files))
        with st.container(horizontal=True):
            _kind("corpus-file-kind", _read_files)
            st.selectbox(
                "Encoding",
                ["", *ENCODINGS.split()],
                format_func=lambda name: name or "Detect",
                key="corpus-encoding",
                on_change=_read_files,
                persist_state="session",
            )


def _type() -> None:
    st.text_area(
        "Text, or a word and its count on each line",
        placeholder="low 5\nlower 2\nnewest 6",
        height=130,
        key="corpus-typed",
        persist_state="session",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _kind("corpus-typed-kind", _read_typed)
        st.button("Use this text", type="primary", on_click=_read_typed)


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


def _use_table(settings: Settings) -> None:
    """An edited example keeps its settings and its text, so that only the edit differs."""
    kept = {**settings.preset, "text": settings.text} if settings.preset else {}
    _use(lambda: from_table(session["table draft"]))
    if "corpus problem" not in session:
        visits.visit().shared = kept | visits.visit().shared


def _table(settings: Settings) -> None:
    digest = settings.corpus.digest
    if session.get("table for") != digest:
        words = settings.corpus.counts or Corpus(settings.corpus.text[:50_000]).words(Pipeline())
        rows = (
            list(words.items())
            if len(words) <= TABLE_ROWS
            else Counter(words).most_common(TABLE_ROWS)
        )
        session["table for"], session["table draft"] = (
            digest,
            pd.DataFrame(rows, columns=["Word", "Count"]),
        )
    key = f"corpus-table-{digest}"
    if key not in session:  # the editor was closed: open it on the edits made so far
        session["table start"] = session["table draft"].reset_index(drop=True)
    count = st.column_config.NumberColumn(min_value=0, max_value=MAX_COUNT, step=1, default=1)
    session["table draft"] = st.data_editor(
        session["table start"],
        num_rows="dynamic",
        hide_index=True,
        height=220,
        column_config={"Count": count},
        key=key,
    )
    if len(settings.corpus.counts or ()) not in range(1, TABLE_ROWS + 1):
        aside(f"The table starts from at most {TABLE_ROWS} common words of the current corpus.")
    st.button(
        "Use this table",
        type="primary",
        on_click=lambda: _use_table(settings),
    )


def form(settings: Settings) -> None:
    with st.container(width=480):
        upload, typed, table = st.tabs(["Upload", "Type or paste", "Table of counts"])
        with upload:
            _upload()
        with typed:
            _type()
        with table:
            _table(settings)
        if "corpus problem" in session:
            problem(session["corpus problem"])
        elif settings.name == "custom":
            aside(f"Now training on {settings.corpus.name}. Click outside this box to see it.")
