"""Large input is refused before the work is done, and the work grows no faster than the input."""

import gzip
import io
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pyarrow
import pytest
from pyarrow import parquet

from bpe_core import InputError, read_corpus
from bpe_core.corpus_files import arrow_rows
from bpe_core.corpus_files.read import read_corpora
from bpe_core.corpus_files.sources import Source
from bpe_ui import HOME
from bpe_ui.parallel_text import read_parallel
from bpe_ui.server.limits import LIMITS


def upload(data, name):
    return read_corpora([(data, name)], limits=LIMITS)


def lines_run(read, data):
    """The work of reading `data`, as the number of Python lines that ran."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(InputError):
            read(data, "a.csv")
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("read", [read_parallel, read_corpus])
def test_a_wide_row_above_many_narrow_ones_is_linear(read):
    _, small, large = (lines_run(read, b"a," * n + b"\n" + b"a\n" * 2 * n) for n in (9, 300, 1200))
    assert large < 5 * small


def test_gzip_is_refused_before_its_end_is_unpacked():
    cut_short = gzip.compress(b"a" * 40_000_000, 1)[:-100]
    with pytest.raises(InputError, match="unpacked: the limit is 20 MB"):
        upload(cut_short, "a.txt.gz")


def test_the_limit_holds_for_packed_files_together():
    file = gzip.compress(b"a" * 11_000_000, 1), "a.c.gz"
    with pytest.raises(InputError, match="The upload is too large when it is unpacked"):
        read_corpora([file] * 2, encoding="utf-8", limits=LIMITS)


def as_parquet(column, **options):
    file = io.BytesIO()
    parquet.write_table(pyarrow.table({"text": column}), file, compression="zstd", **options)
    return file.getvalue()


def test_parquet_is_refused_by_its_own_figures(monkeypatch):
    data = as_parquet(["a" * 1_000_000] * 21, use_dictionary=False)
    monkeypatch.delattr(parquet.ParquetFile, "iter_batches")
    with pytest.raises(InputError, match="unpacked: the limit is 20 MB"):
        upload(data, "a.parquet")


@pytest.mark.parametrize("in_a_list", [False, True])
def test_a_repeated_string_in_parquet_is_measured_while_packed(in_a_list):
    column = pyarrow.DictionaryArray.from_arrays([0] * 4_000, ["a" * 100_000])  # 400 MB
    if in_a_list:
        column = pyarrow.ListArray.from_arrays([0, 4_000], column)
    data = as_parquet(column, store_schema=False)
    pool = pyarrow.default_memory_pool()
    before = pool.total_bytes_allocated()
    with pytest.raises(InputError, match="unpacked: the limit is 20 MB"):
        upload(data, "a.parquet")
    assert pool.total_bytes_allocated() - before < 20_000_000


@pytest.mark.parametrize("limits", [LIMITS, replace(LIMITS, corpus_bytes=10**18)])
def test_parquet_of_different_strings_takes_about_its_own_size(limits):
    """As pandas writes it: with a dictionary, which each batch must not copy."""
    data = as_parquet([f"This is line {number:07}." for number in range(200_000)])  # 4 MB
    pool = pyarrow.default_memory_pool()
    before = pool.bytes_allocated()
    batches = list(arrow_rows.batches(Source("a.parquet", data), limits))
    assert pool.bytes_allocated() - before < 12_000_000
    assert sum(map(len, batches)) == 200_000
    assert max(map(len, batches)) < 10_000


def test_importing_the_core_loads_no_reader_library():
    code = "import sys, bpe_core; print({'chardet', 'pandas', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=HOME).strip() == b"set()"


def test_one_endless_line_is_not_studied_as_a_table():
    read_corpus(b"a")  # the first call imports chardet
    assert lines_run(read_corpus, b"ab;" * 50_000) < 50_000


def test_the_size_limit_is_the_servers_alone():
    with pytest.raises(InputError, match="limit is 20 MB"):
        upload(b"a" * 20_000_001, "a.txt")
    assert read_corpus(b"a" * 20_000_001, encoding="utf-8").size == 20_000_001
