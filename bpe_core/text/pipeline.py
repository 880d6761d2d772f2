"""The choices that turn text into words, shared by all three algorithms."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import regex

from bpe_core.errors import InputError, check_type, utf8
from bpe_core.text.custom_split import compile_custom, one_time_limit, split_custom
from bpe_core.text.splitting import NORMALISERS, SPLITS
from bpe_core.text.token import Token, printable

_AFTER_TEXT = re.compile(r" (?<=\S )")  # every built-in split into words cuts before such a space
END_MARKED = ("end", "glued")  # the boundaries that put a marker after each word
CHOICES = {
    "normalise": tuple(NORMALISERS),
    "split": tuple(SPLITS),
    "alphabet": ("characters", "bytes"),
    "byte_order": ("value", "printable"),
    "boundary": ("none", "end", "glued", "metaspace", "space"),
}


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """How text is prepared. docs/api.md describes each choice.

    >>> Pipeline(split="gpt2", alphabet="bytes").words("It's low")
    ['It', "'s", ' low']
    """

    normalise: str = "none"
    split: str = "whitespace"
    pattern: str = ""  # the regex, when split is "custom"
    digits: bool = False  # each digit is a word of its own
    alphabet: str = "characters"
    byte_order: str = "value"  # the order of the first 256 ids
    byte_fallback: bool = False
    boundary: str = "none"
    end_marker: str = "</w>"
    specials: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, options in CHOICES.items():
            if getattr(self, name) not in options:
                raise InputError(
                    f"There is no {name} {getattr(self, name)!r}. Choose from {', '.join(options)}."
                )
        for name, kind in ("digits", bool), ("byte_fallback", bool), ("pattern", str):
            check_type(name, getattr(self, name), kind)
        if self.split == "custom":
            compile_custom(self.pattern)
        elif self.pattern:
            raise InputError('A pattern is only used by the custom split. Add split="custom".')
        if not regex.fullmatch(rb"\S{1,16}", utf8(self.end_marker)):
            raise InputError("An end marker needs 1 to 16 bytes and no spaces. Try </w>.")
        is_list = isinstance(self.specials, list | tuple)
        if not is_list or not all(utf8(name) for name in self.specials):
            raise InputError('Special tokens are a list of non-empty strings, such as ["<|end|>"].')
        distinct = tuple(dict.fromkeys(self.specials))
        object.__setattr__(self, "specials", distinct)  # the way to set a field that is frozen

    @property
    def drops_whitespace(self) -> bool:
        return bool(SPLITS[self.split].gap)

    @property
    def leads_with_space(self) -> bool:
        return self.boundary in ("metaspace", "space")

    @cached_property
    def word_pattern(self) -> str:
        word = self.pattern or SPLITS[self.split].word
        if self.drops_whitespace and self.leads_with_space:
            return f" ?(?:{word})| "  # a word with the space before it, or else a lone space
        return word

    def segments(self, text: str, *, specials: bool = True) -> Iterator[tuple[str, bool]]:
        """Cut at special tokens, longest first. Yields each part and whether it is one."""
        parts = [text]
        if specials and self.specials:
            parts = self._any_special.split(text)
        # The split keeps what it cuts at, so text and special tokens take turns.
        return ((part, index % 2 == 1) for index, part in enumerate(parts) if part)

    @cached_property
    def _any_special(self) -> regex.Pattern[str]:
        longest_first = sorted(self.specials, key=len, reverse=True)
        return regex.compile(f"({'|'.join(map(regex.escape, longest_first))})")

    def normalised(self, text: str) -> str:
        return NORMALISERS[self.normalise](text)

    def words(self, text: str) -> list[str]:
        """Normalise and split text that holds no special token."""
        text = self._prepared(text)
        if self.digits:
            parts = regex.split(r"(\p{N})", text)  # each digit, and the text between digits
            with one_time_limit():
                return [word for part in parts if part for word in self._split(part)]
        return self._split(text)

    def word_counts(self, text: str) -> Mapping[str, int]:
        """`Counter(self.words(text))`, but what stands between two spaces is split only once."""
        if self.digits or self.split in ("none", "custom"):
            return Counter(self.words(text))
        first, *rest = _AFTER_TEXT.split(self._prepared(text))
        counts = dict(Counter(self._split(first)))
        space = " " if self.leads_with_space or not self.drops_whitespace else ""
        for stretch, count in Counter(rest).items():
            is_one_word = stretch.isalpha() and stretch.isascii()
            for word in [space + stretch] if is_one_word else self._split(" " + stretch):
                counts[word] = counts.get(word, 0) + count
        return counts

    def _prepared(self, text: str) -> str:
        text = self.normalised(text)
        if text and self.boundary == "metaspace":
            text = " " + text  # so that the first word looks like any other
        if self.drops_whitespace and self.leads_with_space:
            # Each gap becomes one space, for the word after it to keep.
            gap = SPLITS[self.split].gap
            text = regex.sub(gap, " ", text).removesuffix(" ")
        return text

    def _split(self, text: str) -> list[str]:
        if self.pattern:
            return split_custom(self.pattern, text)
        return self._word.findall(text, concurrent=False)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        return regex.compile(self.word_pattern)

    def spell(self, token: Token) -> str:
        """A token as files and papers write it: `est</w>`, `##s`, `▁new`, `Ġthe`."""
        if token.kind == "fallback":
            return f"<0x{token.content[0]:02X}>"
        if token.kind != "text":
            return token.content.decode()
        if self.alphabet == "bytes":
            text = printable(token.content)
        elif self.boundary == "metaspace":
            text = token.content.decode().replace(" ", "▁")
        else:
            text = token.content.decode()
        if token.continues:
            text = "##" + text
        if token.ends:
            text += self.end_marker
        return text
