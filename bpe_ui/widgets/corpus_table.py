"""The “Table of counts” tab of the corpus form."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.limits import MAX_COUNT
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_ui.server.limits import LIMITS
from bpe_ui.state import session
from bpe_ui.state.settings import Settings
from bpe_ui.widgets.messages import aside
from bpe_ui.widgets.own_corpus import is_from, set_corpus

COLUMNS = ["Word", "Count"]
TABLE_ROWS = 100
Rows = Sequence[Sequence[Any]]  # each has a word and a count, which are None while they are empty


def from_table(rows: Rows) -> Corpus:
    counts: Counter[str] = Counter()
    for row, (word, count) in enumerate(rows, 1):
        has_word = isinstance(word, str) and bool(word.strip())
        if has_word == (count is None):
            raise InputError(f"Row {row} needs both a word and a count. Fill it in, or delete it.")
        if has_word:
            counts[word] += int(count)
    if not +counts:
        raise InputError("The table is empty. Add a word with a count above 0.")
    return replace(as_corpus(counts, LIMITS), name="Your table")


def _first_rows(corpus: Corpus) -> list[tuple[str, int]]:
    words = corpus.counts or Corpus(corpus.text[:50_000]).words(Pipeline())
    if len(words) > TABLE_ROWS:
        return Counter(words).most_common(TABLE_ROWS)
    return list(words.items())


def _with_edits(start: Rows, edits: Mapping[str, Any]) -> Rows:
    """Streamlit's editor reports every change since it was opened."""
    rows = [
        dict(zip(COLUMNS, row, strict=True)) | edits["edited_rows"].get(place, {})
        for place, row in enumerate(start)
        if place not in edits["deleted_rows"]
    ]
    return [[row.get(column) for column in COLUMNS] for row in rows + edits["added_rows"]]


def _use_table(settings: Settings, draft: dict[str, Any]) -> None:
    """An edited example keeps its settings and its text, so that only the edit differs."""
    current = session.current()
    kept = {**settings.preset, "text": settings.text} if settings.preset else {}
    read, is_edit = partial(from_table, draft["rows"]), is_from("table")
    if set_corpus(read, "table", is_edit=is_edit) and current.custom:
        current.shared = kept | current.shared
        draft["for"] = current.custom.digest


def _table_draft(corpus: Corpus) -> dict[str, Any]:
    """The table follows the corpus until it is edited. After that, only the visitor replaces it."""
    memory = session.current().memory
    draft: dict[str, Any] = memory.get("table", {})
    is_edited = draft.get("is_edited") or draft.get("is_unused")  # its name in older saved work
    if draft.get("for") != corpus.digest and not is_edited:
        draft = memory["table"] = {"for": corpus.digest, "rows": _first_rows(corpus)}
    return draft


def _table_editor(settings: Settings, draft: dict[str, Any]) -> None:
    key, shown, start = st.session_state.get("table editor", ("", None, []))
    if shown is not draft or key not in st.session_state:
        # The editor was closed, or had another table. Open a new one on the edits made so far.
        key, start = f"corpus-table-{secrets.token_hex(4)}", draft["rows"]
        st.session_state["table editor"] = key, draft, start

    # In a callback, since the click that ends an edit may also close the editor's popover.
    def edited() -> None:
        draft.update(rows=_with_edits(start, session.widget_value(key)), is_edited=True)
        session.current().edited["memory", "table"] = draft
        if is_from("table"):  # also when an edit is reported just after the button's click
            _use_table(settings, draft)

    count = st.column_config.NumberColumn(min_value=0, max_value=MAX_COUNT, step=1, default=1)
    st.data_editor(
        pd.DataFrame(start, columns=COLUMNS).astype({"Word": "string", "Count": "Int64"}),
        num_rows="dynamic",
        hide_index=True,
        height=220,
        column_config={"Count": count},
        key=key,
        on_change=edited,
    )


def table_tab(settings: Settings) -> None:
    draft = _table_draft(settings.corpus)
    _table_editor(settings, draft)
    if draft["for"] != settings.corpus.digest:
        aside("These are your earlier edits.")
        forget = session.current().memory.pop
        st.button("Start from the current corpus", on_click=forget, args=("table", None))
    if not settings.corpus.counts or len(settings.corpus.counts) > TABLE_ROWS:
        aside(f"The table starts from at most {TABLE_ROWS} common words of the current corpus.")
    st.button("Use this table", type="primary", on_click=_use_table, args=(settings, draft))
