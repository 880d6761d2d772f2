"""Where do the three disagree, and which does better here?"""

from dataclasses import replace

import streamlit as st

from bpe_core.analysis.comparison import compare, in_context
from bpe_core.analysis.measures import MOST_UNKNOWN
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.token import Token
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.tasks import ALGORITHMS, Training
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding, note
from bpe_ui.render import charts
from bpe_ui.render.aligned import ALIGNED, aligned
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import h, leaders, listed, table
from bpe_ui.session import components, visits, widgets
from bpe_ui.toolbar import toolbar
from bpe_ui.toolbar.settings_form import SCORES

NAMES = list(ALGORITHMS.values())
DIFFERENCES = [
    ["Starts from", "Single symbols", "Single symbols, with ## inside a word", "Many substrings"],
    [
        "Chooses by",
        "Merging the most frequent pair",
        "Merging the pair with the best score",
        "Pruning the pieces that are missed least",
    ],
    [
        "Encodes by",
        "Replaying the merges in order",
        "Longest match first",
        "The most probable path (Viterbi)",
    ],
    [
        "Spaces, usually",
        "Lead the next word (Ġ)",
        "Dropped; ## marks no space",
        "Become the symbol ▁",
    ],
    [
        "Trade-off",
        "Simple and fast, but greedy",
        "Needs no merge list, but one gap makes a word unknown",
        "Has probabilities and can sample, but trains slowly",
    ],
]

current = toolbar.show("Where do the three disagree?", "speeches-100k")
train, held = cached.held_out(current.corpus)
controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
usual = visits.flag("usual")
trainings = [current.rival(algorithm, train, usual=usual) for algorithm in ALGORITHMS]
with controls:
    widgets.select("WordPiece's score", "score", SCORES, current.score, width=170)
    widgets.toggle(
        "Each with its usual pipeline",
        "usual",
        help=(
            "GPT-2's for BPE, BERT's for WordPiece and SentencePiece's for Unigram. When off, all"
            " three split the text alike."
        ),
    )
text = components.text_box("Your text", current.text, rows=1)

# One size for all three: it must lie above every alphabet, and within what each can supply.
runs = [cached.run(training) for training in trainings]
sizes = range(max(run.sizes[0] for run in runs), min(run.sizes[-1] for run in runs) + 1)
if sizes:
    with controls:
        size = widgets.size("size", min(2_000, sizes[len(sizes) // 2]), sizes)
    if (asked := visits.number("size", size, 0, MAX_VOCAB_SIZE)) != size:
        aside(
            f"A size of {asked:,} is out of reach: all three can do {sizes[0]:,} to {sizes[-1]:,}"
            " on this corpus."
        )
else:
    size = sizes.stop - 1
    spans = "; ".join(f"{r.algorithm} {r.sizes[0]:,} to {r.sizes[-1]:,}" for r in runs)
    note(
        f"No one size suits all three here ({spans}), so each takes its nearest to {size:,}, and"
        " the comparison is not fair. Use a larger corpus, or characters in place of bytes."
    )
trainings = [replace(t, size=run.nearest(size)) for t, run in zip(trainings, runs, strict=True)]
timed = [cached.timed_run(training) for training in trainings]
tokenizers = [cached.sized(training, training.size or size) for training in trainings]

draw(aligned(list(zip(NAMES, tokenizers, strict=True)), text))
aside(
    "≠ marks a stretch that they cut differently.",
    f" Only the first {ALIGNED} characters are shown." * (len(text) > ALIGNED),
)

key, heavy = ("compare", trainings, held), train.stored > 150_000
result = cached.compute("Measuring…", key, compare, tokenizers, train, held or train, heavy=heavy)
measured = dict(zip(NAMES, result.measures, strict=True))
packing = {
    name: each.bytes_per_token for name, each in measured.items() if each.unknown <= MOST_UNKNOWN
}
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
        "Training time": [f"{seconds:.2f} s" for _, seconds in timed],
    }
    tables.small("comparison", columns)


def words() -> None:
    if not result.disputed:
        return finding("They cut every common word of the corpus alike.")
    rows = (
        [h("bdi", word), *(Chips.of(t).text(in_context(t, word)) for t in tokenizers)]
        for word in result.disputed
    )
    return draw(table(["Word", *NAMES], rows))


def vocabularies() -> None:
    plain = Chips([])
    rows = (
        [
            name,
            *(f"{share:.0%}" for share in overlap),
            f"{len(only):,}",
            h("div.chips", (plain.chip(Token(piece)) for piece in only[:12])),
        ]
        for name, overlap, only in zip(NAMES, result.overlap, result.only, strict=True)
    )
    draw(table(["Pieces of", *(f"also in {name}" for name in NAMES), "Its alone", "Such as"], rows))
    aside("Pieces are compared without their markers and leading spaces.")
    lengths = {
        name: [
            sum(n for length, n in counted.items() if min(length, 12) == band)
            for band in range(1, 13)
        ]
        for name, counted in zip(NAMES, result.lengths, strict=True)
    }
    chart = charts.bars([*map(str, range(1, 12)), "12+"], lengths, "Pieces", "").update_xaxes(
        title_text="Length in bytes"
    )
    tables.chart(chart, "Lengths of the pieces")


def sentencepiece() -> None:
    finding(
        "SentencePiece is not a fourth algorithm. It is a way to handle raw text around BPE or "
        "Unigram: a space is just the symbol ▁, so nothing needs to be split into words first."
    )
    sentence = widgets.line(
        "Japanese has no spaces. Try it:",
        "word",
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
    {
        "scores": ("Scores", scores),
        "words": ("Most disputed words", words),
        "vocabularies": ("Vocabularies", vocabularies),
        "differences": ("How they differ", lambda: draw(table(["", *NAMES], DIFFERENCES, "prose"))),
        "sentencepiece": ("And SentencePiece?", sentencepiece),
    }
)
