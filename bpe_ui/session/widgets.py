"""Streamlit's widgets, each bound to a link parameter."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from bpe_ui.elements.messages import explained
from bpe_ui.session import visits


def bind(
    name: str, value: object, then: Callable[[], None] | None = None, twin: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget show `value` and write its changes to the parameter."""
    key = f"{visits.visit().page}-{name}{twin}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if key in st.session_state:
            new = st.session_state[key]
            visits.put(name, ",".join(new) if isinstance(new, list) else new)
            if then:
                then()

    return {"key": key, "on_change": changed}


def select(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    **extra: Any,
) -> str:
    value = visits.choice(name, options, default)
    # The browser holds a menu's label, not its value, so other labels need another widget.
    twin = f"-{zlib.crc32(ascii(options).encode())}"
    st.selectbox(
        label, options, format_func=options.__getitem__, **bind(name, value, then, twin), **extra
    )
    return value


def switch(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str | None = None,
    then: Callable[[], None] | None = None,
    **extra: Any,
) -> str:
    """A row of buttons, of which one is on. Its labels are Markdown, so never a user's text."""
    value = visits.choice(name, options, default)
    st.segmented_control(
        label,
        options,
        format_func=options.__getitem__,
        required=True,
        **bind(name, value, then),
        **extra,
    )
    return value


def toggle(label: str, name: str, default: bool = False, **extra: Any) -> bool:
    value = visits.flag(name, default)
    st.toggle(label, **bind(name, value), **extra)
    return value


def number(label: str, name: str, default: int, low: int, high: int, **extra: Any) -> int:
    value = visits.number(name, default, low, high)
    st.number_input(label, low, high, **bind(name, value), **extra)
    return value


def slider(label: str, name: str, default: int, low: int, high: int, **extra: Any) -> int:
    value = visits.number(name, default, low, high)
    if low < high:
        st.slider(label, low, high, **bind(name, value), **extra)
    return value


def line(label: str, name: str, default: str = "", twin: str = "", **extra: Any) -> str:
    value = visits.text(name, default)[: extra.get("max_chars")]
    st.text_input(label, **bind(name, value, twin=twin), **extra)
    return value


def size(name: str, default: int, sizes: range) -> int:
    """A vocabulary size, to drag or to type."""
    value = visits.number(name, default, sizes[0], sizes[-1])
    if len(sizes) > 1:
        st.slider("Vocabulary size", sizes[0], sizes[-1], **bind(name, value))
        st.number_input(
            "Exactly", sizes[0], sizes[-1], width=130, **bind(name, value, twin="-exact")
        )
    return value


def upload(
    label: str, use: str, check: Callable[[bytes, str], object], limit: int = 50
) -> tuple[bytes, str] | None:
    """The last file that passed `check`. It is kept for the visit, and a bad one leaves it be."""
    files, key = visits.visit().files, f"upload-{use}"

    def removed() -> None:
        if not st.session_state[key]:
            files.pop(use, None)

    file = st.file_uploader(label, key=key, max_upload_size=limit, on_change=removed)
    if file and files.get(use) != (file.getvalue(), file.name):
        with explained():
            check(file.getvalue(), file.name)
            files[use] = file.getvalue(), file.name
    return files.get(use)


def tabs(panels: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs by parameter value, each with its title. Only the open one is computed."""
    titles = {title: name for name, (title, _) in panels.items()}
    current = visits.choice("tab", panels)
    key = f"{visits.visit().page}-tab"
    containers = st.tabs(
        list(titles),
        default=panels[current][0],
        key=key,
        on_change=lambda: visits.put("tab", titles[st.session_state[key]]),
    )
    with containers[list(panels).index(current)], explained():
        panels[current][1]()
