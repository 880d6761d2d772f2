"""The row at the top of a page: its question, the corpus, the settings and sharing."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.run import Algorithm, Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.markup import h
from bpe_core.metrics.measures import Measures
from bpe_core.metrics.verdicts import MOST_LOST
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import WordCounts
from bpe_core.text.pipeline import END_MARKED
from bpe_ui.drawing import captions
from bpe_ui.drawing.captions import LABELS
from bpe_ui.samples import SAMPLES
from bpe_ui.server import cached
from bpe_ui.state import params, session
from bpe_ui.state.settings import Settings, current_settings, use_settings_of
from bpe_ui.widgets import controls, corpus_form, share, text_boxes, undo
from bpe_ui.widgets.messages import aside, draw, explained


def _reset() -> None:
    for parameter in params.CONVENTION, params.MERGES, params.SPECIALS:
        session.put(parameter, None)
    if isinstance(counts := session.current().own_corpus, WordCounts):
        use_settings_of(counts)


def settings_form(settings: Settings, algorithm: str, unused: Collection[str] = ()) -> None:
    """Only what applies to the algorithm and to this page is shown."""
    algorithm_row, base = ALGORITHMS[algorithm], settings.defaults(algorithm)
    hidden = {*algorithm_row.ignores, *unused}
    if settings.corpus.split_by:
        aside("These words are split already. To split them in another way, count the text again.")
    left, right = st.container(width=600).columns(2)
    with left:
        _convention_control(settings.convention_name(algorithm), algorithm_row)
        _split_controls(base.pipeline)
    with right:
        if settings.corpus.split_by and algorithm_row.for_end_marker:
            algorithm_row = replace(algorithm_row, for_end_marker="none")  # as Settings does
        _alphabet_controls(base.pipeline, algorithm_row, hidden)
        if params.MERGES.name not in hidden:
            controls.number("Merges to learn", params.MERGES, settings.merges, step=100)
        if params.TIES.name not in hidden:
            controls.select("A tie goes to", params.TIES, LABELS["ties"], base.ties)
        if params.MIN_COUNT.name not in hidden:
            controls.number("Never merge a pair rarer than", params.MIN_COUNT, base.min_count)
    with left:
        specials_control()
        st.button("Reset settings", on_click=_reset, type="tertiary", icon=":material/restart_alt:")


def _convention_control(name: str, algorithm_row: Algorithm) -> None:
    labels = {each: f"{rules.equals} ({each})" for each, rules in CONVENTIONS.items()}
    labels.setdefault(name, algorithm_row.about.usual_split)
    explanation = "A convention sets everything here to match one tool or book."
    controls.select("Follow the convention of", params.CONVENTION, labels, name, help=explanation)


def _split_controls(usual: Pipeline) -> None:
    controls.select(
        "First change the text (normalise)", params.NORMALISE, LABELS["normalise"], usual.normalise
    )
    explanation = "No token crosses from one word into the next."
    split = controls.select(
        "Split into words", params.SPLIT, LABELS["split"], usual.split, help=explanation
    )
    if split == "custom":
        explanation = "Each match is a word. So is the text between matches."
        controls.line("Regex", params.PATTERN, help=explanation)
    controls.toggle("Each digit apart", params.DIGITS)


def _alphabet_controls(usual: Pipeline, algorithm_row: Algorithm, hidden: Collection[str]) -> None:
    alphabet = controls.select(
        "Start from (the alphabet)", params.ALPHABET, LABELS["alphabet"], usual.alphabet
    )
    if alphabet == "characters" and params.FALLBACK.name not in hidden:
        controls.toggle("Spell unknown characters in bytes", params.FALLBACK, help="Byte fallback.")

    labels, boundary = dict(LABELS["boundary"]), session.choice(params.BOUNDARY, usual.boundary)
    if algorithm_row.for_end_marker:
        labels = {name: label for name, label in labels.items() if name not in END_MARKED}
        boundary = boundary if boundary in labels else algorithm_row.for_end_marker
    chosen = partial(session.edit, params.BOUNDARY)
    controls.menu("How words are marked", params.BOUNDARY.name, labels, boundary, chosen)
    if boundary in END_MARKED:
        controls.line("End marker", params.MARKER, usual.end_marker)


def specials_control(twin: str = "") -> None:
    controls.line(
        "Special tokens, with spaces between",
        params.SPECIALS,
        twin=twin,
        placeholder="None. A usual one is <|endoftext|>",
        max_chars=300,
        help="Each is one token: never split, and never merged with its neighbours.",
    )


def _popover(label: str, icon: str, content: Callable[[], None]) -> None:
    key = f"{session.current().page}-{icon}-popover"
    popover = st.popover(
        label,
        icon=f":material/{icon}:",
        key=key,
        on_change=session.current().problems.clear,
    )
    if popover.open:
        with popover, explained():
            content()


def _chose_corpus() -> None:
    sample = SAMPLES.get(session.raw(params.CORPUS) or "")
    if sample is None:
        undo.return_to_own_corpus(session.current())
    elif sample.settings:  # a published example comes with its source's settings
        for parameter in *params.SETTINGS, params.CONVENTION, params.SPECIALS, params.MERGES:
            session.current().shared.pop(parameter.name, None)


def _offer_settings_of_counts(current: Settings, algorithm: str) -> None:
    """Training will refuse another split, and say how it differs. This is the way back."""
    if isinstance(counts := current.corpus, WordCounts):
        with suppress(InputError):
            counts.counted(current.convention(algorithm).pipeline)
            return
        st.button("Use the counts file's settings", on_click=use_settings_of, args=(counts,))


def show_without_corpus(question: str, own_menu: Callable[[], None] = lambda: None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        own_menu()
        _popover("Share & save", "share", share.show_tabs)


def show(
    question: str,
    corpus: str,
    algorithm: str = params.HOME_PAGE,
    *,
    unused: Collection[str] = (),
    with_caption: bool = True,
    is_comparing: bool = False,
    convention: str = "",
    counting: Callable[[], Convention | None] = lambda: None,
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
    if custom := session.current().custom:
        groups["Yours"] = {"custom": custom.name}
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        st.title(question, anchor=False)
        text_boxes.menu("Corpus", params.CORPUS, groups, current.name, _chose_corpus)
        _popover(
            "Own corpus", "upload_file", lambda: corpus_form.show(current, algorithm, counting())
        )
        _popover("Settings", "tune", lambda: settings_form(current, algorithm, unused))
        _popover("Share & save", "share", share.show_tabs)
    _offer_settings_of_counts(current, algorithm)
    with st.empty():
        if isinstance(counts := current.corpus, WordCounts):
            part = cached.words_that_fit(counts, ALGORITHMS if is_comparing else [algorithm])
            current = replace(current, corpus=part)
        if left_out := current.corpus.left_out:
            session.current().is_partial = True  # so that saved files say so too
            lead = h("b", "Only a part of the corpus fits here. ")
            draw(h("p.note.notice.partial", lead, left_out))
    if with_caption:
        training = Training(algorithm, current.corpus, current.convention(algorithm))
        caption(current, captions.how_trained(training, current.named_convention(algorithm)))
    return current


def caption(current: Settings, how: str, *, part: str = "", lead: str = "") -> None:
    """What was trained on. A sample's note is shown only with its own settings, on BPE's page."""
    sample, is_own = current.sample, current.name == "custom"
    trained = f"{lead}Trained on {part}{'it' if is_own else sample.title}, {how}."
    if is_own:
        notes = [note for note in current.corpus.notes[:6] if note not in current.corpus.left_out]
        sentences = [captions.how_read(session.current().custom or current.corpus), *notes, trained]
        return draw(h("p.about", " ".join(sentences)))
    is_unchanged = all(session.raw(each) is None for each in (params.CONVENTION, *params.SETTINGS))
    note = f" {sample.teaches}" if is_unchanged and session.current().page == "" else ""
    if note and sample.settings:
        trained = f"Trained on {sample.title}."  # a worked example follows its source
    source = h("details", h("summary", "Source"), f"{sample.source}.")
    return draw(h("div.about", trained, note, " ", source))


def offer_bytes(results: Iterable[tuple[Training, Measures]], *switch_off: params.Switch) -> None:
    """If unknown characters spoil a comparison, one click gives every algorithm the bytes."""
    if not any(
        training.convention.pipeline.alphabet == "characters"
        and measures.unknown_rate
        and measures.lost_ignoring_case > MOST_LOST
        for training, measures in results
    ):
        return

    def use_bytes() -> None:
        session.put(params.ALPHABET, "bytes")
        for switch in switch_off:
            session.put(switch, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Use the byte alphabet", on_click=use_bytes, type="primary")
        aside("The held-out text has characters that training never saw. Bytes can spell them all.")
