"""Going on from real tokenizers, against bpe-continue."""

import json
import re
from functools import cache

import pytest

from benchmarks.peers import bpe_continue
from bpe_core import count_words, extend_bpe, load_tokenizer, measure, sweep, unreachable_tokens
from bpe_core.text.pipeline import SUPERWORDS
from bpe_ui import samples
from bpe_ui.server import hub
from tests.conftest import GPT2, SMOL
from tests.peers.test_trainers import spm

ROBERTA = "FacebookAI/roberta-base"


@cache
def opened(name):
    return load_tokenizer(hub.fetch(name))


def new_merges(base, run, text):
    """Ours, and bpe-continue's."""
    theirs = bpe_continue(base, [text], run.sizes[-1])["model"]["merges"][-run.last_step :]
    return [[merge.left, merge.right] for merge in run.merges], theirs


@pytest.mark.parametrize("sample", ["german", "japanese"])
@pytest.mark.parametrize("name", [GPT2, SMOL])
def test_the_merges_are_those_of_bpe_continue(name, sample):
    text = samples.load(sample).text
    run = extend_bpe(opened(name), text, 400)
    ours, theirs = new_merges(hub.fetch(name).decode(), run, text)
    assert ours == theirs
    assert len(ours) == 400


def test_superwords_are_those_of_bpe_continue_given_that_split(prose):
    file = json.loads(hub.fetch(GPT2))
    split = {"type": "Split", "pattern": {"Regex": SUPERWORDS}, "behavior": "Isolated"}
    steps = [split | {"invert": False}, file["pre_tokenizer"] | {"use_regex": False}]
    file["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    text = prose + samples.load("japanese").text + samples.load("code").text
    run = extend_bpe(opened(GPT2), text, 400, split="superwords")
    ours, theirs = new_merges(json.dumps(file), run, text)
    assert ours == theirs
    assert ["Ġof", "Ġthe"] in ours
    assert len(run.tokenizer().encode(text)) == run.lengths[-1]


def test_a_merge_that_spells_an_old_token_is_treated_as_bpe_continue_does():
    from tests.core.algorithms.test_extending import with_unreachable_abc

    base, text = with_unreachable_abc(), "abca abca dda dda abc cd"
    run = extend_bpe(base, text, vocab_size=12)
    ours, theirs = new_merges(base.to_json(), run, text)
    assert ours == theirs
    assert run.last_step == 5


@pytest.mark.parametrize("name", [GPT2, ROBERTA, "answerdotai/ModernBERT-base"])
def test_the_real_tokenizer_is_what_the_run_measures(name, mixed):
    base, text = opened(name), samples.load("german").text + "  <mask> <|endoftext|>   [SEP]"
    run = extend_bpe(base, text, 300)
    extended = run.tokenizer()
    assert extended.tokens[: base.vocab_size] == base.tokens
    assert extended.encode(mixed) == run.encoder(300).encode(mixed)
    assert extended.decode(extended.encode(text)) == base.decode(base.encode(text))
    assert sweep(run, text, sizes=run.sizes[-1:])[0].tokens == measure(extended, text).tokens
    assert set(unreachable_tokens(extended)) <= set(unreachable_tokens(base))


@pytest.mark.parametrize("name", [GPT2, SMOL, "answerdotai/ModernBERT-base"])
def test_counts_for_a_real_base_stand_for_their_text(name, mixed, tmp_path, monkeypatch):
    monkeypatch.setattr("bpe_core.text.blocks.BLOCK", 2_000)
    spelled = re.sub("[\0-\x08\x0b-\x1f]", "", mixed)  # SmolLM2 lacks some control bytes
    base, text = opened(name), spelled + "<|endoftext|> and   so on"
    (path := tmp_path / "text.txt").write_text(text, encoding="utf-8")
    counts = count_words(path, base=base, kind="text", encoding="utf-8")
    run = extend_bpe(base, counts, 100)
    assert run.merges == extend_bpe(base, text, 100).merges
    assert measure(run.tokenizer(), counts).tokens == len(run.tokenizer().encode(text))


def test_a_sentencepiece_model_grows_by_pieces(prose):
    model = spm(prose, model_type="bpe", vocab_size=600, byte_fallback=True)
    base, text = load_tokenizer(model.serialized_model_proto()), samples.load("german").text
    run = extend_bpe(base, text, 200)
    ids = run.tokenizer().encode(text)
    assert ids == run.encoder(200).encode(text)
    assert len(ids) == run.lengths[-1] < len(base.encode(text))
