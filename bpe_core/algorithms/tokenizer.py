"""What every tokenizer offers, and what our own share: an alphabet, and encoding word by word."""

import gc
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, reduce
from itertools import groupby
from typing import Any, Self

from bpe_core.algorithms.saved import Json, Names
from bpe_core.errors import InputError, check_type, check_whole, utf8
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import END, PRINTABLE, UNKNOWN, Pair, Token

Message = Mapping[str, Any]  # of a chat: its "role", and usually its "content"


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For work that makes many small objects and no cycles: Python would search them in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def first_tokens(pipeline: Pipeline, words: Collection[str], *, hashes: bool) -> list[Token]:
    """The vocabulary before any merge. With `hashes`, each symbol after a word's first has ##."""
    if pipeline.alphabet == "bytes":
        order = PRINTABLE if pipeline.byte_order == "printable" else range(256)
        first = later = [bytes([byte]) for byte in order]
    else:
        first, later = _characters(pipeline, words, hashes=hashes)
    has_fallback = pipeline.alphabet == "characters" and pipeline.byte_fallback

    # First, the tokens for unknown text. WordPiece's format needs one even with bytes.
    tokens = []
    if pipeline.alphabet == "characters" or hashes:
        tokens.append(UNKNOWN)
    if has_fallback:
        tokens += [Token(bytes([byte]), kind="fallback") for byte in range(256)]

    # Then the symbols, in each form that they can take.
    tokens += [Token(content) for content in first]
    if hashes:
        tokens += [Token(content, continues=True) for content in later]
    if pipeline.boundary == "glued":
        tokens += [Token(content, ends=True) for content in first]

    # Fallback bytes have no glued form, so there too the marker must be able to stand alone.
    if pipeline.boundary == "end" or (pipeline.boundary == "glued" and has_fallback):
        tokens.append(END)
    return tokens


def _characters(
    pipeline: Pipeline, words: Collection[str], *, hashes: bool
) -> tuple[list[bytes], list[bytes]]:
    """The characters that need a plain token, and those that occur after a word's first."""
    later = set("".join(word[1:] for word in words))
    first = {word[0] for word in words}
    if not hashes:
        first |= later  # one token serves for both
    if pipeline.leads_with_space:
        first.add(" ")  # so that a boundary is never unknown
    return sorted(map(str.encode, first)), sorted(map(str.encode, later))


class Alphabet:
    """Writes words as the ids of single characters or bytes."""

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        self.pipeline = pipeline
        self.unknown = next((id for id, t in enumerate(tokens) if t.kind == "unknown"), -1)
        self.fallback = {t.content[0]: id for id, t in enumerate(tokens) if t.kind == "fallback"}
        self.end = tokens.index(END) if END in tokens else -1

        # The id of each single symbol, in its three forms: `w`, `##w` and `w</w>`.
        self.plain: dict[str | int, int] = {}
        self.continuing: dict[str | int, int] = {}
        self.ending: dict[str | int, int] = {}
        for id, (content, continues, ends, kind) in enumerate(tokens):
            if kind != "text" or len(content) > 4:  # no character has more than four bytes
                continue
            units = content if pipeline.alphabet == "bytes" else content.decode()
            if len(units) != 1:
                continue
            if continues:
                self.continuing[units[0]] = id
            elif ends:
                self.ending[units[0]] = id
            else:
                self.plain[units[0]] = id

    @property
    def size(self) -> int:
        """In a vocabulary that was trained here, the alphabet has the first ids."""
        tables = self.fallback, self.plain, self.continuing, self.ending
        return 1 + max(self.unknown, self.end, *(id for table in tables for id in table.values()))

    def symbols(self, word: str) -> list[int]:
        """`low` is l, o, w, </w> under one pipeline, and l, ##o, ##w under another."""
        units = word.encode() if self.pipeline.alphabet == "bytes" else word
        # Write every symbol as if it were inside the word, then mend the two ends.
        unknown, table = self.unknown, self.continuing or self.plain
        ids = [table.get(unit, unknown) for unit in units]
        if self.continuing:
            ids[0] = self.plain.get(units[0], unknown)
        if self.pipeline.boundary == "glued":
            ids[-1] = self.ending.get(units[-1], unknown)
        if unknown in ids:
            ids = self._with_fallback(word, ids)
        if self.pipeline.boundary == "end":
            ids.append(self.end)
        return ids

    def symbols_of(self, token: Token) -> list[int]:
        """The symbols that merges would have to join, to make this token."""
        units = token.content if self.pipeline.alphabet == "bytes" else token.content.decode()
        ids = [self.plain.get(unit, self.unknown) for unit in units]
        if token.ends and units and self.pipeline.boundary == "glued":
            return [*ids[:-1], self.ending.get(units[-1], self.unknown)]
        return [*ids, self.end] if token.ends else ids

    def _with_fallback(self, word: str, ids: list[int]) -> list[int]:
        """Spell each unknown character in fallback bytes, if there are any."""
        if not self.fallback:
            return [id for id in ids if id >= 0]  # with no [UNK] either, libraries drop the symbol
        known = []
        for character, id in zip(word, ids, strict=True):
            if id == self.unknown:
                known += [self.fallback[byte] for byte in character.encode()]
            else:
                known.append(id)
        lost_marker = self.pipeline.boundary == "glued" and ids[-1] == self.unknown
        return [*known, self.end] if lost_marker else known


