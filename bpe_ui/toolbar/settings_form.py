"""The settings, folded away behind one button."""

from collections.abc import Collection

import streamlit as st

from bpe_core import Pipeline
from bpe_core.base.algorithm import Algorithm
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.pipeline import END_MARKED
from bpe_core.training import ALGORITHMS
from bpe_ui.render.prose.labels import LABELS
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import Settings


def _reset() -> None:
    for parameter in params.CONVENTION, params.MERGES, params.SPECIALS:
        visits.put(parameter, None)


def form(settings: Settings, algorithm: str, unused: Collection[str] = ()) -> None:
    """Only what applies to the algorithm and to this page is shown."""
    row, base = ALGORITHMS[algorithm], settings.defaults(algorithm)
    hidden = {*row.ignores, *unused}
    left, right = st.container(width=600).columns(2)
    with left:
        convention(settings.convention_name(algorithm), row)
        _words(base.pipeline)
    with right:
        _symbols(base.pipeline, row, hidden)
        if params.MERGES.name not in hidden:
            widgets.number("Merges to learn", params.MERGES, settings.merges, step=100)
        if params.TIES.name not in hidden:
            widgets.select("A tie goes to", params.TIES, LABELS["ties"], base.ties)
        if params.MIN_COUNT.name not in hidden:
            widgets.number("Never merge a pair rarer than", params.MIN_COUNT, base.min_count)
    with left:
        special_tokens()
        st.button("Reset settings", on_click=_reset, type="tertiary", icon=":material/restart_alt:")


def convention(name: str, row: Algorithm, twin: str = "") -> None:
    labels = {each: f"{rules.equals} ({each})" for each, rules in CONVENTIONS.items()}
    labels.setdefault(name, row.about.usual_split)
    explanation = "A convention sets everything here to match one tool or book."
    widgets.select(
        "Follow the convention of", params.CONVENTION, labels, name, twin=twin, help=explanation
    )


def _words(usual: Pipeline) -> None:
    widgets.select(
        "First change the text (normalise)", params.NORMALISE, LABELS["normalise"], usual.normalise
    )
    explanation = "No token crosses from one word into the next."
    split = widgets.select(
        "Split into words", params.SPLIT, LABELS["split"], usual.split, help=explanation
    )
    if split == "custom":
        explanation = "Each match is a word. So is the text between matches."
        widgets.line("Regex", params.PATTERN, help=explanation)
    widgets.toggle("Each digit apart", params.DIGITS)


def _symbols(usual: Pipeline, row: Algorithm, hidden: Collection[str]) -> None:
    alphabet = widgets.select(
        "Start from (the alphabet)", params.ALPHABET, LABELS["alphabet"], usual.alphabet
    )
    if alphabet == "characters" and params.FALLBACK.name not in hidden:
        widgets.toggle("Spell unknown characters in bytes", params.FALLBACK, help="Byte fallback.")

    labels, boundary = dict(LABELS["boundary"]), visits.choice(params.BOUNDARY, usual.boundary)
    if row.for_end_marker:
        labels = {name: label for name, label in labels.items() if name not in END_MARKED}
        boundary = boundary if boundary in labels else row.for_end_marker
    bound = widgets.bind(params.BOUNDARY, boundary, twin=widgets.twin_for(labels))
    st.selectbox("How words are marked", labels, format_func=labels.__getitem__, **bound)
    if boundary in END_MARKED:
        widgets.line("End marker", params.MARKER, usual.end_marker)


def special_tokens(twin: str = "") -> None:
    widgets.line(
        "Special tokens, with spaces between",
        params.SPECIALS,
        twin=twin,
        placeholder="None. A usual one is <|endoftext|>",
        max_chars=300,
        help="Each is one token: never split, and never merged with its neighbours.",
    )
