import inspect
import json
from pathlib import Path

import pytest

from bpe_core.textbook import bpe
from bpe_ui.lab.steps import as_file
from tests.ui.cli.conftest import text_of
from tests.ui.lab.test_marking import SOLUTIONS


def save(name, encoding="utf-8", **changes):
    text = as_file({k: v for k, v in (SOLUTIONS | changes).items() if v}, "first")
    Path(name).write_text(text, encoding, newline="\r\n")


def test_only_the_required_steps_decide_the_exit_code(lab):
    save("mine.py", "utf-8-sig", fast="")
    result = lab("grade mine.py --gradescope results.json")
    assert (result.code, result.out.splitlines()[0]) == (0, "mine.py: 7 of 8 points")
    results = json.loads(text_of("results.json"))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 7
    assert {*results["tests"][0]} == {"name", "score", "max_score", "output"}
    other_rule = lab("grade mine.py --ties greatest")
    assert (other_rule.code, "Hint:" in other_rule.out) == (1, True)
    assert "Hint:" not in lab("grade mine.py --ties greatest --no-hints").out


def test_a_class_gets_a_row_each(lab):
    Path("class/empty").mkdir(parents=True)
    save("class/=missing.py", merge="")
    save("class/slip.py", encode="def encode(:")
    Path("class/textbook.py").write_text(inspect.getsource(bpe), "utf-8")
    Path("class/cheat.py").write_text("from bpe_core.textbook.bpe import *")
    Path("class/hangs.py").write_text("def merge(word, pair):\n    while True: print('\\x1b[2J')")
    Path("class/essay.pdf").write_bytes(b"%PDF-1.4")
    result = lab("grade class --json --output marks.csv --feedback notes")
    rows = {row["file"]: row for row in result.json["submissions"]}
    assert result.code == 1
    assert {name: row["points"] for name, row in rows.items()} == {
        "=missing.py": 7,
        "cheat.py": 0,
        "empty": 0,
        "essay.pdf": 0,
        "hangs.py": 0,
        "slip.py": 7,
        "textbook.py": 5,
    }
    assert rows["hangs.py"]["steps"][1]["input"].startswith("merge((")
    assert "'=missing.py" in text_of("marks.csv") and len([*Path("notes").iterdir()]) == 7
    line = text_of("class/slip.py").splitlines().index("def encode(:") + 1
    assert f'"slip.py", line {line}' in text_of("notes/slip.py.txt")


@pytest.mark.parametrize(
    ("line", "said"),
    [("nope.py", "Cannot read"), ("corpus.txt --gradescope corpus.txt", "is an input")],
)
def test_bad_input(lab, line, said):
    result = lab(f"grade {line}")
    assert (result.code, said in result.err) == (2, True)


def test_a_file_that_is_too_long_only_as_utf_8_does_not_stop_the_class(lab):
    Path("class").mkdir()
    Path("class/long.py").write_text("# le café était déjà fermé\n" * 3_500, "cp1252")
    [row] = lab("grade class --json").json["submissions"]
    assert "Your code is" in row["steps"][0]["explanation"]
