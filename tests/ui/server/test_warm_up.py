import asyncio
import json
import sys
import time
from urllib.request import urlopen

from benchmarks.harness import serving
from benchmarks.load import EVERY_PAGE
from benchmarks.visitor import Visitor
from bpe_ui import warm_up
from bpe_ui.paths import HOME
from tests.stand_in_hub import StandInHub

START = "from tests.ui.server.counting_server import main; main()"


def state(server):
    with urlopen(f"{server.url}/lab/state", timeout=60) as answer:
        return json.load(answer)


async def visit(server, page):
    visitor = Visitor(server.url)
    await visitor.arrive(page, "step=0")
    await visitor.leave()
    assert visitor.errors == []
    return visitor


def test_every_page_is_warmed():
    assert {view.partition("?")[0] for view in warm_up.VIEWS} == {
        "" if path.stem == "bpe" else path.stem for path in (HOME / "pages").glob("*.py")
    }


def test_a_first_visit_works_nothing_out_and_nothing_is_downloaded_unasked(tmp_path):
    command = [sys.executable, "-c", START, "--no-browser", "--port"]
    with StandInHub(tmp_path) as hub, serving(command, HOME, hub.env) as server:
        deadline = time.monotonic() + 300
        while not state(server)["is_warm"] and time.monotonic() < deadline:
            time.sleep(0.3)
        warm = state(server)
        assert warm["opened"] == [view for view in warm_up.VIEWS if view != "models"]
        first = asyncio.run(visit(server, "")).components["lab_player"][1]["ready"]
        assert {"outline", "frame", "picture"} <= set(first)
        for page in EVERY_PAGE:
            if page != "models":
                asyncio.run(visit(server, page))
        assert state(server)["made"] == warm["made"] > 0
        assert hub.requests == []


def test_the_warm_up_waits_for_a_visitors_page(monkeypatch):
    opened = []

    async def note(view):
        opened.append(view)

    async def scene():
        with warm_up.visitors_first():
            task = asyncio.create_task(warm_up._open_all())
            await asyncio.sleep(3 * warm_up.LOOK_EVERY)
            assert opened == []
        await task

    monkeypatch.setattr(warm_up, "_open", note)
    asyncio.run(scene())
    assert opened[:2] == warm_up.VIEWS[:2]
