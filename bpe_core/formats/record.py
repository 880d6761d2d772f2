"""BPE Lab's own record, which docs/formats.md describes. Old versions must open for ever."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict

from bpe_core.errors import InputError
from bpe_core.formats.hugging_face import document
from bpe_core.formats.model_file import Json
from bpe_core.formats.saved import Saved
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import BYTE_OF, Token, printable

VERSION = 1
KEY = "bpe_lab"
LAB_FORMAT = "BPE Lab tokenizer"
_FLAGS = {
    "t": Token(b""),
    "c": Token(b"", continues=True),
    "e": Token(b"", ends=True),
    "f": Token(b"", kind="fallback"),
    "u": Token(b"", kind="unknown"),
}


class EditedError(InputError):
    """The record no longer fits the file that it is in."""


def tokenizer_json(tokenizer: Saved) -> str:
    return _sealed(document(tokenizer), tokenizer)


def lab_json(tokenizer: Saved) -> str:
    # Libraries refuse an unknown key at the top, so none can misread this file.
    return _sealed({"format": LAB_FORMAT, "model": {}}, tokenizer)


def _sealed(file: Json, tokenizer: Saved) -> str:
    letters = {flags: letter for letter, flags in _FLAGS.items()}
    record: Json = {
        "version": VERSION,
        "algorithm": tokenizer.algorithm,
        "pipeline": asdict(tokenizer.pipeline),
        "tokens": [
            letters[token._replace(content=b"")] + printable(token.content)
            for token in tokenizer.tokens
            if token.kind != "special"
        ],
    }
    record |= tokenizer.to_record()
    file["model"][KEY] = record  # the one place where tokenizers tolerates a key of ours
    record["sha256"] = _digest(file)
    return json.dumps(file, ensure_ascii=False, separators=(",", ":"))


def _digest(file: Json) -> str:
    return hashlib.sha256(json.dumps(file, sort_keys=True).encode()).hexdigest()


def read_record(file: Json, name: str, kinds: Mapping[str, type[Saved]]) -> Saved:
    """`kinds` has each algorithm's subclass, by its name in the record."""
    record = file["model"].get(KEY)
    damaged = EditedError(f"{name} is damaged, or was edited after it was saved. Export it again.")
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        raise damaged
    if record["version"] > VERSION:
        raise InputError(
            f"{name} has format version {record['version']}, and this BPE Lab reads up to "
            f"{VERSION}. Upgrade BPE Lab to open it."
        )
    unsealed = {key: value for key, value in record.items() if key != "sha256"}
    if record.get("sha256") != _digest(file | {"model": file["model"] | {KEY: unsealed}}):
        raise damaged
    try:
        return _restored(record, kinds[record["algorithm"]])
    except (ValueError, LookupError, TypeError):
        raise damaged from None


def _restored(record: Json, kind: type[Saved]) -> Saved:
    pipeline = Pipeline(**record["pipeline"])
    tokens = [_token(text) for text in record["tokens"]]
    for token in tokens:
        pipeline.spell(token)  # fails on a part of a character in an alphabet of characters
    return kind.from_record(pipeline, tokens, record)


def _token(text: str) -> Token:
    flag, spelled = text[0], text[1:]
    return _FLAGS[flag]._replace(content=bytes(BYTE_OF[character] for character in spelled))
