import gzip
import os
from pathlib import Path

import pytest

from bpe_core import Pipeline, load_tokenizer, train_bpe, train_unigram, train_wordpiece
from bpe_core.tokenizer_files.exports import EXPORTS
from bpe_ui.cli import train
from tests.ui.cli.conftest import names_here, text_of

LIKE_THE_API = {
    "--merges 30": lambda text: train_bpe(text, 30),
    "--convention cs336 --vocab-size 300 --specials <a> <b> --specials the": lambda text: train_bpe(
        text, vocab_size=300, convention="cs336", specials=["<a>", "<b>", "the"]
    ),
    r"--pattern \w+ --normalise lowercase --digits --ties greatest --min-count 9": lambda text: (
        train_bpe(
            text,
            pipeline=Pipeline(split="custom", pattern=r"\w+", normalise="lowercase", digits=True),
            ties="greatest",
            min_count=9,
        )
    ),
    "--algorithm wordpiece --vocab-size 200": lambda text: train_wordpiece(text, 200),
    "--algorithm wordpiece --vocab-size 200 --score frequency": lambda text: train_wordpiece(
        text, 200, score="frequency"
    ),
    "--algorithm unigram --vocab-size 200": lambda text: train_unigram(text, 200),
}


@pytest.mark.parametrize("flags", LIKE_THE_API)
def test_flags_mean_what_the_arguments_do(lab, flags):
    result = lab(f"train corpus.txt {flags} --output bpe-lab.json --json")
    expected = LIKE_THE_API[flags](text_of("corpus.txt")).tokenizer()
    assert (result.code, result.err) == (0, "")
    assert text_of("bpe-lab.json") == expected.to_lab_json()
    assert result.json["vocab_size"] == len(result.json["vocabulary"]) == expected.vocab_size


@pytest.mark.parametrize("format", EXPORTS)
def test_every_format_opens_again_with_the_same_ids(lab, format):
    convention = "subword-nmt" if format == "subword-nmt" else "gpt2"
    Path("out").mkdir()
    line = f"train corpus.txt --convention {convention} --merges 50 --json"
    written = lab(f"{line} --format {format} --output out").json["files"]
    text = text_of("corpus.txt")
    opened = load_tokenizer({name: Path(name).read_bytes() for name in written})
    assert opened.encode(text) == train_bpe(text, 50, convention=convention).tokenizer().encode(
        text
    )
    # The usual name of its first file implies the format.
    assert lab(f"{line} --output {Path(written[0]).name}").code == 0
    written = [name for name in written if "config" not in name]  # only a folder has settings
    assert [text_of(Path(name).name) for name in written] == [*map(text_of, written)]


@pytest.mark.parametrize(
    ("output", "other"), [("my-merges.txt", "my-vocab.json"), ("a.tiktoken", "a.ranks.json")]
)
def test_the_other_file_of_a_pair_is_named_after_the_first(lab, output, other):
    lab(f"train corpus.txt --convention gpt2 --merges 5 --output {output}")
    assert names_here() == sorted(["corpus.txt", output, other])


def test_with_no_output_the_merges_are_printed(lab):
    Path("counts.csv").write_text("word,count\nlow,5\nlot,2\n")
    result = lab("train counts.csv --merges 9")
    assert result.out.splitlines()[1:3] == [
        "Rank  Pair    New token  Count",
        "   1  l + o   lo             7",
    ]
    assert "as word counts" in result.err and "after 3 merges: no pair is left" in result.err
    assert lab("train counts.csv --json").json["merges"][0] == {
        "left": "l",
        "right": "o",
        "count": 7,
    }
    assert "▁lo" in lab("train counts.csv --algorithm unigram --vocab-size 7").out


