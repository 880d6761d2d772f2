"""Taking a visitor's files. A refused file leaves the previous one in place."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bpe_core import InputError
from bpe_ui.elements.messages import aside, problem
from bpe_ui.render.markup import h
from bpe_ui.session import visits
from bpe_ui.session.file import File


def uploader(
    label: str,
    use: str,
    accept: Callable[[list[File]], None],
    megabytes: int,
    *,
    several: bool = False,
) -> None:
    """`accept` is given each upload. If it refuses, the reason is in the visit's `problems`."""
    visit = visits.visit()
    # Streamlit's uploader drops its file before it takes another, so each is used only once.
    key = f"upload-{use}-{visit.uploads}"

    def received() -> None:
        if not (uploaded := visits.widget_value(key)):
            return
        visit.uploads += 1
        visit.problems.pop(use, None)
        try:
            accept([_taken(each) for each in (uploaded if several else [uploaded])])
        except InputError as error:
            visit.problems[use] = str(error)

    st.file_uploader(
        label, accept_multiple_files=several, key=key, max_upload_size=megabytes, on_change=received
    )


def _taken(uploaded: UploadedFile) -> File:
    """Streamlit would hold its own copy of every upload until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, uploaded.file_id)
    return File(uploaded.getvalue(), uploaded.name)


def one_file(
    label: str, use: str, check: Callable[[bytes, str], object], megabytes: int = 50
) -> File | None:
    """The last file that passed `check`. It is kept for the visit, until it is closed."""
    visit = visits.visit()

    def accept(files: list[File]) -> None:
        check(files[0].data, files[0].name)
        visit.files[use] = files

    def close() -> None:
        visit.files.pop(use, None)
        visit.problems.pop(use, None)

    uploader(label, use, accept, megabytes)
    file = kept(use)
    if use in visit.problems:
        problem(visit.problems[use] + (f" {file.name} is still open." if file else ""))
    if file:
        with st.container(horizontal=True, vertical_alignment="center"):
            aside("Open now: ", h("b", file.name))
            st.button("Close this file", key=f"close-{use}", on_click=close, type="tertiary")
    return file


def kept(use: str) -> File | None:
    return next(iter(visits.visit().files.get(use, [])), None)
