import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as some

import bpe_core
from bpe_core import InputError, Pipeline, textbook, train_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.steps import Step, segmented, token_counts, walk
from bpe_core.algorithms.training import train
from bpe_core.limits import LIBRARY
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_core.text.pipeline import CHOICES
from bpe_ui.server.limits import LIMITS
from tests.conftest import TEXTS

WORDS = some.dictionaries(
    some.text("aab,é", min_size=1, max_size=9), some.integers(1, 4), min_size=1, max_size=7
)


def plain_choice(rule, alphabet):
    """Each tie rule, said plainly over strings."""
    ids = {symbol: id for id, symbol in enumerate(alphabet)}

    def choose(tied):
        best = {
            "first": lambda: tied[0],
            "smallest": lambda: min(tied),
            "greatest": lambda: max(tied),
            "greatest-spelled": lambda: max(tied),
            "smallest-ids": lambda: min(tied, key=lambda pair: (ids[pair[0]], ids[pair[1]])),
            "shortest": lambda: min(tied, key=lambda pair: (len("".join(pair)), "".join(pair))),
        }[rule]()
        ids["".join(best)] = len(ids)
        return best

    return choose


@pytest.mark.parametrize("rule", TIE_RULES)
@given(WORDS)
def test_fast_trainer_equals_the_textbook(rule, words):
    run = train_bpe(words, ties=rule, convention="plain")
    choose = plain_choice(rule, sorted(set("".join(words))))
    expected = textbook.train({tuple(word): n for word, n in words.items()}, 99, choose)
    assert [(merge.left, merge.right) for merge in run.merges] == expected


@given(WORDS, some.integers(0, 12))
def test_any_step_equals_a_recount(words, number):
    run = train_bpe(words, convention="plain")
    number = min(number, run.last_step)
    merges, spell = [(m.left, m.right) for m in run.merges[:number]], run.tokenizer().spell
    cut = {textbook.encode(tuple(word), merges): n for word, n in words.items()}
    step = Step(run, number)
    top = [(tuple(map(spell, pair)), step.chain.counts[pair]) for pair in step.top(99)]
    assert top == textbook.count_pairs(cut).most_common()
    assert (
        run.lengths[number]
        == token_counts(run, number).sum()
        == sum(len(w) * n for w, n in cut.items())
    )


@pytest.mark.parametrize("rule", TIE_RULES)
@given(WORDS)
def test_ties_equal_a_recount_at_every_step(rule, words):
    run = train_bpe(words, ties=rule, convention="plain")
    spell, merges = run.tokenizer().spell, [(m.left, m.right) for m in run.merges]
    for step in walk(run, 0, run.last_step + 1):
        cut = {textbook.encode(tuple(w), merges[: step.number]): n for w, n in words.items()}
        counts = textbook.count_pairs(cut)
        expected = [pair for pair in counts if counts[pair] == max(counts.values())]
        assert sorted(tuple(map(spell, pair)) for pair in step.tied()) == sorted(expected)


@pytest.mark.parametrize("convention", CONVENTIONS)
@given(some.text("aaab é\n", min_size=1, max_size=150).filter(str.strip), some.integers(0, 30))
def test_encoding_gives_the_trainers_own_segmentation(convention, text, step):
    run = train_bpe(text, step, convention=convention)
    tokenizer = run.tokenizer()
    for index, word in enumerate(run.words):
        expected = segmented(run, run.last_step, index)[0]
        assert tokenizer.encode_word(word) == [*tokenizer.replay(word)][-1].ids == expected


@pytest.fixture(scope="module")
def byte_level(mixed):
    return [
        train_bpe(mixed, 300, convention=c).tokenizer() for c in ("gpt2", "minbpe", "cs336", "gage")
    ]


@given(text=some.text())
def test_bytes_round_trip_any_text(byte_level, text):
    for tokenizer in byte_level:
        assert tokenizer.decode(tokenizer.encode(text)) == text


@pytest.mark.parametrize(
    ("split", "boundary", "digits"),
    [*itertools.product(CHOICES["split"][:-1], CHOICES["boundary"], (False, True))],
)
def test_choices_are_independent(split, boundary, digits):
    pipeline = Pipeline(split=split, boundary=boundary, digits=digits, byte_fallback=True)
    tokenizer = train_bpe("low, lower 12 newest", 20, pipeline=pipeline).tokenizer()
    text = " lowé,  a 123\n"
    decoded = tokenizer.decode(tokenizer.encode(text))
    assert (
        decoded == text
        if not pipeline.drops_whitespace
        else decoded.replace(" ", "") == "lowé,a123"
    )


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"normalise": "lowercase"}, ["οσ", "é,", "ﬁ42"]),
        ({"normalise": "nfkc"}, ["ΟΣ", "É,", "fi42"]),
        ({"normalise": "strip-accents"}, ["ΟΣ", "E,", "ﬁ42"]),
        ({"split": "bert", "digits": True}, ["ΟΣ", "É", ",", "ﬁ", "4", "2"]),
        ({"split": "before-space"}, ["ΟΣ", " ", " É,\nﬁ42"]),
        ({"boundary": "metaspace"}, [" ΟΣ", " É,", " ﬁ42"]),
        ({"split": "custom", "pattern": r"(\d)"}, ["ΟΣ  É,\nﬁ", "4", "2"]),
    ],
)
def test_words(choices, words):
    assert Pipeline(**choices).words("ΟΣ  É,\nﬁ42") == words


