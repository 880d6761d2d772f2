"""Files that the library reads, and our replay of them."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from bpe_core import InputError, Pipeline, train_bpe, train_unigram
from bpe_core.tokenizer_files import regex_guard
from bpe_core.tokenizer_files.library import LibraryTokenizer
from tests.conftest import DATA
from tests.peers import kinds

SLOW = r"(?:a|aa){1,22}(?=b)|."  # each search stays just under the library's own limit


def case(name):
    return json.loads((DATA / "tokenizers" / f"{name}_tokenizer.json").read_bytes())


def opened(file):
    return LibraryTokenizer(json.dumps(file).encode(), "t.json")


def with_model(file, **changes):
    return file | {"model": file["model"] | changes}


def test_dropout_is_switched_off_and_noted():
    model = opened(case("dropout"))
    assert model.encode("the otters swim") == [27, 58, 55, 36]
    assert model.replay_encoder.encode("the otters swim") == [27, 58, 55, 36]
    assert len(model.notes) == 1
    assert "dropout of 30%" in model.notes[0]
    assert opened(with_model(case("dropout"), dropout=0.0)).notes == ()


def test_character_bpe_has_a_history():
    replay_encoder = opened(case("character_bpe")).replay_encoder
    assert replay_encoder.tokenize("the otters swim") == ["the", "otters", "sw", "im"]
    assert [replay_encoder.until(step).tokenize("the") for step in (0, 2, 3)] == [
        ["t", "h", "e"],
        ["th", "e"],
        ["the"],
    ]


def test_ignore_merges_takes_a_word_whole():
    replay_encoder = opened(case("ignore_merges")).replay_encoder
    assert replay_encoder.tokenize("the kettle") == ["the", "Ġkettle"]
    assert len(replay_encoder.until(len(replay_encoder.pairs)).encode_word(" kettle")) > 1


def test_a_repeated_merge_counts_at_its_last_place():
    vocab, merges = {"a": 0, "b": 1, "ab": 2, "ba": 3}, [["a", "b"], ["b", "a"], ["a", "b"]]
    file = with_model(case("character_bpe"), vocab=vocab, merges=merges, unk_token=None)
    model = opened(file | {"added_tokens": []})
    assert model.replay_encoder.tokenize("aba") == model.tokenize("aba") == ["a", "ba"]


@pytest.mark.parametrize(
    ("first", "second", "last"), [("ab", "bc", ("ab", "c")), ("bc", "ab", ("a", "bc"))]
)
def test_of_two_ways_to_make_a_token_the_one_that_runs_is_kept(first, second, last):
    vocab = {name: id for id, name in enumerate(["a", "b", "c", first, second, "abc"])}
    merges = [[*first], [*second], ["a", "bc"], ["ab", "c"]]
    file = with_model(case("character_bpe"), vocab=vocab, merges=merges, unk_token=None)
    replay_encoder = opened(file | {"added_tokens": []}).replay_encoder
    kept = [tuple(map(replay_encoder.spell, pair)) for pair in replay_encoder.pairs]
    assert kept == [tuple(first), tuple(second), last]
    assert replay_encoder.listed_merges == 4


def test_an_added_token_has_the_id_that_the_library_gives_it():
    file = case("character_bpe")
    file["added_tokens"].append(file["added_tokens"][0] | {"id": 900, "content": "<end>"})
    model = opened(file)
    assert (
        model.replay_encoder.tokenize("the<end>") == model.tokenize("the<end>") == ["the", "<end>"]
    )


def test_unigram_reads_a_typed_byte_token_as_the_library_does():
    file = json.loads(train_unigram("the otters swim", 11).tokenizer().to_json())
    vocab = file["model"]["vocab"] + [[f"<0x{byte:02X}>", 0.0] for byte in range(256)]
    model = opened(with_model(file, vocab=vocab, byte_fallback=True))
    assert model.replay_encoder.encode("the<0x41>é") == model.encode("the<0x41>é")


def test_a_normaliser_that_writes_bytes():
    ours = train_bpe("é é the", 4, pipeline=Pipeline(split="none", alphabet="bytes")).tokenizer()
    steps = {"normalizer": {"type": "ByteLevel"}, "pre_tokenizer": None}
    model = opened(json.loads(ours.to_json()) | steps)
    assert model.replay_encoder.encode("é the") == model.encode("é the") == ours.encode("é the")


def with_regex(stage, pattern):
    replace = {"type": "Replace", "pattern": {"Regex": pattern}, "content": "a"}
    steps = {
        "pre_tokenizer": {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"},
        "normalizer": replace,
        "decoder": {"type": "Sequence", "decoders": [{"type": "Fuse"}, replace]},
    }
    steps["pre_tokenizer"]["invert"] = False
    return opened(case("character_bpe") | {stage: steps[stage]})


@pytest.mark.parametrize("stage", ["normalizer", "pre_tokenizer", "decoder"])
def test_a_slow_regex_in_a_file_is_stopped(stage, monkeypatch):
    monkeypatch.setattr(regex_guard, "SPARE", 0.1)
    model = with_regex(stage, SLOW)
    with pytest.raises(InputError, match="too slow"):
        model.decode(model.encode("a" * 1000))
    if stage != "decoder":
        with pytest.raises(InputError, match="too slow"):
            model.replay_encoder.encode("a" * 1000)
    # The next text gets a new process. The two stages that replace turn any letter into "a".
    assert model.decode(model.encode("t")) == ("t" if stage == "pre_tokenizer" else "a")


@pytest.mark.parametrize("pattern", [kinds.LLAMA_3, kinds.QWEN, kinds.GPT_4O, *kinds.DEEPSEEK])
def test_the_splits_of_the_offered_models_need_no_dry_run(pattern, monkeypatch):
    monkeypatch.setattr(regex_guard.child, "ask", Mock(side_effect=EOFError))
    for written in pattern, pattern.replace(r"\r\n", "\r\n"):
        model = with_regex("pre_tokenizer", written)
        assert model.encode("the") == model.replay_encoder.encode("the") != []


def test_a_good_regex_serves_many_threads_and_a_copy():
    model = with_regex("pre_tokenizer", r"\w+")
    texts = ["the otters " * times for times in range(40)]
    with ThreadPoolExecutor(3) as threads:
        ids = list(threads.map(model.encode, texts))
    assert ids == list(map(pickle.loads(pickle.dumps(model)).replay_encoder.encode, texts))


def test_a_dry_run_that_dies_is_not_called_slow(monkeypatch):
    monkeypatch.setattr(regex_guard.child, "ask", Mock(side_effect=EOFError))
    with pytest.raises(InputError, match="ended with no answer"):
        with_regex("pre_tokenizer", r"\w+").encode("the")
