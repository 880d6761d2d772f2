"""Files that once lost text, or were misread, with no error."""

import json
import lzma
import os
import tracemalloc
from pathlib import Path

import numpy as np
import pyarrow
import pytest
from pyarrow import feather, parquet

from bpe_core import InputError, count_words, measure, read_corpus, train_bpe
from bpe_core.corpus_files import decoding
from bpe_core.corpus_files.read import read_corpora
from bpe_ui.server.limits import LIMITS
from tests.core.corpus_files.test_counting import as_arrow
from tests.core.corpus_files.test_files import read

PLAIN = {"convention": "plain"}
CODE = "def f(x):\n    return x + 1\n"


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def test_rows_under_any_key_and_chats_as_lists():
    assert read("instances.json").text == "світло маяка\n" * 3
    assert read("chats_as_lists.jsonl").text == "When is high water?\nAt ten past six.\n" * 2


def test_long_records_in_a_file_named_json():
    line = json.dumps({"text": "word " * 100_000}) + "\n"
    assert read_corpus(line.encode() * 10, "a.json").text.count("word") == 1_000_000


def test_a_json_array_is_never_held_whole(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps([{"text": "a b", "x": "1" * 999}] * 40_000))
    tracemalloc.start()
    assert count_words(path, **PLAIN) == {"a": 40_000, "b": 40_000}
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert peak < path.stat().st_size / 2


def test_one_bad_byte_is_refused_with_its_line_and_a_way_on():
    with pytest.raises(InputError, match=r"line 21: .*utf-8:replace"):
        read("one_byte_missing.txt")
    assert read("one_byte_missing.txt", encoding="utf-8:replace").text.count("\ufffd") == 1
    late = "é\n".encode() * 1_000_000 + b"\xff"
    with pytest.raises(InputError, match="line 1,000,001: "):
        read_corpus(late)


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "utf-16"])
@pytest.mark.parametrize("start", ["", "a"])
def test_a_long_text_with_no_whitespace(encoding, start):
    text = start + "吾輩は猫である。名前はまだ無い。" * (decoding.SAMPLE // 20)
    assert read_corpus(text.encode(encoding)).text == text


def test_an_old_encoding_that_shows_only_late():
    text = "plain words\n" * 200_000 + "Un café très naïf, à côté de l'église.\n"
    assert read_corpus(text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    "data",
    [
        {
            "data/train.arrow": as_arrow(["warm soup"]),
            "state.json": '{"_data_files": [{"a": "b"}]}',
        },
        {"train.jsonl.xz": lzma.compress(b'{"text": "warm soup"}')},
        {"train.txt": "warm soup"},
    ],
)
def test_a_datasets_folder_gives_its_data_alone(data, tmp_path):
    about = {"README.md": "---\nlicense: mit\n---\nA card.", "dataset_info.json": '{"text": "no"}'}
    assert count_words(folder_of(tmp_path, about | data), **PLAIN) == {"warm": 1, "soup": 1}


def test_the_readme_of_source_code_is_text(tmp_path):
    assert "Hello" in count_words(folder_of(tmp_path, {"README.md": "Hello", "a.py": CODE}))


@pytest.mark.parametrize("before", [3, 300])
def test_a_renamed_field_is_refused_unless_a_column_is_asked_for(before):
    rows = [{"id": 1, "text": "warm soup"}] * before + [{"id": 1, "body": "late bus"}] * 3_000
    data = "\n".join(map(json.dumps, rows)).encode()
    with pytest.raises(InputError, match=r"the text is in “(body|text)” here"):
        read_corpus(data, "a.jsonl")
    assert read_corpus(data, "a.jsonl", column="text").text == "warm soup\n" * before


def test_a_leading_space_in_counts_trains_alike_in_a_folder(tmp_path):
    data = b'word,count\n" low",5\nlow,2\n'
    alone = train_bpe(read_corpus(data, "a.csv")).merges
    assert train_bpe(count_words(folder_of(tmp_path, {"a.csv": data}))).merges == alone
    assert " low" in (merge.left + merge.right for merge in alone)


def test_a_folder_is_not_refused_for_files_with_little_in_them(tmp_path):
    files = {"a.txt": "", "b.csv": "id,text\n", "c.txt": "Chapter 1", "d.txt": "It was warm.\n"}
    counts = count_words(folder_of(tmp_path, files | {"e.txt": b"\xef\xbb\xbf"}), **PLAIN)
    assert list(counts) == ["Chapter", "1", "It", "was", "warm."]


def test_parquet_with_a_tensor_or_with_its_text_as_bytes(tmp_path):
    tensor = pyarrow.FixedShapeTensorArray.from_numpy_ndarray(np.ones((2, 2, 2), np.float32))
    table = pyarrow.table({"id": ["x1", "x2"], "body": [b"warm soup", b"late bus"], "t": tensor})
    parquet.write_table(table, tmp_path / "a.parquet")
    feather.write_feather(table, tmp_path / "a.arrow")
    for path in tmp_path.iterdir():
        assert read_corpus(path.read_bytes(), path.name).text == "warm soup\nlate bus\n"


def test_an_arrow_file_is_refused_before_it_is_unpacked(tmp_path):
    feather.write_feather(pyarrow.table({"text": ["a" * 10**6] * 60}), tmp_path / "a", "zstd")
    pool = pyarrow.default_memory_pool()
    before = pool.total_bytes_allocated()
    with pytest.raises(InputError, match="unpacked: the limit is 20 MB"):
        read_corpora([((tmp_path / "a").read_bytes(), "a.arrow")], limits=LIMITS)
    assert pool.total_bytes_allocated() - before < 20_000_000


def test_the_frames_of_pzstd_and_of_a_long_window():
    frame = pyarrow.compress(b"warm soup", "zstd", asbytes=True)
    skipped = b"P*M\x18\x04\0\0\0" + len(frame).to_bytes(4, "little")
    assert read_corpus((skipped + frame) * 2, "a.txt.zst").text == "warm soup" * 2
    long = b"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a"  # a window of 2 GB, and one letter
    with pytest.raises(InputError, match="zstd -d --long=31"):
        read_corpus(long, "a.txt.zst")


def test_a_subfolder_that_cannot_be_read(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return real(path)

    folder_of(tmp_path, {"locked/a.txt": "words"})
    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(InputError, match=r"Cannot read .*locked: Permission denied"):
        count_words(tmp_path)


def test_by_default_running_text_comes_back_whole(tmp_path):
    for corpus in CODE, count_words(folder_of(tmp_path, {"a.py": CODE})):
        tokenizer = train_bpe(corpus).tokenizer()
        assert tokenizer.decode(tokenizer.encode(CODE)) == CODE
    assert train_bpe({"ab": 1}).pipeline.alphabet == "characters"


@pytest.mark.parametrize(
    ("convention", "text", "lost"),
    [
        ("plain", "ab ab\nab", 2 / 8),
        ("sennrich", "ab ab\n\nab\n", 0),
        ("sennrich", "ab\n    ab", 4 / 8),
        ("gpt2", "ab\n    ab", 0),
    ],
)
def test_spaces_that_do_not_come_back_are_lost_text(convention, text, lost):
    assert measure(train_bpe(text, convention=convention).tokenizer(), text).lost == lost
