"""Pictures of a text that are redrawn at each key press, without rerunning the page."""

from collections.abc import Callable, Mapping

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from streamlit.delta_generator import DeltaGenerator

from bpe_core import InputError
from bpe_core.display.markup import h
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui.server import waiting
from bpe_ui.state import session
from bpe_ui.widgets.messages import explained_marks, forget_marks, note_marks

MAX_BYTES = 60_000  # frontend/text_box.js leaves a text of over 20,000 characters to the page

Parts = Mapping[str, Markup]  # a picture's HTML, by the name of its place on the page
Draw = Callable[[str], Parts]


def show(draw: Draw, text: str, **places: DeltaGenerator) -> None:
    """`draw` is called again at each key, outside any run, so it must not use Streamlit."""
    current, explained = session.current(), explained_marks()

    @shared_regex_budget()
    def paint(text: str) -> Parts:
        forget_marks()
        note_marks(explained)  # these have a key further up the page
        return draw(text)

    edit, parts = current.edit, draw(text)
    current.paint, current.has_live_picture = paint, True
    for name, place in places.items():
        place.html(
            h("div", parts[name], data_live=name, data_ticket=current.ticket, data_edit=edit)
        )


async def _paint(request: Request) -> Response:
    """Nothing is kept. On an error, the browser reruns the page with the text, to explain it."""
    if (paint := session.of_request(request).paint) is None:
        return Response("This page has no picture to draw.", 404)
    try:
        parts = await run_in_threadpool(paint, await waiting.posted_text(request, MAX_BYTES))
    except InputError as error:
        return Response(str(error), 422)
    return JSONResponse(parts, headers={"Cache-Control": "no-store"})


ROUTES = [Route("/lab/typed/{ticket}", _paint, methods=["POST"])]
