"""The record that BPE Lab adds to the files it saves, so that they open exactly as they were.

docs/formats.md describes it. Every older version of the record must still open.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TypeVar

from bpe_core.algorithms.saved import Json, Savable
from bpe_core.errors import InputError
from bpe_core.text.pipeline import MarksEachSegment, Pipeline
from bpe_core.text.token import Token, from_printable, printable
from bpe_core.tokenizer_files.tokenizer_json import document, last_specials

T = TypeVar("T")
VERSION = 2  # it adds `Pipeline.marks_text_once`, and special tokens among the others
KEY = "bpe_lab"
LAB_FORMAT = "BPE Lab tokenizer"
# A token is stored as one of these letters, for its kind and flags, and then its content.
_FLAGS = {
    "t": Token(b""),
    "c": Token(b"", continues=True),
    "e": Token(b"", ends=True),
    "f": Token(b"", kind="fallback"),
    "u": Token(b"", kind="unknown"),
    "s": Token(b"", kind="special"),
}


class EditedError(InputError):
    """The file was changed after it was saved, so its record cannot be trusted."""


def tokenizer_json(tokenizer: Savable) -> str:
    return _with_record(document(tokenizer), tokenizer)


def lab_json(tokenizer: Savable) -> str:
    # Other libraries refuse the unknown key "format", so they cannot read this file wrongly.
    return _with_record({"format": LAB_FORMAT, "model": {}}, tokenizer)


def _with_record(file: Json, tokenizer: Savable) -> str:
    """The file as JSON, with our record and a checksum that will show any later edit."""
    letters = {flags: letter for letter, flags in _FLAGS.items()}
    pipeline, tokens = tokenizer.pipeline, tokenizer.tokens[: last_specials(tokenizer.tokens)]
    needs_2 = pipeline.marks_text_once or any(token.kind == "special" for token in tokens)
    record: Json = {
        "version": 2 if needs_2 else 1,  # the lowest that holds it
        "algorithm": tokenizer.algorithm,
        "pipeline": asdict(pipeline),
        "tokens": [letters[t._replace(content=b"")] + printable(t.content) for t in tokens],
    }
    if needs_2 and isinstance(pipeline, MarksEachSegment):
        record["marks_each_segment"] = True
    record |= tokenizer.to_record()
    file["model"][KEY] = record  # `tokenizers` allows an unknown key only inside the model
    record["sha256"] = _checksum(file)
    return json.dumps(file, ensure_ascii=False, separators=(",", ":"))


def _checksum(file: Json) -> str:
    return hashlib.sha256(json.dumps(file, sort_keys=True).encode()).hexdigest()


def read_record(
    file: Json, name: str, readers: Mapping[str, Callable[[Pipeline, list[Token], Json], T]]
) -> T:
    """`readers` make the tokenizer, by the title of its algorithm."""
    record = file["model"].get(KEY)
    damaged = EditedError(f"{name} is damaged, or was edited after it was saved. Export it again.")
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        raise damaged
    if record["version"] > VERSION:
        raise InputError(
            f"{name} has format version {record['version']}, and this BPE Lab reads up to "
            f"{VERSION}. Upgrade BPE Lab to open it."
        )
    without_checksum = {key: value for key, value in record.items() if key != "sha256"}
    if record.get("sha256") != _checksum(file | {"model": file["model"] | {KEY: without_checksum}}):
        raise damaged
    try:
        return readers[record["algorithm"]](*_vocabulary(record), record)
    except (ValueError, LookupError, TypeError):
        raise damaged from None


def _vocabulary(record: Json) -> tuple[Pipeline, list[Token]]:
    pipeline = Pipeline(**record["pipeline"])
    if pipeline.marks_text_once and (record["version"] < 2 or record.get("marks_each_segment")):
        pipeline = MarksEachSegment(**record["pipeline"])
    tokens = [
        _FLAGS[text[0]]._replace(content=from_printable(text[1:])) for text in record["tokens"]
    ]
    for token in tokens:
        pipeline.spell(token)  # raises if a token should be whole characters but is not
    return pipeline, tokens
