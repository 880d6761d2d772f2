"""What a visitor can take away: files, saved pictures, and the figures of tables and charts.

st.download_button makes its file from the previous run's values, and deletes the file once any two
page runs have ended. Here a click reruns the page first, and the session keeps the file.
"""

import secrets
from collections.abc import Callable
from contextvars import ContextVar
from mimetypes import guess_type
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.delta_generator import DeltaGenerator

from bpe_core import InputError
from bpe_core.display.markup import h
from bpe_ui.drawing.table_files import Columns, to_csv
from bpe_ui.server import waiting
from bpe_ui.state import params, session
from bpe_ui.widgets import controls
from bpe_ui.widgets.messages import draw, explained, problem

KEPT = 4  # finished files, for a browser that is slow to fetch them
MakeFile = Callable[[], bytes | str]

_saver = controls.component("lab_downloads", "downloads.js")
_picture_list = controls.component("lab_pictures", "pictures/list.js", "pictures/pictures.css")

_save_tab: ContextVar[DeltaGenerator | None] = ContextVar("the open Save tab", default=None)


def button(label: str, name: str, make: MakeFile, *, key: str = "", **style: Any) -> None:
    """`key` is needed where the file's name can change between the click and the run."""
    current, key = session.current(), f"download-{key or name}"
    style = {"icon": ":material/download:"} | style
    st.button(label, key=key, on_click=current.clicked.add, args=(key,), **style)
    if key in current.clicked:
        current.pending[f"partial-{name}" if current.is_partial else name] = make
        current.clicked.discard(key)


def deliver() -> None:
    """Make the requested files, at the end of a page run. If interrupted, the next run goes on."""
    current = session.current()
    current.clicked.clear()  # these buttons are no longer on the page
    with st.container(key="preparing"):
        for name, make in list(current.pending.items()):
            try:
                made = {secrets.token_hex(8): (name, make())}
                current.ready = dict(list(current.ready.items())[1 - KEPT :]) | made
            except waiting.WorkCancelledError as cancel:
                waiting.cancelled().discard(cancel.job)  # its own button starts it again
            except InputError as error:
                problem(f"{name} could not be made. {error}")
            except Exception:
                current.pending.pop(name, None)  # or it would fail again at every later run
                raise
            current.pending.pop(name, None)
    if current.ready:
        names = {f"{current.ticket}/{id}": name for id, (name, _) in current.ready.items()}
        _saver(key="lab-downloads", data=names)


async def _send(request: Request) -> Response:
    """This is async so that it answers even when every thread is busy."""
    if not (found := session.of_request(request).ready.get(request.path_params["id"])):
        return Response("The server no longer has it.", 404)
    name, content = found
    headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
    return Response(content, 200, headers, guess_type(name)[0] or "application/octet-stream")


ROUTES = [Route("/lab/download/{ticket}/{id}", _send)]


def open_save_menu(place: DeltaGenerator | None) -> None:
    """The toolbar opens the Save tab of “Share & save”, and the page then adds to it."""
    _save_tab.set(place)
    # The browser finds the page's pictures and saves them as SVG or PNG.
    add_to_save_menu("Save a picture", lambda: _picture_list(key="lab-pictures"))


def add_to_save_menu(title: str, fill: Callable[[], object]) -> None:
    """Add a part, with its download buttons. It costs nothing while the menu is shut."""
    if place := _save_tab.get():
        with place, explained():
            draw(h("h3.save", title))
            fill()


def csv_button(
    name: str, columns: Columns | Callable[[], Columns], label: str = "Download CSV"
) -> None:
    def make() -> bytes:
        return to_csv(columns() if callable(columns) else columns)

    button(label, f"{name}.csv", make, type="tertiary")


def chart(figure: go.Figure, description: str) -> None:
    if session.flag(params.PRESENT):
        figure.update_layout(font_size=20, height=1.3 * (figure.layout.height or 300))
    st.plotly_chart(
        figure, config={"displayModeBar": False}, alt=description, key=f"chart-{description}"
    )
