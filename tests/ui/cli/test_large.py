"""The commands on a corpus that is too large to hold, with "large" made small."""

import csv
import gzip
import io
import os
import signal
import subprocess
import time
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from bpe_core import train_bpe
from bpe_core.corpus_files import decoding, read
from bpe_core.text import sampling
from bpe_ui.cli import reading
from tests.ui.cli.conftest import names_here, text_of
from tests.ui.cli.test_shell import ENV, MAIN

END = "<|endoftext|>"
CS336 = f"--convention cs336 --specials {END}"


@pytest.fixture
def text(lab, prose, monkeypatch):
    monkeypatch.setattr(reading, "IN_MEMORY", 10_000)
    monkeypatch.setattr(decoding, "PIECE", 2_000)
    monkeypatch.setattr(sampling, "SAMPLE_BLOCK", 400)
    parts = [prose[at : at + 10_000].replace(". ", f".{END}") + "\n" for at in (0, 10_000, 20_000)]
    Path("books").mkdir()
    for number, part in enumerate(parts):
        Path("books", f"{number}.txt").write_bytes(part.encode())
    return "".join(parts)


def merges(text, **changes):
    run = train_bpe(text, 150, **{"convention": "cs336", "specials": [END]} | changes)
    return run.merges


def test_a_folder_and_its_counts_file_train_as_their_text_does(lab, text):
    counted = lab(f"count books {CS336} --output c.parquet --json").json
    assert (counted["corpus"]["bytes"], counted["files"]) == (len(text.encode()), ["c.parquet"])
    expected = [{"left": m.left, "right": m.right, "count": m.count} for m in merges(text)]
    for corpus in f"books {CS336}", "c.parquet":  # the file brings its settings
        assert lab(f"train {corpus} --merges 150 --json").json["merges"] == expected
    doubled = lab("train c.parquet ./c.parquet --merges 1 --json").json["merges"]
    assert doubled[0]["count"] == 2 * expected[0]["count"]
    refused = lab("train c.parquet --normalise lowercase")
    assert (refused.code, "counted with normalise='none'" in refused.err) == (2, True)


def test_a_small_folder_keeps_its_text(lab):
    Path("few").mkdir()
    Path("few/a.txt").write_bytes(b"ab\r\n\r\nab\r\n\r\n")
    Path("mine.txt").write_text(repr([(b"a", b"b"), (b"\r", b"\n")]))
    assert "keeps the CRs" in lab("check few mine.txt --convention cs336").out


def test_a_size_past_the_limit_is_refused_before_any_counting(lab, text):
    with patch.object(read, "count_pieces", None):
        assert "from 0 to 300,000" in lab("train books --vocab-size 300001").err


def checked(lab, corpus, mine):
    Path("mine.txt").write_text(repr([(m.left_bytes, m.right_bytes) for m in mine]))
    with patch.object(read, "count_pieces", wraps=read.count_pieces) as counting:
        return lab(f"check {corpus} mine.txt {CS336} --json").json, counting.call_count


@pytest.mark.parametrize(
    ("changes", "causes", "counts"),
    [({}, [], 1), ({"ties": "first"}, ["ties"], 1), ({"specials": []}, [], 1)],
)
def test_check_counts_a_large_corpus_once(lab, text, changes, causes, counts):
    found, counted = checked(lab, "books", merges(text, **changes))
    assert (found["causes"], counted) == (causes, counts)


def test_check_says_which_causes_it_left_out(lab, text):
    lab(f"count books {CS336}")
    found, _ = checked(lab, "counts.parquet", merges(text, specials=[]))
    assert found["verdict"] == "unexplained"
    assert "change the words were not tried" in found["explanation"]


