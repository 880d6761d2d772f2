"""Another tool's tokenizer.json, behind our `Tokenizer` interface. Start at `LibraryTokenizer`.

The `tokenizers` library does the encoding, but it returns only ids. Two things show its steps:

- A probe is a library tokenizer with the file's normaliser or split, and one token for each
  byte. Its ids spell the text as it is after that step.
- A replay encoder is one of our own encoders, filled with the file's vocabulary. It gives the
  same ids as the library, and can explain how it found them.
"""

import copy
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any

import regex
import tokenizers
from tokenizers.models import BPE

from bpe_core.algorithms.bpe import BPETokenizer
from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import (
    Alphabet,
    Tokenizer,
    WordTokenizer,
    without_garbage_collection,
)
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer, piece_table
from bpe_core.algorithms.wordpiece import WordPieceTokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.text.pipeline import SUPERWORDS, Pipeline
from bpe_core.text.token import BYTE_OF, PRINTABLE, Pair, Token
from bpe_core.tokenizer_files import engine, rewriting
from bpe_core.tokenizer_files.model_file import TO_BYTES, ModelFile, parse_json
from bpe_core.tokenizer_files.record import KEY, LAB_FORMAT
from bpe_core.tokenizer_files.regex_guard import dry_run, has_unknown_regex
from bpe_core.tokenizer_files.tokenizer_json import split_by

WORD_END = "\u0100"  # the first character after Latin-1, so it cannot be mistaken for a byte
# In the probe of a split, ids 0 to 255 are bytes, and 256 to 511 are bytes that end a word.
_LATIN_1 = [chr(byte) + end for end in ("", WORD_END) for byte in range(256)]


class LibraryTokenizer(Tokenizer):
    """A tokenizer.json that the `tokenizers` library encodes and decodes with."""

    adds_template = False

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
            raise _cannot_encode(error) from None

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
        return replay_encoder_of(self.file, self.preparer)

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
        if (key := json.dumps(parts)) not in self._variants:
            self._variants[key] = self.with_parts(parts)
        return self._variants[key]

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


# Probes: the file's steps from text to words, run by the library.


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
            raise _cannot_encode(error) from None


def _cannot_encode(error: Exception) -> InputError:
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


# Replay encoders: the file's vocabulary in our own encoders.


