"""A program written against a release keeps working. The expected values come from that release."""

import hashlib
import inspect
import json
import re

import pytest

import bpe_core
from bpe_core import Pipeline, textbook
from bpe_ui import samples
from bpe_ui.cli import main
from bpe_ui.lessons.exercises import exercise
from tests.release import RELEASE, as_released, pinned


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("pin", pinned("signatures"), ids=lambda pin: pin["name"])
def test_arguments_keep_their_names_places_and_defaults(pin):
    assert pin["name"] in bpe_core.__all__
    now = [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(getattr(bpe_core, pin["name"])).parameters.values()
    ]
    now = as_released(pin["name"], now)
    assert [each for each in now if each in pin["parameters"]] == pin["parameters"]
    added = [each for each in now if each not in pin["parameters"]]
    assert all(kind == "KEYWORD_ONLY" and default for _, kind, default in added)


@pytest.mark.parametrize("pin", pinned("ids"), ids=lambda p: f"{p['trainer']} {p['convention']}")
def test_each_trainer_gives_the_same_ids(pin):
    corpus, arguments = (RELEASE / "corpus.txt").read_text(encoding="utf-8"), dict(pin["arguments"])
    if "pipeline" in arguments:
        arguments["pipeline"] = Pipeline(**arguments["pipeline"])
    elif pin["trainer"] == "train_bpe":
        arguments.setdefault("convention", "plain")  # the changelog's upgrade step
    tokenizer = getattr(bpe_core, pin["trainer"])(corpus, **arguments).tokenizer()
    assert tokenizer.encode(pin["text"]) == pin["ids"]
    assert tokenizer.tokenize(pin["text"]) == pin["tokens"]
    if (pin["trainer"], pin["convention"]) == ("train_wordpiece", "gage"):
        assert tokenizer.decode(tokenizer.encode(corpus)) == corpus  # the release gave one [UNK]
        return
    if pin["trainer"] != "train_unigram":
        assert sha256(str(tokenizer.encode(corpus))) == pin["corpus_ids_sha256"]
        return
    # The release numbered exactly tied pieces by rounding error, which differs between processors.
    pieces = [tokenizer.tokenize(corpus), sorted(map(tokenizer.spell, range(tokenizer.vocab_size)))]
    assert sha256(json.dumps(pieces)) == pinned("unigram_pieces")[pin["convention"]]


def test_the_textbook_keeps_its_functions():
    words: dict[textbook.Word, int] = {("l", "o", "w"): 5, ("l", "o", "t"): 2}
    pair: textbook.Pair = ("l", "o")
    assert textbook.count_pairs(words=words) == {pair: 7, ("o", "w"): 5, ("o", "t"): 2}
    assert textbook.merge(word=("l", "o", "w"), pair=pair) == ("lo", "w")
    assert textbook.train(words=words, steps=2) == [pair, ("lo", "w")]
    assert textbook.train({("a", "b", "c"): 1}, 1, choose=max) == [("b", "c")]
    assert textbook.encode(word=("s", "l", "o"), merges=[pair]) == ("s", "lo")


@pytest.mark.parametrize("pin", pinned("samples"), ids=lambda pin: pin["name"])
def test_a_sample_keeps_its_text(pin):
    assert sha256(json.dumps(list(samples.load(pin["name"]).parts.items()))) == pin["sha256"]


@pytest.mark.parametrize("pin", pinned("exercises"), ids=lambda pin: str(pin["arguments"]))
def test_a_seed_keeps_its_exercise(pin):
    task = exercise(*pin["arguments"])
    assert [list(row) for row in task.given] == pin["given"]
    assert task.answers == pin["answers"]
    subject = re.compile(r"“\w+”|[#\w]+ \+ [#\w]+")  # the word or pair; the rest may be reworded
    assert subject.findall(task.question) == subject.findall(pin["question"])


def test_the_flags_stay():
    line = "--host ::1 --port 9 --no-browser --prefetch --allow-any-model"
    flags = main.parser().parse_args(line.split())
    assert (flags.host, flags.port) == ("::1", 9)
    assert flags.no_browser and flags.prefetch and flags.allow_any_model
