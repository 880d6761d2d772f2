"""A file's steps from text to words, run by the `tokenizers` library.

A probe is a library tokenizer with the file's normaliser or split, and one token for each byte.
Its ids spell the text as it is after that step.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from typing import Any

import regex
import tokenizers
from tokenizers.models import BPE

from bpe_core.errors import InputError
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import BYTE_OF, PRINTABLE
from bpe_core.tokenizer_files import engine
from bpe_core.tokenizer_files.model_file import TO_BYTES, ModelFile
from bpe_core.tokenizer_files.regex_guard import dry_run, has_unknown_regex

WORD_END = "\u0100"  # the first character after Latin-1, so it cannot be mistaken for a byte
# In the probe of a split, ids 0 to 255 are bytes, and 256 to 511 are bytes that end a word.
_LATIN_1 = [chr(byte) + end for end in ("", WORD_END) for byte in range(256)]


class Probe:
    """With `is_guarded`, each text has a dry run first: see regex_guard.py."""

    def __init__(self, source: tokenizers.Tokenizer, *, is_guarded: bool) -> None:
        self.library = engine.Engine(source)
        self.document = source.to_str() if is_guarded else ""

    def dry_run(self, text: str, *, specials: bool = True) -> None:
        if self.document:
            dry_run(self.document, "encode", text, len(text), specials=specials)

    def ids(self, text: str, *, specials: bool = True) -> list[int]:
        self.dry_run(text, specials=specials)
        try:
            return self.library.encode(text, specials=specials)
        except ValueError as error:
            raise cannot_encode(error) from None


def cannot_encode(error: Exception) -> InputError:
    return InputError(
        f"This tokenizer cannot encode the text ({str(error)[:120]}). Choose another."
    )


class Normalised(str):
    """Text that has been through the normaliser, and must not go through it again."""


class AfterAddedToken(Normalised):
    """Normalised text that is not at the start of the whole text."""


class Preparer:
    """Runs the steps of `source` that come before its model, by means of probes."""

    marks_text_once = False  # see `Pipeline`

    def __init__(
        self, source: tokenizers.Tokenizer, added: Iterable[tokenizers.AddedToken], file: ModelFile
    ) -> None:
        self.added = list(added)
        self.normalisers = engine.normalisers(source)
        self.split, self.file = source.pre_tokenizer, file

    def _normalising(self) -> tokenizers.Tokenizer:
        # An added token named <0x41> would get that byte's id. Then name the bytes as GPT-2 does.
        vocab = {f"<0x{byte:02X}>": byte for byte in range(256)}
        if any(token.content in vocab for token in self.added):
            probe = engine.byte_tokenizer(BYTE_OF)
        else:
            probe = tokenizers.Tokenizer(BPE(vocab, [], byte_fallback=True))
        for name, step in self.normalisers.items():
            setattr(probe, name, step)
        probe.add_tokens(self.added)
        return probe

    @cached_property
    def normalising(self) -> Probe:
        """Finds the added tokens, and normalises the text between them."""
        return Probe(self._normalising(), is_guarded=has_unknown_regex(self.file.normalisers))

    def _splitting(self, split: Any) -> Probe:
        """Splits normalised text into words, and marks the last byte of each."""
        names = [PRINTABLE[byte] + end for end in ("", "</w>") for byte in range(256)]
        vocab = {name: id for id, name in enumerate(names)}
        probe = engine.byte_tokenizer(vocab, split, end_of_word_suffix="</w>")
        return Probe(probe, is_guarded=has_unknown_regex(self.file.splits))

    @cached_property
    def splitting(self) -> Probe:
        return self._splitting(self.split)

    @cached_property
    def splitting_later(self) -> Probe:
        return self._splitting(engine.split_after_added_token(self.split))

    @cached_property
    def _guarded(self) -> Probe | None:
        """The normaliser and the split together, if either has a regex that we do not know."""
        if not has_unknown_regex(self.file.normalisers, self.file.splits):
            return None
        probe = self._normalising()
        probe.pre_tokenizer = self.split
        return Probe(probe, is_guarded=True)

    def dry_run(self, text: str, *, specials: bool) -> None:
        """Raise if the file's regexes would hang the real tokenizer on this text."""
        if self._guarded:
            self._guarded.dry_run(text, specials=specials)

    def segments(self, text: str, *, specials: bool) -> Iterator[tuple[str, bool]]:
        """The library looks for some added tokens in normalised text, so this normalises too."""
        runs = groupby(self.normalising.ids(text, specials=specials), lambda id: id > 255)
        for place, (is_added, ids) in enumerate(runs):
            if is_added:
                yield from ((self._added_names[id], True) for id in ids)
            else:
                kind = AfterAddedToken if place else Normalised
                yield kind(bytes(ids).decode(errors="replace")), False

    @cached_property
    def _added_names(self) -> dict[int, str]:
        return {id: token.content for id, token in self.normalising.library.added.items()}


@dataclass(frozen=True, kw_only=True)
class FilePipeline(Pipeline):
    """Gets its words from the probes. The inherited fields only say how to show and join tokens."""

    preparer: Preparer = field(repr=False, compare=False)
    steps: str = field(default="", repr=False)  # the file's, so that equal ones compare equal
    plain: Pipeline | None = None  # one of ours that gives the same words, and sooner
    parts_at_spaces: bool = False  # also split before spaces, if that cannot change the ids

    def segments(self, text: str, *, specials: bool = True) -> Iterator[tuple[str, bool]]:
        return self.preparer.segments(text, specials=specials)

    @property
    def splitting(self) -> Pipeline:
        return self.plain or self

    @property
    def for_counting(self) -> Pipeline:
        return self.splitting

    @property
    def cut_out(self) -> Sequence[str]:
        return [token.content for token in self.preparer.added]

    @property
    def marks_text_once(self) -> bool:
        return self.preparer.marks_text_once

    def normalised(self, text: str) -> str:
        if isinstance(text, Normalised):
            return text
        return "".join(part for part, _ in self.segments(text, specials=False))

    def word_counts(self, segments: Iterable[str]) -> Counter[str]:
        return Counter(chain.from_iterable(map(self.words, segments)))

    def words(self, text: str) -> list[str]:
        is_later = isinstance(text, AfterAddedToken)
        probe = self.preparer.splitting_later if is_later else self.preparer.splitting
        ids = probe.ids(str(self.normalised(text)))
        spelled = "".join(map(_LATIN_1.__getitem__, ids)).split(WORD_END)[:-1]
        words = [word.encode("latin-1").decode() for word in spelled]
        file = self.preparer.file
        if file.maps_bytes_first:
            unmapped = (word.translate(TO_BYTES).encode("latin-1", "replace") for word in words)
            words = [word.decode(errors="replace") for word in unmapped]
        words = [*map(file.unmarked, words)]
        if self.parts_at_spaces:
            words = [part for word in words for part in regex.findall(" *[^ ]+| +", word)]
        return words
