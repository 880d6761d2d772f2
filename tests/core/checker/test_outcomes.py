"""Wrong work never agrees, and right work never differs."""

import pickle
import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from bpe_core import check_ids, check_merges, check_trainer, train_bpe
from bpe_core.checker import traps
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.mistakes import CAUSE_NAMES, UPDATE_BUGS, chunk_mistakes, usual_mistakes
from bpe_core.checker.tie_rules import RULES
from bpe_core.checker.traps import TRAP_CORPUS_SIZE, trap_corpus
from bpe_core.checker.trial import TiedPairs
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.textbook import bpe as textbook
from bpe_ui import HOME, samples
from tests.conftest import DATA
from tests.core.checker import students
from tests.core.checker.fast_student import with_bug
from tests.core.checker.students import END

CS336 = {"convention": "cs336", "specials": [END]}
REAL = runpy.run_path(str(DATA / "trainers.py"))
RIGHT = Attempt(train_bpe("a", **CS336).pipeline)


@pytest.fixture(autouse=True)
def no_megabyte_traps(monkeypatch):
    monkeypatch.setattr(traps, "LONG", traps.LONG[:2])


def every_mistake():
    text = trap_corpus()
    mistakes = [
        *usual_mistakes(RIGHT.pipeline, text, "</w>"),
        *UPDATE_BUGS,
        *chunk_mistakes(RIGHT.pipeline, text),
    ]
    made = {(each.made_in(RIGHT), "greatest"): (each.cause, each.does) for each in mistakes}
    # Under this split each word has its space already, so these two change nothing.
    same = "no mark shows", "each word keeps the space"
    made = {key: about for key, about in made.items() if not about[1].startswith(same)}
    return made | {(RIGHT, rule): ("ties", rule) for rule in RULES if rule != "greatest"}


MISTAKES = every_mistake()


def merges_with(attempt, rule, text, count):
    if not (words := attempt.split({text: 1})):
        return []
    tied, merges = TiedPairs(chain := attempt.chain(words)), []
    while len(merges) < count and (pair := tied.winner(rule)):
        halves = (chain.tokens[id] for id in pair)
        merges.append(tuple(half.content + b"</w>" * half.ends for half in halves))
        tied.merge(pair, [rule])
    return merges


@pytest.mark.parametrize("way", MISTAKES, ids=[does[:60] for _, does in MISTAKES.values()])
def test_every_known_mistake_is_caught_by_the_search_and_by_the_trap_corpus(way, monkeypatch):
    def train(path, vocab_size, specials):
        return merges_with(*way, Path(path).read_bytes().decode(), vocab_size - 257)

    count = TRAP_CORPUS_SIZE - 257
    right = merges_with(RIGHT, "greatest", trap_corpus(), count)
    assert merges_with(*way, trap_corpus(), count) != right
    monkeypatch.setattr("bpe_core.checker.trainers._diagnosed", lambda result, *_: result)
    monkeypatch.setattr("bpe_core.checker.trainers.MOST_CALLS", 0)
    assert check_trainer(train, **CS336).outcome == "differs"


def test_those_are_all_the_causes_in_the_docs():
    table = (HOME / "docs/check.md").read_text().partition("### Causes")[2].partition("##")[0]
    listed = set(re.findall(r"(?m)^\| `([a-z-]+)` \|", table))
    assert listed == set(CAUSE_NAMES) == {cause for cause, _ in MISTAKES.values()}


@pytest.mark.parametrize(
    ("name", "options", "outcome", "said", "never"),
    [
        ("unescaped", CS336, "differs", "re.escape", "tie"),
        ("bytes_regex", CS336, "differs", "No known mistake", "tie"),
        ("two_faults", CS336, "differs", "", "this is the tie rule"),
        ("right", CS336, "agrees", "agrees with CS336", "wrong"),
        ("right", {"convention": "cs336"}, "differs", "0 merges", "vocabulary size counts"),
        ("never_reset", {"convention": "minbpe"}, "differs", "", "vocabulary size counts"),
        ("no_spaces", {}, "differs", "None fits", "agrees"),
        (
            "stops_at_two",
            {"convention": "sennrich"},
            "differs",
            "minimum count of 2",
            "size counts",
        ),
        ("stops_at_two", {"convention": "sennrich", "min_count": 2}, "agrees", "", "wrong"),
        ("textbook", {"convention": "sennrich"}, "agrees", "a list of words", "wrong"),
        ("textbook", {}, "agrees", "Yours is the paper's code", "wrong"),
        ("merges_first", {"convention": "sennrich"}, "cannot tell", "def wrapper", "goes wrong"),
        ("Tokenizer", {}, "agrees", "BasicTokenizer", "wrong"),
        ("Tokenizer", {"convention": "minbpe"}, "differs", "not split", "agrees"),
        ("pairs", {}, "cannot tell", "merges = pairs(words)", "goes wrong"),
    ],
)
def test_the_faults_and_shapes_of_real_trainers(name, options, outcome, said, never):
    found = check_trainer(REAL[name], **options)
    assert (found.outcome, said in str(found), never in str(found)) == (outcome, True, False)


