"""Parquet, which is read a little at a time: a small file can unpack to gigabytes."""

from collections.abc import Iterator
from typing import Any

from bpe_core.errors import InputError
from bpe_core.reading.decoding import check_unpacked
from bpe_core.reading.records import rows_of
from bpe_core.reading.tables import Table

_NUMBERS = ("INT32", "INT64", "FLOAT", "DOUBLE")


def is_parquet(data: bytes) -> bool:
    # Text could begin with these four letters, but not with a control byte after them.
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or data[4:5] == b"\x15")


def read_parquet(data: bytes, name: str) -> Table:
    import pyarrow

    batches, size = [], 0
    try:
        for batch in _batches(data, name):
            size += sum(map(_size, batch.columns))
            check_unpacked(name, size)
            batch.validate(full=True)
            batches.append(batch)
    except (pyarrow.ArrowException, OSError, UnicodeError):
        raise InputError(
            f"{name} is a Parquet file that is damaged or cut short. "
            "Download it again, or save it as CSV."
        ) from None
    return Table(lambda: rows_of((row for each in batches for row in each.to_pylist()), "row"))


def _batches(data: bytes, name: str) -> Iterator[Any]:
    """The columns of text and numbers. Images, sound and dates are never unpacked."""
    from pyarrow import BufferReader, parquet

    metadata = parquet.read_metadata(BufferReader(data))
    columns = [metadata.schema.column(place) for place in range(metadata.num_columns)]
    wanted = {place: column.path for place, column in enumerate(columns) if _is_readable(column)}
    groups = range(metadata.num_row_groups)
    chunks = [metadata.row_group(group).column(place) for group in groups for place in wanted]
    # The file's own figures refuse most large files before anything is unpacked.
    check_unpacked(name, sum(max(c.total_uncompressed_size, c.num_values) for c in chunks))

    # Those figures count a repeated string once, so it stays packed until it is measured.
    has_prefixes = any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)
    packed = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file = parquet.ParquetFile(BufferReader(data), read_dictionary=list(packed))
    for group in groups if wanted else ():
        rows = 16 if has_prefixes else 65_536  # strings that share a prefix cannot stay packed
        yield from file.iter_batches(rows, [group], list(wanted.values()), use_threads=False)


def _is_readable(column: Any) -> bool:
    meaning = column.logical_type.type
    return meaning == "STRING" or (meaning in ("NONE", "INT") and column.physical_type in _NUMBERS)


def _size(array: Any) -> int:
    """The bytes of the text in `array`, and one more for each value."""
    from pyarrow import compute, types

    if types.is_struct(array.type):
        return sum(map(_size, array.flatten()))
    if types.is_map(array.type):
        return _size(array.values)
    if types.is_nested(array.type):
        return _size(array.flatten())
    if types.is_dictionary(array.type):
        lengths = _lengths(array.dictionary).take(array.indices)
    else:
        lengths = _lengths(array)
    return len(array) + int(compute.sum(lengths).as_py() or 0)


def _lengths(array: Any) -> Any:
    from pyarrow import compute, large_string

    return compute.binary_length(array.cast(large_string()))