class Tokenizer(ABC):
    algorithm: str
    tokens: Sequence[Token]  # a token's id is its index
    notes: tuple[str, ...] = ()  # whole sentences: what was assumed or switched off on opening
    assumed_split: str = ""  # the split's title, if the file names none and it had to be guessed
    chosen_split: str = ""  # in use, if its file names none
    split_choices: tuple[str, ...] = ()  # that the user may then choose from
    chat_template: Callable[..., list[list[int]]] | None = None  # see chat_template.py

    @property
    def replay_encoder(self) -> "WordTokenizer | None":
        """The same vocabulary in our own encoder, which can show its working, if one can follow it.

        Its ids may differ from those of `encode`, which are the real ones.
        """
        return None

    @property
    def vocab_size(self) -> int:
        return len(self.tokens)

    @cached_property
    def unknown_ids(self) -> list[int]:
        return [id for id, token in enumerate(self.tokens) if token.kind == "unknown"]

    @cached_property
    def unused_ids(self) -> set[int]:
        """A file may skip some ids. An empty token holds the place of each."""
        empty = Token(b"")
        return {id for id, token in enumerate(self.tokens) if token == empty}

    @abstractmethod
    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        """Text to ids. With `specials=False`, special tokens are read as plain text."""

    @abstractmethod
    def decode_bytes(self, ids: Iterable[int]) -> bytes: ...

    @abstractmethod
    def spell(self, id: int) -> str: ...

    @abstractmethod
    def to_json(self) -> str:
        """A Hugging Face tokenizer.json."""

    def with_merges(self, merges: Mapping[Pair, int]) -> "Tokenizer":
        """For BPE: this tokenizer, and then these merges, with the id that each makes."""
        raise NotImplementedError

    def with_superwords(self) -> "Tokenizer":
        """For BPE: this tokenizer with SuperBPE's split, whose words may hold spaces."""
        raise NotImplementedError

    def with_characters(self, characters: Sequence[str]) -> "Tokenizer":
        """For BPE: this tokenizer, with a token for each of these."""
        raise NotImplementedError

    def encode_chat(
        self,
        messages: Sequence[Message],
        *,
        add_generation_prompt: bool = True,
        tools: Sequence[Message] | None = None,
    ) -> list[int]:
        """The ids that a chat model is sent. By default they end with the assistant's opening.

        `tools` are the JSON schemas of the functions that the model may call.
        """
        if not self.chat_template:
            raise InputError(
                "This tokenizer has no chat template. Open a chat model's tokenizer.json together"
                " with its tokenizer_config.json, and its chat_template.jinja if it has one."
            )
        return self.chat_template(self, [messages], add_generation_prompt, tools)[0]

    def tokenize(self, text: str, *, specials: bool = True) -> list[str]:
        return [self.spell(id) for id in self.encode(text, specials=specials)]

    def decode(self, ids: Iterable[int]) -> str:
        """Ids to text. Ids that stop in the middle of a character give U+FFFD."""
        return self.decode_bytes(ids).decode(errors="replace")

    def checked(self, ids: Iterable[int]) -> list[int]:
        check_type("ids", ids, Iterable)
        ids, last = list(ids), self.vocab_size - 1
        # A corpus has millions of ids, too many for a call each.
        if set(map(type, ids)) != {int} or min(ids) < 0 or max(ids) > last:
            ids = [check_whole("An id", id, 0, last) for id in ids]
        if self.unused_ids and (unused := self.unused_ids.intersection(ids)):
            raise InputError(
                f"No token has the id {min(unused)}: this vocabulary skips that number. "
                "Check that the ids come from this tokenizer."
            )
        return ids

    @cached_property
    def is_lossless(self) -> bool:
        """Do its steps show that every text decodes to exactly itself? False may mean unknown."""
        return False

    def __repr__(self) -> str:
        from bpe_core.display import notebook

        return f"<{notebook.about_tokenizer(self)}>"

    def _repr_html_(self) -> str:
        from bpe_core.display import notebook

        return notebook.tokenizer_html(self)


