"""What a visitor can take away: downloads, saved pictures, and tables with their CSV."""

import mimetypes
import secrets
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, cast
from weakref import WeakValueDictionary

import plotly.graph_objects as go
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.delta_generator import DeltaGenerator

from bpe_core import InputError
from bpe_core.display.markup import h, table
from bpe_ui.drawing.table_files import Columns, to_csv
from bpe_ui.server import cached
from bpe_ui.state import params, session
from bpe_ui.widgets import controls
from bpe_ui.widgets.messages import draw, explained, problem

MakeFile = Callable[[], bytes | str]

_saver = controls.component("lab_downloads", "downloads.js")
_picture_list = controls.component("lab_pictures", "pictures/list.js", "pictures/pictures.css")

_save_tab: ContextVar[DeltaGenerator | None] = ContextVar("the open Save tab", default=None)


# Download buttons.
#
# st.download_button makes its file from the previous run's values, and deletes the file once any
# two page runs have ended. Here a click reruns the page first, and the session keeps the file.


@dataclass
class Download:
    name: str
    content: bytes | str
    ticket: str = field(default_factory=secrets.token_urlsafe)


@dataclass
class DownloadQueue:
    """One visitor's downloads, by file name, from the click to the finished file."""

    clicked: set[str] = field(default_factory=set)
    pending: dict[str, MakeFile] = field(default_factory=dict)
    ready: deque[Download] = field(default_factory=lambda: deque(maxlen=4))


_by_ticket: WeakValueDictionary[str, Download] = WeakValueDictionary()


def _queue() -> DownloadQueue:
    return cast(DownloadQueue, st.session_state.setdefault("downloads", DownloadQueue()))


def button(label: str, name: str, make: MakeFile, *, key: str = "", **style: Any) -> None:
    """`key` is needed where the file's name can change between the click and the run."""
    queue, key = _queue(), f"download-{key or name}"
    style = {"icon": ":material/download:"} | style
    st.button(label, key=key, on_click=queue.clicked.add, args=(key,), **style)
    if key in queue.clicked:
        queue.pending[f"partial-{name}" if session.current().is_partial else name] = make
        queue.clicked.discard(key)


def deliver() -> None:
    """Make the requested files, at the end of a page run. If interrupted, the next run goes on."""
    queue = _queue()
    queue.clicked.clear()  # these buttons are no longer on the page
    with st.container(key="preparing"):
        for name, make in list(queue.pending.items()):
            try:
                download = Download(name, make())
            except cached.WorkCancelledError as cancel:
                cached.cancelled().discard(cancel.job)  # its own button starts it again
            except InputError as error:
                problem(f"{name} could not be made. {error}")
            except Exception:
                queue.pending.pop(name, None)  # or it would fail again at every later run
                raise
            else:
                _by_ticket[download.ticket] = download
                queue.ready.append(download)
            queue.pending.pop(name, None)
    if queue.ready:
        _saver(key="lab-downloads", data={each.ticket: each.name for each in queue.ready})


async def _send(request: Request) -> Response:
    """This is async so that it answers even when every thread is busy."""
    download = _by_ticket.get(request.path_params["ticket"])
    if download is None:
        return Response("The server no longer has it.", 404)
    kind = mimetypes.guess_type(download.name)[0] or "application/octet-stream"
    headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
    return Response(download.content, headers=headers, media_type=kind)


ROUTES = [Route("/lab/download/{ticket}", _send)]


# The Save tab of “Share & save”. The toolbar opens it, and the page then adds what it can save.


def open_save_menu(place: DeltaGenerator | None) -> None:
    _save_tab.set(place)
    # The browser finds the page's pictures and saves them as SVG or PNG.
    add_to_save_menu("Save a picture", lambda: _picture_list(key="lab-pictures"))


def add_to_save_menu(title: str, fill: Callable[[], object]) -> None:
    """Add a part, with its download buttons. It costs nothing while the menu is shut."""
    if place := _save_tab.get():
        with place, explained():
            draw(h("h3.save", title))
            fill()


# Tables and charts on a page. Every table downloads as CSV.


def csv_button(
    name: str, columns: Columns | Callable[[], Columns], label: str = "Download CSV"
) -> None:
    def make() -> bytes:
        return to_csv(columns() if callable(columns) else columns)

    button(label, f"{name}.csv", make, type="tertiary")


def data_table(name: str, columns: Columns) -> None:
    st.dataframe(dict(columns), hide_index=True, alt=name.replace("-", " "))
    csv_button(name, columns)


def small_table(name: str, columns: Mapping[str, Sequence[str]]) -> None:
    """A few rows of text, all in view."""
    draw(table(list(columns), zip(*columns.values(), strict=True)))
    csv_button(name, columns)


def chart(figure: go.Figure, description: str) -> None:
    if session.flag(params.PRESENT):
        figure.update_layout(font_size=20, height=1.3 * (figure.layout.height or 300))
    st.plotly_chart(
        figure, config={"displayModeBar": False}, alt=description, key=f"chart-{description}"
    )
