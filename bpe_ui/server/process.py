"""The server's process: the path that it serves under, and settings that keep it quick."""

import ctypes
import gc
import logging
import platform
import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Receive, Scope, Send

from bpe_core import InputError
from bpe_ui.server import limits, shared
from bpe_ui.server.disk_cache import DiskCache, chosen_folder
from bpe_ui.server.workers import end_all_workers, keeping_spares

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h
_PATH_PART = re.compile(r"(?!\.+$)[A-Za-z0-9._~+@-]+")
_STREAMLITS_OWN = ("_stcore", "component", "media", "static")


def base_path(typed: str) -> str:
    """Check a path to serve under, such as /course/lab/, and strip its outer slashes."""
    path = typed.strip("/")
    parts = path.split("/") if path else []
    if not all(map(_PATH_PART.fullmatch, parts)):
        raise InputError(
            f"--base-path cannot be {typed!r}. Give only the path, such as course/lab, with"
            " letters from A to Z, digits and - _ . ~ + @ between its slashes."
        )
    if parts and parts[0] in _STREAMLITS_OWN:
        raise InputError(
            f"Streamlit keeps /{parts[0]}/ for itself. Start --base-path with another word."
        )
    return path


class _TolerantRoute(Route):
    """Neither an absurd address nor a browser that hangs up is an error of the server's."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        try:
            return super().matches(scope)
        except ValueError:  # a number in the path has more digits than int() reads
            return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):  # nobody is left to answer
            await super().handle(scope, receive, send)


def under(path: str, routes: Iterable[Route]) -> list[Route]:
    """Move our routes under the base path. Streamlit moves only its own."""
    prefix = f"/{path.strip('/')}".rstrip("/")
    return [
        _TolerantRoute(prefix + each.path, each.endpoint, methods=each.methods) for each in routes
    ]


def without_slash(page: str) -> Route:
    """From /learn/ to /learn. Streamlit's own redirect would lose a prefix that a proxy strips."""

    def redirect(request: Request) -> Response:
        query = request.url.query
        return RedirectResponse(f"../{page}?{query}" if query else f"../{page}")

    return Route(f"/{page}/", redirect)


@contextmanager
def configured() -> Iterator[None]:
    """Set up the caches, the workers and Python itself, for as long as the server runs."""
    # Not on import, because a host's secrets reach the environment only when the server starts.
    shared.configure(limits.sizes(), DiskCache(chosen_folder()))
    # Only one Python thread runs at a time, and a page waits for its turn dozens of times in a run.
    # By default, each wait behind a busy thread would take 5 ms.
    sys.setswitchinterval(0.0005)
    # Garbage collection pauses every thread. Make it skip the imported libraries, and run less.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    if platform.libc_ver()[0] == "glibc":
        # Make all threads share one heap, so that the memory which one page frees serves the next.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        # Keep large arrays out of that heap, so that freeing one gives it back to the system.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**18)
    if threading.current_thread() is threading.main_thread():  # only it may handle signals
        _end_workers_at(signal.SIGINT)
        _end_workers_at(signal.SIGTERM)
    with keeping_spares():
        yield


def _end_workers_at(kind: signal.Signals) -> None:
    """The web server stops only when its requests are answered, and they may wait for workers."""
    stop_server = signal.getsignal(kind)
    if not callable(stop_server):
        return

    def stop(number: int, frame: FrameType | None) -> None:
        logging.disable(logging.ERROR)  # or Streamlit prints a traceback for each job cut short
        end_all_workers()
        stop_server(number, frame)

    signal.signal(kind, stop)
