"""From text to words, for every algorithm: normalise it, split it, and mark the boundaries."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, groupby
from typing import NamedTuple

import regex

from bpe_core.errors import InputError, check_type, utf8
from bpe_core.text.custom_split import compile_custom, shared_regex_budget, split_custom
from bpe_core.text.token import Token, printable

NORMALISERS: dict[str, Callable[[str], str]] = {
    "none": lambda text: text,
    # Python alone writes a final Σ as ς; real tokenizers lowercase each letter by itself.
    "lowercase": lambda text: text.replace("Σ", "σ").lower(),
    "nfc": lambda text: unicodedata.normalize("NFC", text),
    "nfkc": lambda text: unicodedata.normalize("NFKC", text),
    "strip-accents": lambda text: regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text)),
}


class Split(NamedTuple):
    word: str  # a regex for one word
    gap: str = ""  # a regex for what is thrown away between words


_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
_LEAD, _ENDING = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_GPT4 = rf"{_ENDING}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{_SPACES}"
_GPT4O = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}?|{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}?"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES
)
SPLITS = {
    "whitespace": Split(r"\S+", gap=r"\s+"),
    "spaces": Split(r"[^ \r\n]+", gap=r"[ \r\n]+"),
    "bert": Split(rf"[^\s{_PUNCTUATION}]+|[{_PUNCTUATION}]", gap=r"\s+"),
    "gpt2": Split(r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"),
    "gpt4": Split(_GPT4),
    "gpt4o": Split(_GPT4O),
    "qwen": Split(_GPT4.replace("{1,3}", "")),  # each digit is a word
    "before-space": Split(r" [^ ]*|[^ ]+"),
    "none": Split(r"[\s\S]+"),
    "custom": Split(""),
}

# SuperBPE's second split (Liu et al. 2025) cuts only at numbers, runs of signs and spare spaces.
SUPERWORDS = r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)"
MARKED_SUPERWORDS = r"\p{N}{1,3}|▁?[^\s▁\p{L}\p{N}]{2,}[\r\n/]*|▁+(?![^\s▁])"  # a space is ▁

# The regexes of real models that we open, but do not offer for training.
QWEN_3_5 = (
    rf"{_ENDING}|{_LEAD}[\p{{L}}\p{{M}}]+"
    r"|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*|" + _SPACES
)
TEKKEN = _GPT4O.replace(f"{_ENDING}?", "").replace("{1,3}", "")
DEEPSEEK = (  # three splits, one after another
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"""
    r"| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
)


_AFTER_TEXT = re.compile(r" (?<=\S )")  # every built-in split into words cuts before such a space
_BETWEEN = "\ud800"  # stands between two segments; half of a surrogate pair is never in a text
END_MARKED = ("end", "glued")  # the boundaries that put a marker after each word
CHOICES = {
    "normalise": tuple(NORMALISERS),
    "split": tuple(SPLITS),
    "alphabet": ("characters", "bytes"),
    "byte_order": ("value", "printable"),
    "boundary": ("none", "end", "glued", "metaspace", "space"),
}


@cache
def _for_ascii(pattern: str) -> re.Pattern[str]:
    """The same regex for Python's own `re`, which is twice as fast, but knows no \\p{L}."""

    def spelled_out(found: re.Match[str]) -> str:
        members = regex.findall(found[0], "".join(map(chr, range(128))))
        return f"[{re.escape(''.join(members))}]"

    return re.compile(re.sub(r"\\p\{\w+\}|\\[sS]|\[(?:\\.|[^\]])+\]", spelled_out, pattern))


