"""How does Unigram get there by pruning?"""

import math
from dataclasses import replace

import streamlit as st

from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.compute import cached
from bpe_ui.compute.shared import JOBS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, note
from bpe_ui.panels import explain
from bpe_ui.player import mount
from bpe_ui.player.rounds import RoundReel
from bpe_ui.render.chips import Chips
from bpe_ui.session import visits, widgets
from bpe_ui.toolbar import toolbar

FITS = {"bayes": "SentencePiece's EM", "plain": "Plain EM", "none": "No EM"}

current = toolbar.show("How does Unigram get there by pruning?", "hug", "unigram")
training = current.training("unigram")
with st.container(horizontal=True, vertical_alignment="center"):
    em = widgets.switch(
        "Fitting", "em", FITS, "none" if training.seeds else "bayes", label_visibility="collapsed"
    )
    size = visits.number("size", 0, 0, MAX_VOCAB_SIZE) or None
    st.number_input(
        "Final size",
        0,
        MAX_VOCAB_SIZE,
        None,
        placeholder="Final size: alphabet",
        label_visibility="collapsed",
        width=230,
        **widgets.bind("size", size),
    )
    aside(
        "EM refits each piece's probability to how often it is used. The course skips it."
        if training.seeds
        else "EM refits each piece's probability to how often it is expected to be used."
    )
training = replace(training, em=em, size=size)
with st.container(key="above-player"):
    run = cached.run_as(UnigramRun, training)

reel = RoundReel(run, training)
step = mount.play(reel, current.text)
mount.offer_walkthrough(reel, f"Unigram on {current.sample.title}", step, current.text)
tokenizer = JOBS.remember(
    ("exact", training, step),
    lambda: run.sized(run.size_at(step), rounded=False),
    lambda t: 700 * t.vocab_size,
)

if training.seeds:
    counts = {
        run.pipeline.spell(t): int(n) for t, n in zip(run.tokens, run.seed_counts, strict=True)
    }
    total, p, ug = sum(counts.values()), counts["p"], counts["ug"]
    note(
        "Following the Hugging Face course? Its first figures for “pug” take 5/210 for p, a small "
        f"slip: its own table has {p}/{total}. So P(p, ug) = {p}/{total} × {ug}/{total} = "
        f"{p * ug / total**2:.5f}, which ties with P(pu, g)."
    )


def lattice() -> None:
    aside(f"With the pieces of round {step}. Press play to watch Viterbi fill it in.")
    explain.panel(explain.why, tokenizer, current.text)()


def pieces() -> None:
    now, chips = run.rounds[step], Chips(run.tokens, run.pipeline)
    kept = len(run.rounds[min(step + 1, run.last_step)].ids)
    columns: tables.Columns = {
        "Piece": [chips.label(id) for id in now.ids.tolist()],
        "Probability before EM": [math.exp(score) for score in now.before],
        "Probability after EM": [math.exp(score) for score in now.after],
        "Cost of removal": [cost if math.isfinite(cost) else None for cost in now.cost.tolist()],
        "Pruned": [place >= kept for place in range(len(now.ids))],
    }
    tables.show("pieces", columns)


widgets.tabs(
    {
        "lattice": ("The lattice", lattice),
        "sample": ("Sampling", explain.panel(explain.vary, tokenizer, current.text)),
        "pieces": ("All pieces of this round", pieces),
    }
)
