"""Which piece does Unigram prune next, and why?"""

from dataclasses import replace

import streamlit as st

from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.textbook import unigram
from bpe_ui.drawing import run_tables
from bpe_ui.lessons import course_errata
from bpe_ui.player.rounds import RoundTimeline
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, downloads, explain, exports, merge_tabs, player, toolbar
from bpe_ui.widgets.messages import aside, note

FITS = {"bayes": "As SentencePiece does", "plain": "By plain counts", "none": "Do not refit"}

current = toolbar.show("Which piece does Unigram remove next?", "hug", "unigram")
seeds = current.seeds("unigram")
em = session.choice(params.EM, "none" if seeds else "bayes")
size = session.number(params.FINAL_SIZE) or None
training = replace(current.training("unigram"), size=size)
training = training.with_options(em=None if em == "bayes" else em)
above, stage = st.container(key="above-player"), st.container()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    controls.switch("Refit the probabilities in each round (EM)", params.EM, FITS, em, wrap=True)
    st.number_input(
        "Stop at this vocabulary size",
        *session.bounds(params.FINAL_SIZE),
        placeholder="The smallest possible",
        help="Type 0 for the smallest possible size.",
        width=260,
        **controls.bind(params.FINAL_SIZE, size),
    )
start = "This run starts from the alphabet and the substrings that repeat."
if seeds:
    start = (
        f"This run starts from the letters and the {len(seeds)} longer pieces of the Hugging Face"
        f" course. The course does not refit{'' if em == 'none' else ', but this run does'}."
    )
aside(
    "The loss is minus the corpus's log-probability, with each word cut in its most probable way."
    " Lower is better. To refit is to set each"
    " piece's probability by how often it is expected to be used. ",
    start,
)
with above:
    run = cached.run_as(UnigramRun, training)

timeline = RoundTimeline(run, training)
with stage:
    step = player.play(timeline, current.text)
aside(timeline.footnote(step))
tokenizer = RESULTS.remember(
    ("exact", training, step),
    lambda: run.sized(run.size_at(step), rounded=False),
    lambda t: 700 * t.vocab_size,
)

if seeds and (erratum := course_errata.pug_note(run, step)):
    note(erratum)


def lattice() -> None:
    aside(
        f"With the pieces of round {step}. Press play to watch the Viterbi algorithm"
        " find the most probable cut."
    )
    explain.why(tokenizer, current.text)


def pieces() -> None:
    columns = run_tables.piece_columns(run, step)
    st.dataframe(dict(columns), hide_index=True, alt="pieces")
    downloads.csv_button("pieces", columns)


exports.offer_steps(run, training, current, step)
code = merge_tabs.textbook_panel(
    unigram,
    "This is all of Unigram. Its first lines say where the fast trainer behind this page differs.",
)
controls.tabs(
    params.UNIGRAM_TAB,
    {
        "lattice": ("How a new word is cut", lattice),
        "sample": ("Random cuts", lambda: explain.vary(tokenizer, current.text)),
        "pieces": ("All pieces of this round", pieces),
    }
    | code,
)
