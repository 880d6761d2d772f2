"""The player fetches its frames over plain HTTP, so stepping never reruns a page."""

import json
import secrets
from functools import partial
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_ui.compute import screens
from bpe_ui.compute.shared import FRAMES
from bpe_ui.compute.waiting import while_connected
from bpe_ui.paths import PLOTLY
from bpe_ui.player.reel import OWN_TEXT, Reel, frames_json, texts_json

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
    key = "texts", reel.key, window, text[:OWN_TEXT], len(text)
    return FRAMES.remember(key, lambda: texts_json(reel, window, text), len)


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
            body = await while_connected(request, partial(frames, reel, window))
    except InputError as error:
        return Response(str(error), 503)
    return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})


def _plotly(request: Request) -> Response:
    return FileResponse(
        PLOTLY, media_type="text/javascript", headers={"Cache-Control": "max-age=86400"}
    )


ROUTES = [
    Route("/lab/plotly.js", _plotly),
    Route("/lab/reel/{ticket}", _part),
    Route("/lab/reel/{ticket}/{window:int}", _part, methods=["GET", "POST"]),
]
