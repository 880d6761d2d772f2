"""Plotly figures with one look, in colours that work on light and dark."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

COLOURS = ["#4a6cf0", "#e07b26", "#17a085", "#b05cd6", "#8a8fa3", "#d6527a"]
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star"]
PATTERNS = ["", "/", ".", "x", "-", "+"]
GRID = "rgba(128,128,128,0.18)"


def literal(text: str) -> str:
    """Escape a label, because Plotly reads labels as HTML."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def figure(
    x: str, y: str, *, log_x: bool = False, log_y: bool = False, height: int = 320, **layout: Any
) -> go.Figure:
    def axis(title: str, log: bool) -> dict[str, Any]:
        scale = {"type": "log", "dtick": "D2", "tickformat": "~s"} if log else {}
        return {
            "title": {"text": title, "standoff": 14},
            "gridcolor": GRID,
            "tickfont": {"size": 13},
            "zeroline": False,
            "automargin": True,
            "fixedrange": True,
            **scale,
        }

    base = {
        "template": {},  # the default one is 7 kB, and slow to copy
        "xaxis": axis(x, log_x),
        "yaxis": axis(y, log_y),
        "height": height,
        "font": {"size": 14},
        "margin": {"l": 55, "r": 15, "t": 30, "b": 45},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    }
    chart = go.Figure(layout=base)
    return chart.update_layout(**layout) if layout else chart


def line(
    chart: go.Figure,
    x: Sequence[float],
    y: Sequence[float | None],
    name: str,
    series: int = 0,
    *,
    dash: str = "solid",
    **extra: Any,
) -> None:
    """Series differ in marker as well as in colour."""
    colour, symbol = COLOURS[series % 6], SYMBOLS[(series + series // 6) % 6]
    chart.add_scatter(
        x=list(x),
        y=list(y),
        name=literal(name),
        mode="lines+markers" if dash == "solid" else "lines",
        line={"color": colour, "dash": dash, "width": 2.5 if dash == "solid" else 1.5},
        marker={"symbol": symbol, "size": 7, "maxdisplayed": 12},
        **extra,
    )


def mark(chart: go.Figure, x: float, y: float, text: str, series: int = 0) -> None:
    star = {"symbol": "star", "size": 16, "color": COLOURS[series % 6]}
    chart.add_scatter(
        x=[x],
        y=[y],
        text=[text],
        mode="markers+text",
        textposition="top center",
        marker=star,
        showlegend=False,
        cliponaxis=False,
    )


def bars(
    labels: Sequence[str], series: Mapping[str, Sequence[float]], y: str, number_format: str = ".2f"
) -> go.Figure:
    chart = figure("", y, showlegend=len(series) > 1)
    for index, (name, values) in enumerate(series.items()):
        pattern = {"shape": PATTERNS[index], "fillmode": "overlay", "solidity": 0.15}
        chart.add_bar(
            x=list(range(len(labels))),  # by position, since two labels may read alike
            y=list(values),
            name=literal(name),
            marker={"color": COLOURS[index], "pattern": pattern},
            text=[format(value, number_format) for value in values] if number_format else None,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="y+name",
        )
    return chart.update_xaxes(
        tickvals=list(range(len(labels))), ticktext=[*map(literal, labels)], showgrid=False
    )


def thinned(count: int, most: int = 400) -> list[int]:
    """Which points of a long curve to draw: all the early ones, and then evenly spaced ones."""
    return sorted(
        {*range(min(count, most // 2)), *range(0, count, 1 + 2 * count // most), count - 1} - {-1}
    )