def test_it_reads_what_the_app_reads(lab):
    table = "title;review\n" + "Bon;crème brûlée à côté\nOui;très bien, déjà vu\n" * 9
    Path("reviews.csv.gz").write_bytes(gzip.compress(table.encode("cp1252")))
    result = lab("train reviews.csv.gz --convention plain --json")
    assert "bien," in result.json["vocabulary"] and "Oui" not in result.json["vocabulary"]
    assert "column “review”" in result.err and "is a guess" in result.err
    chosen = lab("train reviews.csv.gz --column title --encoding cp1252 --convention plain --json")
    assert "Oui" in chosen.json["vocabulary"] and "guess" not in chosen.err
    assert (
        "brûlée"
        in lab("train reviews.csv.gz --encoding cp1252 --convention plain --json").json[
            "vocabulary"
        ]
    )
    assert (
        ";" in lab("train reviews.csv.gz --kind text --convention plain --json").json["vocabulary"]
    )
    assert (
        lab("train reviews.csv.gz corpus.txt --merges 1 --json").json["corpus"]["name"] == "2 files"
    )
    assert "'title', 'review'" in lab("train reviews.csv.gz --column nope").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nope.txt", "Cannot read nope.txt"),
        ("corpus.txt --output nope/a.json", "a folder that exists"),
        ("corpus.txt --output nope/deeper/", "a folder that exists"),
        ("corpus.txt --output corpus.txt --format lab", "is an input"),
        ("corpus.txt --output a.model", "which format"),
        ("corpus.txt --output -", "the name of a file"),
        ("corpus.txt --convention plain --output merges.txt", "needs bytes"),
        ("corpus.txt --output a.x --format tiktoken --convention gpt2", "or a folder"),
        ("corpus.txt --output a.tiktoken --algorithm unigram --vocab-size 99", "only hold BPE"),
        ("corpus.txt --format lab", "Give --output"),
        ("corpus.txt --merges -1", "--merges is -1"),
        ("corpus.txt --merges 1 --vocab-size 9", "not allowed with"),
        ("corpus.txt --algorithm unigram", "Give --vocab-size"),
        ("corpus.txt --algorithm unigram --merges 0", "--merges means nothing to Unigram"),
        ("corpus.txt --score ratio", "--score means nothing to BPE"),
        ("corpus.txt --pattern (", "not valid"),
        ("corpus.txt --pattern a --split gpt2", "only one of them"),
    ],
)
def test_bad_input_is_refused_before_the_work(lab, monkeypatch, line, message):
    monkeypatch.setattr(train, "train_with_progress", None)
    result = lab(f"train {line}")
    assert (result.code, result.out, names_here()) == (2, "", ["corpus.txt"])
    assert message in result.err


def test_an_empty_folder_is_refused(lab):
    Path("empty").mkdir()
    result = lab("train empty")
    assert (result.code, "empty holds no text" in result.err) == (2, True)


def test_a_large_file_of_zeros_is_no_text(lab):
    with Path("big.txt").open("wb") as file:
        file.truncate(20_000_001)
    assert "big.txt is a binary file" in lab("train big.txt").err


@pytest.mark.parametrize(
    ("fault", "code"), [(OSError(28, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_fault_in_the_second_file_leaves_both_as_they_were(lab, monkeypatch, fault, code):
    for name in "vocab.json", "merges.txt":
        Path(name).write_text("old")
    faults = [fault, None]

    def fsync(descriptor):
        if error := faults.pop():
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    assert lab("train corpus.txt --convention gpt2 --merges 5 --output merges.txt").code == code
    assert names_here() == ["corpus.txt", "merges.txt", "vocab.json"]
    assert text_of("vocab.json") == text_of("merges.txt") == "old"


def test_a_replaced_file_keeps_its_link_and_its_permissions(lab):
    Path("real.json").touch(0o600)
    Path("link.json").symlink_to("real.json")
    assert lab("train corpus.txt --merges 5 --output link.json").code == 0
    assert Path("link.json").is_symlink() and Path("real.json").stat().st_mode & 0o777 == 0o600
    assert '"merges"' in text_of("real.json")


def test_only_a_plain_file_is_replaced(lab):
    os.mkfifo("pipe.json")
    assert "not a file that can be replaced" in lab("train corpus.txt --output pipe.json").err
    assert Path("pipe.json").is_fifo()
