"""The player fetches its frames over plain HTTP, so stepping never reruns a page."""

import gzip
import json
import secrets
from functools import cache, partial
from importlib.metadata import version
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_ui.compute import screens
from bpe_ui.compute.shared import FRAMES
from bpe_ui.compute.waiting import in_queue, while_connected
from bpe_ui.paths import PLOTLY
from bpe_ui.player.reel import OWN_TEXT, WINDOW, Reel, frames_json, texts_json

PLOTLY_FILE = f"plotly-{version('plotly')}.js"

# Only the visitor's session keeps a reel alive, and only their browser knows its ticket.
_reels: WeakValueDictionary[str, Reel] = WeakValueDictionary()
_screens: WeakKeyDictionary[Reel, screens.Screen] = WeakKeyDictionary()


def publish(reel: Reel) -> str:
    ticket = secrets.token_urlsafe(16)
    _reels[ticket] = reel
    if page := screens.current():
        _screens[reel] = screens.Screen(page.is_open)
    return ticket


def outline(reel: Reel) -> str:
    return FRAMES.remember(("outline", reel.key), lambda: json.dumps(reel.outline()), len)


def frames(reel: Reel, window: int, progress: Progress = silent) -> str:
    key = "frames", reel.key, window
    # The browser asks ahead, so the window that it shows is one of the last three.
    with _screens.get(reel, screens.Screen()).drawing(keeps=2):
        if reel.is_heavy:
            return FRAMES.in_worker(key, frames_json, reel, window, progress=progress)
        return FRAMES.remember(key, lambda: frames_json(reel, window), len)


def texts(reel: Reel, window: int, text: str) -> str:
    key = _texts_key(reel, window, text)
    return FRAMES.remember(key, lambda: texts_json(reel, window, text), len)


def _texts_key(reel: Reel, window: int, text: str) -> object:
    return "texts", reel.key, window, text[:OWN_TEXT], len(text)


def prepare(ticket: str, step: int, text: str) -> None:
    """Work out what a browser would first ask for."""
    if reel := _reels.get(ticket):
        outline(reel)
        frames(reel, step // WINDOW)
        texts(reel, step // WINDOW, text)


def ready(reel: Reel, step: int, text: str) -> dict[str, Any]:
    """What can travel with the page, to show this step at once.

    Only what is cached: the page must not wait for work that the browser can ask for beside it.
    """
    window, place = divmod(step, WINDOW)
    found: dict[str, Any] = {"step": step, "text": text}
    if FRAMES.holds(("outline", reel.key)):
        found["outline"] = json.loads(outline(reel))
    if FRAMES.holds(("frames", reel.key, window)):
        found["frame"] = json.loads(frames(reel, window))[place]
    if reel.text_title and FRAMES.holds(_texts_key(reel, window, text)):
        cut = json.loads(texts(reel, window, text))
        found["picture"] = cut["pictures"][cut["steps"][place]]
    return found


class _QueueMovedError(Exception):
    """The browser hears its place, and asks again before the job is dropped."""


def _frames_or_place(reel: Reel, window: int, known: str | None, progress: Progress) -> Response:
    """`known` is the place in the queue that the browser last heard, if it wants to hear."""
    place = 0

    def watch_queue(share: float) -> None:
        nonlocal place
        progress(share)
        place = FRAMES.place_in_queue(("frames", reel.key, window))
        if known not in (None, str(place)):
            raise _QueueMovedError

    try:
        return _json(frames(reel, window, watch_queue))
    except _QueueMovedError:
        return _json(json.dumps({"place": place, "notice": in_queue(place) if place else ""}), 202)


def _json(body: str, status: int = 200) -> Response:
    return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


async def _part(request: Request) -> Response:
    reel, window = _reels.get(request.path_params["ticket"]), request.path_params.get("window")
    if reel is None or (window is not None and not reel.window(window)):
        return Response("Reconnecting… If this stays, reload the page.", 404)
    try:
        if window is None:
            body = await run_in_threadpool(outline, reel)
        elif request.method == "POST":
            data = bytearray()
            async for chunk in request.stream():
                data += chunk
                if len(data) > 5_000_000:
                    return Response("Your text is too long. Shorten it.", 413)
            body = await run_in_threadpool(texts, reel, window, data.decode(errors="replace"))
        else:
            known = request.query_params.get("place")
            return await while_connected(request, partial(_frames_or_place, reel, window, known))
    except InputError as error:
        return Response(str(error), 503)
    return _json(body)


def _plotly(request: Request) -> Response:
    return FileResponse(
        PLOTLY, media_type="text/javascript", headers={"Cache-Control": "max-age=86400"}
    )


@cache
def packed_plotly() -> bytes:
    return gzip.compress(PLOTLY.read_bytes(), 6, mtime=0)


def _versioned_plotly(request: Request) -> Response:
    """Compressed once, where Streamlit would do it again for each visitor."""
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(PLOTLY, media_type="text/javascript", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)


ROUTES = [
    Route(f"/lab/{PLOTLY_FILE}", _versioned_plotly),
    Route("/lab/plotly.js", _plotly),
    Route("/lab/reel/{ticket}", _part),
    Route("/lab/reel/{ticket}/{window:int}", _part, methods=["GET", "POST"]),
]
