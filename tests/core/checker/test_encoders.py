"""Encoders as students write them, with nothing from bpe_core, against `check_ids`."""

import json
import pickle
import re

import numpy as np
import pytest

from bpe_core import InputError, check_ids, train_bpe
from bpe_core.text.conventions import CONVENTIONS
from tests.core.checker.students import END, as_bytes, by_gpt2, by_tokens, spelled, train

TRAINING = "the other stones sat there in their sister's otherwise restless hands, café. " * 2
MERGES = train(TRAINING + "so so at at at as her her rest test,  \n\n\n" + "x   " * 20, 45)
MADE = [left + right for left, right in MERGES]
BYTES = [bytes([byte]) for byte in range(256)]
TEXT = f"theirs are the sisters,  hands\n\n\nat other tests{END} rather stern, é otters' stonest"
NUMBERINGS = {
    "after the merges": [*BYTES, *MADE, END.encode()],
    "after the bytes": [*BYTES, END.encode(), *MADE],
    "first": [END.encode(), *BYTES, *MADE],
}
CS336 = {"convention": "cs336", "specials": [END]}


def by_rank(word):
    for pair in MERGES:
        word = by_tokens(word, pair)
    return word


def longest(word):
    rest, tokens = b"".join(word), []
    while rest:
        tokens.append(max((t for t in BYTES + MADE if rest.startswith(t)), key=len))
        rest = rest[len(tokens[-1]) :]
    return tokens


def leftmost(word):
    for place in range(len(word) - 1):
        if tuple(word[place : place + 2]) in MERGES:
            return leftmost([*word[:place], word[place] + word[place + 1], *word[place + 2 :]])
    return word


def encode(merge=by_rank, split=by_gpt2, specials=r"(<\|endoftext\|>)"):
    return [
        token
        for part in re.split(specials, TEXT)
        for word in ([part] if part == END else split(part))
        for token in ([END.encode()] if word == END else merge(as_bytes(word)))
    ]


@pytest.mark.parametrize("where", NUMBERINGS)
def test_each_numbering_is_worked_out(where):
    check = check_ids(MERGES, TEXT, [*map(NUMBERINGS[where].index, encode())], **CS336)
    assert (check.agrees, check.first_difference, check.causes) == (True, None, ())
    assert f"the special tokens {where}." in str(check)


@pytest.mark.parametrize("where", NUMBERINGS)
@pytest.mark.parametrize(
    ("cause", "changes"),
    [
        ("longest-match", {"merge": longest}),
        ("merge-order", {"merge": leftmost}),
        ("specials", {"specials": "(?!)"}),
        ("specials", {"specials": re.escape(END)}),
        ("split", {"split": str.split}),
        ("split", {"split": lambda text: [text]}),
    ],
)
def test_each_mistake_is_named(where, cause, changes):
    tokens = encode(**changes)
    check = check_ids(MERGES, TEXT, [*map(NUMBERINGS[where].index, tokens)], **CS336)
    differences = (n for n, (a, b) in enumerate(zip(tokens, encode(), strict=False), 1) if a != b)
    assert (check.first_difference, check.causes) == (next(differences), (cause,))


def test_a_vocabulary_gives_any_numbering():
    tokens = NUMBERINGS["first"][::-1]
    ids, by_id = [*map(tokens.index, encode())], dict(enumerate(tokens))
    assert not check_ids(MERGES, TEXT, ids, **CS336).agrees
    for vocab in (
        by_id,
        json.dumps({spelled(token): id for id, token in by_id.items()}),
        json.dumps({id: token.hex() for id, token in by_id.items()}),
    ):
        assert check_ids(MERGES, TEXT, ids, vocab=vocab, **CS336).agrees
    for saved in (by_id, MERGES), pickle.dumps((by_id, MERGES)), repr((by_id, MERGES)):
        assert check_ids(saved, TEXT, ids, **CS336).agrees


IDS = [*map(NUMBERINGS["after the merges"].index, encode())]


@pytest.mark.parametrize(
    "ids",
    [
        np.array(IDS, np.uint16),
        json.dumps({"ids": IDS}),
        f"tensor({IDS})",
        repr(np.array(IDS, np.uint16)),
        "\r\n".join(map(str, IDS)).encode("utf-16"),
        encode(),
        repr(encode()),
        " ".join(map(spelled, encode())),
    ],
    ids=lambda ids: repr(ids)[:20],
)
def test_ids_and_tokens_as_they_are_printed(ids):
    assert check_ids(MERGES, TEXT, ids, **CS336).agrees


@pytest.mark.parametrize("name", CONVENTIONS)
def test_our_own_tokens_agree_under_every_convention(name):
    run = train_bpe(TRAINING, 30, convention=name, specials=[END])
    tokens = run.tokenizer().tokenize(text := f"the sisters{END} rest there")
    assert check_ids(run.merges, text, tokens, convention=name, specials=[END]).agrees


def test_the_first_word_that_differs_is_replayed():
    check = check_ids([("b", "c"), ("a", "b"), ("a", "bc")], "ab abc", ["ab", "a", "b", "c"])
    assert (check.first_difference, check.causes) == (2, ())
    assert str(check).splitlines()[-6:] == [
        "  Yours  a b c",
        "  Right  abc",
        "",
        "  Start    a b c",
        "  Merge 1  a bc",
        "  Merge 3  abc",
    ]


@pytest.mark.parametrize(("ids", "position"), [([97], 2), ([97, 98, 99], 3), ([97, 9999], 2)])
def test_too_few_too_many_and_unknown_ids(ids, position):
    assert check_ids([(b"x", b"y")], "ab", ids, **CS336).first_difference == position


@pytest.mark.parametrize(
    ("text", "ids", "said"),
    [
        ("", [1], "text is empty"),
        ("ab", [], "is empty"),
        ("ab", [1], "Give your vocabulary"),
        ("ab", "['a", "cut short"),
    ],
)
def test_bad_input(text, ids, said):
    with pytest.raises(InputError, match=said):
        check_ids([("a", "b")], text, ids, convention="plain")


@pytest.mark.parametrize(
    ("convention", "tokens"), [("sennrich", ["ab", "c", "</w>"]), ("subword-nmt", ["ab", "c</w>"])]
)
def test_an_end_marker_that_no_merge_holds(convention, tokens):
    assert check_ids([("a", "b")], "abc", tokens, convention=convention).agrees
    assert not check_ids([("a", "b")], "abc", ["ab", "c"], convention=convention).agrees
