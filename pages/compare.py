"""Where do BPE, WordPiece and Unigram disagree, and which does better on this corpus?"""

from dataclasses import replace

import streamlit as st

from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.chips import visible
from bpe_core.display.markup import listed, plural, table
from bpe_core.metrics.comparison import COMMON_WORDS, common_sizes, compare
from bpe_core.metrics.measures import Length, lines_of
from bpe_core.metrics.verdicts import Contest, Contestant, alphabet_handicaps
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.drawing import captions, comparison, verdicts
from bpe_ui.drawing.captions import SCORES
from bpe_ui.drawing.text import segmented
from bpe_ui.server import cached, waiting
from bpe_ui.state import params, session
from bpe_ui.state.settings import TITLES
from bpe_ui.widgets import controls, downloads, presenting, text_boxes, toolbar, typed_text
from bpe_ui.widgets.messages import aside, draw, finding, note
from bpe_ui.widgets.text_pictures import algorithm_rows

NAMES = list(TITLES.values())
DEMO_SIZE = 300

question = f"Compare {listed(NAMES)}"
current = toolbar.show(
    question, "speeches-100k", unused=[params.MERGES.name], with_caption=False, is_comparing=True
)
about = st.container()
with presenting.stage():
    text = text_boxes.text_box(current.text, rows=1)
    picture = st.container()
control_row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
size_controls = control_row.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with control_row.popover("More options"):
    controls.select("WordPiece scores pairs by", params.SCORE, SCORES, current.score)
    usual = controls.toggle("Give each algorithm its usual split and alphabet", params.USUAL)
    aside("They are GPT-2's for BPE, BERT's for WordPiece and SentencePiece's for Unigram.")
train, held = cached.held_out(current.corpus)
trainings = [current.rival(algorithm, train, usual=usual) for algorithm in ALGORITHMS]
with about:
    how = (
        "each in its usual way"
        if usual
        else captions.how_trained(trainings[0], current.named_convention(params.HOME_PAGE))
    )
    toolbar.caption(current, how + captions.KEPT_BACK * bool(held))

with picture:
    runs = [cached.run(training) for training in trainings]
    sizes = common_sizes(runs)
    if sizes:
        with size_controls:
            size = controls.size(params.COMMON_SIZE, min(2_000, sizes[len(sizes) // 2]), sizes)
        if (asked := session.number(params.COMMON_SIZE, size)) != size:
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

    typed_text.show(algorithm_rows(list(zip(NAMES, tokenizers, strict=True))), text, rows=picture)

    key, heavy = ("compare", trainings, held), train.stored > 150_000
    result = waiting.compute(
        "Measuring…", key, compare, tokenizers, train, held or train, heavy=heavy
    )
    entries = [
        Contestant(name, each.bytes_per_token, each.lost_ignoring_case)
        for name, each in zip(NAMES, result.measures, strict=True)
    ]
    where = (
        "the tenth that was kept out of training"
        if held
        else "the training text, since it is too small to keep any out"
    )
    contest = Contest(entries, more_is_better=True, decimals=2)
    if held:
        contest = contest.with_margins(result.margins)
    if sizes:
        finding(
            f"Measured at a vocabulary of {size:,}, on {where}. ",
            verdicts.verdict(contest, "the most bytes per token"),
            verdicts.margin(contest),
        )
    else:
        finding(f"Measured on {where}. Their sizes differ, so there is no fair winner.")
    toolbar.offer_bytes(zip(trainings, result.measures, strict=True), params.USUAL)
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
    measures, length = result.measures, Length.of(held or train)
    columns = {
        "Algorithm": NAMES,
        "Bytes per token": [verdicts.marked(f"{each.value:.2f}", each) for each in entries],
        f"Tokens per {length.unit}": [
            verdicts.marked(verdicts.per_unit(each.tokens, length), entry)
            for each, entry in zip(measures, entries, strict=True)
        ],
        "Unknown tokens": [f"{each.unknown_rate:.2%}" for each in measures],
        "Vocabulary used": [f"{each.used:.0%}" for each in measures],
        "Lines that decode exactly": [*map(verdicts.percent, result.round_trips)],
        "Training time": [f"{each:.2f} s" for each in seconds],
    }
    draw(table(list(columns), zip(*columns.values(), strict=True)))
    downloads.csv_button("comparison", columns)
    tried = plural(lines_of(held or train).total(), verdicts.line_or_word(train))
    aside(
        f"Decoding is tried on all of the measured text: {tried}.",
        " Training time is processor time, so it leaves out any waiting.",
        f" {verdicts.LOST_KEY}" if contest.left_out else "",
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
    downloads.chart(comparison.piece_lengths(NAMES, result), "Lengths of the pieces")


def sentencepiece() -> None:
    finding(
        "SentencePiece is not another algorithm. It is a library that runs BPE or Unigram on raw "
        "text. It writes each space as the symbol ▁, so decoding can put the spaces back with no "
        "rules for any language. It still starts a new word at each ▁, and it usually turns"
        " repeated spaces and line ends into one space."
    )
    story = samples.SAMPLES["story"]
    sentence = controls.line("Try it", params.WORD, story.text, live=True, max_chars=200)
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


controls.tabs(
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
