"""Tokens are morphemes only by accident."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, combinations
from math import dist
from typing import NamedTuple

import streamlit as st

from bpe_core.algorithms.run import Run
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import Child, h, plural, table
from bpe_core.metrics.comparison import STANDARD_ERRORS, common_sizes, word_cuts
from bpe_core.metrics.measures import ratio
from bpe_core.metrics.verdicts import Contest, Contestant, alphabet_handicaps
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui import samples
from bpe_ui.drawing import charts, verdicts
from bpe_ui.drawing.captions import SCORES
from bpe_ui.drawing.table_files import by_column
from bpe_ui.drawing.text import word_chips
from bpe_ui.drawing.verdicts import percent, verdict
from bpe_ui.lessons.experiments.bench import Bench, assumed, in_sentences, real_model
from bpe_ui.lessons.experiments.rare_words import fragmentation
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state.models import Subject, trained
from bpe_ui.state.settings import TITLES
from bpe_ui.widgets import downloads
from bpe_ui.widgets.messages import aside, draw, finding

QUESTION = "Do the cuts fall between morphemes, the parts that carry meaning?"
MORPHEME_SIZE = 2_000


class WordScore(NamedTuple):
    cuts: int
    hits: int  # cuts that fall on a morpheme boundary
    boundaries: int
    lucky: float  # the hits to expect from as many cuts made at random


@dataclass(frozen=True)
class MorphemeScore:
    words: list[WordScore]
    lost: float = 0.0

    @cached_property
    def total(self) -> WordScore:
        return WordScore._make(map(sum, zip(*self.words, strict=True)))

    @property
    def precision(self) -> float:
        """The share of cuts that fall on a morpheme boundary."""
        return ratio(self.total.hits, self.total.cuts)

    @property
    def recall(self) -> float:
        """The share of morpheme boundaries that are cut."""
        return ratio(self.total.hits, self.total.boundaries)

    @property
    def chance(self) -> float:
        """The precision of as many cuts in each word, made at random."""
        return ratio(self.total.lucky, self.total.cuts)

    @property
    def lead(self) -> int:
        """Over chance, in points: the difference of the two percentages as they are shown."""
        return round(100 * self.precision) - round(100 * self.chance)

    @property
    def influences(self) -> list[float]:
        """How far each word moves the lead, in points. Their squares add up to its variance."""
        lead, cuts = self.precision - self.chance, self.total.cuts
        return [100 * ratio(w.hits - w.lucky - lead * w.cuts, cuts) for w in self.words]


@shared_regex_budget()
def morpheme_score(tokenizer: Tokenizer, labelled: Sequence[str]) -> MorphemeScore:
    """`labelled` holds words such as `un-help-ful`."""
    words, scores = [entry.replace("-", "") for entry in labelled], []
    for entry, word in zip(labelled, words, strict=True):
        true = set(accumulate(map(len, entry.split("-")[:-1])))
        made = word_cuts(tokenizer, word)
        lucky = ratio(len(made) * len(true), len(word) - 1)
        scores.append(WordScore(len(made), len(made & true), len(true), lucky))
    return MorphemeScore(scores, fragmentation(tokenizer, words).lost)


def morpheme_contest(scores: Mapping[str, MorphemeScore]) -> Contest:
    """Leads over chance. The noise is the widest gap that the choice of words could explain."""
    entries = [Contestant(name, score.lead, score.lost) for name, score in scores.items()]
    contest = Contest(entries, more_is_better=True)
    # All cut the same words, so a gap's standard error comes from word-by-word differences.
    influences = [scores[entry.name].influences for entry in contest.ranked]
    error = max((dist(one, other) for one, other in combinations(influences, 2)), default=0)
    return replace(contest, noise=round(STANDARD_ERRORS * error))


def fair_sizes(runs: Sequence[Run], wanted: int) -> list[int]:
    """One size for all, near the wanted one. If they share none, each one's nearest."""
    if common := common_sizes(runs):
        wanted = min(max(wanted, common[0]), common[-1])
    return [run.nearest(wanted) for run in runs]


