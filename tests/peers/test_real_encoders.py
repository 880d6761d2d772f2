"""The checker calls real models' encoders right."""

import json

import pytest

from bpe_core import check_ids, load_tokenizer
from bpe_ui.server import hub
from tests.conftest import TEXTS

TRIED = ["Hello,   world", "a_b __init__ Ġ ▁ $5 #1", "x  12 3456\n\n", "one<|endoftext|>two</s>"]


@pytest.mark.parametrize(
    "name", [hub.GPT2, "FacebookAI/roberta-base", "HuggingFaceTB/SmolLM2-135M-Instruct"]
)
def test_real_ids_agree_and_a_changed_one_does_not(name):
    tokenizer = load_tokenizer(file := hub.fetch(name))
    for text in [*TRIED, " ".join(t for t in TEXTS.values() if t.isprintable())[:400]]:
        assert check_ids(file, text, tokenizer.encode(text)).agrees, text
    ids = tokenizer.encode(TRIED[0])
    ids[1] += 1
    assert check_ids(file, TRIED[0], ids, convention="gpt2").first_difference == 2

    # With the merges alone, only GPT-2's numbering can be worked out.
    merges = json.loads(file)["model"]["merges"]
    for text in TRIED[0], TRIED[3]:
        found = check_ids(merges, text, tokenizer.encode(text), convention="gpt2")
        assert found.outcome == ("agrees" if name == hub.GPT2 else "cannot tell"), text
