"""Streamlit's widgets, each bound to a link parameter."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from bpe_ui.elements.messages import explained
from bpe_ui.session import visits
from bpe_ui.session.parameter import Choice, Number, Parameter, Switch, Text

Panel = tuple[str, Callable[[], None]]  # a tab's title, and what fills it


def bind(
    parameter: Parameter, value: object, then: Callable[[], None] | None = None, twin: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget show `value` and write its changes to the parameter."""
    key = f"{visits.visit().page}-{parameter.name}{twin}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        new = visits.widget_value(key)
        visits.put(parameter, ",".join(new) if isinstance(new, list) else new)
        if then:
            then()

    return {"key": key, "on_change": changed}


def twin_for(labels: Mapping[str, str]) -> str:
    """The browser holds a menu's label, not its value, so other labels need another widget."""
    return f"-{zlib.crc32(ascii(labels).encode())}"


def select(
    label: str,
    parameter: Parameter,
    labels: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    twin: str = "",
    **extra: Any,
) -> str:
    value = visits.choice(parameter, default, labels)
    bound = bind(parameter, value, then, twin + twin_for(labels))
    st.selectbox(label, labels, format_func=labels.__getitem__, **bound, **extra)
    return value


def switch(
    label: str,
    parameter: Choice,
    labels: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    **extra: Any,
) -> str:
    """A row of buttons, of which one is on. Its labels are Markdown, so never a user's text."""
    value = visits.choice(parameter, default)
    bound = bind(parameter, value, then)
    st.segmented_control(
        label, labels, format_func=labels.__getitem__, required=True, **bound, **extra
    )
    return value


def toggle(label: str, parameter: Switch, **extra: Any) -> bool:
    value = visits.flag(parameter)
    st.toggle(label, **bind(parameter, value), **extra)
    return value


def number(
    label: str,
    parameter: Number,
    default: int | None = None,
    within: range | None = None,
    **extra: Any,
) -> int:
    value = visits.number(parameter, default, within)
    low, high = visits.bounds(parameter, within)
    st.number_input(label, low, high, **bind(parameter, value), **extra)
    return value


def slider(label: str, parameter: Number, **extra: Any) -> int:
    value = visits.number(parameter)
    st.slider(label, parameter.low, parameter.high, **bind(parameter, value), **extra)
    return value


def line(
    label: str, parameter: Text, default: str | None = None, twin: str = "", **extra: Any
) -> str:
    value = visits.text(parameter, default)[: extra.get("max_chars")]
    st.text_input(label, **bind(parameter, value, twin=twin), **extra)
    return value


def size(parameter: Number, default: int, sizes: range) -> int:
    """A vocabulary size, to drag or to type."""
    value = visits.number(parameter, default, sizes)
    if len(sizes) > 1:
        st.slider("Vocabulary size", sizes[0], sizes[-1], **bind(parameter, value))
        st.number_input(
            "Or type a size",
            sizes[0],
            sizes[-1],
            width=130,
            **bind(parameter, value, twin="-exact"),
        )
    return value


def tabs(parameter: Choice, panels: Mapping[str, Panel]) -> None:
    """Tabs by parameter value, each with its title. Only the open one is computed."""
    assert list(panels) == parameter.options, "Declare each tab in params.py."
    titles = {title: name for name, (title, _) in panels.items()}
    current = visits.choice(parameter)
    key = f"{visits.visit().page}-tab"
    containers = st.tabs(
        list(titles),
        default=panels[current][0],
        key=key,
        on_change=lambda: visits.put(parameter, titles[visits.widget_value(key)]),
    )
    with containers[list(panels).index(current)], explained():
        panels[current][1]()
