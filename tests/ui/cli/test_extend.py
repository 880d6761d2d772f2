import json
from pathlib import Path

import pytest

from bpe_core import extend_bpe, load_tokenizer, train_bpe
from bpe_ui import samples
from tests.core.algorithms.test_extending import with_unreachable_abc


@pytest.fixture
def base(lab, prose):
    tokenizer = train_bpe(prose, 200, convention="gpt2", specials=["<|end|>"]).tokenizer()
    Path("base").mkdir()
    Path("base/tokenizer.json").write_text(tokenizer.to_json(), encoding="utf-8")
    Path("base/tokenizer_config.json").write_text('{"chat_template": "Hi"}', encoding="utf-8")
    Path("base/merges.txt").write_text("a b", encoding="utf-8")
    Path("de.txt").write_text(samples.load("german").text, encoding="utf-8")
    return tokenizer


@pytest.mark.parametrize("name", ["base", "base/tokenizer.json"])
def test_the_folder_has_the_new_merges_and_the_files_that_still_hold(lab, base, name):
    assert lab(f"train de.txt --from {name} --merges 50 --output new").code == 0
    names = {path.name for path in Path("new").iterdir()}
    assert names == {"tokenizer.json", "tokenizer_config.json", "new_tokens.csv"}
    assert json.loads(Path("new/tokenizer_config.json").read_bytes())["chat_template"] == "Hi"
    expected = extend_bpe(base, samples.load("german").text, 50).tokenizer()
    assert load_tokenizer(Path("new/tokenizer.json").read_bytes()).tokens == expected.tokens


def test_the_json_has_the_keys_of_any_training(lab, base):
    extended = lab("train de.txt --from base --merges 5 --json").json
    assert extended.keys() == lab("train de.txt --merges 5 --json").json.keys()
    assert len(extended["vocabulary"]) == extended["vocab_size"] == base.vocab_size + 5


def test_a_walkthrough_takes_no_base_because_its_encoder_starts_from_symbols(lab, base):
    result = lab("walkthrough de.txt --from base --merges 5")
    assert (result.code, "--from" in result.err) == (2, True)


def test_a_sweep_starts_at_the_bases_size(lab, base):
    rows = json.loads(lab("sweep de.txt --from base --merges 80 --json").out)["sizes"]
    assert (rows[0]["vocab_size"], rows[-1]["vocab_size"]) == (457, 537)
    assert rows[-1]["tokens"] < rows[0]["tokens"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--convention gpt2", "leave out --convention"),
        ("--algorithm wordpiece", "leave out --algorithm"),
        ("--output base", "holds the base"),
        ("--output de.txt", "is a file"),
        ("--format lab", "base's own format"),
    ],
)
def test_flags_that_do_not_go_with_a_base_are_refused(lab, base, flags, message):
    result = lab(f"train de.txt --from base --merges 5 {flags}")
    assert result.code == 2
    assert message in result.err


def test_compare_counts_unreachable_tokens_only_where_there_are_some(lab, base):
    Path("odd.json").write_text(with_unreachable_abc().to_json(), encoding="utf-8")
    out = lab("compare de.txt odd.json base").out
    assert "odd.json has 2 unreachable tokens" in out
    assert out.count("unreachable") == 1
