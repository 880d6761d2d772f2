"""The row at the top of a page: its question, the corpus, the settings and sharing."""

from collections.abc import Callable

import streamlit as st

from bpe_core.text.pipeline import END_MARKED
from bpe_ui.elements.messages import draw, explained
from bpe_ui.render.markup import h, plural
from bpe_ui.samples import SAMPLES
from bpe_ui.session import settings, visits, widgets
from bpe_ui.toolbar import corpus_form, settings_form, share


def _popover(label: str, icon: str, content: Callable[[], None]) -> None:
    key = f"{visits.visit().page}-{icon}-popover"
    popover = st.popover(
        label, icon=f":material/{icon}:", key=key, on_change=corpus_form.forget_problem
    )
    if popover.open:
        with popover, explained():
            content()


def _chose_corpus() -> None:
    sample = SAMPLES.get(visits.text("corpus"))
    if sample and sample.settings:  # a published example comes with its source's settings
        for name in (*visits.SETTINGS, "convention", "specials", "merges"):
            visits.visit().shared.pop(name, None)


def plain(question: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        _popover("Share", "share", share.form)


def show(question: str, corpus: str, algorithm: str = "bpe", *, tour: bool = False) -> settings.Lab:
    """`corpus` is the sample to open on; `algorithm` is the one whose settings are shown."""
    current = settings.current(corpus)
    options = {name: f"{name}: {sample.title}" for name, sample in SAMPLES.items()}
    if custom := visits.visit().custom:
        options["custom"] = f"yours: {custom.name}"
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        widgets.select(
            "Corpus",
            "corpus",
            options,
            corpus,
            _chose_corpus,
            label_visibility="collapsed",
            width=290,
        )
        _popover("Your corpus", "upload_file", lambda: corpus_form.form(current))
        _popover("Settings", "tune", lambda: settings_form.form(current, algorithm))
        _popover("Share", "share", share.form)
    invitation = (
        h("a", "New to BPE? Take the tour.", href="learn", target="_blank") if tour else None
    )
    draw(h("p.about", _about(current, algorithm), " ", invitation))
    return current


def _about(current: settings.Lab, algorithm: str) -> str:
    name = current.convention_name(algorithm)
    changed = any(visits.raw(setting) is not None for setting in visits.SETTINGS)
    convention = (
        f"Convention: {settings_form.convention_label(name, algorithm)}{', changed' * changed}"
    )
    boundary = visits.text("boundary", current.defaults(algorithm).pipeline.boundary)
    if algorithm != "bpe" and boundary in END_MARKED:
        convention += f", with {'##' if algorithm == 'wordpiece' else '▁'} for its end marker"
    convention += "."
    if current.name != "custom":
        lead = (
            "" if visits.raw("corpus") or not visits.visit().page else "This page's own example. "
        )
        return f"{lead}{current.sample.teaches} Source: {current.sample.source}. {convention}"
    corpus = current.corpus
    kind = (
        f"text ({plural(corpus.size, 'byte')})"
        if corpus.counts is None
        else f"word counts ({plural(len(corpus.counts), 'word')})"
    )
    encoding = f" in {corpus.encoding}" if corpus.encoding else ""
    return " ".join([f"{corpus.name}: read as {kind}{encoding}.", *corpus.notes[:3], convention])