class FileAlphabet(Alphabet):
    """A file's single symbols. Unlike ours, it may have `a` but lack `##a` or `a</w>`."""

    def __init__(self, pipeline: FilePipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.file = pipeline.preparer.file
        # Each symbol's id, by (byte or character, continues a word, ends a word).
        self.forms: dict[tuple[object, bool, bool], int] = {
            (units[0], token.continues, token.ends): id
            for id, token in enumerate(tokens)
            if len(token.content) <= 4  # no character has more bytes
            and token.kind == "text"
            and len(units := self._units(token.content)) == 1
        }

    def _units(self, content: bytes) -> bytes | str:
        return content if self.file.by_bytes else content.decode()

    def symbols(self, word: str) -> list[int]:
        file = self.file
        if file.by_bytes and len(self.plain) == 256 and not (file.prefix or file.suffix):
            return [self.plain[byte] for byte in word.encode()]
        return self.symbols_of(file.as_token(word))

    def symbols_of(self, token: Token) -> list[int]:
        file, units = self.file, self._units(token.content)
        has_prefix, last = bool(file.prefix), len(units) - 1
        ids: list[int] = []
        for place, unit in enumerate(units):
            continues, ends = has_prefix if place else token.continues, token.ends and place == last
            if (id := self.forms.get((unit, continues, ends))) is not None:
                ids.append(id)
            elif self.fallback and isinstance(unit, str):
                # The library writes the prefix and the suffix as fallback bytes too.
                name = file.prefix * continues + unit + file.suffix * ends
                name = name.replace(" ", "▁") if file.metaspace else name
                ids += [self.fallback.get(byte, self.unknown) for byte in name.encode()]
            elif self.unknown >= 0 and not (file.fuses_unknown and ids[-1:] == [self.unknown]):
                ids.append(self.unknown)
        return ids


def _used_merges(listed: BPETokenizer, alphabet: FileAlphabet) -> dict[Pair, int]:
    """For each token, keep only the last merge that is applied when that token is encoded.

    A file converted from tiktoken's ranks or from SentencePiece lists every way to make each token
    from two. Wherever a token is made, its symbols are joined in the same order as when it
    stands alone. So the other merges never run, and leaving them out changes no ids.
    """
    ways: dict[int, list[Pair]] = {}
    for pair, id in zip(listed.pairs, listed.made, strict=True):
        ways.setdefault(id, []).append(pair)
    unused: set[Pair] = set()
    for id, pairs in ways.items():
        if len(pairs) > 1:
            used = listed.last_merge(alphabet.symbols_of(listed.tokens[id]))
            unused.update(pair for pair in pairs if pair != used)
    return {p: id for p, id in zip(listed.pairs, listed.made, strict=True) if p not in unused}


def _bpe(file: ModelFile, pipeline: FilePipeline) -> BPETokenizer:
    tokens, merges = file.pieces, file.merges
    replay_encoder = BPETokenizer(pipeline, tokens, merges)
    alphabet = FileAlphabet(pipeline, tokens)
    if len(set(merges.values())) < len(merges):  # some token has more than one merge
        replay_encoder = BPETokenizer(pipeline, tokens, _used_merges(replay_encoder, alphabet))
        replay_encoder.listed_merges = len(merges)
    replay_encoder.alphabet, replay_encoder.takes_whole_words = alphabet, file.ignores_merges
    return replay_encoder


def _wordpiece(file: ModelFile, pipeline: FilePipeline) -> WordPieceTokenizer:
    replay_encoder = WordPieceTokenizer(pipeline, file.pieces)
    replay_encoder.longest_word = file.longest_word
    if not file.prefix:
        # With no ## prefix, the pieces that start a word can also continue one.
        starting = replay_encoder.pieces[0]
        replay_encoder.pieces = starting, starting
    return replay_encoder


def _unigram(
    file: ModelFile, pipeline: FilePipeline, any_name_is_a_piece: bool
) -> UnigramTokenizer:
    replay_encoder = UnigramTokenizer(pipeline, file.pieces, file.scores)
    if any_name_is_a_piece:
        names = file.names[: len(file.scores)]
        replay_encoder.pieces = piece_table(
            (file.unmarked(name), id) for id, name in enumerate(names)
        )
    return replay_encoder


def _parts_at_spaces(file: ModelFile) -> bool:
    """Can we split before spaces and get the same ids? Then a file with no split has words."""
    has_whole_word_rule = file.prefix or file.suffix or file.ignores_merges
    if not file.metaspace or has_whole_word_rule or file.algorithm == "WordPiece":
        return False
    contents = [token.content for token in file.pieces if token.kind == "text"]
    return b" " in contents and not any(b" " in content.lstrip(b" ") for content in contents)


def _plain_pipeline(file: ModelFile, added: Sequence[tokenizers.AddedToken]) -> Pipeline | None:
    """Our own form of the file's steps, if they are GPT-2's, SmolLM2's or SuperBPE's."""
    *before, last = file.splits or [{}]
    is_simple = not any(token.lstrip or token.rstrip or token.single_word for token in added)
    is_one_pass = len({token.normalized for token in added}) < 2
    if file.normalisers or not (is_simple and is_one_pass) or last.get("type") != "ByteLevel":
        return None
    if last.get("add_prefix_space", True):
        return None
    specials = tuple(token.content for token in added)
    digits = [{"type": "Digits", "individual_digits": True}]
    if last.get("use_regex", True) and before in ([], digits):
        return Pipeline(split="gpt2", digits=bool(before), specials=specials).splitting
    if not last.get("use_regex", True) and before == [split_by(SUPERWORDS)]:
        return Pipeline(split="custom", pattern=SUPERWORDS, specials=specials).splitting
    return None


def _pipeline(file: ModelFile, preparer: Preparer) -> FilePipeline:
    pipeline = FilePipeline(
        preparer=preparer,
        steps=json.dumps([file.normalisers, file.splits, [t.content for t in preparer.added]]),
        plain=_plain_pipeline(file, preparer.added),
        parts_at_spaces=_parts_at_spaces(file),
        alphabet="bytes" if file.by_bytes else "characters",
        byte_fallback=file.byte_fallback,
        boundary="glued" if file.suffix else "metaspace" if file.metaspace else "none",
        end_marker=file.suffix if regex.fullmatch(rb"\S{1,16}", file.suffix.encode()) else "</w>",
        specials=tuple(filter(None, file.specials)),
    )
    keeps_spaces = " " in "".join(pipeline.words("a b"))
    return replace(pipeline, split="none" if keeps_spaces else "whitespace")


def replay_encoder_of(
    file: ModelFile, preparer: Preparer, *, any_name_is_a_piece: bool = True
) -> WordTokenizer | None:
    """The replay encoder for this file, or None if none of our encoders works as the file does.

    With `any_name_is_a_piece`, Unigram matches a typed <unk> or <0x41> as that token. The
    `tokenizers` library does this, and SentencePiece does not.
    """
    replay_encoder: WordTokenizer
    if file.algorithm == "BPE":
        replay_encoder = _bpe(file, _pipeline(file, preparer))
    elif file.algorithm == "WordPiece" and file.has_characters_and_unknown:
        replay_encoder = _wordpiece(file, _pipeline(file, preparer))
    elif file.algorithm == "Unigram" and file.has_characters_and_unknown:
        replay_encoder = _unigram(file, _pipeline(file, preparer), any_name_is_a_piece)
    else:
        return None
    for id, added in file.added.items():  # a typed [UNK] is matched like any other added token
        replay_encoder.ids[Token(added["content"].encode(), kind="special")] = id
    return replay_encoder
