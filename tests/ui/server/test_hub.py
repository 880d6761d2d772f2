"""The hub and its faults, played by a server of our own."""

import errno
import json
import shutil
import ssl
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
from huggingface_hub import constants, file_download, hf_hub_download
from huggingface_hub.utils import httpx

from bpe_core import InputError, train_bpe
from bpe_ui.cli import main
from bpe_ui.server import hub
from bpe_ui.state import models
from tests.stand_in_hub import Answer, StandInHub, refusal
from tests.visiting import Visit

GOOD = train_bpe("low lower lowest", convention="gpt2").tokenizer().to_json().encode()
JUNK = b"<html>This site is blocked</html>".ljust(len(GOOD))
FILTER = Answer(JUNK, status=403, is_from_hub=False)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    with StandInHub(tmp_path) as stand_in:
        stand_in.use_here(monkeypatch)
        yield stand_in


def test_a_file_is_downloaded_once(stand_in):
    stand_in.models["a/b"] = Answer(GOOD)
    assert hub.fetch("a/b") == GOOD
    stand_in.requests.clear()
    assert (hub.fetch("a/b"), stand_in.requests) == (GOOD, [])


FAULTS = {
    "gated": (refusal(403, "GatedRepo"), "is gated"),
    "no file": (refusal(404, "EntryNotFound"), "has no tokenizer.json"),
    "no such name": (refusal(404, "RepoNotFound"), "Check the spelling"),
    "private": (Answer(status=401, headers={"X-Error-Message": "No."}), "Check the spelling"),
    "withdrawn": (Answer(status=403, headers={"X-Error-Message": "No."}), "does not give out"),
    "down": (Answer(status=503), "error 503"),
    "huge": (Answer(headers={"Content-Length": "60000000"}), "limit is 50 MB"),
    "filter": (FILTER, "a filter or a sign-in page"),
    "filter on downloads": (Answer(GOOD, instead=FILTER), "a filter or a sign-in page"),
    "proxy password": (Answer(status=407, is_from_hub=False), "a filter or a sign-in page"),
    "sign-in page": (Answer(JUNK, is_from_hub=False), "a filter or a sign-in page"),
    "junk": (Answer(GOOD, instead=Answer(JUNK)), "not a tokenizer"),
    "short junk": (Answer(GOOD, instead=Answer(b"No.")), "not a tokenizer"),
    "other JSON": (Answer(GOOD, instead=Answer(b"{}".ljust(len(GOOD)))), "not a tokenizer"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_has_its_own_message_and_ends_when_the_hub_recovers(fault, stand_in):
    stand_in.models["a/b"], message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        hub.fetch("a/b")
    stand_in.models["a/b"] = Answer(GOOD)
    assert hub.fetch("a/b") == GOOD


def caused_by(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (httpx.ProxyError("403 Forbidden"), "a filter or a sign-in page"),
        (caused_by(httpx.ConnectError(""), ssl.SSLCertVerificationError()), "certificate"),
        (httpx.ConnectError("Connection refused"), "no connection"),
        (httpx.ConnectTimeout(""), "no connection"),
        (httpx.ReadTimeout(""), "no more data came"),
        (OSError(errno.ENOSPC, "No space left on device"), "stored: No space left"),
    ],
)
def test_faults_on_the_way(error, message):
    assert message in hub.explain("a/b", error)


def test_a_bad_name_is_never_sent(stand_in):
    with pytest.raises(InputError, match="not a hub name"):
        hub.fetch("../x")
    assert stand_in.requests == []


def test_junk_that_another_program_cached_is_named_and_left_alone(stand_in):
    stand_in.models["a/b"] = Answer(GOOD, instead=Answer(JUNK))
    path = Path(hf_hub_download("a/b", hub.FILE, token=False))
    with pytest.raises(InputError, match="hf cache rm model/a/b"):
        hub.fetch("a/b")
    assert path.read_bytes() == JUNK


def test_a_file_of_no_announced_size_is_stopped_at_the_limit(stand_in, monkeypatch):
    monkeypatch.setattr(hub, "MAX_FILE_BYTES", 100_000)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 8_192)
    stand_in.models["a/b"] = Answer(GOOD.ljust(900_000), headers={"Content-Length": ""})
    with pytest.raises(InputError, match="is 106,496 bytes, and the limit"):
        hub.fetch("a/b")


def test_a_stall_is_named_and_the_next_try_works(stand_in, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.05)
    monkeypatch.setattr(file_download, "time", Mock())  # no pause between the library's retries
    stand_in.models["a/b"] = Answer(GOOD, pause_at=100)
    with pytest.raises(InputError, match="no more data came"):
        hub.fetch("a/b")
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 10)
    stand_in.resume.set()
    assert hub.fetch("a/b") == GOOD