def test_typed_markers_are_text():
    text = TEXTS["literal markers"]
    for convention in ("sennrich", "subword-nmt", "sentencepiece", "gpt2"):
        tokenizer = train_bpe(f"{text} {text}", convention=convention).tokenizer()
        assert tokenizer.decode(tokenizer.encode(text)) == text


def test_overlap_and_commas():
    run = train_bpe(TEXTS["overlap"], 1, convention="plain")
    assert (run.merges[0].count, run.tokenizer().tokenize("aaaaa")) == (4, ["aa", "aa", "a"])
    assert sorted(
        Step(train_bpe(TEXTS["commas"], convention="plain"), 0).chain.counts.values()
    ) == [2, 2, 3, 3]


def test_special_tokens():
    pipeline = Pipeline(split="none", alphabet="bytes", specials=("<e>", "<e><e>"))
    run = train_bpe("ab<e>ab<e>ab", vocab_size=300, pipeline=pipeline)
    tokenizer = run.tokenizer()
    assert [(m.left, m.right) for m in run.merges] == [("a", "b")]
    assert tokenizer.tokenize("a<e>b<e><e>") == ["a", "<e>", "b", "<e><e>"]
    assert tokenizer.tokenize("<e>", specials=False) == ["<", "e", ">"]
    assert tokenizer.decode(tokenizer.encode("a<e>b")) == "a<e>b"


def test_dropout(prose):
    tokenizer = train_bpe(prose, 500, convention="plain").tokenizer()
    assert tokenizer.dropout("nation", 0, 1, 9) == {tuple(tokenizer.encode_word("nation")): 9}
    assert tokenizer.dropout("nation", 1, 1, 9) == {tuple(tokenizer.alphabet.symbols("nation")): 9}
    drawn = tokenizer.dropout("nation", 0.3, 1, 99)
    assert (
        drawn == tokenizer.dropout("nation", 0.3, 1, 99) != tokenizer.dropout("nation", 0.3, 2, 99)
    )
    assert {tokenizer.decode(ids) for ids in drawn} == {"nation"}


def test_where_training_stops():
    assert train_bpe("low lower", vocab_size=8, convention="plain").tokenizer().vocab_size == 8
    ends = [
        train_bpe("a", convention="plain"),
        train_bpe("ab", 50, convention="plain"),
        train_bpe("ab abc", min_count=2, convention="plain"),
        train_bpe("abc", 1, convention="plain"),
    ]
    assert [(run.last_step, run.ending) for run in ends] == [
        (0, "no pairs"),
        (1, "no pairs"),
        (1, "too rare"),
        (1, "asked"),
    ]
    limits = replace(LIBRARY, vocab_bytes=8)
    assert (
        train(Training("bpe", Corpus("abcdefghij"), CONVENTIONS["plain"], limits=limits)).ending
        == "too long"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train_bpe(" \n", convention="plain"), "no words"),
        (lambda: train_bpe(b"ab", convention="plain"), "cannot be a bytes"),
        (lambda: train_bpe({"a": -1}), "count of 'a' is -1"),
        (lambda: train_bpe({"a": 1.5}), "whole number"),
        (lambda: train_bpe("a\ud800", convention="plain"), "surrogate"),
        (lambda: as_corpus("a" * 20_000_001, LIMITS), "limit is 20 MB"),
        (
            lambda: BPERun(Corpus("a" * 2_000_000), CONVENTIONS["plain"], LIMITS),
            "split that makes shorter words",
        ),
        (lambda: train_bpe("ab", -1, convention="plain"), "from 0 to 300,000"),
        (lambda: train_bpe("ab", vocab_size=300_001, convention="plain"), "from 0 to 300,000"),
        (lambda: train_bpe("ab", vocab_size=2, convention="plain"), "from 3 to 4"),
        (lambda: train_bpe("ab", 1, vocab_size=9, convention="plain"), "only one"),
        (lambda: train_bpe("ab", convention="gpt5"), "plain, sennrich"),
        (lambda: train_bpe("ab", ties="last", convention="plain"), "first, smallest"),
        (lambda: train_bpe("ab", convention="plain").tokenizer(2), "from 0 to 1"),
        (lambda: train_bpe("ab", convention="plain").tokenizer().decode([-1]), "from 0 to 3"),
        (lambda: train_bpe("ab", convention="plain").tokenizer().decode(5), "ids is of type int"),
        (lambda: Pipeline(digits="no"), "Give bool"),
        (lambda: Pipeline(specials=None), "list of non-empty strings"),
        (lambda: Pipeline(split="custom", pattern="(?x)a{#\n9}"), "flags x or r"),
        (lambda: Pipeline(split="custom", pattern=r"\N{KEYCAP DIGIT ONE}"), "not valid"),
        (
            lambda: train_bpe(
                ("a" * 26 + "!1") * 900,
                pipeline=Pipeline(split="custom", pattern="(a|aa)+$", digits=True),
            ),
            "too slow",
        ),
        (lambda: Pipeline(split="custom", pattern="(a"), "not valid: missing"),
        (lambda: Pipeline(split="custom", pattern="(a{999}){999}"), "too large"),
        (lambda: Pipeline(split="custom", pattern="(a|aa)+$").words("a" * 90 + "!"), "too slow"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_public_surface():
    names = "InputError Pipeline check_ids check_merges check_trainer count_words extend_bpe"
    names += " load_tokenizer measure read_corpus sweep train_bpe train_unigram train_wordpiece"
    names += " unreachable_tokens"
    assert bpe_core.__all__ == names.split()
    assert issubclass(InputError, ValueError)
