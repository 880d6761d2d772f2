import json
import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpe_core
from bpe_core import (
    InputError,
    count_words,
    extend_bpe,
    load_tokenizer,
    measure,
    sweep,
    train_bpe,
    unreachable_tokens,
)
from bpe_core.algorithms.extending import appended
from bpe_core.algorithms.steps import walk
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token
from bpe_core.textbook import bpe as textbook
from bpe_ui import samples

WORDS = st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=12).map(" ".join)
END = "<|end|>"


@pytest.fixture(scope="module")
def german():
    return samples.load("german").text


@pytest.fixture(scope="module")
def base(prose):
    return train_bpe(prose, 300, convention="gpt2", specials=[END]).tokenizer()


def pairs(run):
    return [(merge.left, merge.right) for merge in run.merges]


def with_unreachable_abc():
    """`b c` comes first, so `ab c` never runs, and nor does `abc d`."""
    names = ["a", "b", "c", "d", "bc", "ab", "abc", "abcd"]
    model = {
        "type": "BPE",
        "vocab": {name: id for id, name in enumerate(names)},
        "merges": [["b", "c"], ["a", "b"], ["ab", "c"], ["abc", "d"]],
    }
    split = {"type": "WhitespaceSplit"}
    return load_tokenizer(json.dumps({"version": "1.0", "model": model, "pre_tokenizer": split}))


@given(WORDS, WORDS, st.integers(0, 6))
def test_it_gives_the_textbooks_merges(old, new, steps):
    old += " abc"
    base = train_bpe(old, steps, convention="sennrich")
    expected = textbook.extend(textbook.count_words(new), pairs(base), 8)
    assert pairs(extend_bpe(base.tokenizer(), new, 8, ties="first")) == expected


@pytest.mark.parametrize("convention", sorted(CONVENTIONS))
def test_going_on_with_the_same_text_is_one_longer_run(convention, german):
    rules, text = CONVENTIONS[convention], german[:3000]
    whole = train_bpe(text, 90, convention=convention)
    rest = extend_bpe(whole.tokenizer(40), text, 50, ties=rules.ties, min_count=rules.min_count)
    assert rest.merges == whole.merges[40:]
    assert rest.tokenizer().encode(german) == whole.tokenizer().encode(german)
    assert unreachable_tokens(rest.tokenizer()) == []


@pytest.mark.parametrize("split", [None, "superwords"])
def test_old_ids_and_special_tokens_stay_through_every_file(base, german, split):
    run = extend_bpe(base, german, 200, split=split)
    extended, text = run.tokenizer(), f"{german[:900]}{END} the end"
    assert extended.tokens[: base.vocab_size] == base.tokens
    assert extended.vocab_size == base.vocab_size + 200
    ids = extended.encode(text)
    assert base.special_id(END) in ids
    assert extended.decode(ids) == text
    edited = json.loads(extended.to_json())
    del edited["model"]["bpe_lab"]  # so that the library reads it
    for file in extended.to_json(), extended.to_lab_json(), json.dumps(edited):
        assert load_tokenizer(file).encode(text) == ids
    assert pickle.loads(pickle.dumps(run)).tokenizer().encode(text) == ids


def test_step_0_is_the_base_and_a_new_id_stands_for_old_ones(base, german):
    run = extend_bpe(base, german, 200)
    assert run.tokenizer(step=0) is base
    replaced = run.replaced()
    assert list(replaced) == list(range(base.vocab_size, base.vocab_size + 200))
    undone = [old for id in run.tokenizer().encode(german) for old in replaced.get(id, [id])]
    assert undone == base.encode(german)
    assert [step.ranking.best() for step in walk(run, 20, 40)] == run.pairs[20:40]


def test_superwords_cross_spaces(base, prose):
    run = extend_bpe(base, prose, 100, split="superwords")
    assert b" of the" in [token.content for token in run.tokenizer().tokens]


@pytest.mark.parametrize("split", [None, "superwords"])
def test_a_sweep_is_measure_at_each_size(base, german, split):
    run, held_out = extend_bpe(base, german[:4000], 120, split=split), f"{german[4000:]}{END}"
    steps = [0, 7, 120]
    rows = sweep(run, held_out, sizes=[base.vocab_size + step for step in steps])
    assert rows == [measure(run.tokenizer(step), held_out) for step in steps]
    assert rows[-1].tokens == len(run.tokenizer().encode(held_out)) < rows[0].tokens


@pytest.mark.parametrize("split", [None, "superwords"])
def test_counts_give_the_merges_of_their_text(base, german, split, tmp_path, monkeypatch):
    monkeypatch.setattr("bpe_core.text.blocks.BLOCK", 500)
    (path := tmp_path / "text.txt").write_text(german + END + german[:500], encoding="utf-8")
    counts = count_words(path, base=base, split=split)
    from_text = extend_bpe(base, path.read_text(encoding="utf-8"), 150, split=split)
    assert extend_bpe(base, counts, 150, split=split).merges == from_text.merges


