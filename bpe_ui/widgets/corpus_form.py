"""The visitor's own corpus: uploaded, typed, or as a table. Bad input keeps the previous one."""

import secrets
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.run import check_words
from bpe_core.corpus_files import arrow_rows
from bpe_core.corpus_files.decoding import READ_ON
from bpe_core.corpus_files.read import read_corpora
from bpe_core.corpus_files.sources import Source
from bpe_core.display.links import settings_params
from bpe_core.display.markup import h, table
from bpe_core.display.readings import describe_corpus
from bpe_core.errors import ColumnError, check_size
from bpe_core.limits import MAX_COUNT
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, WordCounts, as_corpus
from bpe_ui.server import cached
from bpe_ui.server.commonest import commonest
from bpe_ui.server.limits import COUNTS_FILE, LIMITS, MAX_UPLOAD_BYTES, for_training
from bpe_ui.state import params, session
from bpe_ui.state.contents import OWN_CORPUS, File
from bpe_ui.state.settings import Settings, use_settings_of
from bpe_ui.widgets import controls, text_boxes, undo, uploads
from bpe_ui.widgets.messages import aside, draw, explained, note, problem

KINDS = {"": "Detect", "text": "Plain text", "counts": "Word counts"}
ENCODINGS = (
    f"utf-8 {READ_ON} utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp1253 cp1254 cp1255"
    " cp1256 cp1257 iso8859-2 koi8-r mac-roman shift-jis euc-jp gb18030 big5 euc-kr"
)
COLUMNS = ["Word", "Count"]
TABLE_ROWS = 100
PREVIEW_ROWS = 4
SLOT = "corpus"  # its key in the session's `files` and `problems`

Rows = Sequence[Sequence[Any]]  # each has a word and a count, which are None while they are empty


def _set_corpus(read: Callable[[], Corpus], source: str, *, is_edit: bool = False) -> bool:
    """An edit only mends the corpus that is in use, or reads its files in another way."""
    current = session.current()
    try:
        corpus = read()
    except InputError as error:
        current.problems[SLOT] = f"{error} The previous corpus is still in use."
        return False
    current.problems.pop(SLOT, None)
    current.refused, current.too_many_words = [], None
    if session.raw(params.CORPUS) != "custom" or not current.custom or corpus != current.custom:
        current.arrived_with.pop(params.DATA.name, None)
        session.push(params.CORPUS, "custom")
        if corpus == current.custom:
            undo.return_to_own_corpus(current)
    if is_edit:
        current.edited[OWN_CORPUS] = corpus
    current.custom = corpus
    current.memory["corpus source"] = [source, corpus.digest]
    if isinstance(corpus, WordCounts):
        use_settings_of(corpus)
    return True


def _is_from(source: str) -> bool:
    """Did the corpus that is in use come from this tab?"""
    current = session.current()
    corpus = current.own_corpus
    return corpus is not None and current.memory.get("corpus source") == [source, corpus.digest]


def _reading_option(
    label: str, name: str, labels: Mapping[str, str], then: Callable[[], object]
) -> None:
    """A menu for how the corpus is read. The session remembers the choice."""
    chosen = session.current().memory.setdefault("reading", {})
    value = chosen[name] if chosen.get(name) in labels else ""

    def changed(new: str) -> None:
        chosen[name] = new
        if name == "column":
            chosen.pop("kind", None)
        elif name in ("kind", "encoding"):
            chosen.pop("column", None)  # the columns may be others now
        then()

    controls.menu(label, f"reading-{name}", labels, value, changed)


def _reading_choice(name: str) -> str | None:
    return session.current().memory.get("reading", {}).get(name) or None


# The “Upload” tab.


def _read_files(*, is_new: bool = False) -> None:
    current = session.current()

    def read() -> Corpus:
        files = [(file.data, file.name) for file in current.files[SLOT]]
        options = {name: _reading_choice(name) for name in ("encoding", "kind", "column")}
        try:
            corpus = read_corpora(files, **options, limits=LIMITS)
        except ColumnError as error:
            current.memory["columns"] = list(error.columns)
            raise
        if isinstance(corpus, WordCounts):
            check_words(corpus.parts, corpus.convention.pipeline.alphabet, for_training())
        current.memory["columns"] = list(corpus.columns) or current.memory.get("columns", [])
        return corpus

    _set_corpus(read, "upload", is_edit=not is_new and _is_from("upload"))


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
        "reading": {"typed kind": _reading_choice("typed kind") or ""},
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
    _set_corpus(lambda: counts, "upload")


