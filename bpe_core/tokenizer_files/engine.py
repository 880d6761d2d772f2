"""The `tokenizers` library, in version 0.23 or 1.x. Only this file knows how the two differ.

transformers 5 needs 0.23, so many users have that. This file imports nothing from BPE Lab, because
dry_run.py uses it too.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import tokenizers

IS_VERSION_1 = hasattr(tokenizers.Tokenizer, "compile")
_library: Any = tokenizers  # its type hints describe only the installed version
# Version 1 has one of these in its error if a valid file joins steps that it cannot run together.
_NOT_IN_VERSION_1 = ("needs a BPE model", "v1 cannot load", "reader does not support")


@contextmanager
def value_errors() -> Iterator[None]:
    """Version 1 raises ValueError. Version 0.23 raises a bare Exception, or Rust's panic."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ in ("Exception", "PanicException"):
            raise ValueError(str(error)) from None
        raise


@value_errors()
def parse(document: str) -> tokenizers.Tokenizer:
    return tokenizers.Tokenizer.from_str(document)


def other_version(file: dict[str, Any], error: Exception) -> str:
    """The version that runs this file, if `error` shows only that the installed one does not."""
    if IS_VERSION_1:
        return "0.23" if any(words in str(error) for words in _NOT_IN_VERSION_1) else ""
    return "1" if file.get("version") == "2.0" else ""


class Engine:
    """Encodes and decodes, with no padding and no truncation. Threads may share it."""

    def __init__(self, source: Any) -> None:
        if IS_VERSION_1:
            self.library = source.compile()
        else:
            self.library = source
            source.no_padding()
            source.no_truncation()

    @property
    def added(self) -> dict[int, tokenizers.AddedToken]:
        """The added tokens, with the ids that the library gives them."""
        library = self.library
        added = library.added_tokens if IS_VERSION_1 else library.get_added_tokens_decoder()
        return dict(sorted(added.items()))

    @value_errors()
    def encode(self, text: str, *, specials: bool = True, template: bool = False) -> list[int]:
        library, options = self.library, dict[str, Any](add_special_tokens=template)
        if IS_VERSION_1:
            options |= {"encode_special_tokens": not specials, "padding": None, "truncation": None}
        elif not specials:
            library = self._plain
        ids: list[int] = library.encode(text, **options).ids
        return ids

    @value_errors()
    def decode(self, ids: list[int]) -> str:
        return str(self.library.decode(ids, skip_special_tokens=False))

    @cached_property
    def _plain(self) -> Any:
        """In 0.23, reading special tokens as plain text is a setting, so it needs a copy."""
        plain = copy.deepcopy(self.library)
        plain.encode_special_tokens = True
        return plain

    def __getstate__(self) -> dict[str, Any]:
        return {"library": self.library}  # pickling would lose the setting of `_plain`


def use_one_thread() -> None:
    if IS_VERSION_1:  # 0.23 always encodes one text in one thread
        tokenizers.set_max_threads(1)


def byte_tokenizer(vocab: dict[str, int], split: Any = None, **marks: str) -> tokenizers.Tokenizer:
    """A probe that gives one id for each byte of a word. `vocab` writes the bytes as GPT-2 does."""
    if IS_VERSION_1:
        probe = tokenizers.Tokenizer(_library.models.BPE(vocab, [], byte_level=True, **marks))
        probe.pre_tokenizer = split
        return probe
    # In 0.23 it is the last step of the split that turns text into bytes.
    steps, splits = [split] if split else [], _library.pre_tokenizers
    if not split or b'"ByteLevel"' not in split.__getstate__():
        steps.append(splits.ByteLevel(add_prefix_space=False, use_regex=False))
    probe = tokenizers.Tokenizer(_library.models.BPE(vocab, [], **marks))
    probe.pre_tokenizer = splits.Sequence(steps)
    return probe


def normalisers(source: tokenizers.Tokenizer) -> dict[str, Any]:
    """The steps before the split, by their attribute's name. Version 1 also puts the ▁ here."""
    names = ["normalizer", "piece_normalizer"] if IS_VERSION_1 else ["normalizer"]
    return {name: getattr(source, name) for name in names}


def split_after_added_token(split: Any) -> Any:
    """In 0.23 the split puts the ▁, and a file may ask for one only at the start of the text."""
    if IS_VERSION_1 or not split:
        return split
    later = copy.deepcopy(split)
    scheme = b'"prepend_scheme":"%s"'
    later.__setstate__(split.__getstate__().replace(scheme % b"first", scheme % b"never"))
    return later
