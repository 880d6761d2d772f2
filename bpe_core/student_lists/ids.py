"""Reading an encoder's ids or tokens, and its vocabulary, as they were printed or saved."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral

from bpe_core.corpus_files.decoding import decode
from bpe_core.errors import InputError
from bpe_core.student_lists.merges import decoded_tokens
from bpe_core.student_lists.pickles import is_pickle, read_pickle

Numbering = tuple[list[object], list[object]]  # the ids, and their tokens
_FORMS = "Give a list of ids or of tokens, such as [464, 3290], or what print(ids) shows."


def as_data(value: object, name: str) -> object:
    """From a file's bytes or from text. Nothing in it is run."""
    if isinstance(value, bytes):
        if is_pickle(value):
            return read_pickle(value, name)
        value = decode(value, name)
    if not isinstance(value, str):
        return value
    # What numpy and torch put round a list or a number.
    wrapping = r"(?s)^\s*(?:\w+ *= *)?(?:(?:tensor|array)\((.*?)(?:,\s*dtype=\S+)?\)\s*$)?"
    text = re.sub(wrapping, r"\1", value, count=1)
    text = re.sub(r"np\.u?int\d+\((\d+)\)", r"\1", text)
    if re.fullmatch(r"(?:[\d\s,;\[\]()]|tensor\(|array\()*+", text, re.ASCII):
        return [int(number[:18]) for number in re.findall(r"\d+", text)]
    for parse in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(text)
    if text.lstrip().startswith(("[", "(", "{")):
        raise InputError(
            f"{name} is cut short, or has a quotation mark that is not closed. {_FORMS}"
        )
    return text.split()


def read_ids(given: object) -> list[object]:
    """Numbers, or else tokens."""
    value = as_data(given, "The list of ids")
    if isinstance(value, Mapping):
        value = next((value[key] for key in ("ids", "input_ids", "tokens") if key in value), None)
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    for kind in Integral, str, bytes:
        if items and all(isinstance(item, kind) for item in items):
            return items
    raise InputError(f"The list of ids is empty, or holds things of several kinds. {_FORMS}")


def read_vocabulary(given: object, name: str = "The vocabulary") -> Numbering:
    """From a list, or from a dictionary either way round."""
    vocab = as_data(given, name)
    for key in "model", "vocab":
        if isinstance(vocab, Mapping) and isinstance(vocab.get(key), Mapping):
            vocab = vocab[key]
    if isinstance(vocab, list):
        vocab = dict(enumerate(vocab))
    if isinstance(vocab, Mapping) and vocab:
        if all(isinstance(value, Integral) for value in vocab.values()):
            return list(vocab.values()), list(vocab)
        if all(str(key).isdecimal() for key in vocab):
            return [int(key) for key in vocab], decoded_tokens(list(vocab.values()))
    raise InputError("The vocabulary cannot be read. Give a dictionary of ids and their tokens.")
