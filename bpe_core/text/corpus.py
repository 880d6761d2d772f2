"""A corpus is running text or a table of word counts. Training sees only its distinct words."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from bpe_core.errors import InputError, check_size, check_whole, utf8
from bpe_core.limits import MAX_COUNT, Limits
from bpe_core.text.blocks import BLOCK, blocks
from bpe_core.text.conventions import Convention
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import SUPERWORDS, Pipeline

_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SPACE_OR_NOT = bytes(32 if byte < 128 and chr(byte).isspace() else ord("x") for byte in range(256))
PARTIAL = "These are the commonest"  # starts a note. Saved work has it, so it cannot be reworded.
LONG_TEXT = 100_000  # characters; in a shorter text, splitting everything is quicker


def _spaced_words(text: str) -> int:
    """`len(text.split())`, without making millions of strings."""
    if len(text) < LONG_TEXT:
        return len(text.split())
    marks = _WIDE_SPACE.sub(" ", text) if not text.isascii() else text
    return (b" " + marks.encode().translate(_SPACE_OR_NOT)).count(b" x")


@dataclass(frozen=True)
class Corpus:
    text: str = field(default="", repr=False)
    counts: Mapping[str, int] | None = field(default=None, repr=False)  # None for running text
    name: str = ""
    encoding: str = ""  # that its file was read in
    notes: tuple[str, ...] = ()  # what the reader left out, changed or doubted
    column: str = ""  # of a dataset: the one that the text came from
    columns: tuple[str, ...] = ()  # those that could be chosen
    with_crs: str = field(default="", repr=False)  # the text as saved, if its line ends had CRs

    @property
    def split_by(self) -> Pipeline | None:
        """The pipeline that made the words of `counts`, if they must not be split again."""
        return None

    @property
    def is_from_counts(self) -> bool:
        """Did its file hold counts? A large text is held as counts too, but has an encoding."""
        return self.counts is not None and not (self.split_by and self.encoding)

    @property
    def left_out(self) -> str:
        """If some of its words were left out for lack of memory, the sentences that say so."""
        return " ".join(note for note in self.notes if note.startswith(PARTIAL))

    @property
    def parts(self) -> Mapping[str, int]:
        """Stretches of text, each with how often it occurs."""
        return {self.text: 1} if self.counts is None else self.counts

    @cached_property
    def size(self) -> int:
        """In UTF-8 bytes, counting every repeat."""
        return sum(len(utf8(part)) * count for part, count in self.parts.items())

    @cached_property
    def stored(self) -> int:
        """In UTF-8 bytes, counting each part once."""
        return sum(len(utf8(part)) for part in self.parts)

    @cached_property
    def spaced_words(self) -> int:
        """How many words stand between whitespace, counting every repeat."""
        return sum(_spaced_words(part) * count for part, count in self.parts.items())

    @cached_property
    def digest(self) -> str:
        """Equal for corpora that train alike."""
        digest = hashlib.sha256(b"text" if self.counts is None else b"counts")
        for part, count in self.parts.items():
            digest.update(b"%d %d %b" % (count, len(part), utf8(part)))
        return digest.hexdigest()

    def fitted(self, pipeline: Pipeline) -> Pipeline:
        """In a table of counts, a space before a word is meant, so the pipeline must keep it."""
        if not pipeline.drops_whitespace or pipeline.boundary != "none":
            return pipeline
        if self.split_by:
            leading = self.split_by.boundary == "space"
        else:
            leading = any(word.startswith(" ") for word in self.counts or ())
        return replace(pipeline, boundary="space") if leading else pipeline

    @shared_regex_budget()
    def words(self, pipeline: Pipeline) -> Counter[str]:
        """The distinct words with their counts, in the order in which they first appear."""
        if len(self.text) > LONG_TEXT:
            # In blocks, or the stretches of a gigabyte would all be in memory at once.
            is_one_block = len(self.text) < 2 * BLOCK
            words: Counter[str] = Counter()
            for block in [self.text] if is_one_block else blocks([self.text], pipeline, most=None):
                segments = (text for text, is_special in pipeline.segments(block) if not is_special)
                words.update(pipeline.word_counts(segments))
            return words
        words = Counter()
        for part, count in self.parts.items():
            for segment, is_special in pipeline.segments(part):
                if is_special:
                    continue
                if count == 1:
                    words.update(pipeline.words(segment))  # counts in C
                else:
                    for word in pipeline.words(segment):
                        words[word] += count
        return words

    def counted(self, pipeline: Pipeline) -> "WordCounts":
        return WordCounts(
            counts=self.words(pipeline),
            convention=Convention(pipeline),
            text_size=self.size,
            text_words=self.spaced_words,
            specials=self.special_counts(pipeline),
        )

    def with_counts(self, counts: Mapping[str, int]) -> "Corpus":
        """A part of a table of counts."""
        return Corpus(counts=counts, name=self.name)

    def special_counts(self, pipeline: Pipeline) -> Counter[str]:
        counts: Counter[str] = Counter()
        for part, count in self.parts.items() if pipeline.cut_out else ():
            for segment, is_special in pipeline.segments(part):
                if is_special:
                    counts[segment] += count
        return counts


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WordCounts(Corpus, Mapping[str, int]):
    """The words that one pipeline made of a text, with their counts. They are never split again."""

    convention: Convention
    # What the words alone do not tell about the text.
    text_size: int = 0
    text_words: int = 0
    specials: Mapping[str, int] = field(default_factory=dict)
    had_crs: bool = False

    def __getitem__(self, word: str) -> int:
        if word not in self.parts:  # a Counter would give 0
            raise KeyError(word)
        return self.parts[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __eq__(self, other: object) -> bool:
        is_alike = not isinstance(other, Corpus) or other.split_by == self.split_by
        return isinstance(other, Mapping) and is_alike and dict(self.parts) == dict(other)

    def __repr__(self) -> str:
        return f"<WordCounts: {len(self):,} distinct words of {self.size:,} bytes>"

    @property
    def split_by(self) -> Pipeline:
        return self.convention.pipeline.splitting

    @cached_property
    def size(self) -> int:
        return self.text_size

    @cached_property
    def spaced_words(self) -> int:
        return self.text_words

    @cached_property
    def digest(self) -> str:
        about = self.split_by, self.text_size, self.text_words, dict(self.specials)
        return hashlib.sha256(ascii([super().digest, about]).encode()).hexdigest()

    def counted(self, pipeline: Pipeline) -> "WordCounts":
        own, other = self.split_by, pipeline.splitting
        if own != other:
            made, wanted = _differences(own, other), _differences(other, own)
            raise InputError(
                f"The words of {self.name or 'these counts'} were counted with {made}, and this"
                f" needs {wanted}. Use the settings that they were counted with, or count again."
            )
        return self

    def words(self, pipeline: Pipeline) -> Counter[str]:
        words = self.counted(pipeline).parts
        return words if isinstance(words, Counter) else Counter(words)

    def special_counts(self, pipeline: Pipeline) -> Counter[str]:
        return +Counter(self.specials)

    def with_counts(self, counts: Mapping[str, int]) -> "WordCounts":
        """The totals of its text are taken to shrink as its words do."""
        share = Corpus(counts=counts).size / Corpus(counts=self.parts).size
        return replace(self.scaled(share), counts=counts)

    def scaled(self, share: float) -> "WordCounts":
        """The same words, with the totals of that share of the text."""
        return replace(
            self,
            text_size=round(share * self.text_size),
            text_words=round(share * self.text_words),
            specials={name: round(share * count) for name, count in self.specials.items()},
        )


def _differences(pipeline: Pipeline, other: Pipeline) -> str:
    """Its settings, where the other's differ."""
    if type(pipeline) is not Pipeline:
        return "a tokenizer file's own steps"
    if pipeline.pattern == SUPERWORDS != other.pattern:
        return "SuperBPE's split"
    own = {each.name: getattr(pipeline, each.name) for each in fields(Pipeline)}
    names = [name for name in own if own[name] not in ("", getattr(other, name))]
    return ", ".join(f"{name}={own[name]!r}" for name in names)


