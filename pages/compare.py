"""Where do the three disagree, and which does better here?"""

from dataclasses import replace

import streamlit as st

from bpe_core.analysis.comparison import COMMON_WORDS, common_sizes, compare
from bpe_core.analysis.findings import Contest, Entry, alphabet_handicaps
from bpe_core.analysis.measures import lines_of
from bpe_core.base.run import Training
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding, note
from bpe_ui.live import picture as live
from bpe_ui.live.drawings import Rivals
from bpe_ui.render.chips import segmented, visible
from bpe_ui.render.markup import listed, plural, table
from bpe_ui.render.prose import captions, verdicts
from bpe_ui.render.prose.labels import SCORES
from bpe_ui.render.results import comparison
from bpe_ui.session import params, visits
from bpe_ui.session.bound import components, widgets
from bpe_ui.session.settings import TITLES
from bpe_ui.toolbar import toolbar

NAMES = list(TITLES.values())
DEMO_SIZE = 300

question = f"Compare {listed(NAMES)}"
current = toolbar.show(
    question, "speeches-100k", unused=[params.MERGES.name], with_caption=False, is_comparing=True
)
about = st.container()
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
with about:
    how = (
        "each in its usual way"
        if usual
        else captions.how(trainings[0], current.named_convention(params.HOME_PAGE))
    )
    toolbar.caption(current, how, part="nine tenths of " if held else "")

with picture:
    runs = [cached.run(training) for training in trainings]
    sizes = common_sizes(runs)
    if sizes:
        with size_controls:
            size = widgets.size(params.COMMON_SIZE, min(2_000, sizes[len(sizes) // 2]), sizes)
        if (asked := visits.number(params.COMMON_SIZE, size)) != size:
            aside(
                f"A size of {asked:,} is out of reach: all three can do {sizes[0]:,} to "
                f"{sizes[-1]:,} on this corpus. So {size:,} is used."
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

    live.show(Rivals(list(zip(NAMES, tokenizers, strict=True))), text, rows=picture)

    key, heavy = ("compare", trainings, held), train.stored > 150_000
    result = cached.compute(
        "Measuring…", key, compare, tokenizers, train, held or train, heavy=heavy
    )
    entries = [
        Entry(name, each.bytes_per_token, each.lost)
        for name, each in zip(NAMES, result.measures, strict=True)
    ]
    where = (
        "the tenth that was kept out of training"
        if held
        else "the training text, since it is too small to keep any out"
    )
    packing = Contest(entries, more_is_better=True, decimals=2)
    verdict = verdicts.verdict(packing, "the most bytes per token")
    finding(
        f"Measured on {where}. ",
        verdict if sizes else "Their sizes differ, so there is no fair winner.",
    )
    aside(verdicts.which_wordpiece(current.score))
    for each in alphabet_handicaps(runs, size):
        note(verdicts.handicap(each))
    if current.has_ratio_handicap and size > sizes.start:  # at that size it has made no merges
        note(verdicts.RATIO_HANDICAP)
    if dropping := [each.algorithm for each in tokenizers if each.pipeline.drops_whitespace]:
        aside(
            "With ", listed(dropping), ", the split drops whitespace, which then costs no tokens."
        )


def scores() -> None:
    measures = result.measures
    columns = {
        "Algorithm": NAMES,
        "Bytes per token": [verdicts.marked(f"{each.value:.2f}", each) for each in entries],
        "Tokens per word": [
            verdicts.marked(f"{each.tokens_per_word:.2f}", entry)
            for each, entry in zip(measures, entries, strict=True)
        ],
        "Unknown tokens": [f"{each.unknown:.2%}" for each in measures],
        "Vocabulary used": [f"{each.used:.0%}" for each in measures],
        "Lines that decode exactly": [*map(verdicts.percent, result.round_trips)],
        "Training time": [f"{each:.2f} s" for each in seconds],
    }
    tables.small("comparison", columns)
    tried = plural(lines_of(held or train).total(), verdicts.line_or_word(train))
    aside(
        f"Decoding is tried on all of the measured text: {tried}.",
        f" {verdicts.LOST_KEY}" if packing.left_out else "",
    )


def words() -> None:
    searched = f"the commonest words of the training text (up to {COMMON_WORDS:,})"
    if not result.disputed:
        return finding(f"They cut {searched} alike.")
    aside(f"Of {searched}, they disagree most on these.")
    return draw(comparison.disputed_words(dict(zip(NAMES, tokenizers, strict=True)), result))


def vocabularies() -> None:
    draw(comparison.overlap(NAMES, result))
    aside("Pieces are compared without their markers and leading spaces.")
    tables.chart(comparison.piece_lengths(NAMES, result), "Lengths of the pieces")


def sentencepiece() -> None:
    finding(
        "SentencePiece is not another algorithm. It is a library that runs BPE or Unigram on raw "
        "text. It writes each space as the symbol ▁, so decoding can put the spaces back with no "
        "rules for any language. It still starts a new word at each ▁, and it usually turns"
        " repeated spaces and line ends into one space."
    )
    story = samples.SAMPLES["story"]
    sentence = widgets.line("Try it", params.WORD, story.text, live=True, max_chars=200)
    ways = {
        "BPE that drops the spaces": ("bpe", "plain"),
        "SentencePiece with BPE": ("bpe", "sentencepiece"),
        "SentencePiece with Unigram": ("unigram", "sentencepiece"),
    }
    rows = []
    for title, (algorithm, convention) in ways.items():
        training = Training(algorithm, samples.load("story"), CONVENTIONS[convention])
        tokenizer = cached.sized(training, DEMO_SIZE)
        decoded = tokenizer.decode(tokenizer.encode(sentence))
        rows.append([title, segmented(tokenizer, sentence), visible(decoded)])
    draw(table(["", "Tokens", "Decoded again"], rows))
    aside(f"For this table, each was trained on {story.title}, to {DEMO_SIZE} tokens.")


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
