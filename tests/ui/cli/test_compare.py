from dataclasses import asdict
from pathlib import Path

import pytest

from bpe_core import measure, train_bpe
from tests.stand_in_hub import Answer, StandInHub
from tests.ui.cli.conftest import text_of

GPT2 = "train corpus.txt --convention gpt2"


@pytest.fixture(autouse=True)
def stand_in(tmp_path, monkeypatch):
    with StandInHub(tmp_path) as running:
        running.use_here(monkeypatch)
        yield running


def tokens(result):
    return {each["name"]: each["tokens"] for each in result.json["tokenizers"]}


def test_files_and_hub_names_are_ranked_together(lab, stand_in):
    text = text_of("corpus.txt")
    larger = train_bpe(text, 200, convention="gpt2").tokenizer()
    stand_in.models["some/model-0.5b"] = Answer(larger.to_json().encode())
    Path("lossy.json").write_text(train_bpe("ab", convention="plain").tokenizer().to_json())
    Path("mine").mkdir()
    lab(f"{GPT2} --merges 20 --output mine")
    line = "compare corpus.txt lossy.json mine some/model-0.5b"

    result = lab(f"{line} --json")
    assert (result.code, result.err, result.json["winners"]) == (0, "", ["some/model-0.5b"])
    first, second, last = result.json["tokenizers"]
    assert asdict(measure(larger, text)).items() <= first.items()
    assert (second["name"], second["rank"], last["rank"], last["loses_text"]) == (
        "mine",
        2,
        None,
        True,
    )
    assert last["worst_words"][0]["tokens"][0] == "[UNK]"

    printed = lab(line).out
    assert (
        f"some/model-0.5b needs the fewest tokens for this corpus: {first['tokens']:,}" in printed
    )
    assert "lossy.json†" in printed and "The words that mine cuts worst" in printed


def test_each_vocab_finds_its_own_merges(lab):
    Path("b").mkdir()
    lab(f"{GPT2} --merges 20 --output merges.txt")
    lab(f"{GPT2} --merges 90 --output b/merges.txt")
    lab(f"{GPT2} --merges 90 --output b/ranks.tiktoken")
    lab("train corpus.txt --convention subword-nmt --merges 9 --output codes.txt")
    given = (
        "codes.txt vocab.json b/merges.txt b/ranks.json merges.txt b/vocab.json b/ranks.tiktoken"
    )
    result = lab(f"compare corpus.txt {given} --json")
    assert result.code == 0
    found = tokens(result)
    assert found["b/merges.txt"] == found["b/ranks.tiktoken"] < found["merges.txt"]
    assert "\nmerges.txt was opened together with vocab.json." in result.err


def test_an_assumed_split_is_named_and_can_be_changed(lab):
    lab("train corpus.txt --convention gage --merges 200 --output ranks.tiktoken")
    lab(f"{GPT2} --merges 5 --output own.json")
    line = "compare corpus.txt ranks.tiktoken own.json --json"
    assumed, chosen = lab(line), lab(f"{line} --split gpt2")
    assert "Assumed: no split" in assumed.err and "Chosen: GPT-2's regex" in chosen.err
    assert tokens(assumed)["ranks.tiktoken"] < tokens(chosen)["ranks.tiktoken"]
    assert chosen.code == 0
    splits = {each["name"]: each["assumed_split"] for each in assumed.json["tokenizers"]}
    assert splits == {"ranks.tiktoken": "no split", "own.json": None}
    said, line = (
        "The result for ranks.tiktoken assumes the split “no split”",
        line.removesuffix(" --json"),
    )
    assert said in lab(line).out and "assumes" not in lab(f"{line} --split gpt2").out


@pytest.mark.parametrize("form", ["hugging-face", "vocab-merges", "tiktoken", "lab"])
def test_a_folder_that_train_wrote_opens(lab, form):
    Path("out").mkdir()
    lab(f"{GPT2} --merges 20 --format {form} --output out")
    Path("out/config.json").write_text('{"model_type": "gpt2"}')
    Path("out/added_tokens.json").write_text('{"<pad>": 999}')
    Path("out/model.safetensors").write_bytes(b"\0")
    text, result = text_of("corpus.txt"), lab("compare corpus.txt out --json")
    expected = len(train_bpe(text, 20, convention="gpt2").tokenizer().encode(text))
    assert (result.code, tokens(result)) == (0, {"out": expected})


def test_a_folder_with_no_tokenizer_or_with_two_or_a_damaged_one(lab):
    Path("out").mkdir()
    line = "compare corpus.txt out --json"
    assert "The folder out holds no tokenizer" in lab(line).err
    for name in "a.json", "merges.txt":
        lab(f"{GPT2} --merges 5 --output out/{name}")
    assert {Path(name).name for name in tokens(lab(line))} == {"a.json", "merges.txt"}
    Path("out/vocab.json").write_text('{"a": ')
    assert "vocab.json is not JSON" in lab(line).err


def test_a_script_without_spaces_is_reported_by_the_character(lab):
    Path("ja.txt").write_text("海の海", "utf-8")
    lab(f"{GPT2} --merges 0 --output bytes.json")
    [row] = lab("compare ja.txt bytes.json --json").json["tokenizers"]
    assert (row["tokens_per_character"], row["tokens_per_word"], row["worst_words"]) == (3, 9, [])
    assert [(c["character"], c["count"]) for c in row["split_characters"]] == [("海", 2), ("の", 1)]
    printed = lab("compare ja.txt bytes.json").out
    assert "Tokens per character" in printed and "characters that bytes.json splits" in printed


@pytest.mark.parametrize(
    ("name", "message", "asks_the_hub"),
    [
        ("typo.json", "Cannot read typo.json", False),
        ("./typo", "Cannot read ./typo", False),
        ("corpus.txt", "not a tokenizer file", False),
        ("vocab.json", "only one half", False),
        ("no/such-model", "no/such-model", True),
    ],
)
def test_one_that_fails_leaves_the_others(lab, stand_in, name, message, asks_the_hub):
    lab(f"{GPT2} --merges 5 --output good.json")
    Path("vocab.json").write_text('{"a": 0}')
    result = lab(f"compare corpus.txt {name} good.json --json")
    assert (result.code, [*tokens(result)], [*result.json["failures"]]) == (
        2,
        ["good.json"],
        [name],
    )
    assert message in result.err
    assert bool(stand_in.requests) == asks_the_hub


def test_a_gguf_file_is_named_however_large_it_is(lab):
    with Path("model.gguf").open("wb") as file:
        file.write(b"GGUF\x03\0\0\0")
        file.truncate(60_000_000)
    assert "model.gguf is a GGUF file" in lab("compare corpus.txt model.gguf").err
