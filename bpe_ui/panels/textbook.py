"""An algorithm's textbook file, on its page."""

import inspect
from types import ModuleType

import streamlit as st

from bpe_ui.elements.messages import aside
from bpe_ui.session.bound.widgets import Panel


def panel(module: ModuleType, caption: str) -> dict[str, Panel]:
    def show() -> None:
        aside(caption)
        st.code(inspect.getsource(module), line_numbers=True)

    return {"code": ("Textbook code", show)}
