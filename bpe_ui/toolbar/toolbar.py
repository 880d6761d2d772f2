"""The row at the top of a page: its question, the corpus, the settings and sharing."""

from collections.abc import Callable

import streamlit as st

from bpe_core.text.pipeline import END_MARKED
from bpe_core.training import ALGORITHMS
from bpe_ui.elements.messages import draw, explained
from bpe_ui.render.markup import h, plural
from bpe_ui.samples import SAMPLES
from bpe_ui.session import params, undo, visits, widgets
from bpe_ui.session.settings import Settings, current_settings
from bpe_ui.toolbar import corpus_form, settings_form, share


def _popover(label: str, icon: str, content: Callable[[], None]) -> None:
    key = f"{visits.visit().page}-{icon}-popover"
    popover = st.popover(
        label, icon=f":material/{icon}:", key=key, on_change=visits.visit().problems.clear
    )
    if popover.open:
        with popover, explained():
            content()


def _chose_corpus() -> None:
    sample = SAMPLES.get(visits.raw(params.CORPUS) or "")
    if sample is None:
        undo.return_to_own_corpus(visits.visit())
    elif sample.settings:  # a published example comes with its source's settings
        for parameter in *params.SETTINGS, params.CONVENTION, params.SPECIALS, params.MERGES:
            visits.visit().shared.pop(parameter.name, None)


def plain(question: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        _popover("Share", "share", share.form)


def show(
    question: str, corpus: str, algorithm: str = params.HOME_PAGE, *, tour: bool = False
) -> Settings:
    """`corpus` is the sample to open on; `algorithm` is the one whose settings are shown."""
    current = current_settings(corpus)
    options = {name: f"{name}: {sample.title}" for name, sample in SAMPLES.items()}
    if custom := visits.visit().custom:
        options["custom"] = f"yours: {custom.name}"
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        widgets.select(
            "Corpus",
            params.CORPUS,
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


def _about(current: Settings, algorithm: str) -> str:
    name = current.convention_name(algorithm)
    changed = any(visits.raw(setting) is not None for setting in params.SETTINGS)
    convention = f"Convention: {settings_form.convention_label(name, algorithm)}"
    if changed:
        convention += ", changed"
    boundary = visits.raw(params.BOUNDARY) or current.defaults(algorithm).pipeline.boundary
    if (marker := ALGORITHMS[algorithm].about.marker) and boundary in END_MARKED:
        convention += f", with {marker} for its end marker"
    convention += "."
    if current.name != "custom":
        lead = (
            ""
            if visits.raw(params.CORPUS) or not visits.visit().page
            else "This page's own example. "
        )
        return f"{lead}{current.sample.teaches} Source: {current.sample.source}. {convention}"
    corpus = current.corpus
    kind = (
        f"text ({plural(corpus.size, 'byte')})"
        if corpus.counts is None
        else f"word counts ({plural(len(corpus.counts), 'word')})"
    )
    encoding = f" in {corpus.encoding}" if corpus.encoding else ""
    if corpus.column:
        encoding += f", from column “{corpus.column}”"
    return " ".join([f"{corpus.name}: read as {kind}{encoding}.", *corpus.notes[:6], convention])
