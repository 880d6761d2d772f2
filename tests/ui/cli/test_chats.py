"""bpe-lab compare on a file of chats gives the count of the messages, and of what is sent."""

import gzip
import json
from pathlib import Path

import pandas as pd
import pytest

from bpe_core import load_tokenizer
from bpe_ui.cli import compare
from bpe_ui.server import hub
from tests.conftest import DATA
from tests.core.tokenizer_files.test_chat_template import DOCUMENT, TURNS, opened
from tests.stand_in_hub import Answer, StandInHub

CHATS = [
    [{"role": "user", "content": "what does the user ask?"}],
    [{"role": "user", "content": "the café"}, {"role": "assistant", "content": "it is the one"}],
]
RECORDS = [{"id": 7, "messages": messages} for messages in CHATS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SETTINGS = json.dumps({"bos_token": "<s>", "eos_token": "</s>"})
MODEL = {
    "tokenizer.json": DOCUMENT,
    "tokenizer_config.json": SETTINGS,
    "chat_template.jinja": TURNS,
}
FORMS = {
    "a.jsonl": LINES.encode(),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "windows.jsonl": LINES.replace("\n", "\r\n").encode("utf-16"),
    "a.json": json.dumps(RECORDS, indent=2).encode(),
    "lists.jsonl": "\n".join(map(json.dumps, CHATS)).encode(),
    "a.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


def counts(chats=CHATS):
    tokenizer = opened()
    content = sum(len(tokenizer.encode(m["content"])) for messages in chats for m in messages)
    sent = sum(map(len, map(tokenizer.encode_chat, chats)))
    return {"content": content, "sent": sent, "problem": None}


@pytest.fixture(autouse=True)
def model(lab):
    Path("model").mkdir()
    for name, text in MODEL.items():
        Path("model", name).write_text(text, encoding="utf-8")
    Path("plain.json").write_text(DOCUMENT, encoding="utf-8")
    Path("a.jsonl").write_text(LINES, encoding="utf-8")


@pytest.mark.parametrize("name", FORMS)
def test_both_counts_in_any_form_of_file(lab, name):
    Path(name).write_bytes(FORMS[name])
    result = lab(f"compare {name} model plain.json --json")
    tokens = {"model": counts(), "plain.json": counts() | {"sent": None}}
    assert (result.code, result.json["chats"]) == (0, {"count": 2, "tokens": tokens})


@pytest.mark.parametrize(
    "given",
    [
        "model/tokenizer.json",
        "model/tokenizer.json model/chat_template.jinja",
        " ".join(f"model/{n}" for n in MODEL),
    ],
)
def test_the_template_is_found_beside_the_tokenizer_or_named(lab, given):
    lines = lab(f"compare a.jsonl {given} plain.json").out.splitlines()
    assert lines[-2].split()[1:] == [str(counts()["content"]), str(counts()["sent"])]
    assert lines[-1].endswith("no template")


def test_one_request_to_an_api_is_one_chat(lab):
    Path("one.json").write_text(json.dumps({"messages": CHATS[1]}, indent=1))
    assert lab("compare one.json model --json").json["chats"]["tokens"]["model"] == counts(
        CHATS[1:]
    )


def test_a_hub_model_brings_its_template_and_is_asked_only_once(lab, tmp_path, monkeypatch):
    with StandInHub(tmp_path) as stand_in:
        stand_in.use_here(monkeypatch)
        stand_in.models["a/chat"] = Answer(DOCUMENT.encode())
        settings = json.dumps(json.loads(SETTINGS) | {"chat_template": TURNS})
        stand_in.files["a/chat", "tokenizer_config.json"] = Answer(settings.encode())
        assert "chats" not in lab("compare corpus.txt a/chat --json").json
        assert lab("compare a.jsonl a/chat --json").json["chats"]["tokens"]["a/chat"] == counts()
        stand_in.models["a/down"] = Answer(DOCUMENT.encode())
        stand_in.files["a/down", "tokenizer_config.json"] = Answer(status=503)
        down = lab("compare a.jsonl a/down --json")
        assert down.code == 0 and "503" in down.json["chats"]["tokens"]["a/down"]["problem"]
        stand_in.requests.clear()
        assert list(hub.companions("a/chat", ["tokenizer_config.json", "chat_template.jinja"]))
        assert stand_in.requests == []  # so a room with no network can show chats too


def test_a_refused_chat_is_named_and_the_ranking_stays(lab):
    Path("model/chat_template.jinja").write_text("{{ raise_exception('One!') if messages[1] }}")
    result = lab("compare a.jsonl model")
    assert result.code == 0 and "Chat 2 could not be counted" in result.err
    assert "Measured on all of a.jsonl" in result.out and result.out.endswith("not counted\n")


def test_of_many_chats_only_the_first_are_counted(lab, monkeypatch):
    monkeypatch.setattr(compare, "MAX_CHATS", 1)
    result = lab("compare a.jsonl model --json")
    assert result.json["chats"] == {"count": 1, "tokens": {"model": counts(CHATS[:1])}}
    assert "only the first 1 are counted" in result.err


def test_a_folders_other_names_for_these_files(lab):
    Path("model/tokenizer.json").rename("model/mine.json")
    Path("model/tokenizer_config.json").rename("model/special_tokens_map.json")
    Path("model/train_args.json").write_text('{"unk_token": "x", "lr": 0.1}')
    result = lab("compare a.jsonl model --json")
    assert (result.code, result.json["chats"]["tokens"]) == (0, {"model": counts()})


def test_odd_rows_leave_the_other_chats_counted(lab):
    odd = '{"id": %s, "messages": [{"role": null, "content": "who says this?"}]}\n' % ("9" * 5_000)
    Path("a.jsonl").write_text(odd + LINES, encoding="utf-8")
    assert lab("compare a.jsonl model --json").json["chats"]["tokens"] == {"model": counts()}


@pytest.mark.parametrize("as_text", [False, True])
def test_a_chats_tools_are_counted(lab, as_text):
    Path("model/chat_template.jinja").write_text(template := "{{ tools | tojson }}" + TURNS)
    rows = [*map(json.loads, (DATA / "chats_with_tools.jsonl").read_text().splitlines())]
    tokenizer = load_tokenizer(MODEL | {"chat_template.jinja": template})
    sent = sum(len(tokenizer.encode_chat(row["messages"], tools=row["tools"])) for row in rows)
    rows = [row | {"tools": json.dumps(row["tools"])} if as_text else row for row in rows]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert f'"sent": {sent},' in lab("compare a.jsonl model --column messages.content --json").out
    assert sent > 2 * sum(len(tokenizer.encode_chat(row["messages"])) for row in rows)
