from pathlib import Path

import pytest

from bpe_core import sweep, train_bpe
from bpe_ui import samples
from bpe_ui.cli import reading
from tests.ui.cli.conftest import text_of


@pytest.fixture
def texts(lab):
    Path("test/more").mkdir(parents=True)
    texts = {"test/a.txt": "story", "test/more/b.txt": "german", "test/more/c.txt": "code"}
    for name, sample in texts.items():
        Path(name).write_text(samples.load(sample).text[:3_000], "utf-8")
    return list(texts)


@pytest.mark.parametrize("in_memory", [reading.IN_MEMORY, 5_000])
def test_each_held_out_file_has_the_librarys_figures(lab, texts, monkeypatch, in_memory):
    monkeypatch.setattr(reading, "IN_MEMORY", in_memory)
    line = "sweep corpus.txt --held-out test --sizes 300 400 --order 3"
    found = lab(f"{line} --json --output a.html").json
    run = train_bpe(text_of("corpus.txt"))
    assert [part["name"] for part in found["sizes"][1]["parts"]] == texts
    for part in found["sizes"][1]["parts"]:
        [row] = sweep(run, text_of(part["name"]), sizes=[400], order=3)
        assert (part["tokens"], part["bits_per_byte"]) == pytest.approx(
            (row.tokens, row.bits_per_byte)
        )
    assert "sees 2 tokens back" in found["finding"] and 'id="bits"' in text_of("a.html")
    assert lab(line).out.endswith(found["finding"] + "\n")


def test_training_text_is_not_held_out(lab, texts):
    assert "both trained on and held out" in lab("sweep test --held-out test/a.txt").err


def test_compare_has_a_column_for_each_file_or_subfolder(lab, texts):
    lab("train corpus.txt --merges 20 --output a.json")
    [row] = lab("compare test a.json --json").json["tokenizers"]
    assert [part["name"] for part in row["parts"]] == ["a.txt", "more"]
    assert "Tokenizer  a.txt  more" in lab("compare ./test/ a.json").out
