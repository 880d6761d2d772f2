"""Opening each page once at start-up, so that the first visitor finds its example worked out.

The server visits itself, with no browser and no socket. So there is no second list of what the
pages need, which could fall out of step with them.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.session_manager import SessionClient

from bpe_ui.compute.lanes import long_work
from bpe_ui.player import routes
from bpe_ui.server import hub

# In the order of likely use: the first screen, the start of a lesson, and then the other pages.
VIEWS = [
    "",
    "?corpus=sennrich",
    "tokenize",
    "vocabulary",
    "compare",
    "learn",
    "wordpiece",
    "unigram",
    "models",
    "experiments",
    "practice",
    "check",
    "?corpus=speeches-1m",
]
LOOK_EVERY = 0.1  # seconds between two looks at whether visitors are being served

_own_sessions: set[str] = set()
_serving: set[object] = set()  # visitors' page runs that are under way


class _Client(SessionClient):
    """Throws the page away, but for its players, and notes when it is finished."""

    def __init__(self) -> None:
        self.is_finished = asyncio.Event()
        self.players: list[dict[str, Any]] = []

    def write_forward_msg(self, msg: ForwardMsg) -> None:
        component = msg.delta.new_element.bidi_component
        if component.component_name == "lab_player":
            self.players.append(json.loads(component.json))
        if msg.HasField("script_finished") and msg.script_finished != msg.FINISHED_EARLY_FOR_RERUN:
            self.is_finished.set()


@contextmanager
def visitors_first() -> Iterator[None]:
    """Round each run of a page. The warm-up waits for visitors, and leaves them a worker."""
    context, run = get_script_run_ctx(), object()
    is_own = context is not None and context.session_id in _own_sessions
    if not is_own:
        _serving.add(run)
    try:
        with long_work(is_own):
            yield
    finally:
        _serving.discard(run)


async def _open(view: str) -> None:
    runtime, client, request = Runtime.instance(), _Client(), BackMsg()
    page, _, query = view.partition("?")
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    session = runtime.connect_session(client, {})
    _own_sessions.add(session)
    try:
        runtime.handle_backmsg(session, request)
        await client.is_finished.wait()
        for player in client.players:
            step, text = player["view"]["step"], player["view"]["text"]
            await asyncio.to_thread(routes.prepare, player["ticket"], step, text)
    finally:
        runtime.close_session(session)
        _own_sessions.discard(session)


async def _open_all() -> None:
    for view in VIEWS:
        # Nobody has asked for a model yet, so none is downloaded.
        if view == "models" and not await asyncio.to_thread(all, map(hub.is_stored, hub.FIRST)):
            continue
        while _serving:
            await asyncio.sleep(LOOK_EVERY)
        await _open(view)
    await asyncio.to_thread(routes.packed_plotly)


@asynccontextmanager
async def in_the_background() -> AsyncIterator[None]:
    task = asyncio.create_task(_open_all())
    try:
        yield
    finally:
        task.cancel()
