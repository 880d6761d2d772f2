"""The same meaning costs more tokens in some languages."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from bpe_core.algorithms.run import Run, Training
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import h, listed_text, plural, table
from bpe_core.errors import check_size
from bpe_core.metrics.measures import lost_ignoring_case, ratio, unknowns
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui import samples
from bpe_ui.drawing import captions, charts
from bpe_ui.drawing.table_files import by_column
from bpe_ui.drawing.text import segmented
from bpe_ui.drawing.verdicts import LOST_COLUMN, LOST_KEY, marked, percent
from bpe_ui.lessons.experiments.bench import NO_TOOLBAR, Bench, assumed, in_sentences, real_model
from bpe_ui.parallel_text import read_parallel
from bpe_ui.server import cached
from bpe_ui.server.cache import digest
from bpe_ui.server.limits import MAX_TEXT_BYTES
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.state.contents import File
from bpe_ui.state.models import Subject
from bpe_ui.widgets import downloads, presenting
from bpe_ui.widgets.controls import slider
from bpe_ui.widgets.messages import aside, draw, finding
from bpe_ui.widgets.own_tokenizers import extend_button
from bpe_ui.widgets.uploads import kept_uploads, one_file

QUESTION = "Does the same meaning cost the same in every language?"
BUDGET = 400  # merges
SHOWN = 200  # characters of the example
UPLOAD = "parallel"


Parallel = Mapping[str, Sequence[str]]  # the same passages in each language


def split_parallel(table: Parallel) -> tuple[Parallel, Parallel]:
    """Two passages of every three to train on, and the third to measure on."""
    train = {
        name: [s for i, s in enumerate(column) if i % 3 != 2] for name, column in table.items()
    }
    return train, {name: column[2::3] for name, column in table.items()}


def base_language(table: Parallel) -> str:
    """English, or else the first."""
    return next((name for name in table if name.lower() in ("english", "en")), next(iter(table)))


def language_mix(table: Parallel, favoured: str, percent: int) -> Corpus:
    """`percent` of the passages are in one language; the others share the rest equally."""
    counts: Counter[str] = Counter()
    for name, column in table.items():
        for passage in column:
            counts[passage] += percent * (len(table) - 1) if name == favoured else 100 - percent
    return Corpus(counts=dict(+counts))


@dataclass(frozen=True)
class Parity:
    base: str
    tokens: dict[str, int]
    unknown: dict[str, float]  # shares of those tokens
    lost: dict[str, float]  # shares of the text

    def entry(self, name: str) -> Contestant:
        """Its tokens, relative to the base language's."""
        return Contestant(name, ratio(self.tokens[name], self.tokens[self.base]), self.lost[name])

    @property
    def entries(self) -> list[Contestant]:
        """The cheapest first."""
        return [self.entry(name) for name in sorted(self.tokens, key=self.tokens.__getitem__)]

    @property
    def has_fair_base(self) -> bool:
        """If the base language's text is lost, no ratio means anything."""
        return not self.entry(self.base).lost_text

    @property
    def most_costly(self) -> Contest:
        others = [entry for entry in self.entries if entry.name != self.base]
        return Contest(others, more_is_better=True, decimals=1)


@shared_regex_budget()
def parity(tokenizer: Tokenizer, table: Parallel) -> Parity:
    ids = {
        name: [id for passage in column for id in tokenizer.encode(passage)]
        for name, column in table.items()
    }
    return Parity(
        base_language(table),
        {name: len(ids[name]) for name in table},
        {name: ratio(unknowns(tokenizer, ids[name]), len(ids[name])) for name in table},
        {name: lost_ignoring_case(tokenizer, " ".join(table[name]), ids[name]) for name in table},
    )


class Sharing(NamedTuple):
    """What one language pays for sharing its merges with others."""

    merges: int
    alone: int  # tokens
    shared: int
    merges_to_match: int | None  # that the shared run needs to do as well, if it ever does


@shared_regex_budget()
def sharing(alone: Run, shared: Run, passages: Sequence[str]) -> Sharing:
    def tokens(run: Run, step: int) -> int:
        tokenizer = run.tokenizer(step)
        return sum(len(tokenizer.encode(passage)) for passage in passages)

    merges, steps = alone.last_step, range(shared.last_step + 1)
    goal = tokens(alone, merges)
    # A merge never makes a text longer, so the first step that is good enough can be bisected.
    enough = bisect_left(steps, True, key=lambda step: tokens(shared, step) <= goal)
    return Sharing(merges, goal, tokens(shared, merges), enough if enough in steps else None)


def no_base(found: Parity) -> str:
    lost = percent(found.lost[found.base])
    return (
        f"There is no fair comparison: {lost} of the {found.base} text, not counting spaces, is"
        " lost in its tokens."
    )


