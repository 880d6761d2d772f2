"""A file's own way from text to words, run by the library itself.

The library gives out nothing but ids. So we give the file's normaliser, or its split, a model that
only spells each byte, and read the text back from the ids. We call such a tokenizer a probe.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import regex
import tokenizers
from tokenizers.models import BPE

from bpe_core.errors import InputError
from bpe_core.formats.model_file import ModelFile
from bpe_core.library.guard import has_unknown_regex, rehearse
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import BYTE_OF, PRINTABLE

WORD_END = "\u0100"  # the first character that stands for no byte in Latin-1
# Ids 0 to 255 are bytes, and 256 to 511 are the same bytes at the end of a word.
_LATIN_1 = [chr(byte) + end for end in ("", WORD_END) for byte in range(256)]
_UNMAPPED = {ord(character): byte for character, byte in BYTE_OF.items()}


class Probe:
    def __init__(self, source: tokenizers.Tokenizer, *, is_guarded: bool) -> None:
        self.library = source.compile()
        self.document = source.to_str() if is_guarded else ""

    def rehearse(self, text: str, *, specials: bool = True) -> None:
        if self.document:
            rehearse(self.document, "encode", text, len(text), encode_special_tokens=not specials)

    def ids(self, text: str, *, specials: bool = True) -> list[int]:
        self.rehearse(text, specials=specials)
        try:
            return self.library.encode(text, encode_special_tokens=not specials).ids
        except ValueError as error:
            raise cannot_encode(error) from None


def cannot_encode(error: Exception) -> InputError:
    return InputError(
        f"This tokenizer cannot encode the text ({str(error)[:120]}). Choose another."
    )


class Preparer:
    """Takes the steps that come before the model from `source`, without its vocabulary."""

    def __init__(
        self, source: tokenizers.Tokenizer, added: Iterable[tokenizers.AddedToken], file: ModelFile
    ) -> None:
        self.added = list(added)
        self.normaliser, self.piece_normaliser = source.normalizer, source.piece_normalizer
        self.split, self.file = source.pre_tokenizer, file

    def _normalising(self) -> tokenizers.Tokenizer:
        # An added token that is named like a byte would get that byte's id, so there are two ways.
        vocab = {f"<0x{byte:02X}>": byte for byte in range(256)}
        if any(token.content in vocab for token in self.added):
            probe = tokenizers.Tokenizer(BPE(BYTE_OF, [], byte_level=True))
        else:
            probe = tokenizers.Tokenizer(BPE(vocab, [], byte_fallback=True))
        probe.normalizer, probe.piece_normalizer = self.normaliser, self.piece_normaliser
        probe.add_tokens(self.added)
        return probe

    @cached_property
    def normalising(self) -> Probe:
        """Finds the added tokens, and normalises the text between them."""
        return Probe(self._normalising(), is_guarded=has_unknown_regex(self.file.normalisers))

    @cached_property
    def splitting(self) -> Probe:
        names = [PRINTABLE[byte] + end for end in ("", "</w>") for byte in range(256)]
        vocab = {name: id for id, name in enumerate(names)}
        probe = tokenizers.Tokenizer(BPE(vocab, [], end_of_word_suffix="</w>", byte_level=True))
        probe.pre_tokenizer = self.split
        return Probe(probe, is_guarded=has_unknown_regex(self.file.splits))

    @cached_property
    def _both(self) -> Probe | None:
        if not has_unknown_regex(self.file.normalisers, self.file.splits):
            return None
        probe = self._normalising()
        probe.pre_tokenizer = self.split
        return Probe(probe, is_guarded=True)

    def rehearse(self, text: str, *, specials: bool) -> None:
        """Raise if the file's regexes would hang the real tokenizer on this text."""
        if self._both:
            self._both.rehearse(text, specials=specials)


class Normalised(str):
    """Text that has been through the normaliser, and must not go through it again."""


@dataclass(frozen=True, kw_only=True)
class FilePipeline(Pipeline):
    """The file decides the words. The inherited choices only say how to spell and rejoin tokens."""

    preparer: Preparer = field(repr=False)
    parts_at_spaces: bool = False  # where no token spans a space, a long word is replayed in parts

    def segments(self, text: str, *, specials: bool = True) -> Iterator[tuple[str, bool]]:
        """The library looks for some added tokens in normalised text, so this normalises too."""
        probe = self.preparer.normalising
        for is_added, ids in groupby(probe.ids(text, specials=specials), lambda id: id > 255):
            if is_added:
                yield from ((self._added[id], True) for id in ids)
            else:
                yield Normalised(bytes(ids).decode(errors="replace")), False

    @cached_property
    def _added(self) -> dict[int, str]:
        added = self.preparer.normalising.library.added_tokens
        return {id: token.content for id, token in added.items()}

    def normalised(self, text: str) -> str:
        if isinstance(text, Normalised):
            return text
        return "".join(part for part, _ in self.segments(text, specials=False))

    def words(self, text: str) -> list[str]:
        ids = self.preparer.splitting.ids(str(self.normalised(text)))
        spelled = "".join(map(_LATIN_1.__getitem__, ids)).split(WORD_END)[:-1]
        words = [word.encode("latin-1").decode() for word in spelled]
        file = self.preparer.file
        if file.maps_bytes_first:
            unmapped = (word.translate(_UNMAPPED).encode("latin-1", "replace") for word in words)
            words = [word.decode(errors="replace") for word in unmapped]
        words = [*map(file.unmarked, words)]
        if self.parts_at_spaces:
            words = [part for word in words for part in regex.findall(" *[^ ]+| +", word)]
        return words