def _offer_commonest(file: File) -> None:
    given = file.data, file.name, for_training(), COUNTS_FILE
    key, label = ("commonest", file.digest, file.name), "Choosing the commonest words…"
    part = cached.compute(label, key, commonest, *given, heavy=True)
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


def _count_line(settings: Settings, algorithm: str, counting: Convention | None) -> str:
    names = session.current().refused
    try:
        convention = counting or settings.convention(algorithm)
    except InputError:  # such as a half-typed regex, which the page explains
        convention = settings.defaults(algorithm)
    return count_command(names or ["corpus.txt"], convention)


def _explain_counting(line: str) -> None:
    """Always shown, since Streamlit refuses a very large file without telling us."""
    aside("Too large? Count its words on your own computer, then upload the file that this makes:")
    box = h("textarea", line, readonly="", rows="2", aria_label="Command that counts the words")
    draw(h("div.share", box, h("button", "Copy", data_copy="")))


def _upload_tab(settings: Settings) -> None:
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
    if _is_from("upload") and SLOT not in current.problems:
        aside(names, f" was read as {describe_corpus(settings.corpus)}. It begins:")
        _preview(settings.corpus)
    else:
        aside("Last upload: ", names)
    with st.container(horizontal=True):
        _reading_option("Read it as", "kind", KINDS, _read_files)
        if columns := current.memory.get("columns"):
            _reading_option(
                "Column", "column", {"": "Detect"} | {c: c for c in columns}, _read_files
            )
        encodings = {"": "Detect"} | {name: name for name in ENCODINGS.split()}
        _reading_option("Encoding", "encoding", encodings, _read_files)


def _preview(corpus: Corpus) -> None:
    if corpus.counts is None:
        lines = filter(str.strip, corpus.text[:20_000].split("\n"))
        rows = [h("p", line[:200], dir="auto") for line in islice(lines, PREVIEW_ROWS)]
    else:
        first = islice(corpus.counts.items(), PREVIEW_ROWS)
        rows = [table([], ([h("bdi", word[:60]), f"{count:,}"] for word, count in first), "tight")]
    draw(h("div.card.preview", rows), (h("p.note", each) for each in corpus.notes))


# The “Type or paste” tab.


def _read_typed() -> None:
    def read() -> Corpus:
        data = session.current().inbox.pop(text_boxes.DRAFT, b"")
        kind = _reading_choice("typed kind")
        corpus = read_corpora(
            [(data, "Your typed corpus")], encoding="utf-8", kind=kind, limits=LIMITS
        )
        return replace(corpus, encoding="")

    _set_corpus(read, "typed")


def _typing_tab(count_line: str) -> None:
    _reading_option("Read it as", "typed kind", KINDS, lambda: None)
    cure = f"Save it as a file, run this, and upload the file that it makes: {count_line}"
    text_boxes.corpus_box("Text, or a word and its count on each line", _read_typed, cure)


# The “Table of counts” tab.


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
    read, is_edit = partial(from_table, draft["rows"]), _is_from("table")
    if _set_corpus(read, "table", is_edit=is_edit) and current.custom:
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
        if _is_from("table"):  # also when an edit is reported just after the button's click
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


def _table_tab(settings: Settings) -> None:
    draft = _table_draft(settings.corpus)
    _table_editor(settings, draft)
    if draft["for"] != settings.corpus.digest:
        aside("These are your earlier edits.")
        forget = session.current().memory.pop
        st.button("Start from the current corpus", on_click=forget, args=("table", None))
    if not settings.corpus.counts or len(settings.corpus.counts) > TABLE_ROWS:
        aside(f"The table starts from at most {TABLE_ROWS} common words of the current corpus.")
    st.button("Use this table", type="primary", on_click=_use_table, args=(settings, draft))


def show(settings: Settings, algorithm: str, counting: Convention | None = None) -> None:
    """`counting` is how this page needs a text to be counted, if the settings do not say."""
    count_line = _count_line(settings, algorithm, counting)
    with st.container(width=520):
        aside("A corpus is the text that a tokenizer learns from. Give it one of your own.")
        upload, typed, counts = st.tabs(["Upload", "Type or paste", "Table of counts"])
        with upload:
            _upload_tab(settings)
        with typed:
            _typing_tab(count_line)
        with counts:
            _table_tab(settings)
        if message := session.current().problems.get(SLOT):
            problem(message)
        elif settings.name == "custom":
            aside(f"Now training on {settings.corpus.name}. Click outside this box to see it.")
        if not session.current().too_many_words:
            _explain_counting(count_line)
