"""The row at the top of a page: its question, the corpus, the settings and sharing."""

from collections.abc import Callable, Collection
from dataclasses import replace

import streamlit as st

from bpe_core.base.run import Training
from bpe_ui.elements.messages import draw, explained
from bpe_ui.render.markup import h
from bpe_ui.render.prose import captions
from bpe_ui.samples import SAMPLES
from bpe_ui.session import params, undo, visits
from bpe_ui.session.bound import components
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
        _popover("Share & save", "share", share.form)


def show(
    question: str,
    corpus: str,
    algorithm: str = params.HOME_PAGE,
    *,
    unused: Collection[str] = (),
    with_caption: bool = True,
    is_comparing: bool = False,
    convention: str = "",
) -> Settings:
    """`corpus` is the sample to open on, and `algorithm` is the one whose settings are shown.

    A page that draws some other training leaves the caption out, and calls `caption` itself.
    """
    current = replace(
        current_settings(corpus), is_comparing=is_comparing, usual_convention=convention
    )
    groups: dict[str, dict[str, str]] = {}
    for name, sample in SAMPLES.items():
        groups.setdefault(sample.group, {})[name] = sample.label
    if custom := visits.visit().custom:
        groups["Yours"] = {"custom": custom.name}
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        components.menu("Corpus", params.CORPUS, groups, current.name, _chose_corpus)
        _popover("Own corpus", "upload_file", lambda: corpus_form.form(current))
        _popover("Settings", "tune", lambda: settings_form.form(current, algorithm, unused))
        _popover("Share & save", "share", share.form)
    if with_caption:
        training = Training(algorithm, current.corpus, current.convention(algorithm))
        caption(current, captions.how(training, current.named_convention(algorithm)))
    return current


def caption(current: Settings, how: str, *, part: str = "", lead: str = "") -> None:
    """What was trained on. A sample's note holds only for its own settings, on BPE's page."""
    sample, is_own = current.sample, current.name == "custom"
    trained = f"{lead}Trained on {part}{'it' if is_own else sample.title}, {how}."
    if is_own:
        said = [captions.reading(current.corpus), *current.corpus.notes[:6], trained]
        return draw(h("p.about", " ".join(said)))
    is_unchanged = all(visits.raw(each) is None for each in (params.CONVENTION, *params.SETTINGS))
    note = f" {sample.teaches}" if is_unchanged and visits.visit().page == "" else ""
    if note and sample.settings:
        trained = f"Trained on {sample.title}."  # a worked example follows its source
    source = h("details", h("summary", "Source"), f"{sample.source}.")
    return draw(h("div.about", trained, note, " ", source))
