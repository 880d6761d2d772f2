"""No command destroys a file that it was given, or leaves a folder that loads wrongly."""

import shutil
from pathlib import Path

import pandas as pd
import pytest


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def lab(lab):
    for folder in "data", "base", "out", "hub/models--a--b/blobs":
        Path(folder).mkdir(parents=True)
    for name in "merges.txt", "walkthrough.html", ".hidden.json":
        shutil.copy("corpus.txt", f"data/{name}")
    Path("data/my_tokenizer.json").write_text('[{"text": "notes on my tokenizer"}]')
    frame = pd.DataFrame({"text": ["the soup was warm"] * 9})
    frame.to_parquet("data/train.parquet")
    frame.to_csv("data/reviews.csv")
    assert lab("train corpus.txt --merges 20 --output base").code == 0
    shutil.copy("base/tokenizer.json", "hub/models--a--b/blobs/x")
    Path("link.csv").symlink_to("data/reviews.csv")
    Path("hard.csv").hardlink_to("data/reviews.csv")
    Path("cached.json").symlink_to("hub/models--a--b/blobs/x")
    return lab


@pytest.mark.parametrize(
    "line",
    [
        "count data --output data/train.parquet",
        "sweep data --output data/reviews.csv",
        "sweep data --output link.csv",
        "sweep data --output hard.csv",
        "train data --merges 5 --output data/merges.txt",
        "train data --merges 5 --output data/vocab.json",
        "train data --merges 5 --output data/my_tokenizer.json",
        "train data --merges 5 --output data/.hidden.json",
        "walkthrough data --merges 5 --output data/walkthrough.html",
        "train corpus.txt --from base --merges 5 --output base/tokenizer.json",
        "train corpus.txt --from base/tokenizer.json --output out/../base/tokenizer.json",
        "train corpus.txt --from base --merges 5 --output cached.json",
    ],
)
def test_an_input_is_never_written_to(lab, line):
    before, result = contents(), lab(line)
    assert (result.code, contents()) == (2, before)
    assert "Choose another --output" in result.err


@pytest.mark.parametrize(
    "line", ["count . --json", "train . --merges 5 --output tokenizer.json --json"]
)
def test_a_command_does_not_read_its_own_last_result(lab, line, monkeypatch):
    monkeypatch.chdir("data")
    assert len({lab(line).json["corpus"]["bytes"] for _ in range(3)}) == 1


def test_no_kind_of_result_is_read_as_text(lab):
    before = lab("count data --json").json["corpus"]["bytes"]
    for name in "out/merges.txt", "a.tiktoken", "bpe-lab.json", "out":
        Path("data/out").mkdir(exist_ok=True)
        assert lab(f"train corpus.txt --convention gpt2 --merges 5 --output data/{name}").code == 0
        assert lab("count data --json").json["corpus"]["bytes"] == before
        shutil.rmtree("data/out")
    for line in [
        "train corpus.txt --from base --merges 5 --output data/more",
        "sweep corpus.txt --vocab-size 300 --output data/sizes.csv",
        "sweep corpus.txt --vocab-size 300 --output data/sizes.html",
        "walkthrough corpus.txt --merges 5 --output data/steps.html",
    ]:
        assert lab(line).code == 0
    assert lab("count data --json").json["corpus"]["bytes"] == before


@pytest.mark.parametrize("base", ["", "--from base"])
def test_another_tokenizers_settings_are_not_left_beside_ours(lab, base):
    Path("out/special_tokens_map.json").write_text('{"eos_token": "<|im_end|>"}')
    before, result = contents(), lab(f"train corpus.txt {base} --merges 5 --output out")
    assert (result.code, contents()) == (2, before)
    assert "special_tokens_map.json" in result.err


def test_escape_codes_do_not_reach_the_terminal(lab):
    Path("a\x1b[2J.csv").write_text(
        "id,t\x1b]0;x\x07\n1,the soup was very warm\n2,it was so late\n"
    )
    for more in ["--merges", "1"], ["--column", "none"]:
        result = lab(["train", "a\x1b[2J.csv", *more])
        assert "\\x1b[2J" in result.err and not {"\x1b", "\x07"} & set(result.out + result.err)
