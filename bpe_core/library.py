"""A real model's tokenizer.json behind our interface. The `tokenizers` library does the work."""

import copy
import json
from collections.abc import Iterable
from functools import cached_property

import regex
import tokenizers

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.formats.model_file import ModelFile, parse_json
from bpe_core.formats.record import LAB_FORMAT
from bpe_core.training import ALGORITHMS


class LibraryTokenizer(Tokenizer):
    adds_template = False

    def __init__(self, data: bytes, name: str) -> None:
        file, self.file_size = parse_json(data, name), len(data)
        if file.get("format") == LAB_FORMAT:
            raise InputError(
                f"{name} is a BPE Lab file, which the tokenizers library does not read. "
                "Open it on the Tokenize page, with the tokenizer “A saved file”."
            )
        try:
            self.text = json.dumps(file, ensure_ascii=False)
            self.library = tokenizers.Tokenizer.from_str(self.text).compile()
            self.file = ModelFile(file)
        except Exception as error:  # the library raises several kinds, and a file can hold anything
            raise InputError(
                f"{name} is broken: the tokenizers library cannot load it ({str(error)[:120]}). "
                "Download it again, or choose another."
            ) from None
        self.algorithm, self.tokens = self.file.algorithm, self.file.tokens

    def with_template(self) -> "LibraryTokenizer":
        """The same model, adding [CLS], [SEP] or </s> as a plain call of the library does."""
        twin = copy.copy(self)
        twin.adds_template = True
        return twin

    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        utf8(text)
        options = {"add_special_tokens": self.adds_template, "encode_special_tokens": not specials}
        try:
            return self.library.encode(text, padding=None, truncation=None, **options).ids
        except Exception as error:  # as when the file names an [UNK] that it lacks
            raise InputError(
                f"This tokenizer cannot encode the text ({str(error)[:120]}). Choose another."
            ) from None

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return self.library.decode(self.checked(ids), skip_special_tokens=False).encode()

    def normalised(self, text: str) -> str:
        """The text as this model reads it: the library's own tokens, put together again."""
        if self.replica is None or not self.file.normalisers:
            return text
        replica = self.replica

        def read(word: str) -> str:
            tokens = [self.tokens[id] for id in self.encode(word)]
            is_known = all(token.kind != "unknown" for token in tokens)
            return replica.rejoin(tokens).decode(errors="replace") if is_known else word

        return regex.sub(r"[\w\pM]+|\S", lambda match: read(match[0]), text[:2000])

    def spell(self, id: int) -> str:
        return self.file.names[id]

    def to_json(self) -> str:
        return self.text

    @cached_property
    def replica(self) -> WordTokenizer | None:
        """The same vocabulary in our own encoder, which can show its working.

        It has none of the model's normalisers, so check its answer against `encode`.
        """
        return replica_of(self.file)


def replica_of(file: ModelFile) -> WordTokenizer | None:
    """A real model's vocabulary in our own encoder, if we have one that can follow it."""
    for row in ALGORITHMS.values():
        if row.title == file.algorithm and (saved := row.saved.from_model(file)):
            return row.restore(saved)
    return None
