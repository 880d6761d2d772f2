"""How a page or a request waits for a worker: told of the queue, and free to leave."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

import streamlit as st
from anyio import CapacityLimiter, from_thread, to_thread
from starlette.requests import Request
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_ui.compute.pool import WorkerDiedError

T = TypeVar("T")
PATIENCE = 1.0  # seconds of waiting before the Cancel button appears

# Not the web server's own threads, which those who wait for workers could use up.
_waiting_room = CapacityLimiter(200)


class WorkCancelledError(WorkerDiedError):
    """The visitor pressed Cancel."""

    def __init__(self, message: str, job: str = "") -> None:
        super().__init__(message)
        self.job = job


def cancelled() -> set[str]:
    """The jobs that stay cancelled until their visitor tries again, so that typing starts none."""
    return cast(set[str], st.session_state.setdefault("cancelled work", set()))


def has_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def in_queue(place: int) -> str:
    turn = "You are next." if place == 1 else f"You are number {place}."
    return f"The server is busy with other work, so this is in a queue. {turn}"


@contextmanager
def progress_bar(
    label: str, job: str = "", place_in_queue: Callable[[], int] = lambda: 0
) -> Iterator[Progress]:
    """Each update is also a moment at which Streamlit can stop a page that nobody is watching.

    With the name of a `job`, the visitor can cancel it.
    """
    if not has_page():  # as for work in the background
        yield silent
        return
    place, start = st.empty(), time.monotonic()
    row = bar = None
    can_cancel = False

    def update(share: float) -> None:
        nonlocal row, bar, can_cancel
        if row is None or bar is None:
            row = place.container(horizontal=True, vertical_alignment="bottom")
            bar = row.empty()
        number = place_in_queue()
        bar.progress(min(max(share, 0.0), 1.0), f"{label} {in_queue(number)}" if number else label)
        if job and not can_cancel and time.monotonic() - start >= PATIENCE:
            can_cancel, key = True, f"cancel-{secrets.token_hex(4)}"
            row.button("Cancel", key=key, on_click=cancelled().add, args=(job,))

    try:
        yield update
    finally:
        place.empty()


async def while_connected(request: Request, work: Callable[[Progress], T]) -> T:
    """`work(progress)` in a thread. It is given up if the browser hangs up."""

    def leave_if_gone(share: float) -> None:
        if from_thread.run(request.is_disconnected):
            raise InputError("The request was given up.")

    return await to_thread.run_sync(work, leave_if_gone, limiter=_waiting_room)
