"""Why does WordPiece merge a different pair from BPE?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.display.markup import plural
from bpe_core.metrics.comparison import common_step
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_core.textbook import wordpiece
from bpe_ui.drawing import comparison, verdicts
from bpe_ui.drawing.captions import SCORES
from bpe_ui.lessons.course_errata import third_merge_note
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, downloads, explain, exports, merge_tabs, player, toolbar
from bpe_ui.widgets.messages import aside, draw, finding, note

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
    merge_tabs.warn_if_stopped_early(run, current.merges)

timeline = MergeTimeline(run, training, has_settings=True)
step = player.play(timeline, current.text)
with st.container(horizontal=True, vertical_alignment="bottom"):
    score = controls.switch(
        "Score pairs by",
        params.SCORE,
        SCORES,
        current.score,
        lambda: session.push(params.STEP, None),
        wrap=True,
    )
    aside(MEANINGS[score])
if run.score != "frequency":
    aside(
        "“BPE's choice” is the most frequent pair in the corpus as it is cut at this step. BPE has"
        " no ##, so it counts t + ##h and ##t + ##h together, as t + h."
    )

if current.name == "hug" and (erratum := third_merge_note(run, timeline.narrator.note)):
    note(erratum)


def trace() -> None:
    aside(
        f"With the vocabulary as it is after {plural(step, 'merge')}. Encoding never looks at the"
        " merges: only at the pieces."
    )
    explain.why(run.tokenizer(step), current.text)


def three_scores() -> None:
    runs = {name: cached.run_as(WordPieceRun, training.with_options(score=name)) for name in SCORES}
    made = common_step(runs.values(), step)
    measured = {
        SCORES[name]: RESULTS.remember(
            ("measure", training.with_options(score=name), made),
            partial(measure_corpus, each.tokenizer(made), current.corpus),
        )
        for name, each in runs.items()
    }
    entries = [
        Contestant(f"“{name}”", each.tokens, each.lost_ignoring_case)
        for name, each in measured.items()
    ]
    verdict = verdicts.verdict(
        Contest(entries, more_is_better=False), "the shortest corpus", " tokens"
    )
    finding(f"After {plural(made, 'merge')}: {verdict}")
    titled = {SCORES[name]: each for name, each in runs.items()}
    draw(comparison.first_merges(titled, measured, made))
    downloads.chart(comparison.corpus_lengths(titled), "Corpus length under each score")


exports.offer_steps(run, training, current, step)
panels = {
    "trace": ("How a new word is cut", trace),
    "scores": ("Compare the three scores", three_scores),
}
code = merge_tabs.textbook_panel(
    wordpiece,
    "This is all of WordPiece, with the score that courses teach. The fast trainer behind this"
    " page is tested to give the same tokens.",
)
controls.tabs(params.WORDPIECE_TAB, panels | merge_tabs.panels(run, training, step) | code)