def sentence(found: Parity) -> str:
    if not found.has_fair_base:
        return no_base(found)
    contest, base = found.most_costly, found.base
    left_out = ""
    if lost := [entry.name for entry in contest.left_out]:
        left_out = (
            f"{listed_text(lost)} {'are' if lost[1:] else 'is'} left out: the tokenizer loses part"
            " of the text."
        )
    if not contest.leaders:
        return in_sentences(f"No language can be fairly compared with {base}.", left_out)
    top, *tied = contest.leaders
    names = listed_text([entry.name for entry in contest.leaders])
    counts = "" if tied else f" ({found.tokens[top.name]:,} against {found.tokens[base]:,})"
    said = (
        f"{names} {'each need' if tied else 'needs'} {top.value:.1f}× the tokens of {base} for"
        f" the same meaning{counts}."
    )
    none_more = "No other language here needs more." if top.value <= 1 else ""
    return in_sentences(said, none_more, left_out)


def _table(data: bytes, name: str) -> dict[str, list[str]]:
    check_size(name, len(data), MAX_TEXT_BYTES, "Use fewer sentences.")
    return RESULTS.remember(("parallel", digest(data)), lambda: read_parallel(data, name))


def _own_file() -> File | None:
    """Above the result, so that a refusal is read before the chart that it did not change."""
    is_refused, file = UPLOAD in session.current().problems, kept_uploads(UPLOAD)
    with st.container(key="own-sentences").expander(
        "Use your own sentences", expanded=is_refused or bool(file)
    ):
        one_file("A CSV table with a column for each language", UPLOAD, _table, 1)
        if is_refused and not file:
            aside("Your file was not used. The result below is still for the built-in text.")
    return file


def _offer_cure(model: Subject | None, language: str) -> None:
    """Only BPE can be extended. A visitor's table may have a language that no sample has."""
    base = session.raw(params.SUBJECT) if model and model.tokenizer.algorithm == "BPE" else None
    pupil = "this tokenizer" if base else "a tokenizer"
    sample = samples.BY_LANGUAGE.get(language)
    label = f"Teach {pupil} {language if sample else 'a new language'}"
    extend_button(label, base or "own", sample)


def _example(tokenizer: Tokenizer, test: Parallel, base: str, other: str) -> None:
    """The shortest row, in both languages."""
    row = min(range(len(test[other])), key=lambda row: len(test[other][row]))
    texts = {name: test[name][row] for name in (base, other)}
    rows = ([h("bdi", name), segmented(tokenizer, text[:SHOWN])] for name, text in texts.items())
    draw(table([], rows))
    if any(len(text) > SHOWN for text in texts.values()):
        aside(f"Only the first {SHOWN} characters of this example are drawn. All were counted.")


def show(bench: Bench) -> None:
    controls = st.container(horizontal=True, gap="medium")
    file = _own_file()
    passages = _table(file.data, file.name) if file else samples.parallel()
    source = f"“{file.name}”" if file else samples.PARALLEL_TITLE
    unit = "row" if file else "paragraph"
    base = base_language(passages)
    train, test = split_parallel(passages)
    with controls:
        model = real_model("Trained on a mix")
        favoured = "English" if base == "English" else "the base language"  # a label is Markdown
        label = f"Share of {favoured} in the training mix"
        share = 0 if model else slider(label, params.MIX, format="%d%%")
    if model:
        tokenizer = bench.introduce(model).tokenizer
    else:
        mix = Training("bpe", language_mix(train, base, share), CONVENTIONS["minbpe"], BUDGET)
        with bench.heading:
            run = cached.run(mix)
        tokenizer = run.tokenizer()
        bench.about(
            f"{NO_TOOLBAR}BPE with {plural(run.last_step, 'merge')}, trained on {source},"
            f" {captions.how_trained(mix)}. In the mix, {share}% of the {unit}s are in {base}."
        )
    if presenting.hides_answer(
        f"Which of these needs the most tokens? {listed_text(sorted(test))}."
    ):
        return
    found = parity(tokenizer, test)
    entries = found.entries
    finding(sentence(found), assumed(model))
    names = [marked(entry.name, entry) for entry in entries]
    relative = [entry.value for entry in entries]
    axis = charts.literal(f"Tokens, relative to {base}")
    chart = charts.bars(names, {"Tokens": relative}, axis, ".1f")
    downloads.chart(chart.update_layout(height=280, margin_t=15), "Tokens by language")
    if any(entry.lost_text for entry in entries):
        aside(LOST_KEY)
    aside(
        f"Measured on {plural(len(test[base]), unit)} of {source}: every third one. ",
        "" if model else "The tokenizer was trained only on the others. ",
        "" if file else samples.PARALLEL_NOTE,
    )
    most_costly = (found.most_costly.leaders or found.most_costly.left_out)[0].name
    _example(tokenizer, test, base, most_costly)
    _offer_cure(model, most_costly)
    rows = ((marked(e.name, e), found.tokens[e.name], e.value, e.lost) for e in entries)
    head = "Language", "Tokens", "Relative", LOST_COLUMN
    downloads.csv_button("languages", by_column(head, rows))
