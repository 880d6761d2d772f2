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
from bpe_ui.panels import explain, textbook
from bpe_ui.player import mount
from bpe_ui.player.rounds import RoundReel
from bpe_ui.render import piece_table
from bpe_ui.session import params, visits, widgets
from bpe_ui.toolbar import toolbar

FITS = {"bayes": "SentencePiece's EM", "plain": "Plain EM", "none": "No EM"}

current = toolbar.show("How does Unigram get there by pruning?", "hug", "unigram")
training, seeds = current.training("unigram"), current.seeds("unigram")
with st.container(horizontal=True, vertical_alignment="center"):
    em = widgets.switch(
        "Fitting", params.EM, FITS, "none" if seeds else "bayes", label_visibility="collapsed"
    )
    size = visits.number(params.FINAL_SIZE) or None
    st.number_input(
        "Final size",
        *visits.bounds(params.FINAL_SIZE),
        None,
        placeholder="Final size: alphabet",
        label_visibility="collapsed",
        width=230,
        **widgets.bind(params.FINAL_SIZE, size),
    )
    aside(
        "EM refits each piece's probability to how often it is used. The course skips it."
        if seeds
        else "EM refits each piece's probability to how often it is expected to be used."
    )
training = replace(training, size=size).with_options(em=None if em == "bayes" else em)
with st.container(key="above-player"):
    run = cached.run_as(UnigramRun, training)

reel = RoundReel(run, training)
step = mount.play(reel, current.text)
mount.offer_walkthrough(reel, f"Unigram on {current.sample.title}", step, current.text)
tokenizer = RESULTS.remember(
    ("exact", training, step),
    lambda: run.sized(run.size_at(step), rounded=False),
    lambda t: 700 * t.vocab_size,
)

if seeds:
    p, ug, total = slip = course.pug(run)
    note(
        "Following the Hugging Face course? Its first figures for “pug” take 5/210 for p, a small "
        f"slip: its own table has {p}/{total}. So P(p, ug) = {p}/{total} × {ug}/{total} = "
        f"{slip.probability:.5f}, which ties with P(pu, g)."
    )


def lattice() -> None:
    aside(f"With the pieces of round {step}. Press play to watch Viterbi fill it in.")
    explain.panel(explain.why, tokenizer, current.text)()


def pieces() -> None:
    tables.show("pieces", piece_table.columns(run, step))


code = textbook.panel(
    unigram,
    "This is all of Unigram. Its first lines say where the fast trainer behind this page differs.",
)
widgets.tabs(
    params.UNIGRAM_TAB,
    {
        "lattice": ("The lattice", lattice),
        "sample": ("Sampling", explain.panel(explain.vary, tokenizer, current.text)),
        "pieces": ("All pieces of this round", pieces),
    }
    | code,
)
