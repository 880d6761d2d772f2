"""A corpus is running text or a table of word counts. Training sees only its distinct words."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bpe_core.errors import InputError, check_size, check_whole, utf8
from bpe_core.limits import MAX_CORPUS_BYTES, MAX_COUNT
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.pipeline import Pipeline

LONG_TEXT = 100_000  # characters; in less, too few words come again to be worth looking for


@dataclass(frozen=True)
class Corpus:
    text: str = field(default="", repr=False)
    counts: Mapping[str, int] | None = field(default=None, repr=False)  # None for running text
    name: str = ""
    encoding: str = ""  # that its file was read in
    notes: tuple[str, ...] = ()  # what the reader left out, changed or doubted
    column: str = ""  # of a dataset: the one that the text came from
    columns: tuple[str, ...] = ()  # those that could be chosen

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
    def digest(self) -> str:
        """Equal for corpora that train alike."""
        digest = hashlib.sha256(b"text" if self.counts is None else b"counts")
        for part, count in self.parts.items():
            digest.update(b"%d %d %b" % (count, len(part), utf8(part)))
        return digest.hexdigest()

    def fitted(self, pipeline: Pipeline) -> Pipeline:
        """In a table of counts, a space before a word is meant, so the pipeline must keep it."""
        leading = any(word.startswith(" ") for word in self.counts or ())
        drops_it = pipeline.drops_whitespace and pipeline.boundary == "none"
        return replace(pipeline, boundary="space") if leading and drops_it else pipeline

    @one_time_limit()
    def words(self, pipeline: Pipeline) -> Counter[str]:
        """The distinct words with their counts, in the order in which they first appear."""
        words: Counter[str] = Counter()
        for part, count in self.parts.items():
            for segment, is_special in pipeline.segments(part):
                if is_special:
                    continue
                if count == 1 and len(segment) > LONG_TEXT:
                    words.update(pipeline.word_counts(segment))
                elif count == 1:
                    words.update(pipeline.words(segment))  # counts in C
                else:
                    for word in pipeline.words(segment):
                        words[word] += count
        return words


def as_corpus(source: Corpus | str | Mapping[str, int]) -> Corpus:
    """Accept what the trainers accept, and check it."""
    if isinstance(source, str):
        source = Corpus(source)
    elif isinstance(source, Mapping):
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
    check_size("The corpus", source.stored, MAX_CORPUS_BYTES, "Use a part of it.")
    if source.size > 1000 * MAX_COUNT:
        raise InputError("The counts are too large to add up exactly. Divide them all by 1,000.")
    return source
