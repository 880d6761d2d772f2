"""How the text is prepared decides much of what is learned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Training
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, plural
from bpe_core.text.token import Token
from bpe_ui.drawing.captions import LABELS
from bpe_ui.lessons.experiments.subjects import ask, caption, prose, start_of
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls
from bpe_ui.widgets.messages import aside, draw, finding

MERGES = 150
COMPARED = 100_000  # characters of the corpus
CHANGES = [
    ("split", "none"),
    ("split", "whitespace"),
    ("split", "bert"),
    ("split", "gpt2"),
    ("split", "gpt4"),
    ("normalise", "lowercase"),
    ("normalise", "nfkc"),
    ("normalise", "strip-accents"),
    ("alphabet", "characters"),
    ("alphabet", "bytes"),
]


@dataclass(frozen=True)
class TwoLists:
    """The tokens that two runs learned, in order."""

    first: Sequence[Token]
    second: Sequence[Token]

    @property
    def shared(self) -> set[Token]:
        return set(self.first) & set(self.second)

    @property
    def first_difference(self) -> int | None:
        """The first merge, from 1, that differs or that only one of them makes."""
        pairs = enumerate(zip_longest(self.first, self.second), 1)
        return next((rank for rank, (one, other) in pairs if one != other), None)


def sentence(found: TwoLists) -> str:
    first, second, shared = len(found.first), len(found.second), len(found.shared)
    if not first and not second:
        return "Neither pipeline finds a pair to merge."
    if found.first_difference is None:
        return f"This makes no difference here: both learn the same {plural(first, 'token')}."
    parting = f"The lists first differ at merge {found.first_difference:,}."
    if first == second == shared:
        return f"{parting} They hold the same {plural(shared, 'token')}, in another order."
    sizes = f"Each has {plural(first, 'token')}"
    if first != second:
        sizes = f"They have {first:,} and {second:,} tokens"
    if not shared:
        return f"{parting} {sizes}, and none is in both."
    verb = "is" if shared == 1 else "are"
    return f"{parting} {sizes}, and {shared:,} {verb} in both. The others are in bold."


def show(settings: Settings) -> None:
    with ask("How much does the pipeline decide what is learned?"):
        settings = prose(settings)
        corpus, part = start_of(settings.corpus, COMPARED)
        first = Training("bpe", corpus, settings.convention(), MERGES)
        caption(settings, first, f"Your pipeline, with up to {MERGES} merges of BPE. ", part)
    pipeline = first.convention.pipeline
    options = {
        f"{f}:{v}": f"{f.capitalize()}: {LABELS[f][v]}"
        for f, v in CHANGES
        if getattr(pipeline, f) != v
    }
    choice = controls.select("Change one thing", params.CHANGE, options, width=340)
    field, value = choice.split(":")
    change: dict[str, Any] = {field: value} | ({"pattern": ""} if field == "split" else {})
    changed = replace(first.convention, pipeline=replace(pipeline, **change))
    second = replace(first, convention=changed)
    runs = [cached.run_as(BPERun, training) for training in (first, second)]
    made = [run.tokens[run.alphabet_size :] for run in runs]
    found = TwoLists(*made)
    shared = found.shared
    finding(sentence(found))
    for column, title, run, tokens in zip(
        st.columns(2, gap="medium"), ("Your pipeline", options[choice]), runs, made, strict=True
    ):
        chips = Chips(run.tokens, run.pipeline)
        with column:
            drawn = (
                chips.chip(token, "plain" if token in shared else "marked") for token in tokens
            )
            draw(h("div.card", h("b", title), h("div.chips.small", drawn, tabindex=0)))
    aside("Both lists are learned from the same text. Only the one setting differs.")
