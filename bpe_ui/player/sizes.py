"""The timelines whose steps are vocabulary sizes: one for each question of that page."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.algorithms.run import Run
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, listed_text, plural
from bpe_core.metrics.costs import Cost
from bpe_core.metrics.measures import Measures, lost_ignoring_case
from bpe_core.metrics.modelling import LONG, SHORT, Modelled
from bpe_core.metrics.ngram import KneserNey
from bpe_core.metrics.verdicts import Contestant
from bpe_core.text.corpus import Corpus
from bpe_ui.drawing import charts, verdicts
from bpe_ui.drawing.captions import TEXT_TITLE
from bpe_ui.drawing.size_charts import BITS, Curve, bits_chart, cost_chart, size_chart
from bpe_ui.player.timeline import Frame, Timeline

WRITTEN, LIKELIEST = 30, 5  # tokens


class Series(NamedTuple):
    """One algorithm on one text, at each of the slider's sizes or the nearest that it has."""

    name: str
    text: Corpus
    measures: Sequence[Measures]

    @property
    def entry(self) -> Contestant:
        return Contestant(self.name, 0, self.measures[0].lost_ignoring_case)

    def values(self, curve: Curve) -> list[float | None]:
        return [curve.value(each, self.text) for each in self.measures]


@dataclass(eq=False)
class SizeTimeline(Timeline):
    unit = "Vocabulary size"
    text_title = TEXT_TITLE
    key: object
    sizes: Sequence[int]

    def __post_init__(self) -> None:
        self.last = len(self.sizes) - 1

    def outline(self) -> dict[str, object]:
        return super().outline() | {"values": list(self.sizes)}

    @abstractmethod
    def say(self, step: int) -> str: ...

    def frames(self, steps: range) -> Iterator[Frame]:
        return (Frame(joined(self.say(step)), cursor=self.sizes[step]) for step in steps)


def _cuts(runs: Sequence[Run], size: int, text: str) -> Markup:
    """The text as each run cuts it at this size, or at the nearest that it has."""
    rows, has_loss = [], False
    for run in runs:
        nearest = run.nearest(size)
        tokenizer = run.sized(nearest)
        ids = tokenizer.encode(text)
        at = "" if nearest == size else f" at {nearest:,}"
        entry = Contestant("", len(ids), lost_ignoring_case(tokenizer, text, ids))
        length = verdicts.marked(plural(len(ids), "token"), entry)
        has_loss |= entry.lost_text
        total = h("span.total", h("b", run.algorithm), at, " ", length)
        rows.append(h("div.line", total, Chips.of(tokenizer).text(ids)))
    return joined(rows, h("p.key", verdicts.LOST_KEY) if has_loss else None)


@dataclass(eq=False)
class LengthTimeline(SizeTimeline):
    """How much shorter does text get?"""

    runs: Sequence[Run]
    curve: Curve
    held_out: Sequence[Series]
    training: Sequence[Series]

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return (_cuts(self.runs, self.sizes[step], text) for step in steps)

    def say(self, step: int) -> str:
        def figure(series: Series) -> str:
            value, size = series.values(self.curve)[step] or 0, series.measures[step].vocab_size
            shown = verdicts.percent(value) if self.curve.tick_format else f"{value:.2f}"
            instead = "" if size == self.sizes[step] else f" (its nearest size is {size:,})"
            return f"{verdicts.marked(shown, series.entry)} for {series.name}{instead}"

        shown = [
            each
            for each in self.held_out or self.training
            if each.values(self.curve)[step] is not None
        ]
        if len(shown) > 3:
            shown.sort(key=lambda each: each.values(self.curve)[step] or 0)
            figures = f"from {figure(shown[0])} to {figure(shown[-1])}"
        else:
            figures = listed_text([*map(figure, shown)] or ["there is nothing to measure"])
        sentence = (
            f"{self.curve.title} on the {'held-out' if self.held_out else 'training'} text, with a"
            f" vocabulary of {self.sizes[step]:,}: {figures}."
            f" {verdicts.rare_tokens(self.training[0].measures[step].rare)}"
        )
        if lossy := next((each.entry for each in shown if each.entry.lost_text), None):
            sentence += f" {lossy.name}† loses {verdicts.percent(lossy.lost)} of the text."
        return sentence

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        chart = size_chart(self.curve.title, self.sizes[-1])
        has_dots = len(self.held_out) == len(self.training)
        for number, series in enumerate(self.held_out or self.training):
            x = [each.vocab_size for each in series.measures]
            name = verdicts.marked(series.name, series.entry)
            charts.line(chart, x, series.values(self.curve), name, number)
            if has_dots:
                y = self.training[number].values(self.curve)
                charts.line(chart, x, y, "Training", number, dash="dot", showlegend=False)
        chart.update_yaxes(tickformat=self.curve.tick_format)
        where = "held-out text (dotted: training text)" if has_dots else "held-out text"
        title = f"{self.curve.title}, on {where if self.held_out else 'the training text'}"
        return [(title, chart)]


