"""How the text is prepared decides much of what is learned."""

from collections.abc import Sequence

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Training
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, plural
from bpe_core.metrics.round_trip import agreement
from bpe_core.text.token import Token
from bpe_ui.drawing.captions import LABELS
from bpe_ui.lessons.experiments.bench import Bench, start_of
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.widgets import controls
from bpe_ui.widgets.messages import aside, draw, finding

QUESTION = "How much does the pipeline decide what is learned?"
MERGES = 150
COMPARED = 100_000  # characters of the corpus
CHANGES = {
    "split": ("none", "whitespace", "bert", "gpt2", "gpt4"),
    "normalise": ("lowercase", "nfkc", "strip-accents"),
    "alphabet": ("characters", "bytes"),
}


def sentence(one: Sequence[Token], other: Sequence[Token]) -> str:
    """About the tokens that two runs learned, in order."""
    first, second, shared = len(one), len(other), len({*one} & {*other})
    if not first and not second:
        return "Neither pipeline finds a pair to merge."
    if one == other:
        return f"This makes no difference here: both learn the same {plural(first, 'token')}."
    parting = f"The lists first differ at merge {agreement(one, other) + 1:,}."
    if first == second == shared:
        return f"{parting} They hold the same {plural(shared, 'token')}, in another order."
    sizes = f"Each has {plural(first, 'token')}"
    if first != second:
        sizes = f"They have {first:,} and {second:,} tokens"
    if not shared:
        return f"{parting} {sizes}, and none is in both."
    verb = "is" if shared == 1 else "are"
    return f"{parting} {sizes}, and {shared:,} {verb} in both. The others are in bold."


def show(bench: Bench) -> None:
    corpus, part = start_of(bench.prose(), COMPARED)
    first = Training("bpe", corpus, bench.settings.convention(), MERGES)
    bench.caption(first, f"Your pipeline, with up to {MERGES} merges of BPE. ", part)
    pipeline = first.convention.pipeline
    options = {
        f"{f}:{v}": f"{f.capitalize()}: {LABELS[f][v]}"
        for f, values in CHANGES.items()
        for v in values
        if getattr(pipeline, f) != v
    }
    choice = controls.select("Change one thing", params.CHANGE, options, width=340)
    field, value = choice.split(":")
    second = first.with_pipeline(**{field: value} | ({"pattern": ""} if field == "split" else {}))
    runs = [cached.run_as(BPERun, training) for training in (first, second)]
    made = [run.tokens[run.alphabet_size :] for run in runs]
    shared = set(made[0]) & set(made[1])
    finding(sentence(*made))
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
