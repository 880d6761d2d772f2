"""Why does WordPiece choose another pair?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core.analysis import course
from bpe_core.analysis.comparison import common_step
from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import measure
from bpe_core.textbook import wordpiece
from bpe_core.wordpiece.trainer import WordPieceRun
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding, note
from bpe_ui.panels import explain, handout, merge_tabs, textbook
from bpe_ui.player import mount, walkthrough
from bpe_ui.player.reels.merges import MergeReel
from bpe_ui.render.markup import plural
from bpe_ui.render.prose import verdicts
from bpe_ui.render.prose.labels import SCORES
from bpe_ui.render.results import comparison
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar

MEANINGS = {
    "ratio": (
        "count(ab) / (count(a) × count(b)). Courses teach this score. Google never"
        " published its own."
    ),
    "likelihood": (
        "How much the merge raises the corpus's likelihood, which is WordPiece's stated aim."
    ),
    "frequency": (
        "Plain pair counts with ## pieces, which is what Hugging Face's trainer really does."
    ),
}

current = toolbar.show("Which pair does WordPiece merge next?", "hug", "wordpiece")
training = replace(current.training("wordpiece"), merges=current.merges)
with st.container(key="above-player"):
    run = cached.run_as(WordPieceRun, training)
    merge_tabs.shortfall(run, current.merges)

reel = MergeReel(run, training, has_settings=True)
step = mount.play(reel, current.text)
with st.container(horizontal=True, vertical_alignment="bottom"):
    score = widgets.switch(
        "Score pairs by",
        params.SCORE,
        SCORES,
        current.score,
        lambda: visits.push(params.STEP, None),
        wrap=True,
    )
    aside(MEANINGS[score])
if run.score != "frequency":
    aside(
        "“BPE's choice” is the most frequent pair in the corpus as it is cut at this step. BPE has"
        " no ##, so it counts t + ##h and ##t + ##h together, as t + h."
    )
title = f"WordPiece on {current.sample.title}"
mount.offer_walkthrough(walkthrough.reel_of(run, training), title, step, current.text)

if current.name == "hug" and (slip := course.third_merge(run)):
    printed, winner = (reel.narrator.note(slip.step, pair) for pair in (slip.printed, slip.winner))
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
    runs = {name: cached.run_as(WordPieceRun, training.with_options(score=name)) for name in SCORES}
    made = common_step(runs.values(), step)
    measured = {
        SCORES[name]: RESULTS.remember(
            ("measure", training.with_options(score=name), made),
            partial(measure, each.tokenizer(made), current.corpus),
        )
        for name, each in runs.items()
    }
    entries = [Entry(f"“{name}”", each.tokens, each.lost) for name, each in measured.items()]
    verdict = verdicts.verdict(
        Contest(entries, more_is_better=False), "the shortest corpus", " tokens"
    )
    finding(f"After {plural(made, 'merge')}: {verdict}")
    titled = {SCORES[name]: each for name, each in runs.items()}
    draw(comparison.first_merges(titled, measured, made))
    tables.chart(comparison.corpus_lengths(titled), "Corpus length under each score")


handout.offer(run, training, current.sample.title)
panels = {
    "trace": ("How a new word is cut", trace),
    "scores": ("Compare the three scores", three_scores),
}
code = textbook.panel(
    wordpiece,
    "This is all of WordPiece, with the score that courses teach. The fast trainer behind this"
    " page is tested to give the same tokens.",
)
widgets.tabs(params.WORDPIECE_TAB, panels | merge_tabs.panels(run, training, step) | code)
