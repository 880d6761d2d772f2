"""A real model's tokenizer.json behind our interface. The `tokenizers` library does the work."""

import copy
import json
from collections.abc import Iterable
from functools import cached_property

import tokenizers

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.formats.model_file import ModelFile, parse_json
from bpe_core.formats.record import LAB_FORMAT
from bpe_core.library.guard import has_unknown_regex, rehearse
from bpe_core.library.preparing import Preparer, cannot_encode
from bpe_core.library.replica import replica_of


class LibraryTokenizer(Tokenizer):
    adds_template = False

    def __init__(self, data: bytes, name: str) -> None:
        file, self.file_size = parse_json(data, name), len(data)
        if file.get("format") == LAB_FORMAT:
            raise InputError(
                f"{name} is a BPE Lab file, which the tokenizers library does not read. "
                "Open it on the Tokenize page, with the tokenizer “Your own file”."
            )
        dropout = file["model"].get("dropout")
        if isinstance(dropout, int | float) and 0 <= dropout <= 1:
            file["model"]["dropout"] = None
            if dropout:
                self.notes = (
                    f"The file asks for BPE-dropout of {dropout * 100:g}%, which skips merges at"
                    " random. It is switched off here, so a text always gets the same tokens.",
                )
        try:
            self.text = json.dumps(file, ensure_ascii=False)
            source = tokenizers.Tokenizer.from_str(self.text)
            self.library = source.compile()
            # The library numbers added tokens by itself, whatever ids the file gives them.
            added = self.library.added_tokens
            file["added_tokens"] = [
                token.__getstate__() | {"id": id} for id, token in added.items()
            ]
            self.file = ModelFile(file)
            self.preparer = Preparer(source, added.values(), self.file)
            self.guarded_decoder = (
                source.decoder if has_unknown_regex(file.get("decoder")) else None
            )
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
        self.preparer.rehearse(text, specials=specials)
        options = {"add_special_tokens": self.adds_template, "encode_special_tokens": not specials}
        try:
            return self.library.encode(text, padding=None, truncation=None, **options).ids
        except Exception as error:  # as when the file names an [UNK] that it lacks
            raise cannot_encode(error) from None

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        ids = self.checked(ids)
        if self.guarded_decoder is not None:
            self._rehearse_decoding([self.spell(id) for id in ids])
        try:
            return self.library.decode(ids, skip_special_tokens=False).encode()
        except ValueError as error:
            raise InputError(
                f"This tokenizer cannot decode the ids ({str(error)[:120]}). Choose another."
            ) from None

    def _rehearse_decoding(self, names: list[str]) -> None:
        vocab = {name: id for id, name in enumerate(dict.fromkeys([*names, "[UNK]"]))}
        probe = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocab, "[UNK]"))
        probe.decoder = self.guarded_decoder
        rehearse(probe.to_str(), "decode", [vocab[name] for name in names], sum(map(len, names)))

    def spell(self, id: int) -> str:
        return self.file.names[id]

    def to_json(self) -> str:
        return self.text

    @cached_property
    def replica(self) -> WordTokenizer | None:
        return replica_of(self.file, self.preparer)