def sentence(contest: Contest, scores: Mapping[str, MorphemeScore]) -> str:
    said = verdict(contest, "the largest lead over chance")
    if not contest.ranked:
        return said
    recalls = [scores[entry.name].recall for entry in contest.ranked]
    least, most = percent(min(recalls)), percent(max(recalls))
    who = "They find" if recalls[1:] else f"{contest.ranked[0].name} finds"
    share = least if least == most else f"from {least} to {most}"
    return in_sentences(
        "Each figure is how many points a tokenizer's cuts score above chance.",
        said,
        f"{who} {share} of the boundaries between morphemes.",
    )


def _rivals(bench: Bench) -> tuple[list[Subject], list[str]]:
    """Every algorithm at one size, under its caption, and whatever is unfair to any of them."""
    corpus, settings = bench.prose(), bench.settings
    trainings = [settings.rival(algorithm, corpus) for algorithm in TITLES]
    with bench.heading:
        runs = [cached.run(training) for training in trainings]
    sizes = fair_sizes(runs, MORPHEME_SIZE)
    score = f"WordPiece's score is “{SCORES[settings.score]}”. "
    bench.caption(trainings[0], f"The algorithms share one corpus and one pipeline. {score}")
    handicaps = [*map(verdicts.handicap, alphabet_handicaps(runs, min(sizes)))]
    if settings.has_ratio_handicap:
        handicaps.append(verdicts.RATIO_HANDICAP)
    return [*map(trained, TITLES.values(), trainings, sizes)], handicaps


def _cut_words(subjects: Sequence[Subject], labelled: Sequence[str]) -> Child:
    rows = (
        [entry, *(word_chips(subject.tokenizer, entry.replace("-", "")) for subject in subjects)]
        for entry in labelled
    )
    return h("div.small", table(["Morphemes", *(subject.title for subject in subjects)], rows))


def show(bench: Bench) -> None:
    model = real_model("The three trained here")
    subjects, unfair = _rivals(bench)
    if model:
        is_taken = model.title in TITLES.values()
        subjects.append(model._replace(title=f"{model.title} (file)") if is_taken else model)
        unfair.append(f"{model.title} was trained elsewhere, with its own text and size.")
    labelled = samples.morphemes()
    scores = {
        s.title: RESULTS.remember(
            ("morphemes", s.key), partial(morpheme_score, s.tokenizer, labelled)
        )
        for s in subjects
    }
    contest = morpheme_contest(scores)
    finding(" ".join([sentence(contest, scores), *unfair]), assumed(model))
    names = [verdicts.marked(entry.name, entry) for entry in contest.entries]
    sizes = [subject.tokenizer.vocab_size for subject in subjects]
    precision, chance = [s.precision for s in scores.values()], [s.chance for s in scores.values()]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        series = {"Its cuts": precision, "Chance": chance}
        chart = charts.bars(names, series, "Cuts on a morpheme boundary", ".0%")
        downloads.chart(chart.update_yaxes(tickformat=".0%"), "Cuts on morpheme boundaries")
    with right:
        draw(_cut_words(subjects, labelled[5::30]))
    head = ["Vocabulary size", "Cuts on a boundary (precision)", "Chance", "Lead, in points"]
    rows = (
        [name, f"{size:,}", f"{s.precision:.0%}", f"{s.chance:.0%}", str(s.lead), f"{s.recall:.0%}"]
        for name, size, s in zip(names, sizes, scores.values(), strict=True)
    )
    draw(table(["Tokenizer", *head, "Boundaries found (recall)"], rows))
    aside(
        f"Measured on {len(labelled)} model-labelled English words. Chance is the score for as many"
        " cuts, made at random places. ",
        f"With only {plural(len(labelled), 'word')}, a gap of up to"
        f" {plural(int(contest.noise), 'point')} between two tokenizers can be luck."
        * bool(contest.noise),
        f" {verdicts.LOST_KEY}" if contest.left_out else "",
    )
    head = ["Tokenizer", "Vocabulary size", "Its cuts", "As many cuts at random"]
    figures = (
        (name, size, s.precision, s.chance, s.recall, s.lost)
        for (name, s), size in zip(scores.items(), sizes, strict=True)
    )
    columns = by_column([*head, "Boundaries found", verdicts.LOST_COLUMN], figures)
    downloads.csv_button("morphemes", columns)
