"""Real tokenizers, downloaded by name; and the hub's faults, played by a server of our own."""

import http.server
import json
import os
import subprocess
import sys
import threading
from functools import cache

import pytest
import regex

from benchmarks.harness import free_port
from bpe_core import InputError, train_unigram
from bpe_core.library import LibraryTokenizer
from bpe_ui import samples
from bpe_ui.server import hub
from tests.conftest import AWKWARD, BERT, GPT2, T5


@cache
def model(name):
    return LibraryTokenizer(hub.fetch(name), name)


@pytest.mark.parametrize("row", AWKWARD, ids=lambda row: row["kind"])
def test_gpt2_on_awkward_text(row):
    ours = model(GPT2).replica
    assert ours.encode(row["text"]) == model(GPT2).encode(row["text"]) == row["gpt2_ids"]
    assert ours.encode(row["text"], specials=False) == model(GPT2).encode(
        row["text"], specials=False
    )
    assert ours.decode(row["gpt2_ids"]) == row["text"]


def test_gpt2_on_a_megabyte_and_in_every_language():
    for text in samples.load("speeches-1m").text, *map("\n".join, samples.parallel().values()):
        assert model(GPT2).replica.encode(text) == model(GPT2).encode(text)


def test_gpt2s_history():
    ours = model(GPT2).replica
    assert len(ours.pairs) == 50_000
    assert [ours.until(step).tokenize(" the") for step in (0, 1, 7)] == [
        ["Ġ", "t", "h", "e"],
        ["Ġt", "h", "e"],
        ["Ġthe"],
    ]


@pytest.mark.parametrize("name", [BERT, T5])
def test_wordpiece_and_viterbi_agree_with_the_library(name, prose):
    words = {*regex.findall(r"[a-z0-9]+", prose.lower()), "x" * 101, "☃☃a"}
    assert [
        word for word in words if model(name).replica.encode(word) != model(name).encode(word)
    ] == []


def test_cards_are_read_from_the_file():
    facts = [(model(name).algorithm, model(name).vocab_size) for name in (GPT2, BERT, T5)]
    assert facts == [("BPE", 50_257), ("WordPiece", 30_522), ("Unigram", 32_100)]
    assert model(T5).decode(model(T5).encode("ﬁ  x²")) == "fi x2"


def test_a_word_is_normalised_whatever_stands_beside_it():
    assert model(BERT).normalised("Héllo 🦊") == "hello 🦊"


def test_an_added_token_is_no_piece():
    file = json.loads(train_unigram("wombat wombat", 12).tokenizer().to_json())
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    file["added_tokens"] = [{"id": 12, "content": "bat!", **flags}]
    assert 12 not in LibraryTokenizer(json.dumps(file).encode(), "t.json").replica.cut("bat!")


def test_our_own_export_opens_as_a_model():
    ours = train_unigram(samples.load("story"), 200).tokenizer()
    assert LibraryTokenizer(ours.to_json().encode(), "t.json").encode("the end") == ours.encode(
        "the end"
    )


@pytest.mark.parametrize("file", [{"model": {}}, {"model": {"type": "BPE", "vocab": 3}}])
def test_a_broken_file(file):
    with pytest.raises(InputError, match="json is broken"):
        LibraryTokenizer(json.dumps(file).encode(), "t.json")


class FaultyHub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        status, code = {
            "gated": (403, "GatedRepo"),
            "bare": (404, "EntryNotFound"),
            "huge": (200, ""),
            "gone": (404, "RepoNotFound"),
        }[self.path.split("/")[2]]
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", "60000000" if status == 200 else "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def against(port, folder, code):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_CACHE": str(folder)}
    return subprocess.run(
        [sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=120
    )


def test_each_fault_has_its_own_message(tmp_path):
    faults = {
        "a/gated": "is gated",
        "a/bare": "has no tokenizer.json",
        "a/huge": "limit is 50 MB",
        "a/gone": "no public model",
        "../x": "not a hub name",
    }
    code = (
        f"from bpe_ui.server import hub\nfor name in {list(faults)}:\n try: hub.fetch(name)\n"
        " except hub.InputError as e: print(e)"
    )
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), FaultyHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        lines = against(server.server_port, tmp_path, code).stdout.splitlines()
        server.shutdown()
    assert [phrase in line for phrase, line in zip(faults.values(), lines, strict=True)] == [
        True
    ] * 5, lines


def test_prefetch_needs_a_network_only_once(tmp_path):
    prefetch = (
        "import sys; from bpe_ui.commands import cli; from bpe_ui.server import hub;"
        f" hub.OFFERED = [{GPT2!r}]; sys.argv[1:] = ['--prefetch']; cli.main()"
    )
    offline = against(free_port(), tmp_path, prefetch)
    assert (offline.returncode, "no connection" in offline.stderr) == (1, True)
    subprocess.run(
        [sys.executable, "-c", prefetch],
        env=os.environ | {"HF_HUB_CACHE": str(tmp_path)},
        check=True,
    )
    assert "bytes stored" in against(free_port(), tmp_path, prefetch).stdout


def test_visitors_get_only_the_offered_models(monkeypatch):
    monkeypatch.delenv(hub.ALLOW_ANY, raising=False)
    assert [hub.allows_any(host) for host in ("127.0.0.1", "localhost", "0.0.0.0", None)] == [
        True,
        True,
        False,
        False,
    ]
    monkeypatch.setenv(hub.ALLOW_ANY, "1")
    assert hub.allows_any("0.0.0.0")
