"""Asking for shared work from a page or a request, with a progress bar while it lasts."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

import streamlit as st
from anyio import CapacityLimiter, from_thread, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request

from bpe_core import InputError
from bpe_core.algorithms.run import Training
from bpe_core.progress import Progress, silent
from bpe_core.text.corpus import Corpus
from bpe_ui.server import streamlit_compat
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.shared import RESULTS
from bpe_ui.server.workers import WorkerDiedError, long_work

T = TypeVar("T")
CANCEL_AFTER = 1.0  # seconds of waiting before the Cancel button appears
LARGE = 2_000_000  # bytes; any work on a larger corpus goes in the long lane
# Requests wait for workers in threads of their own, or they could use up the web server's.
_waiting_threads = CapacityLimiter(200)


class WorkCancelledError(WorkerDiedError):
    """The visitor pressed Cancel."""

    def __init__(self, message: str, job: str = "") -> None:
        super().__init__(message)
        self.job = job


def cancelled() -> set[str]:
    """The jobs that this visitor has cancelled. A rerun skips them, until “Try again”."""
    return cast(set[str], st.session_state.setdefault("cancelled work", set()))


def has_page() -> bool:
    return streamlit_compat.session_id() is not None


def in_queue(place: int) -> str:
    turn = "You are next." if place == 1 else f"You are number {place}."
    return f"The server is busy with other work, so this is in a queue. {turn}"


@contextmanager
def progress_bar(
    label: str, job: str = "", place_in_queue: Callable[[], int] = lambda: 0
) -> Iterator[Progress]:
    """Show progress on the page. Given the name of a `job`, it also shows a Cancel button.

    Each update gives Streamlit a chance to stop the run, if the visitor has clicked or left.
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
        if job and not can_cancel and time.monotonic() - start >= CANCEL_AFTER:
            can_cancel, key = True, f"cancel-{secrets.token_hex(4)}"
            row.button("Cancel", key=key, on_click=cancelled().add, args=(job,))

    try:
        yield update
    finally:
        place.empty()


async def posted_text(request: Request, most: int) -> str:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most:
            raise HTTPException(413, "Your text is too long. Shorten it.")
    return data.decode(errors="replace")


async def while_connected(request: Request, work: Callable[[Progress], T]) -> T:
    """`work(progress)` in a thread. It is given up if the browser hangs up."""

    def leave_if_gone(share: float) -> None:
        if from_thread.run(request.is_disconnected):
            raise InputError("The request was given up.")

    return await to_thread.run_sync(work, leave_if_gone, limiter=_waiting_threads)


def compute(
    label: str, key: object, function: Callable[..., T], *arguments: object, heavy: bool
) -> T:
    """`function(*arguments)`, cached under `key`. Heavy work runs in a worker process."""
    job = fingerprint(key) if heavy else ""
    with progress_bar(label, job, lambda: RESULTS.place_in_queue(key)) as progress:
        if not heavy:
            return RESULTS.remember(key, lambda: function(*arguments))
        if has_page() and job in cancelled() and not RESULTS.holds(key):
            raise WorkCancelledError(f"You cancelled this work: {label.rstrip('…')}.", job)
        with long_work(any(map(_is_large, arguments))):
            return RESULTS.in_worker(key, function, *arguments, progress=progress)


def _is_large(argument: object) -> bool:
    corpus = argument.corpus if isinstance(argument, Training) else argument
    return isinstance(corpus, Corpus) and corpus.stored > LARGE
