import io
import sys
from pathlib import Path

import pytest

from bpe_core import check_merges, train_bpe
from tests.ui.commands.conftest import text_of

CHECK = "check corpus.txt mine.txt --convention cs336"


def printed(**changes):
    """What a student's print(merges) shows."""
    run = train_bpe(text_of("corpus.txt"), 60, convention="cs336", **changes)
    return str([(merge.left_bytes, merge.right_bytes) for merge in run.merges])


def test_merges_that_differ_are_explained_as_the_api_does(lab):
    Path("mine.txt").write_text(printed(ties="first"))
    expected = check_merges(text_of("corpus.txt"), text_of("mine.txt"), convention="cs336")
    assert lab(CHECK) == (1, f"{expected}\n", "")
    found = lab(f"{CHECK} --json").json
    assert (found["agrees"], found["verdict"], found["causes"]) == (False, "explained", ["ties"])
    assert found["first_difference"] == expected.first_difference > 0
    assert lab(f"{CHECK} --ties first").code == 0


@pytest.mark.parametrize(
    ("flags", "code", "verdict"),
    [
        ("", 0, "shorter"),
        ("--merges 60", 0, "same"),
        ("--vocab-size 316", 0, "same"),
        ("--merges 61", 1, "shorter"),
        ("--vocab-size 316 --specials <|endoftext|>", 1, "longer"),
    ],
)
def test_the_length_counts_only_if_it_is_given(lab, flags, code, verdict):
    Path("mine.txt").write_text(printed(), encoding="utf-16")  # as PowerShell's > saves it
    result = lab(f"{CHECK} {flags} --json")
    assert (result.code, result.json["verdict"]) == (code, verdict)


def test_the_merges_can_come_down_a_pipe(lab, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(printed().encode())))
    assert "All 60 of your merges agree" in lab("check corpus.txt - --convention cs336").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("corpus.txt nope.txt", "Cannot read nope.txt"),
        ("corpus.txt empty.txt", "no merges"),
        ("- -", "not both"),
    ],
)
def test_bad_input_has_another_code_than_a_difference(lab, line, message):
    Path("empty.txt").touch()
    result = lab(f"check {line}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err
