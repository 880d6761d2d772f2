"""The browser posts the text as it is typed, and gets the HTML of its picture."""

import secrets
from collections.abc import Callable, Mapping
from weakref import WeakValueDictionary

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bpe_core import InputError
from bpe_core.text.custom_split import one_time_limit
from bpe_ui.elements.messages import forget_marks, note_marks

MAX_BYTES = 60_000  # web/text_box.js leaves a text of over 20,000 characters to the page

Parts = Mapping[str, Markup]  # a picture's HTML, by the name of its place on the page
Draw = Callable[[str], Parts]


class Easel:
    """How one visitor's page draws a text now. Neither the texts nor their pictures are kept."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.explained: frozenset[str] = frozenset()  # the marks with a key further up the page
        self.ticket = secrets.token_urlsafe(16)
        _easels[self.ticket] = self

    @one_time_limit()
    def answer(self, text: str) -> Parts:
        forget_marks()
        note_marks(self.explained)
        return self.draw(text)


# Only the visitor's session keeps an easel alive, and only their browser knows its ticket.
_easels: WeakValueDictionary[str, Easel] = WeakValueDictionary()


async def _picture(request: Request) -> Response:
    """After any refusal, the browser gives the text to the page, which says what is wrong."""
    easel = _easels.get(request.path_params["ticket"])
    if easel is None:
        return Response("The server no longer knows this page. Reload it.", 404)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BYTES:
            return Response("This text is too long to draw at every key.", 413)
    try:
        parts = await run_in_threadpool(easel.answer, data.decode(errors="replace"))
    except InputError as error:
        return Response(str(error), 422)
    return JSONResponse(parts, headers={"Cache-Control": "no-store"})


ROUTES = [Route("/lab/typed/{ticket}", _picture, methods=["POST"])]
