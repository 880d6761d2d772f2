"""Charts of what changes with the vocabulary size."""

import math
from collections.abc import Callable, Mapping, Sequence

import plotly.graph_objects as go

from bpe_core.analysis.findings import Entry
from bpe_core.analysis.measures import Measures
from bpe_core.analysis.sweep import Cost, Point, best, cheapest
from bpe_core.analysis.vocabularies import Ranked
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.prose import verdicts

Sweeps = Mapping[str, Sequence[Point]]  # by algorithm

REAL_SIZES = {"Llama 2": 32_000, "GPT-2": 50_257, "Llama 3": 128_000}
CURVES: dict[str, tuple[str, Callable[[Measures], float | None]]] = {
    "Bytes per token": ("", lambda measures: measures.bytes_per_token),
    "Tokens per word": ("", lambda measures: measures.tokens_per_word),
    "Words kept whole": (".0%", lambda measures: measures.whole_words),
    "Learned tokens that are rare": (".0%", lambda measures: measures.rare),
}


def size_chart(y: str, largest: int, **layout: object) -> go.Figure:
    chart = charts.figure("Vocabulary size", y, log_x=True, height=235).update_layout(**layout)
    if largest < 50:
        chart.update_xaxes(type="linear", dtick=None, tickformat="d")
    for name, size in REAL_SIZES.items():
        if size <= largest:
            chart.add_vline(x=size, line={"dash": "dot", "color": charts.COLOURS[4], "width": 1})
            chart.add_annotation(
                x=math.log10(size),
                y=0,
                yref="paper",
                text=name,
                textangle=-90,
                showarrow=False,
                xanchor="right",
                yanchor="bottom",
            )
    return chart


def curves(sweeps: Sweeps, largest: int) -> list[tuple[str, go.Figure]]:
    """Each chart with its title."""
    titled = [_measure(title, sweeps, largest) for title in CURVES]
    if (bits := _bits(sweeps, largest)).data:
        titled.insert(1, ("Is bigger better? ★ marks the fewest bits", bits))
    return titled


def _measure(title: str, sweeps: Sweeps, largest: int) -> tuple[str, go.Figure]:
    form, value = CURVES[title]
    has_held_out = any(points[0].held_out for points in sweeps.values())
    chart = size_chart(title, largest, yaxis_tickformat=form, showlegend=True)
    for series, (name, points) in enumerate(sweeps.items()):
        x = [point.size for point in points]
        label = verdicts.marked(name, Entry(name, 0, points[0].fairest.lost))
        charts.line(chart, x, [value(point.fairest) for point in points], label, series)
        if has_held_out:
            y = [value(point.train) for point in points]
            charts.line(chart, x, y, f"{name}, training", series, dash="dot", showlegend=False)
    return f"{title}: {'held out (training dotted)' if has_held_out else 'training text'}", chart


def _bits(sweeps: Sweeps, largest: int) -> go.Figure:
    chart = size_chart("Bits per byte", largest, showlegend=True)
    for series, (name, points) in enumerate(sweeps.items()):
        if lowest := best(points):
            x, y = [point.size for point in points], [point.bits_per_byte for point in points]
            charts.line(chart, x, y, name, series)
            charts.mark(chart, lowest.size, lowest.bits_per_byte or 0, "", series)
    return chart


def costs(sizes: Sequence[int], each: Sequence[Cost], largest: int) -> go.Figure:
    chart = size_chart("Operations per byte of text", largest, height=320)
    charts.line(chart, sizes, [cost.total for cost in each], "Total")
    charts.line(chart, sizes, [cost.layers for cost in each], "Layers", 1)
    charts.line(chart, sizes, [cost.attention for cost in each], "Attention", 2)
    charts.line(chart, sizes, [cost.output for cost in each], "Output layer", 3)
    lowest = cheapest(sizes, each)
    charts.mark(chart, lowest.size, lowest.total, "cheapest")
    return chart


def ranks(ranked: Ranked, chips: Chips) -> go.Figure:
    chart = charts.figure("Rank", "Count", log_x=True, log_y=True)
    shown = charts.thinned(len(ranked.ids))
    labels = [charts.literal(chips.label(ranked.ids[place])) for place in shown]
    x, y = [place + 1 for place in shown], [ranked.counts[place] for place in shown]
    charts.line(chart, x, y, "Count", hovertext=labels)
    return chart
