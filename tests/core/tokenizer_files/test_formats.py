import json

import pytest

from bpe_core import InputError, Pipeline, load_tokenizer, train_bpe
from bpe_core.tokenizer_files.exports import EXPORTS
from tests.conftest import DATA


@pytest.mark.parametrize(
    ("format", "convention", "cause"),
    [
        ("tiktoken", "plain", "needs bytes"),
        ("vocab-merges", "minbpe", "GPT-2's split"),
        ("subword-nmt", "gpt2", "characters"),
        ("subword-nmt", "subword-nmt", "typed </w>"),
    ],
)
def test_a_format_says_what_it_cannot_hold(format, convention, cause, mixed):
    with pytest.raises(InputError, match=cause):
        EXPORTS[format].export(train_bpe(mixed, convention=convention).tokenizer())


def test_a_custom_regex_is_saved():
    tokenizer = train_bpe("a-b a-b", pipeline=Pipeline(split="custom", pattern="-")).tokenizer()
    assert load_tokenizer(tokenizer.to_lab_json()).tokenize("a-b a") == ["a", "-", "b a"]


def test_files_of_format_1_open():
    expected = json.loads((DATA / "format-1" / "ids.json").read_text(encoding="utf-8"))
    assert len(expected["ids"]) == 4
    for name, ids in expected["ids"].items():
        assert (
            load_tokenizer((DATA / "format-1" / name).read_bytes(), name).encode(expected["text"])
            == ids
        )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file[:-9], "cut short"),
        (lambda file: "", "empty"),
        (lambda file: "[" * 100_000, "not JSON"),
        (lambda file: "[1]", "no tokenizer model"),
        (lambda file: file.replace('"version":1', '"version":3'), "Upgrade"),
        (lambda file: file.replace('"lo":', '"ol":'), "damaged"),
        (lambda file: " " * 50_000_001, "limit is 50 MB"),
    ],
)
def test_a_bad_file_gets_a_message(damage, message):
    with pytest.raises(InputError, match=f"^mine.json.*{message}"):
        load_tokenizer(damage(train_bpe("low low").tokenizer().to_json()).encode(), "mine.json")