class Segment(str):
    """A part of a text, which knows whether it starts or ends the whole."""

    is_first = is_last = False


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

    @property
    def marks_text_once(self) -> bool:
        """As in SentencePiece, a ▁ beside a special token stands only for a space in the text."""
        return self.boundary == "metaspace" and bool(self.specials)

    @property
    def cut_out(self) -> Sequence[str]:
        """The tokens that are found in a text before it is split."""
        return self.specials

    @cached_property
    def normaliser_keeps_specials(self) -> bool:
        return all(self.normalised(name) == name for name in self.specials)

    @property
    def splitting(self) -> "Pipeline":
        """Only what decides the words. Two pipelines that agree in it can share word counts."""
        adds_spaces = self.boundary == "metaspace" or (
            self.leads_with_space and self.drops_whitespace
        )
        return Pipeline(
            normalise=self.normalise,
            split=self.split,
            pattern=self.pattern,
            digits=self.digits,
            boundary=self.boundary if adds_spaces else "none",
            specials=tuple(sorted(self.specials)),
        )

    @property
    def for_counting(self) -> "Pipeline":
        """Another tool's pipeline may have a quicker form."""
        return self

    @property
    def has_unknown_regex(self) -> bool:
        return self.pattern not in ("", SUPERWORDS)

    @cached_property
    def word_pattern(self) -> str:
        word = self.pattern or SPLITS[self.split].word
        if self.drops_whitespace and self.leads_with_space:
            return f" ?(?:{word})| "  # a word with the space before it, or else a lone space
        return word

    def segments(self, text: str, *, specials: bool = True) -> Iterator[tuple[str, bool]]:
        """Cut at special tokens, longest first. Yields each part and whether it is one."""
        is_first = text.is_first if isinstance(text, Segment) else True
        if self.marks_text_once and self.normaliser_keeps_specials:
            text = self.normalised(text)  # SentencePiece looks for its symbols after this
        parts = [text]
        if specials and self.specials:
            parts = self._any_special.split(text)
        # The split keeps what it cuts at, so text and special tokens take turns.
        for index, part in enumerate(parts):
            if self.marks_text_once and index % 2 == 0 and text not in self.specials and text:
                segment = Segment(part)
                segment.is_first, segment.is_last = is_first and index == 0, index == len(parts) - 1
                if part or segment.is_first:  # the first ▁ is there even before a special token
                    yield segment, False
            elif part:
                yield part, index % 2 == 1

    @cached_property
    def _any_special(self) -> regex.Pattern[str]:
        longest_first = sorted(self.specials, key=len, reverse=True)
        return regex.compile(f"({'|'.join(map(regex.escape, longest_first))})")

    def normalised(self, text: str) -> str:
        return NORMALISERS[self.normalise](text)

    def words(self, text: str) -> list[str]:
        """Normalise and split text that holds no special token."""
        return self._split(self._prepared(text))

    def word_counts(self, segments: Iterable[str]) -> Counter[str]:
        """The `words` of all the segments, counted. What stands between two spaces mostly comes
        again, so each such stretch is split only once or twice."""
        text = _BETWEEN.join(map(self._prepared, segments))
        if self.split in ("none", "custom"):
            return Counter(chain.from_iterable(map(self._split, text.split(_BETWEEN))))

        def words(stretches: Iterable[str]) -> Iterator[list[str]]:
            for _, group in groupby(stretches, str.isascii):  # ASCII has a quicker regex
                yield from map(self._split, (" " + " ".join(group)).split(_BETWEEN))

        first, *rest = _AFTER_TEXT.split(text)
        stretches = Counter(rest)
        # Each stretch once, which finds the words in their order. Then its repeats.
        once = chain(map(self._split, first.split(_BETWEEN)), words(stretches))
        counts = Counter(chain.from_iterable(once))
        by_repeats: defaultdict[int, list[str]] = defaultdict(list)
        for stretch, count in stretches.items():
            if count > 1:
                by_repeats[count - 1].append(stretch)
        for repeats, group in by_repeats.items():
            for word, count in Counter(chain.from_iterable(words(group))).items():
                counts[word] += repeats * count
        return counts

    def _prepared(self, text: str) -> str:
        normal = self.normalised(text)
        is_first = is_last = True
        if isinstance(text, Segment):
            is_first, is_last = text.is_first, text.is_last
        elif self.marks_text_once and text in self.specials:
            is_first = False  # a tokenizer.json cannot put a ▁ before a special token on its own
        if self.boundary == "metaspace" and is_first and (normal or not is_last):
            normal = " " + normal  # so that the first word looks like any other
        if self.drops_whitespace and self.leads_with_space:
            # Each gap becomes one space, for the word after it to keep.
            normal = regex.sub(SPLITS[self.split].gap, " ", normal)
            normal = normal.removesuffix(" ") if is_last else normal
        return normal

    def _split(self, text: str) -> list[str]:
        if not self.digits:
            return self._find_words(text)
        parts = regex.split(r"(\p{N})", text)  # each digit, and the text between digits
        with shared_regex_budget():
            return [word for part in parts if part for word in self._find_words(part)]

    def _find_words(self, text: str) -> list[str]:
        if self.pattern:
            return split_custom(self.pattern, text)
        if text.isascii():
            return self._ascii_word.findall(text)
        return self._word.findall(text, concurrent=False)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        return regex.compile(self.word_pattern)

    @cached_property
    def _ascii_word(self) -> re.Pattern[str]:
        return _for_ascii(self.word_pattern)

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


class MarksEachSegment(Pipeline):
    """Puts a ▁ after every special token, as files with version 1 of our record expect."""

    @property
    def marks_text_once(self) -> bool:
        return False