def check_tokenizer(value: object, or_else: str) -> None:
    """`or_else` ends the sentence "A str ...", for what is no tokenizer."""
    if not isinstance(value, Tokenizer):
        raise InputError(
            f"A {type(value).__name__} {or_else}. "
            "Give what run.tokenizer() or load_tokenizer returns."
        )


class WordTokenizer(Tokenizer):
    """Splits text by a pipeline and encodes each word by itself, as the algorithm says."""

    replays_merges = False
    marks_continuations = False  # with ##

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        self.pipeline = pipeline
        present = {token.content.decode() for token in tokens if token.kind == "special"}
        added = [name for name in pipeline.specials if name not in present]
        self.tokens = [*tokens, *(Token(name.encode(), kind="special") for name in added)]
        self.first_appended = len(tokens)  # from here on, ids rise with the vocabulary's size

    @property
    def replay_encoder(self) -> "WordTokenizer":
        return self

    @abstractmethod
    def encode_word(self, word: str) -> list[int]: ...

    def encode_words(self, words: Collection[str]) -> list[list[int]]:
        return [*map(self.encode_word, words)]

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.pipeline, self.tokens)

    @cached_property
    def ids(self) -> dict[Token, int]:
        return {token: id for id, token in enumerate(self.tokens)}

    def special_id(self, name: str) -> int:
        return self.ids[Token(name.encode(), kind="special")]

    @shared_regex_budget()
    @without_garbage_collection()
    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        utf8(text)
        words: list[Any] = []  # and in place of a special token, its id
        for segment, is_special in self.pipeline.segments(text, specials=specials):
            words += [self.special_id(segment)] if is_special else self.pipeline.words(segment)
        distinct = set(words)  # most words come again, and are encoded once
        encoded = {id: [id] for id in distinct if isinstance(id, int)}
        distinct.difference_update(encoded)
        encoded |= zip(distinct, self.encode_words(distinct), strict=True)
        return reduce(operator.iadd, map(encoded.__getitem__, words), list[int]())

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        """Each run of ordinary tokens is first joined into one, which leaves `rejoin` little."""
        if isinstance(ids, list) and ids and type(ids[0]) is int:
            with suppress(TypeError, IndexError):  # a special token, or something that is no id
                if min(ids) >= 0:
                    return self.rejoin([self._as_one(ids)])
        tokens, runs = self.tokens, []
        for is_special, each in groupby(self.checked(ids), lambda id: tokens[id].kind == "special"):
            run = list(each)
            runs += [tokens[id] for id in run] if is_special else [self._as_one(run)]
        return self.rejoin(runs)

    def _as_one(self, ids: list[int]) -> Token:
        spaced, first, last = self._spaced, self.tokens[ids[0]], self.tokens[ids[-1]]
        content = "".join([spaced[id] for id in ids]).encode("latin-1")  # str joins faster
        content = content[self._space_before(first) : len(content) - self._space_after(last)]
        return Token(content, first.continues, last.ends)

    @cached_property
    def _spaced(self) -> list[Any]:
        """Each ordinary token's bytes, with the spaces that decoding puts round them."""
        return [
            None
            if token.kind == "special" or id in self.unused_ids
            else " " * self._space_before(token)
            + token.content.decode("latin-1")
            + " " * self._space_after(token)
            for id, token in enumerate(self.tokens)
        ]

    def _space_before(self, token: Token) -> bool:
        return self.restores_spaces and self.apart(Token(b""), token)

    def _space_after(self, token: Token) -> bool:
        return self.restores_spaces and self.apart(token, Token(b"", continues=True))

    @shared_regex_budget()
    def words_as_tokens(self, text: str, *, specials: bool = True) -> list[Token]:
        """Each word as if it were one token: the text before anything is looked up."""
        ends, tokens = self.pipeline.boundary in END_MARKED, []
        for segment, is_special in self.pipeline.segments(text, specials=specials):
            if is_special:
                tokens.append(Token(segment.encode(), kind="special"))
            else:
                tokens += [Token(word.encode(), ends=ends) for word in self.pipeline.words(segment)]
        return tokens

    def rejoin(self, tokens: Iterable[Token]) -> bytes:
        """Where spaces are put back between words, a special token is a word like any other."""
        pipeline, restores = self.pipeline, self.restores_spaces
        if pipeline.marks_text_once:  # every space is in a token, and only the first was added
            return b"".join(token.content for token in tokens).removeprefix(b" ")
        parts: list[bytes] = []
        before = None
        for token in tokens:
            content = token.content
            starts_a_segment = before is None or (before.kind == "special" and not restores)
            if token.kind == "special":
                spaced = restores and before is not None
                token = token._replace(ends=not pipeline.leads_with_space)
            elif starts_a_segment and pipeline.boundary == "metaspace":
                content, spaced = content.removeprefix(b" "), False  # the pipeline put it there
            else:
                spaced = restores and before is not None and self.apart(before, token)
            parts.append(b" " + content if spaced else content)
            before = token
        return b"".join(parts)

    @cached_property
    def is_lossless(self) -> bool:
        pipeline = self.pipeline
        is_plain = type(pipeline) is Pipeline and pipeline.normalise == "none"
        keeps_spaces = not pipeline.drops_whitespace and pipeline.boundary in ("none", "space")
        has_bytes = pipeline.alphabet == "bytes" and len(self.alphabet.plain) == 256
        return is_plain and keeps_spaces and has_bytes

    @property
    def restores_spaces(self) -> bool:
        """Does the split throw away the gaps between words, and decoding put a space in each?"""
        return self.pipeline.drops_whitespace and self.pipeline.boundary != "none"

    def apart(self, left: Token, right: Token) -> bool:
        """Do the flags of two neighbours show that a word ended between them?"""
        return left.ends

    def spell(self, id: int) -> str:
        return self.pipeline.spell(self.tokens[id])

    def reaches(self, token: Token) -> bool:
        """Given the token's own text, with no split, does the algorithm give that token?"""
        return True  # if it only looks its pieces up

    def parts(self, id: int) -> tuple[Pair, int] | None:
        """The pair that made a token, and the rank of that merge, counted from 1."""
        return None

    def to_record(self) -> Json:
        """What BPE Lab's record must hold besides the pipeline and the tokens."""
        return {}

    @classmethod
    def from_record(cls, pipeline: Pipeline, tokens: list[Token], record: Json) -> Self:
        return cls(pipeline, tokens)

    @abstractmethod
    def to_model(self, names: Names) -> Json:
        """The `model` of a tokenizer.json."""

    def to_json(self) -> str:
        from bpe_core.tokenizer_files import record

        return record.tokenizer_json(self)

    def to_lab_json(self) -> str:
        """A file that only `load_tokenizer` reads, but that holds any pipeline."""
        from bpe_core.tokenizer_files import record

        return record.lab_json(self)
