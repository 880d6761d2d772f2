"""Taking a visitor's files. A refused file leaves the previous one in place."""

from collections.abc import Callable

import streamlit as st

from bpe_core import InputError
from bpe_core.display.markup import h
from bpe_ui.server import streamlit_compat
from bpe_ui.state import session
from bpe_ui.state.contents import File
from bpe_ui.widgets.messages import aside, problem


def uploader(
    label: str,
    use: str,
    accept: Callable[[list[File]], None],
    megabytes: int,
    *,
    several: bool = False,
    shows_refusal: bool = True,
) -> None:
    """`accept` is given each upload. If it refuses, the reason is in the session's `problems`."""
    state = session.current()
    # Streamlit's uploader drops its file before it takes another, so each is used only once.
    key = f"upload-{use}-{state.uploads}"

    def received() -> None:
        if not (uploaded := streamlit_compat.take_uploads(session.widget_value(key))):
            return
        state.uploads += 1
        state.problems.pop(use, None)
        try:
            accept([File(each.getvalue(), each.name) for each in uploaded])
        except InputError as error:
            state.problems[use] = str(error)

    st.file_uploader(
        label, accept_multiple_files=several, key=key, max_upload_size=megabytes, on_change=received
    )
    if shows_refusal and use in state.problems:
        problem(state.problems[use])


def one_file(
    label: str, use: str, check: Callable[[bytes, str], object], megabytes: int = 50
) -> File | None:
    """The last file that passed `check`. It is kept for the session, until it is closed."""
    state = session.current()

    def accept(files: list[File]) -> None:
        check(files[0].data, files[0].name)
        state.files[use] = files

    def close() -> None:
        state.files.pop(use, None)
        state.problems.pop(use, None)

    uploader(label, use, accept, megabytes, shows_refusal=False)
    file = kept_uploads(use)
    if use in state.problems:
        problem(state.problems[use] + (f" {file.name} is still open." if file else ""))
    if file:
        with st.container(horizontal=True, vertical_alignment="center"):
            aside("Open now: ", h("b", file.name))
            st.button("Close this file", key=f"close-{use}", on_click=close, type="tertiary")
    return file


def kept_uploads(use: str) -> File | None:
    return next(iter(session.current().files.get(use, [])), None)
