"""The player fetches its frames over plain HTTP, so stepping never reruns a page."""

import gzip
import json
import secrets
from functools import cache, partial
from importlib.metadata import version
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_ui.frontend import PLOTLY
from bpe_ui.player.timeline import OWN_TEXT, WINDOW, Timeline, frames_json, texts_json
from bpe_ui.server.shared import FRAMES
from bpe_ui.server.waiting import in_queue, posted_text, while_connected

PLOTLY_FILE = f"plotly-{version('plotly')}.js"

# Only the visitor's session keeps a timeline alive, and only their browser knows its ticket.
_timelines: WeakValueDictionary[str, Timeline] = WeakValueDictionary()


def publish(timeline: Timeline) -> str:
    """Returns a ticket: the secret name by which the browser asks for this timeline."""
    ticket = secrets.token_urlsafe(16)
    _timelines[ticket] = timeline
    return ticket


def outline(timeline: Timeline) -> str:
    return FRAMES.remember(("outline", timeline.key), lambda: json.dumps(timeline.outline()))


def frames(timeline: Timeline, window: int, progress: Progress = silent) -> str:
    key = "frames", timeline.key, window
    if timeline.is_heavy:
        return FRAMES.in_worker(key, frames_json, timeline, window, progress=progress)
    return FRAMES.remember(key, lambda: frames_json(timeline, window))


def texts(timeline: Timeline, window: int, text: str) -> str:
    key = _texts_key(timeline, window, text)
    return FRAMES.remember(key, lambda: texts_json(timeline, window, text))


def _texts_key(timeline: Timeline, window: int, text: str) -> object:
    return "texts", timeline.key, window, text[:OWN_TEXT], len(text)


def prepare(timeline: Timeline, step: int, text: str) -> None:
    """Cache what the player first asks for."""
    outline(timeline)
    frames(timeline, step // WINDOW)
    texts(timeline, step // WINDOW, text)


def ready(timeline: Timeline, step: int, text: str) -> dict[str, Any]:
    """What can be sent with the page, so that the player shows this step without a request.

    Only what is cached: the page must not wait for work that the browser can ask for beside it.
    """
    window, place = divmod(step, WINDOW)
    found: dict[str, Any] = {"step": step, "text": text}
    if FRAMES.holds(("outline", timeline.key)):
        found["outline"] = json.loads(outline(timeline))
    if FRAMES.holds(("frames", timeline.key, window)):
        found["frame"] = json.loads(frames(timeline, window))[place]
    if timeline.text_title and FRAMES.holds(_texts_key(timeline, window, text)):
        encoded = json.loads(texts(timeline, window, text))
        found["picture"] = encoded["pictures"][encoded["steps"][place]]
    return found


class _QueueMovedError(Exception):
    """Ends a request early, to tell the browser its new place. It asks again at once."""


def _frames_or_place(
    timeline: Timeline, window: int, known: str | None, progress: Progress
) -> Response:
    """`known` is the place in the queue that the browser last got. With None, it just waits."""
    place = 0

    def watch_queue(share: float) -> None:
        nonlocal place
        progress(share)
        place = FRAMES.place_in_queue(("frames", timeline.key, window))
        if known not in (None, str(place)):
            raise _QueueMovedError

    try:
        return _json(frames(timeline, window, watch_queue))
    except _QueueMovedError:
        return _json(json.dumps({"place": place, "notice": in_queue(place) if place else ""}), 202)


def _json(body: str, status: int = 200) -> Response:
    return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


async def _timeline_part(request: Request) -> Response:
    """The outline, or one window of frames, or the posted text at each step of a window."""
    timeline = _timelines.get(request.path_params["ticket"])
    window = request.path_params.get("window")
    if timeline is None or (window is not None and not timeline.window(window)):
        return Response("Reconnecting… If this stays, reload the page.", 404)
    try:
        if window is None:
            body = await run_in_threadpool(outline, timeline)
        elif request.method == "POST":
            text = await posted_text(request, 5_000_000)
            body = await run_in_threadpool(texts, timeline, window, text)
        else:
            known = request.query_params.get("place")
            return await while_connected(
                request, partial(_frames_or_place, timeline, window, known)
            )
    except InputError as error:
        return Response(str(error), 503)
    return _json(body)


@cache
def compressed_plotly() -> bytes:
    return gzip.compress(PLOTLY.read_bytes(), 6, mtime=0)


def _plotly(request: Request) -> Response:
    """Compressed once, where Streamlit would do it again for each visitor."""
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(PLOTLY, media_type="text/javascript", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(compressed_plotly(), media_type="text/javascript", headers=headers)


ROUTES = [
    Route(f"/lab/{PLOTLY_FILE}", _plotly),
    Route("/lab/reel/{ticket}", _timeline_part),
    Route("/lab/reel/{ticket}/{window:int}", _timeline_part, methods=["GET", "POST"]),
]
