"""Charts against the vocabulary size, for the page and for bpe-lab sweep."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from bpe_core.display.chips import Chips
from bpe_core.metrics.costs import Cost, cheapest
from bpe_core.metrics.measures import Length, Measures
from bpe_core.metrics.modelling import best_range
from bpe_core.metrics.vocabularies import Ranked
from bpe_core.text.corpus import Corpus
from bpe_ui.drawing import charts

REAL_SIZES = {"Llama 2": 32_000, "GPT-2": 50_257, "Llama 3": 128_000, "GPT-4o": 200_000}
BITS = "Bits per byte"


class Curve(NamedTuple):
    title: str
    tick_format: str
    value: Callable[[Measures, Corpus], float | None]


def measure_curves(*texts: Corpus | None) -> dict[str, Curve]:
    """If spaces do not show the words of some text, all are measured by the character."""
    length = Curve("Tokens per word", "", lambda found, _: found.tokens_per_word)
    if any(Length.of(corpus).unit == "character" for corpus in texts if corpus):
        length = Curve(  # word counts do not tell the characters
            "Tokens per character",
            "",
            lambda found, of: found.tokens / len(of.text) if of.text else None,
        )
    return {
        "bytes": Curve("Bytes per token", "", lambda found, _: found.bytes_per_token),
        "length": length,
        "whole": Curve("Words kept whole", ".0%", lambda found, _: found.whole_words),
        "rare": Curve("Learned tokens that are rare", ".0%", lambda found, _: found.rare),
    }


def size_chart(y: str, largest: int, marks: Mapping[str, int] = REAL_SIZES) -> go.Figure:
    chart = charts.figure("Vocabulary size", y, log_x=True, height=320, showlegend=True)
    if largest < 50:
        chart.update_xaxes(type="linear", dtick=None, tickformat="d")
    shown = {name: size for name, size in marks.items() if size <= largest}
    line = {"type": "line", "y0": 0, "y1": 1, "yref": "paper"}
    pen = {"dash": "dot", "color": charts.COLOURS[4], "width": 1}
    label = {"y": 1, "yref": "paper", "xanchor": "right", "yanchor": "top", "showarrow": False}
    return chart.update_layout(
        shapes=[line | {"x0": size, "x1": size, "line": pen} for size in shown.values()],
        annotations=[
            label | {"x": math.log10(size), "text": name, "textangle": -90}
            for name, size in shown.items()
        ],
    )


def bits_chart(sizes: Sequence[int], curves: Mapping[str, Sequence[float]]) -> go.Figure:
    chart = size_chart(BITS, sizes[-1])
    for series, (name, bits) in enumerate(curves.items()):
        charts.line(chart, sizes, bits, name, series)
        found = best_range(sizes, bits)
        charts.mark(chart, found.best, found.bits, "", series)
    return chart


def cost_chart(sizes: Sequence[int], each: Sequence[Cost], suggested: int) -> go.Figure:
    marks = REAL_SIZES | {"<b>The fit's size</b>": suggested}
    chart = size_chart("Operations per byte of text", max(marks.values()), marks)
    parts = {
        "Total": "total",
        "Layers": "layers",
        "Attention": "attention",
        "Output layer": "output",
    }
    for series, (name, part) in enumerate(parts.items()):
        charts.line(chart, sizes, [getattr(cost, part) for cost in each], name, series)
    charts.mark(chart, *cheapest(sizes, each), "")
    ends = min(sizes[0], suggested) / 1.3, max(sizes[-1], *marks.values()) * 1.2
    return chart.update_xaxes(range=[*map(math.log10, ends)], dtick=1)


def rank_chart(ranked: Ranked, chips: Chips) -> go.Figure:
    chart = charts.figure("Rank", "Count", log_x=True, log_y=True)
    shown = charts.thinned(len(ranked.ids))
    labels = [charts.literal(chips.label(ranked.ids[place])) for place in shown]
    x, y = [place + 1 for place in shown], [ranked.counts[place] for place in shown]
    charts.line(chart, x, y, "Count", hovertext=labels)
    return chart
