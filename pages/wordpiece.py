"""Why does WordPiece choose another pair?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core.analysis.measures import measure
from bpe_core.merging.steps import Step
from bpe_core.wordpiece.trainer import WordPieceRun
from bpe_ui.compute import cached
from bpe_ui.compute.shared import JOBS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding, note
from bpe_ui.panels import explain, merge_tabs
from bpe_ui.player import mount
from bpe_ui.player.merges import MergeReel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, leaders, plural, table
from bpe_ui.session import visits, widgets
from bpe_ui.toolbar import toolbar
from bpe_ui.toolbar.settings_form import SCORES

MEANINGS = {
    "ratio": (
        "count(ab) / (count(a) × count(b)). Courses teach it; Google never published its trainer."
    ),
    "likelihood": (
        "How much the merge raises the corpus's likelihood, which is WordPiece's stated aim."
    ),
    "frequency": (
        "Plain pair counts with ## pieces, which is what Hugging Face's trainer really does."
    ),
}

current = toolbar.show("Why does WordPiece choose another pair?", "hug", "wordpiece")
with st.container(horizontal=True, vertical_alignment="center"):
    score = widgets.switch(
        "Score",
        "score",
        SCORES,
        label_visibility="collapsed",
        then=lambda: visits.push("step", None),
    )
    aside(MEANINGS[score], " ## marks a piece that continues a word.")
training = replace(current.training("wordpiece"), merges=current.merges)
with st.container(key="above-player"):
    run = cached.run_as(WordPieceRun, training)
    merge_tabs.shortfall(run, current.merges)

reel = MergeReel(run, training)
step = mount.play(reel, current.text)
mount.offer_walkthrough(reel, f"WordPiece on {current.sample.title}", step, current.text)

if current.name == "hug" and score == "ratio" and run.last_step > 2:
    third, spelled = Step(run, 2), [run.pipeline.spell(token) for token in run.tokens]
    pairs = {(spelled[a], spelled[b]): (a, b) for a, b in third.top(10)}
    if ("hu", "##g") in pairs and third.pair == pairs.get(("hu", "##gs")):
        printed, winner = (reel.narrator.note(third, pairs["hu", end]) for end in ("##g", "##gs"))
        note(
            "Following the Hugging Face course? It gives hu + ##g as the third merge, an easy slip "
            f"in a good chapter. By its own score, hu + ##g has {printed}, and hu + ##gs has "
            f"{winner}, which is higher."
        )


def trace() -> None:
    aside(
        f"With the vocabulary as it is after {plural(step, 'merge')}. Encoding never looks at the"
        " merges: only at the pieces."
    )
    explain.panel(explain.why, run.tokenizer(step), current.text)()


def three_scores() -> None:
    runs = {name: cached.run_as(WordPieceRun, replace(training, score=name)) for name in SCORES}
    shared = min(each.last_step for each in runs.values())
    made = min(step, shared) or (shared if shared > 50 else (shared + 1) // 2)
    chart, rows, tokens = charts.figure("Merges made", "Corpus tokens, as trained"), [], {}
    for series, (name, each) in enumerate(runs.items()):
        steps = charts.thinned(each.last_step + 1)
        charts.line(chart, steps, [each.lengths[at] for at in steps], SCORES[name], series)
        key = "measure", replace(training, score=name), made
        measures = JOBS.remember(key, partial(measure, each.tokenizer(made), current.corpus))
        tokens[SCORES[name]] = measures.tokens
        first = range(each.alphabet_size, each.alphabet_size + min(made, 10))
        chips = Chips(each.tokens, each.pipeline)
        rows.append(
            [
                SCORES[name],
                h("div.chips", map(chips.chip, first)),
                f"{measures.tokens:,}",
                f"{measures.bytes_per_token:.2f}",
            ]
        )
    finding(
        f"After {plural(made, 'merge')}, ",
        leaders(tokens, min, "the shortest corpus", "{:,} tokens"),
        ".",
    )
    draw(
        table(["Score", "Its first new tokens", "Corpus tokens, encoded", "Bytes per token"], rows)
    )
    tables.chart(chart, "Corpus length under each score")


panels = {"trace": ("Encoding trace", trace), "scores": ("The three scores", three_scores)}
widgets.tabs(panels | merge_tabs.panels(run, training, step))
