"""Tables and charts on a page. Every table downloads as CSV."""

from collections.abc import Callable, Mapping, Sequence

import plotly.graph_objects as go
import streamlit as st

from bpe_ui.elements import downloads
from bpe_ui.elements.messages import draw
from bpe_ui.render.csv_file import Columns, to_csv
from bpe_ui.render.markup import table


def download(
    name: str, columns: Columns | Callable[[], Columns], label: str = "Download CSV"
) -> None:
    def make() -> bytes:
        return to_csv(columns() if callable(columns) else columns)

    downloads.button(label, f"{name}.csv", make, type="tertiary")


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
