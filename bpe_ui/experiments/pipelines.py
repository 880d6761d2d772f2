"""Experiments on everything round the algorithm."""

from dataclasses import replace
from typing import Any

import streamlit as st

from bpe_core.analysis.experiments import packed_sizes
from bpe_core.analysis.measures import ratio
from bpe_core.base.run import Training
from bpe_core.bpe.trainer import BPERun
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments.subjects import ask, prose
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips, visible_bytes
from bpe_ui.render.markup import h, plural, table
from bpe_ui.render.prose.labels import LABELS
from bpe_ui.session import params
from bpe_ui.session.bound import components, widgets
from bpe_ui.session.settings import Settings

MERGES = 150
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


def side_by_side(settings: Settings) -> None:
    ask("How much does the pipeline decide what is learned?")
    settings = prose(settings)
    first = Training("bpe", Corpus(settings.corpus.text[:100_000]), settings.convention(), MERGES)
    pipeline = first.convention.pipeline
    options = {
        f"{f}:{v}": f"{f.capitalize()}: {LABELS[f][v]}"
        for f, v in CHANGES
        if getattr(pipeline, f) != v
    }
    choice = widgets.select("Change one thing", params.CHANGE, options, width=340)
    field, value = choice.split(":")
    change: dict[str, Any] = {field: value} | ({"pattern": ""} if field == "split" else {})
    second = replace(
        first, convention=replace(first.convention, pipeline=replace(pipeline, **change))
    )
    runs = [cached.run_as(BPERun, training) for training in (first, second)]
    made = [run.tokens[run.alphabet_size :] for run in runs]
    shared = set(made[0]) & set(made[1])
    parting = next(
        (rank for rank, (a, b) in enumerate(zip(*made, strict=False), 1) if a != b), None
    )
    finding(
        f"The lists part at merge {parting}. " if parting else "The lists are the same. ",
        f"Of {plural(len(made[0]), 'token')}, {len(shared)} are in both; the others are in bold.",
    )
    for column, title, run, tokens in zip(
        st.columns(2, gap="medium"), ("Your pipeline", options[choice]), runs, made, strict=True
    ):
        chips = Chips(run.tokens, run.pipeline)
        with column:
            drawn = (
                chips.chip(token, "plain" if token in shared else "marked") for token in tokens
            )
            draw(h("div.card", h("b", title), h("div.chips.small", drawn, tabindex=0)))
    aside("Both are trained on the first 100 kB of the corpus.")


def wrong_tokenizer(settings: Settings) -> None:
    ask("What if the ids are decoded with another tokenizer?")
    others = {name: samples.SAMPLES[name].label for name in params.OTHER.options or ()}
    other = widgets.select("Decode with one trained on", params.OTHER, others, width=340)
    settings = prose(settings)
    text = components.text_box(settings.text, rows=1)[:300]
    runs = [
        cached.run(Training("bpe", corpus, CONVENTIONS["gpt2"], 800))
        for corpus in (settings.corpus, samples.load(other))
    ]
    right, wrong = (run.tokenizer(min(each.last_step for each in runs)) for run in runs)
    ids = right.encode(text)
    same = sum(right.tokens[id] == wrong.tokens[id] for id in ids)
    finding(
        f"Both have {right.vocab_size:,} tokens, so every id is valid and nothing fails. But only"
        f" {same} of these {plural(len(ids), 'id')} mean the same to both: an id is just a place in"
        " one list."
    )
    rows = [
        ["Encoded", Chips.of(right).text(ids)],
        ["Ids", h("span.raw", " ".join(map(str, ids)))],
        ["Read by the other", Chips.of(wrong).text(ids)],
        ["Decoded", visible_bytes(wrong.decode_bytes(ids))],
    ]
    draw(table([], rows))


def compression(settings: Settings) -> None:
    ask("BPE began as a compressor. When does one more merge stop paying?")
    amount = widgets.slider("Text to compress, in thousands of characters", params.AMOUNT)
    data = Corpus(prose(settings).corpus.text[: amount * 1_000])
    run = cached.run_as(BPERun, Training("bpe", data, CONVENTIONS["gage"], 5_000))
    packed = packed_sizes(run)
    totals = [each.data + each.table for each in packed]
    best = totals.index(min(totals))
    finding(
        f"{data.size:,} bytes shrink to {totals[best]:,.0f} ({ratio(totals[best], data.size):.0%})"
        f" at {plural(best, 'merge')}, including {packed[best].table:,.0f} bytes of the merge table"
        " that must travel with them."
    )
    chart, steps = (
        charts.figure("Merges", "Bytes", height=340),
        sorted({*charts.thinned(len(totals)), best}),
    )
    columns = {
        "Data and table": totals,
        "Data": [each.data for each in packed],
        "Merge table": [each.table for each in packed],
    }
    for series, (name, sizes) in enumerate(columns.items()):
        charts.line(chart, steps, [sizes[step] for step in steps], name, series)
    charts.mark(chart, best, totals[best], "smallest")
    tables.chart(chart, "Compressed size against merges")
    aside(
        "Gage's 1994 compressor gave each new pair a byte value that the data never used, and"
        " stopped when those ran out. Here codes then grow by a bit, which makes each jump. A table"
        " entry takes three codes."
    )
    tables.download("compression", {"Merges": range(len(totals)), **columns})
