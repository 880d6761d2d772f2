"""Rare words, names and typos fall into more pieces."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import streamlit as st

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import table
from bpe_core.metrics.comparison import in_context, letter_words
from bpe_core.metrics.measures import lost_ignoring_case, ratio
from bpe_core.metrics.verdicts import Contestant
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui.drawing import charts, verdicts
from bpe_ui.drawing.table_files import by_column
from bpe_ui.drawing.text import segmented
from bpe_ui.drawing.verdicts import LOST_KEY, marked
from bpe_ui.lessons.experiments.bench import Bench, assumed, in_sentences, real_model
from bpe_ui.server.shared import RESULTS
from bpe_ui.widgets import downloads
from bpe_ui.widgets.messages import aside, draw, finding

QUESTION = "What happens to rare words, names and typos?"
BAND_WORDS = 400  # the most that are measured in one band
PROBES = {
    "After a space": " tomorrow",
    "With no space": "tomorrow",
    "Capital": " Tomorrow",
    "All capitals": " TOMORROW",
    "A typo": " tomorow",
    "A name": " Oluwaseun",
    "A URL": " example.com/tax?id=7",
}


@shared_regex_budget()
def fragmentation(tokenizer: Tokenizer, words: Sequence[str], name: str = "") -> Contestant:
    """Tokens per word."""
    ids = [id for word in words for id in in_context(tokenizer, word)]
    return Contestant(
        name, ratio(len(ids), len(words)), lost_ignoring_case(tokenizer, " ".join(words), ids)
    )


@shared_regex_budget()
def long_tail(tokenizer: Tokenizer, words: Mapping[str, int]) -> dict[int, Contestant]:
    """Tokens per word, for words seen 1, 2-3, 4-7, ... times, keyed by each band's lower end."""
    bands = defaultdict(list)
    for word, count in words.items():
        bands[1 << (count.bit_length() - 1)].append(word)
    return {
        low: fragmentation(tokenizer, band[:: 1 + len(band) // BAND_WORDS])
        for low, band in sorted(bands.items())
    }


def _band(low: int) -> str:
    return "once" if low == 1 else f"{low:,} to {2 * low - 1:,} times"


def sentence(title: str, bands: Mapping[int, Contestant]) -> str:
    if not bands:
        return "This corpus has no words made of letters. Choose another."
    rarest, commonest = min(bands), max(bands)
    rare, common = (marked(f"{bands[low].value:.1f}", bands[low]) for low in (rarest, commonest))
    if rarest == commonest:
        said = (
            f"Every word of this corpus occurs {_band(rarest)}, so none is much rarer than"
            f" another. {title} uses {rare} tokens per word."
        )
    else:
        said = (
            f"{title} uses {rare} tokens per word for the corpus's rarest words (seen"
            f" {_band(rarest)}), and {common} for its commonest (seen {_band(commonest)})."
        )
    return in_sentences(said, LOST_KEY if any(entry.lost_text for entry in bands.values()) else "")


def show(bench: Bench) -> None:
    model, corpus = real_model(), bench.prose()
    subject = bench.introduce(model)
    tokenizer, key = subject.tokenizer, ("tail", subject.key, corpus)
    bands = RESULTS.remember(key, lambda: long_tail(tokenizer, letter_words(corpus)))
    finding(sentence(subject.title, bands), assumed(subject))
    if not bands:
        return
    values = [entry.value for entry in bands.values()]
    left, right = st.columns(2, gap="medium")
    with left:
        chart = charts.figure(
            "Times the word occurs in the corpus",
            "Tokens per word",
            log_x=True,
            yaxis_rangemode="tozero",
        )
        charts.line(chart, list(bands), values, "Tokens per word")
        for low, entry in bands.items():
            if entry.lost_text:
                charts.mark(chart, low, entry.value, verdicts.LOST_MARK)
        downloads.chart(chart, "Fragmentation against word frequency")
    with right:
        draw(table([], ([kind, segmented(tokenizer, probe)] for kind, probe in PROBES.items())))
    aside(
        f"The words come from {bench.corpus_title}",
        ", which the tokenizer was trained on. " if subject.training else ". ",
        "A word here is a run of up to 40 letters. Each point is the mean for up to"
        f" {BAND_WORDS} words that occur once, 2 to 3 times, 4 to 7 times, and so on.",
    )
    head = "Occurs at least", "Tokens per word", verdicts.LOST_COLUMN
    rows = ((low, entry.value, entry.lost) for low, entry in bands.items())
    downloads.csv_button("long-tail", by_column(head, rows))
