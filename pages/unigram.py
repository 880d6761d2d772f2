"""How does Unigram get there by pruning?"""

from dataclasses import replace

import streamlit as st

from bpe_core.analysis import course
from bpe_core.textbook import unigram
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, note
from bpe_ui.panels import explain, handout, textbook
from bpe_ui.player import mount
from bpe_ui.player.reels import round_words
from bpe_ui.player.reels.rounds import RoundReel
from bpe_ui.render.results import piece_table
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.toolbar import toolbar

FITS = {"bayes": "As SentencePiece does", "plain": "By plain counts", "none": "Do not refit"}

current = toolbar.show("Which piece does Unigram remove next?", "hug", "unigram")
seeds = current.seeds("unigram")
em = visits.choice(params.EM, "none" if seeds else "bayes")
size = visits.number(params.FINAL_SIZE) or None
training = replace(current.training("unigram"), size=size)
training = training.with_options(em=None if em == "bayes" else em)
above, stage = st.container(key="above-player"), st.container()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    widgets.switch("Refit the probabilities in each round (EM)", params.EM, FITS, em, wrap=True)
    st.number_input(
        "Stop at this vocabulary size",
        *visits.bounds(params.FINAL_SIZE),
        None,
        placeholder="The smallest possible",
        width=260,
        **widgets.bind(params.FINAL_SIZE, size),
    )
start = (
    f"This run starts from the letters and the {len(seeds)} longer pieces of the Hugging Face"
    f" course. The course does not refit{'' if em == 'none' else ', but this run does'}."
    if seeds
    else "This run starts from the alphabet and the substrings that repeat."
)
aside(
    "The loss is minus the corpus's log-probability, with each word cut in its most probable way."
    " Lower is better. To refit is to set each"
    " piece's probability by how often it is expected to be used. ",
    start,
)
with above:
    run = cached.run_as(UnigramRun, training)

reel = RoundReel(run, training)
with stage:
    step = mount.play(reel, current.text)
aside(reel.footnote(step))
mount.offer_walkthrough(reel, f"Unigram on {current.sample.title}", step, current.text)
tokenizer = RESULTS.remember(
    ("exact", training, step),
    lambda: run.sized(run.size_at(step), rounded=False),
    lambda t: 700 * t.vocab_size,
)

if seeds and (slip := course.pug(run, step)):
    note(round_words.pug(slip, step))


def lattice() -> None:
    aside(
        f"With the pieces of round {step}. Press play to watch the Viterbi algorithm"
        " find the most probable cut."
    )
    explain.panel(explain.why, tokenizer, current.text)()


def pieces() -> None:
    tables.show("pieces", piece_table.columns(run, step))


handout.offer(run, training, current.sample.title)
code = textbook.panel(
    unigram,
    "This is all of Unigram. Its first lines say where the fast trainer behind this page differs.",
)
widgets.tabs(
    params.UNIGRAM_TAB,
    {
        "lattice": ("How a new word is cut", lattice),
        "sample": ("Random cuts", explain.panel(explain.vary, tokenizer, current.text)),
        "pieces": ("All pieces of this round", pieces),
    }
    | code,
)
