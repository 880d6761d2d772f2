"""Counting in blocks gives what splitting the whole text gives."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import re
import sys
import tempfile
import types
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from bpe_core import (
    InputError,
    Pipeline,
    count_words,
    measure,
    read_corpus,
    sweep,
    train_bpe,
    train_unigram,
    train_wordpiece,
)
from bpe_core.corpus_files import decoding, formats
from bpe_core.corpus_files.read import read_corpora
from bpe_core.text import blocks, corpus, counts_record, sampling
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus, added_up
from bpe_core.text.pipeline import CHOICES

END = "<|end|>"
BITS = [
    " ",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\t",
    "\xa0",
    "\x1c",
    "a",
    "It",
    "'s",
    "é",
    "e\u0301",
    "\u0301",
]
BITS += ["12", "3456", ".", "。", "¨", "日本", "😂", END, END, "<|e", "A b", "a b"]
GPT2 = {"convention": "gpt2", "specials": [END]}


def split_at_once(text, pipeline):
    segments = pipeline.segments(text)
    return Counter(w for part, special in segments if not special for w in pipeline.words(part))


def in_blocks(text, pipeline, size):
    parts = list(blocks.blocks([text], pipeline, size))
    assert "".join(parts) == text
    return added_up((Corpus(part).counted(pipeline) for part in parts), pipeline), len(parts)


@pytest.mark.parametrize("name", CONVENTIONS)
@given(
    bits=st.lists(st.sampled_from(BITS), min_size=40, max_size=90),
    size=st.integers(1, 9),
    specials=st.sampled_from([(), (END,), (END, END + END, "a b")]),
    changes=st.one_of(
        st.just({}),
        st.fixed_dictionaries(
            {
                "normalise": st.sampled_from(CHOICES["normalise"]),
                "digits": st.booleans(),
                "split": st.sampled_from([each for each in CHOICES["split"] if each != "custom"]),
            }
        ),
    ),
)
def test_tiny_blocks_give_the_same_counts_in_the_same_order(name, bits, size, specials, changes):
    text = "".join(bits)
    pipeline = replace(CONVENTIONS[name].pipeline, specials=specials, **changes)
    expected = [*split_at_once(text, pipeline).items()]
    counts, _ = in_blocks(text, pipeline, size)
    assert [*counts.items()] == expected
    assert (counts.size, counts.spaced_words) == (len(text.encode()), len(text.split()))
    assert counts.special_counts(pipeline) == Corpus(text).special_counts(pipeline)
    segments = (part for part, is_special in pipeline.segments(text) if not is_special)
    assert [*pipeline.word_counts(segments).items()] == expected


@pytest.mark.parametrize("name", sorted(CONVENTIONS.keys() - {"gage"}))
@pytest.mark.parametrize("line", ["the cat sat. ", "今日は海。\n"])
def test_a_text_really_is_cut(name, line):
    assert in_blocks(line * 50, CONVENTIONS[name].pipeline, 30)[1] > 5


def test_a_long_string_is_counted_in_blocks_too(mixed, monkeypatch):
    monkeypatch.setattr(corpus, "LONG_TEXT", 100)
    monkeypatch.setattr(corpus, "BLOCK", 200)
    pipeline = CONVENTIONS["sentencepiece"].pipeline
    assert [*Corpus(mixed).words(pipeline).items()] == [*split_at_once(mixed, pipeline).items()]
    assert Corpus(mixed + "\u3000x\x85y").spaced_words == len(mixed.split()) + 2


@pytest.mark.parametrize(
    "pipeline", [Pipeline(split="none"), Pipeline(split="custom", pattern="a")]
)
def test_a_split_that_cannot_be_cut_is_refused_past_its_size(pipeline):
    assert len(list(blocks.blocks(["a b " * 20], pipeline, 10, most=100))) == 1
    with pytest.raises(InputError, match="no safe place to cut 100 characters"):
        list(blocks.blocks(["a b " * 40], pipeline, 10, most=100))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 3_000)
    monkeypatch.setattr(decoding, "PIECE", 500)
    monkeypatch.setattr(formats, "PIECE", 500)


@pytest.fixture(scope="module")
def text(prose):
    return prose[:20_000].replace("\n\n", f" é日本\n{END}")


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows([("id", "review"), *enumerate(rows)])
    return file.getvalue().encode()


def as_parquet(rows):
    parquet.write_table(pyarrow.table({"id": range(len(rows)), "text": rows}), file := io.BytesIO())
    return file.getvalue()


def as_arrow(rows):
    table, file = pyarrow.table({"id": range(len(rows)), "text": rows}), io.BytesIO()
    with pyarrow.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table, 7)
    return file.getvalue()


FILES = {
    "a.txt": lambda text, rows: text.encode(),
    "crlf.txt": lambda text, rows: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.txt": lambda text, rows: text.encode("utf-16"),
    "a.csv": lambda text, rows: as_csv(rows),
    "a.jsonl": lambda text, rows: "".join(
        json.dumps({"n": 1, "body": r}) + "\n" for r in rows
    ).encode(),
    "a.json": lambda text, rows: json.dumps([{"text": row} for row in rows], indent=1).encode(),
    "a.parquet": lambda text, rows: as_parquet(rows),
    "lines.json": lambda text, rows: "\n".join(json.dumps({"text": r}) for r in rows).encode(),
    "under.json": lambda text, rows: json.dumps(
        {"v": 1.5, "x": [{"text": r} for r in rows]}
    ).encode(),
    "columns.json": lambda text, rows: json.dumps({"n": [1] * len(rows), "text": rows}).encode(),
    "a.arrow": lambda text, rows: as_arrow(rows),
    "old.txt": lambda text, rows: text.replace("日本", " café").encode("cp1252"),
    "counts.json": lambda text, rows: json.dumps(Counter(text.split())).encode(),
    "counts.tsv": lambda text, rows: "".join(
        f"{w}\t{n}\n" for w, n in Counter(re.findall("[a-z]+", text)).items()
    ).encode(),
}
PACKINGS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}


@pytest.mark.parametrize("ending", PACKINGS)
@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_is_read_as_read_corpus_reads_it(
    name, ending, text, tmp_path, small_blocks
):
    data = PACKINGS[ending](FILES[name](text, text.split(". ")))
    (path := tmp_path / (name + ending)).write_bytes(data)
    with ThreadPoolExecutor(2) as threads:
        counts = count_words(path, **GPT2, executor=threads)
    whole = read_corpus(data, path.name)
    assert [*counts.items()] == [*whole.words(counts.split_by).items()]
    assert (counts.size, counts.column, len(counts) > 500) == (whole.size, whole.column, True)


@pytest.mark.parametrize("name", [name for name in FILES if name != "old.txt"])
@settings(max_examples=12)
@given(
    rows=st.lists(
        st.text('ab é日,;"{]\n1', max_size=12).map("so warm it was {} then".format), min_size=3
    ),
    piece=st.integers(1, 20),
    times=st.sampled_from([1, 120]),
)
def test_a_file_gives_the_same_words_at_any_size_and_buffer_and_in_a_folder(
    name, rows, piece, times
):
    def words(rows, in_a_folder):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(FILES[name]("\n".join(rows) + "\n", rows))
            Path(folder, "empty.txt").touch()
            return count_words(Path(folder, "" if in_a_folder else name), convention="plain")

    small = words(rows, False)
    assert small["warm"] == len(rows)
    with patch.object(decoding, "PIECE", piece), patch.object(formats, "PIECE", piece):
        large = words(rows * times, True)
    assert [*large.items()] == [(word, times * count) for word, count in small.items()]


def test_a_folder_in_name_order_on_several_processes(text, tmp_path, small_blocks):
    files = {"a/z.txt": text[:5000], "b.txt": "no line end", "c.txt": "", "d.txt": text}
    (tmp_path / "a").mkdir()
    for name, content in [*reversed(files.items()), (".hidden", "secret")]:
        (tmp_path / name).write_bytes(content.encode())
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\r\n")
    (tmp_path / "program").write_bytes(bytes(range(256)) * 4)
    counts = count_words(tmp_path, **GPT2)
    whole = read_corpora([(content.encode(), name) for name, content in files.items() if content])
    assert [*counts.items()] == [*whole.words(counts.split_by).items()]
    assert [note.partition(":")[0] for note in counts.notes] == [
        "Skipped 1 as hidden",
        "Skipped 3 as holding no text",
    ]


def test_on_a_dask_cluster(text, tmp_path, small_blocks, monkeypatch):
    from distributed import Client, LocalCluster

    # A new process runs the main module again, and a test of a page leaves its script there.
    monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))
    (path := tmp_path / "a.txt").write_bytes(text.encode())
    place = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / ".dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster,
        Client(cluster) as client,
    ):
        counts = count_words(path, **GPT2, executor=client.get_executor())
    assert [*counts.items()] == [*split_at_once(text, counts.split_by).items()]


def test_a_dead_worker_names_the_file(text, tmp_path, small_blocks):
    (path := tmp_path / "big.txt").write_bytes(text.encode())
    with (
        ProcessPoolExecutor(1, initializer=os._exit, initargs=[1]) as dying,
        pytest.raises(InputError, match=r"A worker stopped while it counted .*big\.txt"),
    ):
        count_words(path, executor=dying)


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("a.txt.gz", lambda data: gzip.compress(data)[:-500], "damaged or cut short"),
        ("a.txt.zst", lambda data: PACKINGS[".zst"](data)[:-500], "damaged or cut short"),
        ("a.txt", lambda data: data + b"\xff", "line 65: .* not utf-8"),
        ("a.jsonl", lambda data: b'{"text": "a b"}\n' * 999 + b"{", "line 1,000"),
        ("a.parquet", lambda data: as_parquet(["a b"] * 9)[:-20], "damaged or cut short"),
        ("a.pdf", lambda data: b"%PDF-" + data, "is a PDF"),
    ],
)
def test_a_damaged_file_is_named(name, damage, said, text, tmp_path, small_blocks):
    (path := tmp_path / name).write_bytes(damage(text.encode()))
    with pytest.raises(InputError, match=f"{name}.*{said}"):
        count_words(path)


@pytest.mark.parametrize(
    ("paths", "said"), [("nope.txt", "Cannot read nope.txt"), (7, "the path of")]
)
def test_bad_paths(paths, said):
    with pytest.raises(InputError, match=said):
        count_words(paths)


@pytest.fixture
def saved(text, tmp_path):
    def save(name, part=text, **options):
        (source := tmp_path / "source.txt").write_bytes(part.encode())
        (path := tmp_path / name).write_bytes(
            counts_record.to_parquet(count_words(source, **options))
        )
        return path

    return save


@pytest.mark.parametrize("name", ["minbpe", "sentencepiece", "sennrich"])
def test_saved_counts_train_as_their_text_does(name, text, saved):
    options = {"convention": name, "specials": [END]}
    counts = read_corpus(saved("counts.parquet", **options).read_bytes())
    run = train_bpe(text, 200, **options)
    assert train_bpe(counts, 200, **options).merges == run.merges
    from_counts, from_text = (measure(run.tokenizer(), each) for each in (counts, text))
    assert replace(from_counts, round_trips=0) == replace(from_text, round_trips=0)
    assert sweep(run, counts, sizes=[run.sizes[-1]]) == [from_counts]


@pytest.mark.parametrize(
    ("train", "split"), [(train_unigram, "sentencepiece"), (train_wordpiece, "plain")]
)
def test_the_other_algorithms_take_the_same_counts(train, split, text, saved):
    counts, pipeline = (
        count_words(saved("c.parquet", convention=split), convention=split),
        CONVENTIONS[split].pipeline,
    )
    ours, theirs = (train(each, 300, pipeline=pipeline).tokenizer() for each in (counts, text))
    assert ours.tokens == theirs.tokens


def test_counts_files_add_up_unless_their_pipelines_differ(text, saved):
    files = [saved("1.parquet", text[:999] + END, **GPT2), saved("2.parquet", text[999:], **GPT2)]
    total = count_words(files, convention="cs336", specials=[END])  # the same split
    assert [*total.items()] == [
        *split_at_once(text[:999] + END + text[999:], total.split_by).items()
    ]
    assert read_corpora([(path.read_bytes(), path.name) for path in files]) == total
    for refused in (
        lambda: count_words(files, convention="minbpe", specials=[END]),
        lambda: train_bpe(total, convention="minbpe", specials=[END]),
    ):
        with pytest.raises(
            InputError, match="counted with split='gpt2', and this needs split='gpt4'"
        ):
            refused()


@pytest.mark.parametrize(
    ("change", "said"),
    [({"version": 2}, "newer BPE Lab"), ({"pipeline": 7}, "damaged"), ({"bytes": -1}, "damaged")],
)
def test_a_counts_file_that_cannot_be_used(change, said, saved):
    table = parquet.read_table(saved("counts.parquet"))
    record = json.loads(table.schema.metadata[counts_record.KEY]) | change
    changed = table.replace_schema_metadata({counts_record.KEY: json.dumps(record)})
    parquet.write_table(changed, file := io.BytesIO())
    with pytest.raises(InputError, match=said):
        read_corpus(file.getvalue(), "counts.parquet")


def test_a_sample_is_even_and_takes_nothing_twice(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_BLOCK", 100)
    words = [str(number) for number in range(20_000)]
    sample = sampling.EvenSample(5_000, every=2)
    rest = "".join(sample.rest([" ".join(words)], Pipeline())).split()
    taken = sample.corpus.text.split()
    assert sorted(rest + taken) == sorted(words)
    assert 2_500 <= len(sample.corpus.text) <= 5_000
    assert {int(word) // 2_000 for word in taken} == set(range(10))


@pytest.mark.parametrize("name", ["a", "c"])
def test_beside_text_only_a_table_is_taken_for_counts_and_is_refused(name, text, tmp_path):
    (tmp_path / "b.txt").write_bytes(text.encode())
    (path := tmp_path / f"{name}.txt").write_text("Paris,2100000\nLyon,520000\nNice,340000\n")
    assert count_words(tmp_path, **GPT2)["Paris"] == 1
    path.rename(path.with_suffix(".csv"))
    with pytest.raises(InputError, match=f"{name}.csv holds word counts, but other files hold"):
        count_words(tmp_path, **GPT2)
    assert count_words(tmp_path, **GPT2, kind="text")["Paris"] == 1


def test_a_linked_folder_is_skipped_with_a_note(tmp_path):
    (tmp_path / "a.txt").write_text("some words")
    (tmp_path / "again").symlink_to(tmp_path)
    assert count_words(tmp_path).notes == (
        f"Skipped 1 as neither a file nor a real folder: {tmp_path / 'again'}.",
    )


def test_a_streamed_dataset_has_the_notes_of_a_whole_one(tmp_path, small_blocks):
    rows = [{"text": "a few words"}] * 1_000 + [{"text": "and more", "late": "left out"}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    notes = count_words(path).notes
    assert notes == read_corpus(path.read_bytes(), path.name).notes
    assert "Left out a field" in notes[-1]


def test_different_columns_in_a_folder_are_named(tmp_path):
    for column in "text", "body":
        (tmp_path / f"{column}.jsonl").write_text(f'{{"{column}": "a few words"}}\n' * 3)
    assert "Read the column “body” in some files, and “text” in others." in (
        count_words(tmp_path).notes
    )


@pytest.mark.parametrize("length", [1_000, 20_000])
@pytest.mark.parametrize(
    ("asked", "said"), [({"kind": "count"}, "no kind 'count'"), ({"column": "x"}, "no column “x”")]
)
def test_bad_arguments_at_any_size(asked, said, length, text, tmp_path, small_blocks):
    (path := tmp_path / "a.txt").write_bytes(text[:length].encode())
    with pytest.raises(InputError, match=said):
        count_words(path, **asked)