def test_counts_need_not_know_of_a_special_token_that_they_plainly_lack(german, tmp_path):
    base = train_bpe("a b", 0, convention="gpt2", specials=["<|endoftext|>"]).tokenizer()
    (path := tmp_path / "text.txt").write_text(german, encoding="utf-8")
    counts = count_words(path, convention="gpt2")
    assert extend_bpe(base, counts, 9).merges == extend_bpe(base, german, 9).merges
    path.write_text(german + "<|endoftext|>", encoding="utf-8")
    with pytest.raises(InputError, match="were counted with specials"):
        extend_bpe(base, count_words(path, convention="gpt2"), 9)


def test_a_merge_that_spells_an_old_token_takes_its_id():
    base = with_unreachable_abc()
    assert unreachable_tokens(base) == [6, 7]
    run = extend_bpe(base, "abc abc abc dd dd abca", vocab_size=10)
    assert pairs(run) == [("a", "bc"), ("d", "d"), ("abc", "a")]
    assert run.made == [6, 8, 9]
    assert run.replaced() == {8: [3, 3], 9: [0, 4, 0]}
    assert run.tokenizer().encode("abc dd abca abcd") == [6, 8, 9, 7]
    assert unreachable_tokens(run.tokenizer()) == []
    assert [row.tokens for row in sweep(run, "abcd abca", sizes=[8, 10])] == [6, 2]


def test_a_character_in_fallback_bytes_becomes_a_token_first(prose):
    pipeline = bpe_core.Pipeline(split="spaces", boundary="metaspace", byte_fallback=True)
    base = train_bpe(prose, 50, pipeline=pipeline).tokenizer()
    run = extend_bpe(base, "猫猫 猫猫 猫zq zq")
    assert run.tokenizer().tokenize("猫猫") == ["▁猫猫"]
    assert run.base_length == len(base.encode("猫猫 猫猫 猫zq zq"))
    assert run.replaced()[base.vocab_size] == base.encode("猫")[1:]
    assert load_tokenizer(run.tokenizer().to_json()).tokenize("猫猫") == ["▁猫猫"]
    tight = extend_bpe(base, "犬 猫猫", vocab_size=base.vocab_size + 1).tokenizer()
    assert tight.tokens[base.vocab_size :] == [Token("猫".encode())]
    assert run.tokenizer().decode(run.tokenizer().encode("猫 zq")) == "猫 zq"


def test_appending_leaves_tokens_unreachable_and_saves_less(base, german):
    naive, continued = appended(base, Corpus(german), 200), extend_bpe(base, german, 200)
    assert naive.vocab_size == continued.tokenizer().vocab_size
    assert min(unreachable_tokens(naive)) >= base.vocab_size
    assert len(continued.tokenizer().encode(german)) < len(naive.encode(german))


def test_a_unigram_piece_is_unreachable_if_its_parts_score_better():
    vocab = [["<unk>", 0], ["a", -1], ["b", -1], ["ab", -3], ["ba", -1.5]]
    model = {"type": "Unigram", "unk_id": 0, "vocab": vocab}
    assert unreachable_tokens(load_tokenizer(json.dumps({"version": "1.0", "model": model}))) == [3]


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: bpe_core.train_wordpiece("ab ab", 4), {}, "WordPiece.*Choose a BPE"),
        (lambda: bpe_core.train_unigram("ab ab", 5), {}, "Unigram.*Choose a BPE"),
        (lambda: train_bpe("ab", convention="plain"), {}, "cannot spell 'abé'.*'é'.*all 256 bytes"),
        (lambda: train_bpe("abé", convention="plain"), {"split": "gpt2"}, "no split 'gpt2'"),
        (lambda: train_bpe("abé", convention="plain"), {"split": "superwords"}, "no token for ' '"),
        (lambda: train_bpe("abé", convention="sennrich"), {"split": "superwords"}, "marks where"),
        (lambda: train_bpe("abé", convention="plain"), {"vocab_size": 3}, "all of them stay"),
    ],
)
def test_what_cannot_be_extended_gets_the_cause_and_the_cure(make, options, message):
    with pytest.raises(InputError, match=message):
        extend_bpe(make().tokenizer(), "ab abé", **options)


def test_a_base_that_drops_what_it_lacks_is_refused_too():
    with pytest.raises(InputError, match="no token for 'x'"):
        extend_bpe(with_unreachable_abc(), Counter(["ab", "axb"]))
    with pytest.raises(InputError, match="A str cannot be extended"):
        extend_bpe("gpt2", "text")
