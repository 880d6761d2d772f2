"""The reel whose steps are vocabulary sizes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import plotly.graph_objects as go

from bpe_core.analysis.measures import MOST_UNKNOWN, RARE, Measures
from bpe_core.analysis.sweep import Point
from bpe_core.base.run import Run
from bpe_ui.player.reel import Frame, Reel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined, plural

REAL_SIZES = {"Llama 2": 32_000, "GPT-2": 50_257, "Llama 3": 128_000}
CURVES: dict[str, tuple[str, Callable[[Measures], float]]] = {
    "Bytes per token": ("", lambda measures: measures.bytes_per_token),
    "Tokens per word": ("", lambda measures: measures.tokens_per_word),
    "Words kept whole": (".0%", lambda measures: measures.whole_words),
    "Rare or unused tokens": (".0%", lambda measures: measures.rare),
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


def nearest(points: Sequence[Point], size: int) -> Point:
    return min(points, key=lambda point: abs(point.size - size))


def best(points: Sequence[Point]) -> Point | None:
    measured = [point for point in points if point.bits_per_byte is not None]
    return min(measured, key=lambda point: point.bits_per_byte or 0, default=None)


class SizeReel(Reel):
    unit = "Size"
    text_title = "Your text"

    def __init__(
        self, sizes: Sequence[int], results: Mapping[str, tuple[Run, list[Point]]], key: object
    ) -> None:
        self.sizes, self.results = sizes, dict(results)
        self.key, self.last = ("sizes", key, list(results)), len(sizes) - 1

    def outline(self) -> dict[str, object]:
        return super().outline() | {"values": list(self.sizes)}

    def frames(self, steps: range) -> Iterator[Frame]:
        name, (_, points) = next(iter(self.results.items()))
        for step in steps:
            point = nearest(points, self.sizes[step])
            said = (
                f"With {point.size:,} tokens, {name} packs {point.train.bytes_per_token:.2f} bytes"
                " of its training text into a token"
            )
            if held := point.held_out:
                said += (
                    f", and {held.bytes_per_token:.2f} of held-out text, which it has never seen"
                )
            said += f". {point.train.rare:.0%} of its tokens occur under {RARE} times in training."
            for other, (_, theirs) in self.results.items():
                near = nearest(theirs, self.sizes[step])
                if (lost := (near.held_out or near.train).unknown) > MOST_UNKNOWN:
                    said += f" {lost:.0%} of {other}'s tokens are unknown, which only looks short."
            yield Frame(joined(said), cursor=self.sizes[step])

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for step in steps:
            rows = []
            for name, (run, _) in self.results.items():
                tokenizer = run.sized(size := run.nearest(self.sizes[step]))
                ids = tokenizer.encode(text)
                at = "" if size == self.sizes[step] else f" at {size:,}"
                rows.append(
                    h(
                        "div.line",
                        h("span.total", h("b", name), at, " ", plural(len(ids), "token")),
                        Chips.of(tokenizer).text(ids),
                    )
                )
            yield joined(rows)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        curves = []
        has_held_out = any(points[0].held_out for _, points in self.results.values())
        for title, (form, value) in CURVES.items():
            chart = size_chart(title, self.sizes[-1], yaxis_tickformat=form, showlegend=True)
            for series, (name, (_, points)) in enumerate(self.results.items()):
                x, trained = (
                    [point.size for point in points],
                    [value(point.train) for point in points],
                )
                if has_held_out:
                    charts.line(
                        chart, x, [value(p.held_out or p.train) for p in points], name, series
                    )
                    charts.line(
                        chart, x, trained, f"{name}, training", series, dash="dot", showlegend=False
                    )
                else:
                    charts.line(chart, x, trained, name, series)
            curves.append(
                (
                    (
                        f"{title}:"
                        f" {'held out (training dotted)' if has_held_out else 'training text'}"
                    ),
                    chart,
                )
            )
        bits = size_chart("Bits per byte", self.sizes[-1], showlegend=True)
        for series, (name, (_, points)) in enumerate(self.results.items()):
            if lowest := best(points):
                charts.line(
                    bits, [p.size for p in points], [p.bits_per_byte for p in points], name, series
                )
                charts.mark(bits, lowest.size, lowest.bits_per_byte or 0, "", series)
        if bits.data:
            curves.insert(1, ("Is bigger better? ★ marks the fewest bits", bits))
        return curves
