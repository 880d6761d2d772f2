"""What later releases added to the Python API. Each pin is a line of a program, with its value."""

import dataclasses
import importlib
import inspect
import json
import runpy
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

import bpe_core
from tests.release import RELEASE, all_pinned, as_released, assert_holds, each_pin
from tests.release.terminal import INPUTS, write

TEXTBOOK = "bpe_core.textbook"


def attributes(value, names):
    return {name: getattr(value, name) for name in names.split()}


def measures(value):
    names = "vocab_size tokens bytes_per_token tokens_per_word unknown_rate round_trips lost"
    assert set(names.split()) <= {field.name for field in dataclasses.fields(value)}
    return attributes(value, names)


def checked(check):
    assert isinstance(check.causes, tuple) and str(check)
    return attributes(check, "first_difference causes verdict")


def read(corpus):
    """Notes may be reworded, so only whether there are any is pinned."""
    merges = upgraded(bpe_core.train_bpe)(corpus, 3).merges
    return attributes(corpus, "encoding column columns") | {
        "has_notes": has_notes(corpus),
        "merges": [[merge.left, merge.right, merge.count] for merge in merges],
    }


def has_notes(value):
    assert not isinstance(value.notes, str) and all(isinstance(note, str) for note in value.notes)
    return len(value.notes) > 0


def merges_of(run):
    return [[m.left, m.right, m.count, m.left_bytes.hex(), m.right_bytes.hex()] for m in run.merges]


def is_refused(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except bpe_core.InputError as error:
        return isinstance(error, ValueError)
    return False


def function(path):
    return runpy.run_path(path)["train_bpe"]


def with_template(tokenizer, template):
    settings = json.dumps({"chat_template": template, "eos_token": "<end>"})
    files = {"tokenizer.json": tokenizer.to_json(), "tokenizer_config.json": settings}
    return bpe_core.load_tokenizer(files)


def upgraded(train):
    """The changelog's step for a program that names no convention."""
    return lambda *given, **named: train(*given, **{"convention": "plain"} | named)


def value_of(line):
    text = (RELEASE / "corpus.txt").read_text(encoding="utf-8")
    names = {name: getattr(bpe_core, name) for name in bpe_core.__all__}
    for name in "bpe", "wordpiece", "unigram":
        names[name] = importlib.import_module(f"{TEXTBOOK}.{name}")
    for helper in measures, checked, read, has_notes, merges_of, is_refused:
        names[helper.__name__] = helper
    for helper in attributes, function, with_template, ThreadPoolExecutor:
        names[helper.__name__] = helper
    names |= {
        "DataFrame": pd.DataFrame,
        "TEXT": text[:1500],
        "HELD_OUT": text[1500:2100] + "\nZoë  paid €12",
        "WORDS": {"low": 5, "lower": 2, "newest": 6, "widest": 3},
    }
    names |= {name: upgraded(names[name]) for name in ("train_bpe", "check_merges")}
    return eval(line, names)


def parameters(name):
    def default(value):
        if value is inspect.Parameter.empty:
            return None
        return value.__name__ if inspect.isfunction(value) else repr(value)

    module, _, function = name.rpartition(".")
    signature = inspect.signature(getattr(importlib.import_module(module), function))
    return [[p.name, p.kind.name, default(p.default)] for p in signature.parameters.values()]


def test_the_public_names_stay():
    assert set(all_pinned("names")) <= set(bpe_core.__all__)


@each_pin("signatures")
def test_arguments_keep_their_names_places_and_defaults(pin):
    now = as_released(pin["name"], parameters(pin["name"]))
    assert [each for each in now if each in pin["parameters"]] == pin["parameters"]
    added = [each for each in now if each not in pin["parameters"]]
    assert all(kind == "KEYWORD_ONLY" and default for _, kind, default in added)


@each_pin("calls")
def test_a_line_keeps_its_value(pin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(INPUTS)
    now, then = value_of(pin["line"]), pin["value"]
    if "measures" in pin["line"]:  # `lost` now counts lost spaces too, so it can only have grown
        rows = zip(now, then, strict=True) if isinstance(then, list) else [(now, then)]
        for row, was in rows:
            assert was["lost"] - 1e-9 <= row["lost"] <= was["lost"] + 0.15
            row["lost"] = was["lost"]
    assert_holds(now, then)
