"""The interface that every tokenizer offers, and what our own have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from bpe_core.errors import check_type, check_whole, utf8
from bpe_core.formats import record
from bpe_core.formats.saved import Saved
from bpe_core.pictures import notebook
from bpe_core.text.alphabet import Alphabet
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Pair, Token


class Tokenizer(ABC):
    algorithm: str
    tokens: Sequence[Token]  # a token's id is its index
    notes: tuple[str, ...] = ()  # whole sentences: what was assumed or switched off on opening

    @property
    def replica(self) -> "WordTokenizer | None":
        """The same vocabulary in our own encoder, which can show its working, if one can follow it.

        Its ids may differ from those of `encode`, which are the real ones.
        """
        return None

    @property
    def vocab_size(self) -> int:
        return len(self.tokens)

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

    def tokenize(self, text: str, *, specials: bool = True) -> list[str]:
        return [self.spell(id) for id in self.encode(text, specials=specials)]

    def decode(self, ids: Iterable[int]) -> str:
        """Ids to text. Ids that stop in the middle of a character give U+FFFD."""
        return self.decode_bytes(ids).decode(errors="replace")

    def checked(self, ids: Iterable[int]) -> list[int]:
        check_type("ids", ids, Iterable)
        ids, last = list(ids), self.vocab_size - 1
        if set(map(type, ids)) == {int} and min(ids) >= 0 and max(ids) <= last:
            return ids  # a corpus has millions, too many for a call each
        return [check_whole("An id", id, 0, last) for id in ids]

    def __repr__(self) -> str:
        return notebook.tokenizer_repr(self)

    def _repr_html_(self) -> str:
        return notebook.tokenizer_html(self)


class WordTokenizer(Tokenizer):
    """Splits text by a pipeline and cuts each word by itself. An algorithm supplies `cut`."""

    replays_merges = False

    def __init__(self, pipeline: Pipeline, tokens: Sequence[Token]) -> None:
        self.pipeline = pipeline
        present = {token.content.decode() for token in tokens if token.kind == "special"}
        added = [name for name in pipeline.specials if name not in present]
        self.tokens = [*tokens, *(Token(name.encode(), kind="special") for name in added)]

    @property
    def replica(self) -> "WordTokenizer":
        return self

    @abstractmethod
    def cut(self, word: str) -> list[int]: ...

    @abstractmethod
    def saved(self) -> Saved: ...

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.pipeline, self.tokens)

    @cached_property
    def ids(self) -> dict[Token, int]:
        return {token: id for id, token in enumerate(self.tokens)}

    @one_time_limit()
    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        utf8(text)
        ids: list[int] = []
        cuts: dict[str, list[int]] = {}  # most words come again, and are cut once
        for segment, is_special in self.pipeline.segments(text, specials=specials):
            if is_special:
                ids.append(self.ids[Token(segment.encode(), kind="special")])
            else:
                words = self.pipeline.words(segment)
                for word in set(words).difference(cuts):
                    cuts[word] = self.cut(word)
                ids += chain.from_iterable(map(cuts.__getitem__, words))
        return ids

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return self.rejoin(self.tokens[id] for id in self.checked(ids))

    @one_time_limit()
    def uncut(self, text: str, *, specials: bool = True) -> list[Token]:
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
        parts: list[bytes] = []
        before = None
        for token in tokens:
            content = token.content
            starts_a_stretch = before is None or (before.kind == "special" and not restores)
            if token.kind == "special":
                spaced = restores and before is not None
                token = token._replace(ends=not pipeline.leads_with_space)
            elif starts_a_stretch and pipeline.boundary == "metaspace":
                content, spaced = content.removeprefix(b" "), False  # the pipeline put it there
            else:
                spaced = restores and before is not None and self.apart(before, token)
            parts.append(b" " + content if spaced else content)
            before = token
        return b"".join(parts)

    @property
    def restores_spaces(self) -> bool:
        """Does the split throw away the gaps between words, and decoding put a space in each?"""
        return self.pipeline.drops_whitespace and self.pipeline.boundary != "none"

    def apart(self, left: Token, right: Token) -> bool:
        """Do the flags of two neighbours show that a word ended between them?"""
        return left.ends

    def spell(self, id: int) -> str:
        return self.pipeline.spell(self.tokens[id])

    def parts(self, id: int) -> tuple[Pair, int] | None:
        """The pair that made a token, and the rank of that merge, counted from 1."""
        return None

    def to_json(self) -> str:
        return record.tokenizer_json(self.saved())

    def to_lab_json(self) -> str:
        """A file that only `load_tokenizer` reads, but that holds any pipeline."""
        return record.lab_json(self.saved())
