"""Streamlit's controls, each bound to a link parameter, and the way to add our own."""

import secrets
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_ui import frontend
from bpe_ui.state import session
from bpe_ui.state.contents import Widget
from bpe_ui.state.params import Choice, Number, Parameter, Switch, Text
from bpe_ui.widgets.messages import explained

Panel = tuple[str, Callable[[], None]]  # a tab's title, and what fills it


def component(name: str, script: str, styles: str = "") -> Callable[..., object]:
    """Register a control of our own, from its files in frontend/."""
    js = frontend.bundle(script)
    css = frontend.web_file(styles) if styles else None
    return st.components.v2.component(name, js=js, css=css, isolate_styles=False)


def _widget(name: str, value: object) -> Widget:
    """The key of a widget that must show `value`. Give the widget that value as its default too.

    Setting `st.session_state[key]` is not enough. The browser is told only once, so a widget that
    is in a closed popover, or whose range changes, misses it and later reports another value.
    So when the value changes from outside, a new key makes a new widget.

    One key must also stay one widget, or a quick click is lost between the old and the new.
    Streamlit makes a new widget when a slider's range changes, so that belongs in `name`.
    It does so too when the default of tabs or of an expander changes, so they keep their first.
    """
    widgets, name = session.current().widgets, f"{session.current().page}-{name}"
    old = widgets.get(name)
    if not (old and old.key in st.session_state and _is_same(st.session_state[old.key], value)):
        widgets[name] = Widget(f"{name}-{secrets.token_hex(4)}", value)
    return widgets[name]


def _is_same(shown: object, value: object) -> bool:
    if isinstance(shown, list) and isinstance(value, list):
        return set(shown) == set(value)  # a widget lists its choices in the order of the clicks
    return shown == value


def bind(
    parameter: Parameter, value: object, then: Callable[[], None] | None = None, twin: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget show `value` and write its changes to the parameter.

    `then` is called after a change. `twin` tells apart two widgets for the same parameter.
    """
    key = _widget(parameter.name + twin, value).key

    def changed() -> None:
        new = session.widget_value(key)
        session.edit(parameter, ",".join(new) if isinstance(new, list) else new)
        if then:
            then()

    default = "default" if isinstance(value, list) else "value"  # as Streamlit's widgets name it
    return {default: value, "key": key, "on_change": changed}


def twin_for(labels: Mapping[str, str]) -> str:
    """A suffix for a menu's key. The browser remembers labels, so new labels need a new widget."""
    return f"-{zlib.crc32(ascii(labels).encode())}"


def select(
    label: str,
    parameter: Parameter,
    labels: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    **extra: Any,
) -> str:
    def chosen(new: str) -> None:
        session.edit(parameter, new)
        if then:
            then()

    value = session.choice(parameter, default, labels)
    menu(label, parameter.name, labels, value, chosen, **extra)
    return value


def menu(
    label: str,
    name: str,
    labels: Mapping[str, str],
    value: str,
    chosen: Callable[[str], None],
    **extra: Any,
) -> None:
    """A selectbox that always shows `value`, wherever that is kept."""
    key = _widget(name + twin_for(labels), value).key
    extra |= {"key": key, "on_change": lambda: chosen(session.widget_value(key))}
    st.selectbox(label, labels, list(labels).index(value), format_func=labels.__getitem__, **extra)


def switch(
    label: str,
    parameter: Choice,
    labels: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    **extra: Any,
) -> str:
    """A row of buttons, of which one is on. Its labels are Markdown, so never a user's text."""
    value = session.choice(parameter, default, labels)
    bound = bind(parameter, value, then, twin_for(labels))
    bound["default"] = bound.pop("value")
    st.segmented_control(
        label, labels, format_func=labels.__getitem__, required=True, **bound, **extra
    )
    return value


def toggle(label: str, parameter: Switch, **extra: Any) -> bool:
    value = session.flag(parameter)
    st.toggle(label, **bind(parameter, value), **extra)
    return value


def fold_out(label: str, parameter: Switch) -> DeltaGenerator | None:
    """The place for its content, or None while it is shut: then nothing need be computed."""
    is_open = session.flag(parameter)
    key, first = _widget(parameter.name, is_open)
    place = st.expander(
        label, first, key=key, on_change=lambda: session.put(parameter, session.widget_value(key))
    )
    return place if is_open else None


def number(
    label: str,
    parameter: Number,
    default: int | None = None,
    within: range | None = None,
    **extra: Any,
) -> int:
    value = session.number(parameter, default, within)
    low, high = session.bounds(parameter, within)
    st.number_input(label, low, high, **bind(parameter, value), **extra)
    return value


def slider(label: str, parameter: Number, **extra: Any) -> int:
    value = session.number(parameter)
    st.slider(label, parameter.low, parameter.high, **bind(parameter, value), **extra)
    return value


def line(
    label: str, parameter: Text, default: str | None = None, twin: str = "", **extra: Any
) -> str:
    value = session.text(parameter, default)[: extra.get("max_chars")]
    st.text_input(label, **bind(parameter, value, twin=twin), **extra)
    return value


def search(label: str, parameter: Text, **extra: Any) -> str:
    return line(label, parameter, live=True, icon=":material/search:", **extra)


def size(parameter: Number, default: int, sizes: range) -> int:
    """A vocabulary size, to drag or to type."""
    value = session.number(parameter, default, sizes)
    if len(sizes) > 1:
        bound = bind(parameter, value, twin=f"-{sizes[0]}-{sizes[-1]}")
        st.slider("Vocabulary size", sizes[0], sizes[-1], **bound)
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
    assert set(panels) <= set(parameter.options or ()), "Declare each tab in params.py."
    titles = {title: name for name, (title, _) in panels.items()}
    current = session.choice(parameter)
    key, first = _widget(parameter.name + twin_for(dict.fromkeys(titles, "")), panels[current][0])
    containers = st.tabs(
        list(titles),
        default=first,
        key=key,
        on_change=lambda: session.put(parameter, titles[session.widget_value(key)]),
    )
    with containers[list(panels).index(current)], explained():
        panels[current][1]()
