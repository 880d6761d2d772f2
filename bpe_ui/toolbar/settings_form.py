"""The settings, folded away behind one button."""

import streamlit as st

from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.pipeline import END_MARKED
from bpe_core.training import ALGORITHMS
from bpe_ui.session import params, visits, widgets
from bpe_ui.session.settings import Settings

LABELS = {
    "normalise": {
        "none": "None",
        "lowercase": "Lowercase",
        "nfc": "NFC",
        "nfkc": "NFKC",
        "strip-accents": "Strip accents",
    },
    "split": {
        "whitespace": "At whitespace",
        "spaces": "At spaces and line ends",
        "bert": "BERT's: punctuation apart",
        "gpt2": "GPT-2's regex",
        "gpt4": "GPT-4's regex",
        "before-space": "Before each space",
        "none": "No split",
        "custom": "A regex of your own",
    },
    "alphabet": {"characters": "Characters", "bytes": "Bytes"},
    "boundary": {
        "none": "None",
        "end": "End marker, separate",
        "glued": "End marker, glued on",
        "metaspace": "▁ before each word",
        "space": "Leading space",
    },
    "ties": {
        "first": "The pair seen first",
        "smallest": "The smallest, as bytes",
        "greatest": "The greatest, as bytes",
        "greatest-spelled": "The greatest, as spelled",
        "smallest-ids": "The smallest ids",
        "shortest": "The shortest token",
    },
}
SCORES = {"ratio": "Teaching ratio", "likelihood": "Likelihood gain", "frequency": "Frequency"}


def convention_label(name: str, algorithm: str) -> str:
    if name in CONVENTIONS:
        return f"{name} ({CONVENTIONS[name].equals})"
    return ALGORITHMS[algorithm].about.usual_split


def _reset() -> None:
    for parameter in params.CONVENTION, params.MERGES, params.SPECIALS:
        visits.put(parameter, None)


def form(settings: Settings, algorithm: str) -> None:
    name, base = settings.convention_name(algorithm), settings.defaults(algorithm)
    options = {n: convention_label(n, algorithm) for n in dict.fromkeys([*CONVENTIONS, name])}
    pipeline = base.pipeline
    left, right = st.container(width=560).columns(2)
    with left:
        widgets.select(
            "Convention",
            params.CONVENTION,
            options,
            name,
            help="Sets everything here to match one tool, merge for merge.",
        )
        widgets.select(
            "Normalise",
            params.NORMALISE,
            LABELS["normalise"],
            pipeline.normalise,
            help="Changes the text before anything else.",
        )
        split = widgets.select(
            "Split into words",
            params.SPLIT,
            LABELS["split"],
            pipeline.split,
            help="No token crosses from one word into the next.",
        )
        if split == "custom":
            widgets.line(
                "Regex",
                params.PATTERN,
                help="Each match is a word. So is the text between matches.",
            )
        alphabet = widgets.select(
            "Alphabet",
            params.ALPHABET,
            LABELS["alphabet"],
            pipeline.alphabet,
            help="The tokens that training starts from.",
        )
        widgets.toggle("Each digit apart", params.DIGITS)
        widgets.toggle(
            "Byte fallback",
            params.FALLBACK,
            disabled=alphabet == "bytes",
            help="Spell an unseen character in bytes, in place of the unknown token.",
        )
    with right:
        widgets.number("Merges", params.MERGES, settings.merges, step=100)
        boundary = widgets.select(
            "Word boundary",
            params.BOUNDARY,
            LABELS["boundary"],
            pipeline.boundary,
            help="How tokens remember where words begin or end.",
        )
        if boundary in END_MARKED:
            widgets.line("End marker", params.MARKER, pipeline.end_marker)
        widgets.select("A tie goes to", params.TIES, LABELS["ties"], base.ties)
        widgets.number(
            "Minimum count",
            params.MIN_COUNT,
            base.min_count,
            help="Rarer pairs are never merged.",
        )
        st.button("Reset settings", on_click=_reset, type="tertiary", icon=":material/restart_alt:")
    special_tokens()


def special_tokens(twin: str = "") -> None:
    widgets.line(
        "Special tokens, with spaces between",
        params.SPECIALS,
        twin=twin,
        placeholder="<|endoftext|>",
        max_chars=300,
        help="Each is one token: never split, and never merged with its neighbours.",
    )
