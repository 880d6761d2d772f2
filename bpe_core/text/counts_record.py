"""Saved word counts: as a Parquet file, or as JSON for a link, a setup file or the browser."""

import io
import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import repeat
from typing import Any

from bpe_core.errors import InputError, check_whole
from bpe_core.limits import MAX_COUNT
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import WordCounts
from bpe_core.text.pipeline import Pipeline

VERSION = 1
KEY = b"bpe_lab_counts"  # in a Parquet file's metadata


def about(counts: WordCounts) -> dict[str, Any]:
    """All but the words themselves, as JSON."""
    return {
        "version": VERSION,
        "pipeline": asdict(counts.convention.pipeline),
        "ties": counts.convention.ties,
        "min_count": counts.convention.min_count,
        "bytes": counts.size,
        "spaced_words": counts.spaced_words,
        "specials": dict(counts.specials),
    }


def damaged(name: str) -> InputError:
    return InputError(f"{name} is a counts file that is damaged. Count the text again.")


def restored(record: Any, words: dict[str, int], name: str) -> WordCounts:
    version = record.get("version") if isinstance(record, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{name} was saved by a newer BPE Lab. Upgrade to open it.")
    try:
        convention = Convention(Pipeline(**record["pipeline"]), record["ties"], record["min_count"])
        specials = {each: record["specials"].get(each, 0) for each in convention.pipeline.specials}
        for number in record["bytes"], record["spaced_words"], *specials.values():
            check_whole("A total", number, 0, 1000 * MAX_COUNT)
        if set(map(type, words.values())) != {int} or not all(map(isinstance, words, repeat(str))):
            raise ValueError("a row has no word, or no whole count")
        if "" in words or min(words.values()) < 1 or sum(words.values()) > 1000 * MAX_COUNT:
            raise ValueError("a count is out of range")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise damaged(name) from None
    return WordCounts(
        counts=words,
        name=name,
        convention=convention,
        text_size=record["bytes"],
        text_words=record["spaced_words"],
        specials=specials,
    )


def to_parquet(counts: WordCounts) -> bytes:
    """The rows are in the order in which the words were first seen, which a tie rule may need."""
    import pyarrow
    from pyarrow import parquet

    table = pyarrow.table(
        {"word": list(counts), "count": pyarrow.array(counts.parts.values(), pyarrow.int64())},
        metadata={KEY: json.dumps(about(counts))},
    )
    # No word repeats, so a dictionary would save nothing, and makes the file far slower to read.
    file = io.BytesIO()
    parquet.write_table(
        table, file, compression="zstd", use_dictionary=False, write_page_checksum=True
    )
    return file.getvalue()


def from_batches(record: bytes, batches: Iterable[Any], name: str) -> WordCounts:
    words: dict[str, int] = {}
    rows = 0
    try:
        for batch in batches:
            words.update(zip(batch["word"].to_pylist(), batch["count"].to_pylist(), strict=True))
            rows += len(batch)
        return restored(json.loads(record) if rows == len(words) else {}, words, name)
    except (KeyError, json.JSONDecodeError):
        return restored({}, words, name)