def added_up(parts: Iterable[WordCounts], pipeline: Pipeline) -> WordCounts:
    """The counts of their texts, one after another."""
    words: Counter[str] = Counter()
    specials: Counter[str] = Counter()
    size = spaced_words = 0
    for part in parts:
        words.update(part.parts)
        specials.update(part.specials)
        size, spaced_words = size + part.size, spaced_words + part.spaced_words
    return WordCounts(
        counts=words,
        convention=Convention(pipeline),
        text_size=size,
        text_words=spaced_words,
        specials=specials,
    )


CorpusLike = Corpus | str | Mapping[str, int]


def as_corpus(source: CorpusLike, limits: Limits | None = None) -> Corpus:
    """Accept what the trainers accept, and check it."""
    if isinstance(source, str):
        source = Corpus(source)
    elif isinstance(source, Mapping) and not isinstance(source, Corpus):
        counts = {
            word: check_whole(f"The count of {word!r}", count, 0, MAX_COUNT)
            for word, count in source.items()
        }
        source = Corpus(counts={word: count for word, count in counts.items() if count})
    elif not isinstance(source, Corpus):
        raise InputError(
            f"A corpus cannot be a {type(source).__name__}. "
            "Give a str, a {word: count} dictionary, or what read_corpus returns."
        )
    if limits:
        check_size("The corpus", source.stored, limits.corpus_bytes, "Use a part of it.")
    if source.size > 1000 * MAX_COUNT:
        raise InputError("The counts are too large to add up exactly. Divide them all by 1,000.")
    return source
