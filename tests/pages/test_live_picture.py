"""What the browser fetches at each key."""

import asyncio
import gc
import json
import re

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from bpe_ui.server.cache import Cache
from bpe_ui.widgets import typed_text
from tests.pretend_regex import PretendRegex
from tests.visiting import Visit


def post(page, text):
    async def receive():
        return {"type": "http.request", "body": text.encode()}

    ticket = re.search('data-ticket="([^"]+)"', page.html)[1]
    request = Request({"type": "http", "path_params": {"ticket": ticket}}, receive)
    try:
        return asyncio.run(typed_text.ROUTES[0].endpoint(request))
    except HTTPException as refusal:
        return refusal


@pytest.mark.parametrize("path", ["tokenize", "compare", "models"])
@pytest.mark.parametrize("text", ["", "<b>é 🦊\tthe end", "a long story " * 300], ids=len)
def test_a_fetch_gives_the_html_of_a_run_and_caches_nothing(path, text, monkeypatch):
    page, kept = Visit(path, corpus="story", text="other words"), []
    with monkeypatch.context() as patch:
        patch.setattr(Cache, "put", lambda *arguments: kept.append(arguments))
        parts = json.loads(post(page, text).body)
    run = Visit(path, corpus="story", text=text).html
    assert list(parts) == re.findall('data-live="([^"]+)"', run) != []
    assert all(f'data-edit="0">{part}</div>' in run for part in parts.values())
    assert kept == []


def test_too_long_a_text_is_refused():
    page = Visit("tokenize", corpus="hug")
    assert post(page, "語" * 20_000).status_code == 200
    assert post(page, "語" * 20_001).status_code == 413


def test_another_page_ends_the_ticket():
    page = Visit("tokenize", corpus="hug")
    page.app.session_state["page"] = "practice"
    page.app.run()
    gc.collect()
    assert post(page, "hug").status_code == 404


def test_a_fetch_has_one_time_limit_for_all_its_splits(monkeypatch):
    page = Visit("compare", corpus="story", split="custom", pattern=r"\w+|\W")
    PretendRegex(monkeypatch, seconds=0.6)
    answer = post(page, "the end")
    assert answer.status_code == 422
    assert b"too slow" in answer.body


def test_having_no_file_yet_is_no_error():
    page = Visit("tokenize", algorithm="file")
    assert "No file is open yet" in page.text
    assert page.problems == []
