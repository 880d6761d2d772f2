"""Where do the three disagree, and which does better here?"""

from dataclasses import replace

import streamlit as st

from bpe_core.analysis.comparison import common_sizes, compare
from bpe_core.base.run import Training
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.token import Token
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding, note
from bpe_ui.render.aligned import ALIGNED, aligned
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import h, leaders, listed, table
from bpe_ui.render.prose.labels import SCORES
from bpe_ui.render.results import comparison
from bpe_ui.session import params, visits
from bpe_ui.session.bound import components, widgets
from bpe_ui.session.settings import TITLES
from bpe_ui.toolbar import toolbar

NAMES = list(TITLES.values())

question = f"Compare {listed(NAMES)}"
current = toolbar.show(question, "speeches-100k", unused=[params.MERGES.name])
text = components.text_box(current.text, rows=1)
picture = st.container()
controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
size_controls = controls.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls.popover("More options"):
    widgets.select("WordPiece scores pairs by", params.SCORE, SCORES, current.score)
    usual = widgets.toggle("Give each algorithm its usual split and alphabet", params.USUAL)
    aside("They are GPT-2's for BPE, BERT's for WordPiece and SentencePiece's for Unigram.")
train, held = cached.held_out(current.corpus)
trainings = [current.rival(algorithm, train, usual=usual) for algorithm in ALGORITHMS]

with picture:
    runs = [cached.run(training) for training in trainings]
    sizes = common_sizes(runs)
    if sizes:
        with size_controls:
            size = widgets.size(params.COMMON_SIZE, min(2_000, sizes[len(sizes) // 2]), sizes)
        if (asked := visits.number(params.COMMON_SIZE, size)) != size:
            aside(
                f"A size of {asked:,} is out of reach: all three can do {sizes[0]:,} to "
                f"{sizes[-1]:,} on this corpus."
            )
    else:
        size = sizes.stop - 1
        spans = "; ".join(f"{r.algorithm} {r.sizes[0]:,} to {r.sizes[-1]:,}" for r in runs)
        note(
            f"No one size suits all three here ({spans}), so each takes its nearest to {size:,},"
            " and the comparison is not fair. Use a larger corpus, or characters in place of"
            " bytes."
        )
    trainings = [replace(t, size=run.nearest(size)) for t, run in zip(trainings, runs, strict=True)]
    seconds = [cached.run(training).seconds for training in trainings]
    tokenizers = [cached.sized(training, training.size or size) for training in trainings]

    draw(aligned(list(zip(NAMES, tokenizers, strict=True)), text))
    aside(
        "≠ marks a stretch that they cut differently.",
        f" Only the first {ALIGNED} characters are shown." * (len(text) > ALIGNED),
    )

    key, heavy = ("compare", trainings, held), train.stored > 150_000
    result = cached.compute(
        "Measuring…", key, compare, tokenizers, train, held or train, heavy=heavy
    )
    measured = dict(zip(NAMES, result.measures, strict=True))
    packing = {name: each.bytes_per_token for name, each in measured.items() if each.is_fair}
    lossy = [name for name, share in zip(NAMES, result.round_trips, strict=True) if share < 1]
    finding(
        "On held-out text (a tenth, kept out of training), "
        if held
        else "This corpus is too small to hold any out. On the training text, ",
        leaders(packing, max, "the most bytes per token", "{:.2f}")
        if len(packing) > 1
        else "there is no fair winner",
        (
            f". {name} is left out: {measured[name].unknown:.0%} of its tokens are unknown"
            for name in NAMES
            if name not in packing
        ),
        [
            ". Not every line comes back exactly from ",
            listed(lossy),
            ", and losing text makes it shorter.",
        ]
        if lossy
        else ". All three give back every line tested exactly.",
    )


def scores() -> None:
    measures = result.measures
    columns = {
        "Algorithm": NAMES,
        "Bytes per token": [f"{each.bytes_per_token:.2f}" for each in measures],
        "Tokens per word": [f"{each.tokens_per_word:.2f}" for each in measures],
        "Unknown tokens": [f"{each.unknown:.2%}" for each in measures],
        "Vocabulary used": [f"{each.used:.0%}" for each in measures],
        "Exact round trips": [f"{share:.0%}" for share in result.round_trips],
        "Training time": [f"{each:.2f} s" for each in seconds],
    }
    tables.small("comparison", columns)


def words() -> None:
    if not result.disputed:
        return finding("They cut every common word of the corpus alike.")
    return draw(comparison.disputed_words(dict(zip(NAMES, tokenizers, strict=True)), result))


def vocabularies() -> None:
    draw(comparison.overlap(NAMES, result))
    aside("Pieces are compared without their markers and leading spaces.")
    tables.chart(comparison.piece_lengths(NAMES, result), "Lengths of the pieces")


def sentencepiece() -> None:
    finding(
        "SentencePiece is not a fourth algorithm. It is a way to handle raw text around BPE or "
        "Unigram: a space is just the symbol ▁, so nothing needs to be split into words first."
    )
    sentence = widgets.line(
        "Japanese has no spaces. Try it:",
        params.WORD,
        samples.SAMPLES["japanese"].text,
        live=True,
        max_chars=200,
    )
    japanese, raw = samples.load("japanese"), CONVENTIONS["sentencepiece"]
    rows = [
        [
            "Split at spaces",
            h("div.chips", (Chips([]).chip(Token(w.encode())) for w in sentence.split())),
        ]
    ]
    for algorithm in ("bpe", "unigram"):
        training = Training(algorithm, japanese, raw)
        run = cached.run(training)
        tokenizer = cached.sized(training, run.nearest(run.smallest_size + 300))
        rows.append([f"SentencePiece with {run.algorithm}", segmented(tokenizer, sentence)])
    draw(table([], rows))
    aside(f"Both were trained just now on the Japanese sample, to {tokenizer.vocab_size:,} tokens.")


widgets.tabs(
    params.COMPARE_TAB,
    {
        "scores": ("Measurements", scores),
        "words": ("Words they disagree on", words),
        "vocabularies": ("Vocabularies", vocabularies),
        "differences": (
            "How they differ",
            lambda: draw(comparison.differences(ALGORITHMS.values())),
        ),
        "sentencepiece": ("What is SentencePiece?", sentencepiece),
    },
)
