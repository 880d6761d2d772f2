"""Another tool's tokenizer.json, behind our `Tokenizer` interface.

The `tokenizers` library does the encoding, but it returns only ids. probes.py and
replay_encoders.py show its steps.
"""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import regex
import tokenizers

from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer, without_garbage_collection
from bpe_core.errors import InputError, utf8
from bpe_core.text.token import BYTE_OF, Pair
from bpe_core.tokenizer_files import engine, rewriting
from bpe_core.tokenizer_files.model_file import ModelFile, parse_json
from bpe_core.tokenizer_files.probes import Preparer, cannot_encode
from bpe_core.tokenizer_files.record import KEY, LAB_FORMAT
from bpe_core.tokenizer_files.regex_guard import dry_run, has_unknown_regex
from bpe_core.tokenizer_files.replay_encoders import replay_encoder_of


class LibraryTokenizer(Tokenizer):
    """A tokenizer.json that the `tokenizers` library encodes and decodes with."""

    adds_template = False
    any_name_is_a_piece = True  # Unigram matches a typed <unk> or <0x41> as that token

    @without_garbage_collection()
    def __init__(
        self, data: bytes, name: str, parsed: Json | None = None, base: ModelFile | None = None
    ) -> None:
        """A large file is slow to read, so pass on what is `parsed`, and the `base` it adds to."""
        file = parsed | {"model": dict(parsed["model"])} if parsed else parse_json(data, name)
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
            if data and dropout is None:  # nothing was changed, and writing JSON is slow
                self.text = data.decode(json.detect_encoding(data))
            else:
                self.text = json.dumps(file, ensure_ascii=False)
            source = engine.parse(self.text)
            self.library = engine.Engine(source)
            # The library numbers added tokens by itself, whatever ids the file gives them.
            added = self.library.added
            file["added_tokens"] = [
                token.__getstate__() | {"id": id} for id, token in added.items()
            ]
            self.file = ModelFile(file, base)
            self.preparer = Preparer(source, added.values(), self.file)
            self.guarded_decoder = (
                source.decoder if has_unknown_regex(file.get("decoder")) else None
            )
        except Exception as error:  # the library raises several kinds, and a file can hold anything
            if version := engine.other_version(file, error):
                raise InputError(
                    f"{name} needs version {version} of the tokenizers library. It is a valid kind"
                    f" of file, but the installed version, {tokenizers.__version__}, cannot run it."
                    f' Run pip install "tokenizers=={version}.*" and start BPE Lab again.'
                ) from None
            raise InputError(
                f"{name} is broken: the tokenizers library cannot load it ({str(error)[:120]}). "
                "Download it again, or choose another."
            ) from None
        self.algorithm, self.tokens = self.file.algorithm, self.file.tokens
        self._variants: dict[str, LibraryTokenizer] = {}

    def with_template(self) -> "LibraryTokenizer":
        """The same model, adding [CLS], [SEP] or </s> as a plain call of the library does."""
        templated = copy.copy(self)
        templated.adds_template, templated.is_lossless = True, False
        return templated

    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        utf8(text)
        self.preparer.dry_run(text, specials=specials)
        try:
            return self.library.encode(text, specials=specials, template=self.adds_template)
        except Exception as error:  # as when the file names an [UNK] that it lacks
            raise cannot_encode(error) from None

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        ids = self.checked(ids)
        if self.guarded_decoder is not None:
            self._dry_run_decoder([self.spell(id) for id in ids])
        try:
            return self.library.decode(ids).encode()
        except ValueError as error:
            raise InputError(
                f"This tokenizer cannot decode the ids ({str(error)[:120]}). Choose another."
            ) from None

    def _dry_run_decoder(self, names: list[str]) -> None:
        """Raise if the decoder's regexes are too slow on the tokens with these names."""
        vocab = {name: id for id, name in enumerate(dict.fromkeys([*names, "[UNK]"]))}
        probe = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocab, "[UNK]"))
        probe.decoder = self.guarded_decoder
        dry_run(probe.to_str(), "decode", [vocab[name] for name in names], sum(map(len, names)))

    @cached_property
    def is_lossless(self) -> bool:
        file = self.file
        is_bytes = file.algorithm == "BPE" and file.decodes_bytes and file.by_bytes
        has_marks = file.normalisers or file.prefix or file.suffix
        is_exact = all(
            regex.fullmatch("[!-~]+", each["content"]) and not (each["lstrip"] or each["rstrip"])
            for each in file.added.values()
        )
        only_cuts = all(
            (step["type"] == "ByteLevel" and not step.get("add_prefix_space", True))
            or step["type"] == "Digits"
            or (step["type"] == "Split" and step["behavior"] == "Isolated")
            for step in file.splits
        )
        maps_once = sum(step["type"] == "ByteLevel" for step in file.splits) == 1
        is_plain = is_bytes and is_exact and only_cuts and maps_once and not has_marks
        return is_plain and BYTE_OF.keys() <= set(file.names)

    def spell(self, id: int) -> str:
        return self.file.names[id]

    def to_json(self) -> str:
        return self.text

    @cached_property
    def replay_encoder(self) -> WordTokenizer | None:
        return replay_encoder_of(self.file, self.preparer, self.any_name_is_a_piece)

    def with_merges(self, merges: Mapping[Pair, int]) -> Tokenizer:
        return self._rewritten(rewriting.with_merges(self._document(), self.file, merges))

    def with_superwords(self) -> Tokenizer:
        return self._rewritten(rewriting.with_superwords(self._document(), self.file))

    def with_characters(self, characters: Sequence[str]) -> Tokenizer:
        return self._rewritten(rewriting.with_characters(self._document(), self.file, characters))

    def with_parts(self, parts: Json) -> "LibraryTokenizer":
        """With these parts of its file replaced, such as the "normalizer"."""
        spells_alike = self.file.by_bytes and "ByteLevel" in json.dumps(parts)
        keeps_tokens = spells_alike and "added_tokens" not in parts
        return self._rewritten(self._document() | parts, keeps_tokens=keeps_tokens)

    def variant(self, parts: Json) -> "LibraryTokenizer":
        """`with_parts`, made only once."""
        variants = self._variants
        if (key := json.dumps(parts)) not in variants:
            # A new dictionary, since another thread may be pickling the old one.
            self._variants = variants = variants | {key: self.with_parts(parts)}
        return variants[key]

    def _document(self) -> Json:
        document: Json = json.loads(self.to_json())
        document["model"].pop(KEY, None)
        return document

    def _rewritten(self, document: Json, *, keeps_tokens: bool = True) -> "LibraryTokenizer":
        base = self.file if keeps_tokens else None
        changed = LibraryTokenizer(b"", "The changed tokenizer", document, base)
        changed.notes, changed.adds_template = self.notes, self.adds_template
        changed.assumed_split, changed.chat_template = self.assumed_split, self.chat_template
        return changed


def as_library(tokenizer: Tokenizer) -> LibraryTokenizer:
    if isinstance(tokenizer, LibraryTokenizer):
        return tokenizer
    return LibraryTokenizer(tokenizer.to_json().encode(), "The tokenizer")
