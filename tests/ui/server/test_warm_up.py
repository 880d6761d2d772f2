import threading

import pytest

from bpe_ui import warm_up
from bpe_ui.server import hub, limits, shared
from bpe_ui.server.disk_cache import DiskCache
from bpe_ui.server.workers import Pool
from tests.visiting import Visit


def refuse(*arguments):
    raise AssertionError("This should have been prepared, or left alone.")


@pytest.fixture(autouse=True)
def no_stored_models(monkeypatch):
    monkeypatch.setattr(hub, "holds", lambda name, files: False)
    monkeypatch.setattr(hub, "fetch", refuse)
    yield
    shared.configure(limits.USUAL)


def test_after_a_restart_the_examples_need_no_training_and_no_download(
    tmp_path, monkeypatch, caplog
):
    shared.configure(limits.USUAL, DiskCache(tmp_path))
    warm_up.prepare_examples(threading.Event())

    shared.configure(limits.USUAL, DiskCache(tmp_path))
    monkeypatch.setattr(Pool, "run", refuse)
    warm_up.prepare_examples(threading.Event())
    assert [each.message for each in caplog.records if each.name.startswith("bpe_ui")] == []

    # The pages ask for the very results that were prepared.
    shared.RESULTS._disk = DiskCache()
    monkeypatch.setattr("bpe_ui.server.cached.train", refuse)
    for page in "", "tokenize", "vocabulary":
        assert Visit(page).problems == []
    assert Visit("", corpus="speeches-1m").problems == []
    assert Visit("vocabulary", corpus="speeches-1m", tab="better").problems == []


def test_a_page_that_fails_is_logged_and_the_next_is_tried(monkeypatch, caplog):
    stop, shown = threading.Event(), []

    def prepare(timeline, step, text):
        shown.append(step)
        stop.set()

    monkeypatch.setattr(warm_up.routes, "prepare", prepare)
    monkeypatch.setattr(warm_up, "LINKS", ["no-such-page", "?step=2", "?step=3"])
    warm_up.prepare_examples(stop)
    assert shown == [2]
    assert "could not be prepared" in caplog.text
