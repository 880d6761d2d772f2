"""Parquet and Arrow files, a little at a time: a small one can unpack to gigabytes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from bpe_core.corpus_files.sources import Source, check_unpacked
from bpe_core.corpus_files.tables import Record, check_rows
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits
from bpe_core.text.counts_record import KEY

BATCH_ROWS = 8_192
# In an Arrow file, each packed buffer starts with its unpacked length.
_PACKED_BUFFER = re.compile(rb"(.{5})\0\0\0(?:\x28\xb5\x2f\xfd|\x04\x22\x4d\x18)", re.DOTALL)


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1\x15")  # text could begin with the four letters alone


def saved_record(source: Source) -> bytes | None:
    """What a counts file says of itself. None for any other file."""
    from pyarrow import ArrowException, parquet

    with source.open() as file, suppress(ArrowException, OSError):
        return (parquet.read_metadata(file).metadata or {}).get(KEY)
    return None  # reading its rows will say what is wrong


def records(source: Source, limits: Limits) -> Iterator[Record]:
    rows = (row for batch in batches(source, limits) for row in batch.to_pylist())
    return ((f"row {number:,}", row) for number, row in enumerate(rows, 1))


def batches(source: Source, limits: Limits) -> Iterator[Any]:
    """The columns of text and numbers. Tensors, dates and the like are left out."""
    import pyarrow

    name, size = source.name, 0
    read = _parquet if is_parquet(source.start) else _arrow
    with source.open() as file:
        try:
            for batch in read(file, name, limits):
                size += sum(map(_size, batch.columns))
                check_unpacked(name, size, limits)
                batch.validate(full=True)
                yield from (batch.slice(at, BATCH_ROWS) for at in range(0, len(batch), BATCH_ROWS))
        except (pyarrow.ArrowException, OSError, UnicodeError):
            raise InputError(
                f"{name} is a table that is damaged or cut short. Download it again."
            ) from None


def _arrow(file: IO[bytes], name: str, limits: Limits) -> Iterator[Any]:
    from pyarrow import ipc, types

    if limits.corpus_bytes < LIBRARY.corpus_bytes:
        lengths = (int.from_bytes(each, "little") for each in _PACKED_BUFFER.findall(file.read()))
        check_unpacked(name, sum(lengths), limits)
        file.seek(0)
    is_stream = file.read(6) != b"ARROW1"
    file.seek(0)
    whole = ipc.open_stream(file) if is_stream else ipc.open_file(file)
    wanted = [
        place
        for place, kind in enumerate(whole.schema.types)
        if types.is_integer(kind)
        or types.is_floating(kind)
        or re.search("string|binary", str(kind))
    ]
    parts = whole if is_stream else map(whole.get_batch, range(whole.num_record_batches))
    return (batch.select(wanted) for batch in parts)


def _parquet(file: IO[bytes], name: str, limits: Limits) -> Iterator[Any]:
    from pyarrow import parquet

    metadata = parquet.read_metadata(file)
    check_rows(name, metadata.num_rows, limits.rows)
    columns = [metadata.schema.column(place) for place in range(metadata.num_columns)]
    wanted = {place: column.path for place, column in enumerate(columns) if _is_readable(column)}
    groups = range(metadata.num_row_groups)
    chunks = [metadata.row_group(group).column(place) for group in groups for place in wanted]
    # The file's own figures refuse most large files before anything is unpacked.
    check_unpacked(name, sum(max(c.total_uncompressed_size, c.num_values) for c in chunks), limits)

    # Those figures count a repeated string once. So where repeats could pass the limit, strings
    # stay packed until they are measured. Those that share a prefix cannot, so take few at a time.
    has_prefixes = any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)
    packed = {
        chunk.path_in_schema
        for chunk in chunks
        if chunk.has_dictionary_page
        and chunk.total_uncompressed_size * chunk.num_values > limits.corpus_bytes
        and not has_prefixes
    }
    # Each packed batch would copy all the strings before it, so read such a group at once.
    rows = 16 if has_prefixes else metadata.num_rows if packed else BATCH_ROWS
    reader = parquet.ParquetFile(
        file, read_dictionary=list(packed), page_checksum_verification=True
    )
    for group in groups if wanted else ():
        yield from reader.iter_batches(rows, [group], list(wanted.values()), use_threads=False)


def _is_readable(column: Any) -> bool:
    """Inside another field, bytes are an image or a sound, and numbers are a tensor."""
    meaning = column.logical_type.type
    is_plain = meaning in ("NONE", "INT") and column.physical_type not in ("INT96", "BOOLEAN")
    return meaning == "STRING" or (is_plain and column.path == column.name)


def _size(array: Any) -> int:
    """The bytes of the text in `array`, and one more for each value."""
    from pyarrow import compute, types

    array = getattr(array, "storage", array)  # of an extension type
    if types.is_struct(array.type):
        return sum(map(_size, array.flatten()))
    if types.is_nested(array.type):
        return _size(array.values if types.is_map(array.type) else array.flatten())
    if not re.search("string|binary", str(array.type)):
        return len(array)
    is_packed = types.is_dictionary(array.type)
    lengths = compute.binary_length((array.dictionary if is_packed else array).cast("large_binary"))
    total = compute.sum(lengths.take(array.indices) if is_packed else lengths)
    return len(array) + int(total.as_py() or 0)
