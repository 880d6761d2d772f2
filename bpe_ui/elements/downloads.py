"""Downloads that always arrive, and that hold what the screen shows.

Streamlit's own button makes its file from the previous run's values, and deletes the file once any
two page runs have ended. Here a click runs the page first, and the file stays with its visitor.
"""

import mimetypes
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bpe_core import InputError
from bpe_ui.compute import waiting
from bpe_ui.elements.messages import problem
from bpe_ui.paths import WEB
from bpe_ui.render import script

Make = Callable[[], bytes | str]


@dataclass
class Download:
    name: str
    content: bytes | str
    ticket: str = field(default_factory=secrets.token_urlsafe)


@dataclass
class Orders:
    """One visitor's downloads, by file name, from the click to the finished file."""

    clicked: set[str] = field(default_factory=set)
    due: dict[str, Make] = field(default_factory=dict)
    ready: deque[Download] = field(default_factory=lambda: deque(maxlen=4))


_by_ticket: WeakValueDictionary[str, Download] = WeakValueDictionary()
_saver = st.components.v2.component(
    "lab_downloads", js=script.joined("downloads.js", WEB), isolate_styles=False
)


def _orders() -> Orders:
    return cast(Orders, st.session_state.setdefault("downloads", Orders()))


def button(label: str, name: str, make: Make, *, key: str = "", **style: Any) -> None:
    """`key` is needed where the file's name can change between the click and the run."""
    orders, key = _orders(), f"download-{key or name}"
    style = {"icon": ":material/download:"} | style
    st.button(label, key=key, on_click=orders.clicked.add, args=(key,), **style)
    if key in orders.clicked:
        orders.due[name] = make
        orders.clicked.discard(key)


def deliver() -> None:
    """At the end of a run. If another click stops it, the next run carries on."""
    orders = _orders()
    orders.clicked.clear()  # these buttons are no longer on the page
    with st.container(key="preparing"):
        for name, make in list(orders.due.items()):
            try:
                download = Download(name, make())
            except waiting.WorkCancelledError as cancel:
                waiting.cancelled().discard(cancel.job)  # its own button starts it again
            except InputError as error:
                problem(f"{name} could not be made. {error}")
            except Exception:
                orders.due.pop(name, None)  # or it would fail again at every later run
                raise
            else:
                _by_ticket[download.ticket] = download
                orders.ready.append(download)
            orders.due.pop(name, None)
    if orders.ready:
        _saver(key="lab-downloads", data={each.ticket: each.name for each in orders.ready})


async def _send(request: Request) -> Response:
    """It needs no thread, so it cannot wait for one."""
    download = _by_ticket.get(request.path_params["ticket"])
    if download is None:
        return Response("The server no longer has it.", 404)
    kind = mimetypes.guess_type(download.name)[0] or "application/octet-stream"
    headers = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}
    return Response(download.content, headers=headers, media_type=kind)


ROUTES = [Route("/lab/download/{ticket}", _send)]
