"""Tables and charts on a page. Every table downloads as CSV."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from bpe_ui.elements.messages import draw
from bpe_ui.render.markup import table

Columns = Mapping[str, Sequence[Any]]


def _cell(value: object) -> object:
    """A spreadsheet would run `=1+1`; a leading apostrophe keeps it text."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@", "'"))
    return f"'{value}" if is_formula or str(value).startswith(("\t", "\r")) else value


def to_csv(columns: Columns) -> bytes:
    rows: Iterable[Iterable[object]] = [columns, *zip(*columns.values(), strict=True)]
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes another encoding


def download(
    name: str, columns: Columns | Callable[[], Columns], label: str = "Download CSV"
) -> None:
    st.download_button(
        label,
        lambda: to_csv(columns() if callable(columns) else columns),
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
    )


def show(name: str, columns: Columns) -> None:
    st.dataframe(dict(columns), hide_index=True, alt=name.replace("-", " "))
    download(name, columns)


def small(name: str, columns: Mapping[str, Sequence[str]]) -> None:
    """A few rows of text, all in view."""
    draw(table(list(columns), zip(*columns.values(), strict=True)))
    download(name, columns)


def chart(figure: go.Figure, description: str) -> None:
    st.plotly_chart(
        figure, config={"displayModeBar": False}, alt=description, key=f"chart-{description}"
    )