def test_another_file_is_fetched_checked_and_named(stand_in):
    file, config = "tokenizer_config.json", b'{"eos_token": "</s>"}'
    with pytest.raises(InputError, match=f"has no {file}"):
        hub.fetch("a/b", file=file)
    stand_in.files["a/b", file] = Answer(JUNK)
    with pytest.raises(InputError, match="not a tokenizer file"):
        hub.fetch("a/b", file=file)
    stand_in.files["a/b", file] = Answer(config)
    assert hub.fetch("a/b", file=file) == config
    assert not hub.holds("a/b", [hub.FILE])


def test_visitors_share_a_download_and_each_is_told_of_progress(stand_in):
    stand_in.models["a/b"] = Answer(GOOD, pause_at=100)
    all_waiting = threading.Barrier(3, action=stand_in.resume.set, timeout=30)

    def progress(share):
        if not stand_in.resume.is_set():
            all_waiting.wait()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda _: hub.fetch("a/b", progress), range(3))) == [GOOD] * 3
    assert stand_in.requests.count(("GET", "a/b")) == 1


def test_prefetch_needs_a_network_only_once(tmp_path, monkeypatch, capsys):
    def prefetch():
        with pytest.raises(SystemExit) as stop:
            main.main()
        return stop.value.code

    monkeypatch.setattr(sys, "argv", ["bpe-lab", "--prefetch"])
    monkeypatch.setattr(hub, "OFFERED", {"a/b": "B"})
    with StandInHub(tmp_path) as stand_in:
        stand_in.use_here(monkeypatch)
        stand_in.models["a/b"] = Answer(GOOD)
        assert prefetch() == 0
    assert prefetch() == 0
    assert capsys.readouterr().out.count("bytes stored") == 2
    shutil.rmtree(stand_in.cache)
    assert prefetch() == 1
    assert "no connection" in capsys.readouterr().err


def test_visitors_get_only_the_offered_models(monkeypatch):
    monkeypatch.delenv(hub.ALLOW_ANY, raising=False)
    assert not hub.allows_any()  # not even on loopback, which a proxy may stand in front of
    assert "--allow-any-model" in Visit("models", model="a/b", corpus="hug").problems[0]
    for yes in "1", "true", "True", "yes", "ON":
        monkeypatch.setenv(hub.ALLOW_ANY, yes)
        assert hub.allows_any(), yes
    for no in "0", "false", "no", "off", "":
        monkeypatch.setenv(hub.ALLOW_ANY, no)
        assert not hub.allows_any(), no


def test_what_another_program_stored_is_never_deleted(stand_in):
    stand_in.models["a/unopened"] = Answer(b'{"model": {"type": "Future"}}')
    stand_in.models["a/junk"] = Answer(JUNK)
    for name in stand_in.models:
        path = Path(hf_hub_download(name, hub.FILE))
        with pytest.raises(InputError):
            models.from_hub(name)
        assert path.read_bytes() == stand_in.models[name].body


def test_a_newer_commit_does_not_hide_the_stored_tokenizer(stand_in):
    stand_in.models["a/b"] = Answer(GOOD)
    hub.fetch("a/b")
    stand_in.commit = "2" * 40
    stand_in.files["a/b", "tokenizer_config.json"] = Answer(b"{}")
    stored = hub.companions("a/b")
    stand_in.requests.clear()
    assert (hub.fetch("a/b"), hub.companions("a/b"), stand_in.requests) == (GOOD, stored, [])


def test_bytes_that_two_bars_report_are_counted_once(stand_in, monkeypatch):
    def as_xet_does(*arguments, tqdm_class, **options):
        for _ in range(2):
            tqdm_class().update(31_000_000)
        return hf_hub_download(*arguments, **options)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", as_xet_does)
    stand_in.models["a/b"] = Answer(GOOD)
    assert hub.fetch("a/b") == GOOD


def test_named_templates_are_fetched(stand_in):
    path = "additional_chat_templates/rag.jinja"
    listing = json.dumps([{"type": "file", "path": path, "size": 1, "oid": "1"}]).encode()
    stand_in.models["a/b"], stand_in.files["a/b", "rag.jinja"] = Answer(GOOD), Answer(b"x")
    stand_in.files["a/b", "additional_chat_templates"] = Answer(listing)
    hub.fetch("a/b")
    assert hub.companions("a/b") == {path: b"x"}
