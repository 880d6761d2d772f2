"""The form for the visitor's own corpus: uploaded, typed, or as a table."""

from dataclasses import replace

import streamlit as st

from bpe_core.corpus_files.read import read_corpora
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_ui.server.limits import LIMITS
from bpe_ui.state import session
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import text_boxes
from bpe_ui.widgets.corpus_table import table_tab
from bpe_ui.widgets.corpus_upload import counting_line, explain_counting, upload_tab
from bpe_ui.widgets.messages import aside, problem
from bpe_ui.widgets.own_corpus import KINDS, SLOT, reading_choice, reading_option, set_corpus


def _read_typed() -> None:
    def read() -> Corpus:
        data = session.current().inbox.pop(text_boxes.DRAFT, b"")
        kind = reading_choice("typed kind")
        corpus = read_corpora(
            [(data, "Your typed corpus")], encoding="utf-8", kind=kind, limits=LIMITS
        )
        return replace(corpus, encoding="")

    set_corpus(read, "typed")


def _typing_tab(count_line: str) -> None:
    reading_option("Read it as", "typed kind", KINDS, lambda: None)
    cure = f"Save it as a file, run this, and upload the file that it makes: {count_line}"
    text_boxes.corpus_box("Text, or a word and its count on each line", _read_typed, cure)


def show(settings: Settings, algorithm: str, counting: Convention | None = None) -> None:
    """`counting` is how this page needs a text to be counted, if the settings do not say."""
    count_line = counting_line(settings, algorithm, counting)
    with st.container(width=520):
        aside("A corpus is the text that a tokenizer learns from. Give it one of your own.")
        upload, typed, counts = st.tabs(["Upload", "Type or paste", "Table of counts"])
        with upload:
            upload_tab(settings)
        with typed:
            _typing_tab(count_line)
        with counts:
            table_tab(settings)
        if message := session.current().problems.get(SLOT):
            problem(message)
        elif settings.name == "custom":
            aside(f"Now training on {settings.corpus.name}. Click outside this box to see it.")
        if not session.current().too_many_words:
            explain_counting(count_line)
