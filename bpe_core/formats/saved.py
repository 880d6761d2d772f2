"""Saving and opening. docs/formats.md describes the record; old versions must open for ever."""

import hashlib
import json
import math
from dataclasses import asdict
from typing import Any

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.errors import InputError, check_size, check_type, utf8
from bpe_core.formats.hugging_face import Json, document
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import BYTE_OF, Token, printable
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.wordpiece.encoder import WordPieceTokenizer

VERSION = 1
KEY = "bpe_lab"
_FLAGS = {
    "t": Token(b""),
    "c": Token(b"", continues=True),
    "e": Token(b"", ends=True),
    "f": Token(b"", kind="fallback"),
    "u": Token(b"", kind="unknown"),
}


def tokenizer_json(tokenizer: WordTokenizer) -> str:
    return _sealed(document(tokenizer), tokenizer)


def lab_json(tokenizer: WordTokenizer) -> str:
    # Libraries refuse an unknown key at the top, so none can misread this file.
    return _sealed({"format": "BPE Lab tokenizer", "model": {}}, tokenizer)


def _sealed(file: Json, tokenizer: WordTokenizer) -> str:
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
    if isinstance(tokenizer, BPETokenizer):
        record["merges"] = tokenizer.pairs
    if isinstance(tokenizer, UnigramTokenizer):
        record["scores"] = tokenizer.scores
    file["model"][KEY] = record  # the one place where tokenizers tolerates a key of ours
    record["sha256"] = _digest(file)
    return json.dumps(file, ensure_ascii=False, separators=(",", ":"))


def _digest(file: Json) -> str:
    return hashlib.sha256(json.dumps(file, sort_keys=True).encode()).hexdigest()


def parse_json(data: bytes | str, name: str) -> Json:
    """The outside of any tokenizer file, ours or a library's."""
    data = utf8(data) if isinstance(data, str) else data
    check_type("data", data, bytes)
    check_size(name, len(data), MAX_FILE_BYTES, "Check that it is the tokenizer, not the weights.")
    try:
        file = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(
            f"{name} is not JSON: it is empty, cut short or another kind of file. "
            "Choose a whole tokenizer.json."
        ) from None
    if not isinstance(file, dict) or not isinstance(file.get("model"), dict):
        raise InputError(f"{name} is JSON, but holds no tokenizer model. Choose a tokenizer.json.")
    return file


def load_tokenizer(data: bytes | str, name: str = "tokenizer.json") -> WordTokenizer:
    """Open what `to_json` or `to_lab_json` wrote. `name` is only for messages."""
    file = parse_json(data, name)
    record = file["model"].get(KEY)
    if record is None:
        raise InputError(
            f"{name} was not saved by BPE Lab. Open it on the Real models page, "
            "or with the tokenizers library."
        )
    damaged = InputError(f"{name} is damaged, or was edited after it was saved. Export it again.")
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        raise damaged
    if record["version"] > VERSION:
        raise InputError(
            f"{name} has format version {record['version']}, and this BPE Lab reads up to "
            f"{VERSION}. Upgrade BPE Lab to open it."
        )
    if record.pop("sha256", None) != _digest(file):
        raise damaged
    try:
        return _restored(record)
    except (ValueError, LookupError, TypeError, StopIteration):
        raise damaged from None


def _restored(record: dict[str, Any]) -> WordTokenizer:
    pipeline = Pipeline(**record["pipeline"])
    tokens = [
        _FLAGS[text[0]]._replace(content=bytes(BYTE_OF[character] for character in text[1:]))
        for text in record["tokens"]
    ]
    tokenizer: WordTokenizer
    if record["algorithm"] == "BPE":
        ids = {token: id for id, token in enumerate(tokens)}
        merges = {(a, b): ids[tokens[a].join(tokens[b])] for a, b in record["merges"]}
        tokenizer = BPETokenizer(pipeline, tokens, merges)
    elif record["algorithm"] == "WordPiece":
        tokenizer = WordPieceTokenizer(pipeline, tokens)
    elif len(record["scores"]) == len(tokens) and all(map(math.isfinite, record["scores"])):
        tokenizer = UnigramTokenizer(pipeline, tokens, record["scores"])
    else:
        raise ValueError("The scores do not fit the tokens.")
    for token in tokens:
        pipeline.spell(token)  # fails on a part of a character in an alphabet of characters
    return tokenizer