def test_check_of_a_large_corpus_with_crs(lab, text):
    windows = text.replace(END, "\r\n\r\n").replace("\n", "\r\n").replace("\r\r", "\r")
    Path("windows.txt").write_bytes(windows.encode())
    found, counted = checked(lab, "windows.txt", merges(windows))
    assert (found["agrees"], counted, "keeps the CRs" in found["explanation"]) == (True, 2, True)


def test_compare_measures_a_sample_of_a_large_text_and_all_of_a_counts_file(lab, text):
    lab(f"count books {CS336}")
    lab("train counts.parquet --merges 99 --output t.json")
    sampled, counted = (
        lab(f"compare {each} t.json --json").json for each in ("books", "counts.parquet")
    )
    assert sampled["corpus"]["name"] == "an even sample, one part in 4, of books"
    tokenizer = train_bpe(text, 99, convention="cs336", specials=[END]).tokenizer()
    assert counted["tokenizers"][0]["tokens"] == len(tokenizer.encode(text))


@pytest.mark.parametrize("corpus", ["books", "corpus.txt", "counts.parquet"])
def test_sweep_measures_held_out_text_at_each_size(lab, text, corpus):
    lab(f"count books {CS336}")
    found = lab(f"sweep {corpus} {CS336} --vocab-size 600 --output sizes.csv --json").json
    whole = len(text_of(corpus).encode()) if corpus == "corpus.txt" else len(text.encode())
    assert 0.05 < found["held_out_bytes"] / whole < 0.15
    sizes, tokens = ([row[name] for row in found["sizes"]] for name in ("vocab_size", "tokens"))
    assert (sizes[0], sizes[-1], len(sizes)) == (257, 600, 16)
    assert tokens == sorted(tokens, reverse=True) and tokens[-1] < 0.6 * tokens[0]
    rows = list(csv.reader(io.StringIO(text_of("sizes.csv"))))
    assert [int(row[1]) for row in rows[1:]] == tokens


def test_sweep_never_trains_on_what_it_holds_out(lab, text):
    found = lab(f"sweep books {CS336} --sizes 300 --json").json
    assert found["corpus"]["bytes"] + found["held_out_bytes"] == len(text.encode())


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_sweep_draws_a_chart_that_needs_no_server(lab, algorithm):
    result = lab(f"sweep corpus.txt --algorithm {algorithm} --sizes 300 400 --output sizes.html")
    assert [line.split()[0] for line in result.out.splitlines()[2:5]] == ["Size", "300", "400"]
    page = text_of("sizes.html")
    assert '"text":"Llama 2"' in page and "<script src" not in page


def heed_signals():
    """A child inherits what its parent ignores, as when the tests run under nohup."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("kill", "number", "code"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.kill, signal.SIGHUP, 129),
        (os.kill, signal.SIGKILL, -9),
    ],
)
def test_a_signal_leaves_no_process_and_no_file(lab, prose, kill, number, code):
    Path("long.txt").write_text(prose * 100, encoding="utf-8")
    line = [*MAIN, "count", *["long.txt"] * 200]
    with subprocess.Popen(
        line, env=ENV, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_signals
    ) as process:
        while not (workers := psutil.Process(process.pid).children()):
            time.sleep(0.02)
        kill(process.pid, number)  # a terminal sends Ctrl-C to the workers too
        assert (process.wait(30), process.stderr.read()) == (code, b"")
    alive = psutil.wait_procs(workers, 5)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert names_here() == ["corpus.txt", "long.txt"]


def test_a_small_file_that_unpacks_to_a_large_one_is_streamed(lab, text):
    Path("a.gz").write_bytes(gzip.compress(text[:3_000].encode() * 20))
    assert Path("a.gz").stat().st_size < reading.IN_MEMORY
    with patch.object(read.Reader, "joined", side_effect=AssertionError("read whole")):
        found = lab(f"train a.gz {CS336} --merges 150 --json").json["merges"]
    assert [(m["left"], m["right"]) for m in found] == [
        (m.left, m.right) for m in merges(text[:3_000] * 20)
    ]
