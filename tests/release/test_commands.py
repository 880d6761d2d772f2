"""A script that runs a release's commands keeps working. Flags and JSON keys may be added."""

import io
import json
import re
from pathlib import Path

import pytest

from tests.release import assert_holds, each_pin, pinned
from tests.release.terminal import INPUTS, bpe_lab, write


@pytest.fixture(autouse=True)
def in_a_folder_of_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(INPUTS)


def outcome(pin):
    before = set(Path().rglob("*"))
    code, printed = bpe_lab(pin["arguments"], io.BytesIO(pin["stdin"].encode()))
    return {
        "code": code,
        "json": json.loads(printed) if printed and "--json" in pin["arguments"] else None,
        "wrote": sorted(path.as_posix() for path in set(Path().rglob("*")) - before),
    }


def by_type(value, key=""):
    """Sentences may be reworded, and a walkthrough may grow, so of those only the type is kept."""
    if key in ("notes", "explanation", "link") or (key == "bytes" and value > 10_000):
        return type(value).__name__
    if key == "failures":
        return {name: type(message).__name__ for name, message in value.items()}
    if isinstance(value, dict):
        return {name: by_type(each, name) for name, each in value.items()}
    return [*map(by_type, value)] if isinstance(value, list) else value


@each_pin("flags")
def test_flags_and_their_choices_stay(pin):
    code, text = bpe_lab([*pin["command"], "--help"])
    assert code == 0 and set(pin["flags"]) <= set(re.findall(r"--[\w-]+", text))
    for flag, choices in pin["flags"].items():
        for choice in choices:  # a bad choice is refused before --help is reached
            assert bpe_lab([*pin["command"], flag, choice, "--help"])[0] == 0, (flag, choice)


@each_pin("commands")
def test_a_command_keeps_its_exit_code_json_and_files(pin):
    if pin["name"].startswith(("train reviews.csv", "train mine.txt mine", "check words.csv - ")):
        pin = pin | {"arguments": [*pin["arguments"], "--convention", "plain"]}  # the upgrade step
    assert_holds(by_type(outcome(pin)), pin["outcome"])


def test_ctrl_c_keeps_its_exit_code():
    class Interrupted(io.BytesIO):
        def read(self, *_):
            raise KeyboardInterrupt

    assert bpe_lab(["train", "-"], Interrupted())[0] == pinned("ctrl_c", 2)
