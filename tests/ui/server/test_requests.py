"""Requests that overlap, break off or make no sense."""

import asyncio

import pytest
from starlette.routing import Router

import app
from bpe_core import train_bpe
from bpe_ui.player import routes
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import process
from bpe_ui.state import restoring, session
from bpe_ui.state.contents import Session

HANG_UP = {"type": "http.disconnect"}
END = {"type": "http.request"}


def part(size):
    return {"type": "http.request", "body": b"a" * size, "more_body": True}


async def status_of(method, path, *messages):
    """None if nothing is answered. Other requests get a turn before each message."""
    coming, sent = iter(messages), []

    async def receive():
        await asyncio.sleep(0)
        return next(coming)

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": method, "path": path, "query_string": b"", "headers": []}
    await Router(process.under("", app.routes))(scope, receive, send)
    return sent[0]["status"] if sent else None


@pytest.fixture
def visitor(monkeypatch):
    new = Session()
    monkeypatch.setitem(session._by_id, "a visitor", new)
    monkeypatch.setattr(restoring, "MAX_INBOX_BYTES", 250)
    return new


def put_at_once(visitor, *bodies):
    async def put_all():
        return await asyncio.gather(
            *(
                status_of("PUT", f"/lab/visit/{visitor.ticket}/{name}", *messages)
                for name, messages in enumerate(bodies)
            )
        )

    return asyncio.run(put_all())


def test_requests_at_the_same_time_share_the_limit_of_bytes(visitor):
    assert put_at_once(visitor, *[[part(50), part(50), END]] * 3) == [204, 204, 413]
    assert visitor.inbox == {"0": b"a" * 100, "1": b"a" * 100}


def test_requests_at_the_same_time_share_the_limit_of_files(visitor, monkeypatch):
    monkeypatch.setattr(restoring, "MAX_INBOX_FILES", 2)
    assert sorted(put_at_once(visitor, *[[END]] * 3)) == [204, 204, 413]


def test_a_request_that_breaks_off_gives_its_room_back(visitor):
    assert put_at_once(visitor, [part(200), HANG_UP]) == [None]
    assert put_at_once(visitor, [part(250), END]) == [204]


def test_a_browser_that_hangs_up_is_no_error():
    timeline = MergeTimeline(train_bpe("low lower lowest", 4), "key")
    path = f"/lab/reel/{routes.publish(timeline)}/0"
    assert asyncio.run(status_of("POST", path, part(1), END)) == 200
    assert asyncio.run(status_of("POST", path, part(1), HANG_UP)) is None


@pytest.mark.parametrize("digits", [4_000, 5_000])
def test_a_window_with_thousands_of_digits_is_not_found(digits):
    timeline = MergeTimeline(train_bpe("low lower lowest", 4), "key")
    path = f"/lab/reel/{routes.publish(timeline)}/{'9' * digits}"
    assert asyncio.run(status_of("GET", path, END)) == 404