@dataclass(eq=False)
class ModelTimeline(SizeTimeline):
    """Does the model get better?"""

    text_title = "The model goes on from your text"
    run: Run
    model: Modelled
    bits: Mapping[str, Sequence[float]]
    seed: int

    def _place(self, step: int) -> int:
        return self.model.sizes.index(self.run.nearest(self.sizes[step]))

    def say(self, step: int) -> str:
        place, curves = self._place(step), self.model.bits_per_byte
        short, long = ((curves[order][0] or [])[place] for order in (SHORT, LONG))
        return (
            f"With {self.model.sizes[place]:,} of {self.run.algorithm}'s tokens, a model needs"
            f" {short:.2f} bits per byte of held-out text if it sees 1 token back, and {long:.2f}"
            f" if it sees {LONG - 1}. Fewer bits mean better guesses."
        )

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        title = f"{BITS} of held-out text: lower is better, and ★ is the best"
        return [(title, bits_chart(self.model.sizes, self.bits))]

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for place in map(self._place, steps):
            tokenizer = self.run.sized(self.model.sizes[place])
            writer = self.model.writers[place]
            written = writing(tokenizer, writer, text, self.seed)
            yield h("div.writing", written, _likeliest(tokenizer, writer, text))


def writing(tokenizer: WordTokenizer, writer: KneserNey, text: str, seed: int) -> Markup:
    ids = writer.write(tokenizer.encode(text), WRITTEN, seed)
    return h("div.written", Chips.of(tokenizer).text(ids))


def _likeliest(tokenizer: WordTokenizer, writer: KneserNey, text: str) -> Markup:
    before, chips = tokenizer.encode(text), Chips.of(tokenizer)
    chances, start = writer.next_token(before), tokenizer.decode(before)
    rows = []
    for id in np.argsort(-chances, kind="stable")[:LIKELIEST].tolist():
        more = tokenizer.decode([*before, id]).removeprefix(start)
        is_text = more and "\ufffd" not in more and tokenizer.tokens[id].kind == "text"
        bar = h("i", style=f"width: {70 * chances[id] / chances.max():.0f}%")
        row = h("span", chips.chip(id)), h("span", bar, f"{chances[id]:.1%}")
        rows.append(h("button", row, data_append=more, disabled=None if is_text else ""))
    return h("div.likeliest", h("h3", "Its likeliest next tokens: choose one"), rows)


@dataclass(eq=False)
class CostTimeline(SizeTimeline):
    """What does it cost?"""

    run: Run
    series: Series
    costs: Sequence[Cost]
    suggested: int

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return (_cuts([self.run], self.sizes[step], text) for step in steps)

    def say(self, step: int) -> str:
        now, found = self.costs[step], self.series.measures[step]
        fits = verdicts.marked(f"{now.context_bytes:,.0f} bytes", self.series.entry)
        return (
            f"A vocabulary of {found.vocab_size:,} needs {now.parameters:,} embedding parameters"
            f" ({verdicts.amount(now.memory, 'bytes')} at 16 bits). At {found.bytes_per_token:.2f}"
            f" bytes per token, {fits} of text fit the context."
        )

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        sizes = [each.vocab_size for each in self.series.measures]
        title = "Work per byte of text: ★ is the least, and the upright lines are sizes to compare"
        return [(title, cost_chart(sizes, self.costs, self.suggested))]