def test_the_textbook_is_called_as_it_is_and_its_merges_agree_with_no_convention_named():
    assert check_trainer(textbook.train, convention="sennrich").agrees
    text = samples.load("story").text
    merges = textbook.train(textbook.count_words(text), 50)
    check = check_merges(text, merges)
    assert (check.agrees, check.convention) == (True, CONVENTIONS["sennrich"])
    assert check_merges(text, merges, convention="cs336").outcome == "differs"


@pytest.mark.parametrize("name", CONVENTIONS)
def test_any_convention_agrees_if_none_is_named(name):
    text = samples.load("story").text
    run = train_bpe(text, 60, convention=name)
    assert CONVENTIONS[name].called in str(check := check_merges(text, run.merges))
    assert check.agrees and not check_merges(text, run.merges[::-1]).agrees
    assert check_ids(run.merges, text[:200], run.tokenizer().tokenize(text[:200])).agrees


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda vocab: {}, "is empty"),
        (lambda vocab: {id: t for id, t in vocab.items() if id != 0}, r"lacks the token b'\x00'"),
        (lambda vocab: {id: t for id, t in vocab.items() if id != 256}, END),
        (lambda vocab: {id: t for id, t in vocab.items() if id != 257}, "lacks the token b'aa'"),
        (lambda vocab: {t: min(id, 256) for id, t in vocab.items()}, "one id to two tokens"),
    ],
)
def test_a_vocabulary_must_be_whole(change, said):
    def train(path, vocab_size, specials):
        vocab, merges = with_bug(None)(path, vocab_size, specials)
        return change(vocab), merges

    found = check_trainer(train, **CS336)
    assert (found.outcome, said in str(found)) == ("differs", True)


def test_a_trainer_of_characters_must_heed_the_size():
    def train(path, vocab_size, specials):
        return students.train(Path(path).read_text(), 1_000, **students.RIGHT["plain"])

    assert check_trainer(train, convention="plain").outcome == "differs"


def test_the_size_is_blamed_only_when_it_explains_the_length():
    assert check_trainer(with_bug("one more"), **CS336).causes == ("size",)
    merges = train_bpe("low lower newest", 9, **CS336).merges
    for size, is_blamed in (265, True), (260, False), (267, False):
        said = str(check_merges("low lower newest", merges, vocab_size=size, **CS336))
        assert ("A vocabulary size counts" in said) == is_blamed


MERGES = [(b"a", b"b"), (b"c", b"d"), (b"e", b"f"), (b"_", b"_")]


def test_a_special_token_that_was_not_named():
    assert check_ids(MERGES, f"ab{END}", [256, 260], convention="cs336").agrees


def test_one_changed_id_is_found_where_it_is():
    ids = [256, 32, 257, 32, 258, 33]
    for place in range(len(ids)):
        changed = [*ids[:place], 65, *ids[place + 1 :]]
        check = check_ids(MERGES, "ab cd ef!", changed, **CS336)
        assert (check.first_difference, "bytes by value" in str(check)) == (place + 1, True)


def test_ids_in_an_unknown_numbering_get_no_verdict():
    check = check_ids(MERGES, "ab cd", [900, 32, 901], **CS336)
    assert (check.outcome, "Give your vocabulary" in str(check)) == ("cannot tell", True)


def test_a_cause_must_give_the_tokens_to_their_end():
    merges = [("b", "c"), ("a", "b")]
    assert check_ids(merges, "abc", ["ab", "c", "c"], convention="plain").causes == ()


def test_a_pickle_may_hold_truth_values():
    saved = pickle.dumps({"merges": MERGES[:1], "lowercase": False, "trained": True})
    assert check_merges("ab", saved, **CS336).agrees


def by_keyword(input_path, vocab_size, *, special_tokens=()):
    return with_bug(None)(input_path, vocab_size, special_tokens)


def with_a_default_between(text, min_freq=1, num_merges=10):
    return textbook.train(textbook.count_words(text), num_merges)


def with_an_underscore(text, num_merges):
    return textbook.train(Counter((*word, "_") for word in text.split()), num_merges)


def test_right_code_agrees_whatever_its_defaults_and_its_marker():
    assert check_trainer(by_keyword, **CS336).agrees
    assert check_trainer(with_a_default_between, convention="sennrich").agrees
    assert check_trainer(with_an_underscore).agrees


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (lambda vocab: vocab | {9_000: b"junk"}, "and should have"),
        (lambda vocab: vocab | {256: (b"a", b"b")}, "no dictionary of ids"),
    ],
)
def test_a_vocabulary_with_more_or_with_pairs_differs(changed, said):
    def train(path, vocab_size, specials):
        vocab, merges = with_bug(None)(path, vocab_size, specials)
        return changed(vocab), merges

    assert said in str(check_trainer(train, **CS336))


def test_an_empty_vocabulary_differs_in_any_shape():
    def train(input_path, vocab_size):
        return {}, with_bug(None)(input_path, vocab_size, [])[1]

    assert "vocabulary is empty" in str(check_trainer(train, convention="cs336"))
