"""The measuring engine. Every figure is worked out from how often each token is used.

It takes any tokenizer, ours or loaded, and serves the pages and the API alike.
"""

import copy
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
import regex

from bpe_core.algorithms.run import EncodedWords, Ints
from bpe_core.algorithms.tokenizer import (
    Tokenizer,
    WordTokenizer,
    check_tokenizer,
    without_garbage_collection,
)
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress, silent, stage, tracked
from bpe_core.text.corpus import Corpus, CorpusLike, as_corpus
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

_ODD_GAP = re.compile(r"\s{2,}|[^\S ]")  # any but one space
RARE = 5  # a token that is used less often than this is rare
# The scripts that put no spaces between words, as the inside of a regex's [ ].
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"


@dataclass(frozen=True)
class Measures:
    """docs/measures.md defines each figure."""

    vocab_size: int
    tokens: int
    bytes_per_token: float
    tokens_per_word: float
    unknown_rate: float  # this and the rest are shares, from 0 to 1
    used: float
    lost: float
    lost_ignoring_case: float
    # These two need the pipeline's words and its alphabet, which another tool's file may not show.
    whole_words: float | None = None
    rare: float | None = None  # None too if nothing was learned


@dataclass(frozen=True)
class Measurement:
    """The figures that the API gives."""

    vocab_size: int
    tokens: int
    bytes_per_token: float
    tokens_per_word: float
    unknown_rate: float
    round_trips: float
    lost: float

    @staticmethod
    def of(measures: Measures, round_trips: float) -> "Measurement":
        shared = vars(measures).keys() & Measurement.__dataclass_fields__
        figures = {name: getattr(measures, name) for name in shared}
        return Measurement(round_trips=round_trips, **figures)

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={rounded(value)}" for name, value in asdict(self).items())
        return f"Measurement({figures})"


def rounded(value: float) -> str:
    """Four figures, unless that would turn "nearly all" into "all"."""
    is_exact = isinstance(value, int) or 0.9999 < value < 1
    return str(value) if is_exact else f"{value:.4g}"


def measure(tokenizer: Tokenizer, corpus: CorpusLike) -> Measurement:
    """How well a tokenizer fits all of a text, or of a table of word counts."""
    check_tokenizer(tokenizer, "cannot be measured")
    return measure_with_round_trips(tokenizer, as_corpus(corpus))


@shared_regex_budget()
@without_garbage_collection()
def measure_with_round_trips(
    tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent, limits: Limits = LIBRARY
) -> Measurement:
    check_measurable(tokenizer, corpus, limits)
    if not tokenizer.is_lossless:  # then each line is encoded too
        tokenizer = with_word_cache(tokenizer)
    measures = measure_corpus(tokenizer, corpus, stage(progress, 0, 0.3))
    return Measurement.of(measures, exact_round_trips(tokenizer, corpus, stage(progress, 0.3, 1)))


def check_measurable(tokenizer: Tokenizer, corpus: Corpus, limits: Limits) -> None:
    if not corpus.spaced_words:
        raise InputError("The corpus has no words to measure. Give some text.")
    # With no split the text is one word, and encoding it takes as much memory as training on it.
    is_unsplit = isinstance(tokenizer, WordTokenizer) and tokenizer.pipeline.split == "none"
    if is_unsplit and len(corpus.text) > limits.symbols:
        raise InputError(
            f"This tokenizer does not split text into words, so it can be measured on at most"
            f" {limits.symbols:,} characters, and the corpus has {len(corpus.text):,}."
            " Use a part of it."
        )


@shared_regex_budget()
def measure_corpus(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> Measures:
    tokenizer = _for_counts(tokenizer, corpus)
    if isinstance(tokenizer, WordTokenizer):
        tally = Tally(corpus, tokenizer.pipeline)
        return tally.measure(tokenizer, EncodedWords.of(tokenizer.encode_words(tally.words)))

    # A text is encoded whole, since a token can span a line end.
    usage = np.zeros(tokenizer.vocab_size, np.int64)
    for part, count in tracked(corpus.parts.items(), progress):
        np.add.at(usage, np.fromiter(tokenizer.encode(part), np.int64), count)
    return _measures(tokenizer, corpus, usage)


def _for_counts(tokenizer: Tokenizer, corpus: Corpus) -> Tokenizer:
    """A library would split counted words again. If they are its own words, its replay does not."""
    encoder = tokenizer.replay_encoder if corpus.split_by else None
    return encoder if encoder and encoder.pipeline.splitting == corpus.split_by else tokenizer


def _measures(
    tokenizer: Tokenizer, corpus: Corpus, usage: Ints, like: Measures | None = None
) -> Measures:
    """`like` holds the figures at another vocabulary size, where the same text is lost."""
    tokens = int(usage.sum())
    unknown = [id for id in tokenizer.unknown_ids if id < len(usage)]
    if like is not None:
        lost, lost_ignoring_case = like.lost, like.lost_ignoring_case
    elif tokenizer.is_lossless:
        lost = lost_ignoring_case = 0.0
    else:
        ids = np.flatnonzero(usage)
        kept = _kept_bytes(tokenizer, zip(ids.tolist(), usage[ids].tolist(), strict=True))
        lost, lost_ignoring_case = _losses(corpus.parts, kept, lost_spaces(tokenizer, corpus))
    return Measures(
        vocab_size=len(usage),
        tokens=tokens,
        bytes_per_token=ratio(corpus.size, tokens),
        tokens_per_word=ratio(tokens, corpus.spaced_words),
        unknown_rate=ratio(usage[unknown].sum(), tokens),
        used=float(np.mean(usage > 0)),
        lost=lost,
        lost_ignoring_case=lost_ignoring_case,
    )


class Tally:
    """A corpus as one pipeline splits it. Each distinct word then needs encoding only once."""

    def __init__(
        self, corpus: Corpus, pipeline: Pipeline, words: Counter[str] | None = None
    ) -> None:
        self.corpus = corpus
        self.words = words or corpus.words(pipeline.for_counting)
        self.counts = np.fromiter(self.words.values(), np.int64)
        self.is_wordlike = np.array([any(map(str.isalnum, word)) for word in self.words], bool)
        self.specials = corpus.special_counts(pipeline.for_counting)

    def measure(
        self,
        tokenizer: WordTokenizer,
        encoded: EncodedWords,
        size: int | None = None,
        like: Measures | None = None,
    ) -> Measures:
        """The words may be `encoded` at another `size` of the same run, given the tokenizer's own
        figures as `like`."""
        size = size or tokenizer.vocab_size
        usage = encoded.usage(self.counts, size)
        appended = tokenizer.vocab_size - tokenizer.first_appended  # they are last at every size
        for name, count in self.specials.items():
            id = tokenizer.special_id(name)
            usage[id if id < tokenizer.first_appended else id - tokenizer.vocab_size] += count

        last_ids = encoded.ids[np.cumsum(encoded.lengths) - 1]
        is_whole = (encoded.lengths == 1) & (last_ids != tokenizer.alphabet.unknown)
        wordlike = self.counts * self.is_wordlike
        learned = usage[tokenizer.alphabet.size : size - appended]
        return replace(
            _measures(tokenizer, self.corpus, usage, like),
            whole_words=ratio(wordlike[is_whole].sum(), wordlike.sum()),
            rare=float(np.mean(learned < RARE)) if len(learned) else None,
        )


def lost_ignoring_case(tokenizer: Tokenizer, text: str, ids: Iterable[int]) -> float:
    """That figure of `Measures`, for a text that is already encoded."""
    if tokenizer.is_lossless:
        return 0.0
    return _losses({text: 1}, _kept_bytes(tokenizer, Counter(ids).items()))[1]


def lost_spaces(tokenizer: Tokenizer, corpus: Corpus) -> int:
    """How many spaces and indents decoding does not give back. Line ends may become one space."""
    gaps = Counter(_ODD_GAP.findall(corpus.text))
    gaps[" "] = max(corpus.spaced_words - 1 - gaps.total(), 0) if corpus.text else 0
    letter = regex.search(r"\pL", corpus.text[:999])
    word = letter[0] if letter else "a"  # the text's own if possible: it may know no "a"
    lost = 0
    for gap, times in (+gaps).items():
        wanted = len(gap.replace("\r", "").replace("\n", ""))
        if wanted < len(gap):
            wanted += 1  # for all its line ends
        back = tokenizer.decode(tokenizer.encode(word + gap + word)).strip()
        lost += times * max(wanted - sum(map(str.isspace, back)), 0)
    return lost


def _losses(parts: Mapping[str, int], kept: Ints, spaces: int = 0) -> tuple[float, float]:
    """The share of a text's bytes that no token holds: as written, and ignoring case.

    Each byte value is counted by itself. Totals would let text that grows hide text that is lost.
    Lost `spaces` count in the first share only: the second is for tokenizers that are split alike.
    """

    def missing(texts: Iterable[str], more: int = 0) -> float:
        counts = parts.values()
        whole = _byte_counts(zip(map(str.encode, texts), counts, strict=True))
        return ratio(np.maximum(whole - kept, 0).sum() + more, whole.sum() + more)

    lost = missing(parts, spaces)
    if not lost:
        return 0.0, 0.0
    # A tokenizer that lowercases may also take letters apart: é into e and its accent.
    lowered = [part.lower() for part in parts]
    taken_apart = [unicodedata.normalize("NFD", part) for part in lowered]
    return lost, min(missing(parts), missing(lowered), missing(taken_apart))


def _kept_bytes(tokenizer: Tokenizer, usage: Iterable[tuple[int, int]]) -> Ints:
    used = ((tokenizer.tokens[id], times) for id, times in usage)
    return _byte_counts((token.content, times) for token, times in used if token.kind != "unknown")


def _byte_counts(contents: Iterable[tuple[bytes, int]]) -> Ints:
    """How often each byte value occurs, but for whitespace, which many tokenizers drop."""
    by_times: dict[int, list[bytes]] = {}
    for content, times in contents:
        by_times.setdefault(times, []).append(content)
    counts = np.zeros(256, np.int64)
    for times, group in by_times.items():
        data = strip_whitespace(b" ".join(group))
        counts += times * np.bincount(np.frombuffer(data, np.uint8), minlength=256)
    return counts


def strip_whitespace(content: bytes) -> bytes:
    words = content.decode(errors="surrogateescape").split()
    return "".join(words).encode(errors="surrogateescape")


@shared_regex_budget()
def exact_round_trips(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> float:
    """The share of all the lines that decode to exactly themselves."""
    if tokenizer.is_lossless:
        return 1.0
    if corpus.split_by and isinstance(encoder := _for_counts(tokenizer, corpus), WordTokenizer):
        # Its words are split already, so only an unknown token can change one.
        words, unknown = corpus.words(encoder.pipeline), encoder.alphabet.unknown
        known = (
            n for w, n in words.items() if unknown < 0 or unknown not in encoder.encode_word(w)
        )
        return ratio(sum(known), words.total())
    tokenizer, lines = with_word_cache(tokenizer), lines_of(corpus)
    exact = sum(
        count
        for line, count in tracked(lines.items(), progress)
        if tokenizer.decode_bytes(tokenizer.encode(line)) == line.encode()
    )
    return ratio(exact, lines.total())


def occurrences(corpus: Corpus, find: Callable[[str], Iterable[str]]) -> Counter[str]:
    """What `find` finds in a text, or in the words of a table, with how often each occurs."""
    if corpus.counts is None:
        return Counter(find(corpus.text))
    found: Counter[str] = Counter()
    for word, count in corpus.counts.items():
        for each in find(word):
            found[each] += count
    return found


def lines_of(corpus: Corpus) -> Counter[str]:
    """The lines that are not blank, or the words of a table."""
    return occurrences(corpus, lambda text: filter(str.strip, text.split("\n")))


def blocks_of(text: str) -> list[str]:
    """About 50 blocks, or more in a long text. A block ends with its word."""
    length = min(max(len(text) // 50, 1), 2_000)
    return regex.findall(rf"(?s).{{1,{length}}}\S{{0,30}}", text)


def is_unspaced(corpus: Corpus) -> bool:
    """Is it running text with over a third of its letters in scripts that have no spaces?"""
    sample = corpus.text[:: len(corpus.text) // 5_000 + 1]
    letters = "".join(regex.findall(r"[\pL\pM]+", sample))
    return len(regex.findall(f"[{UNSPACED}]", letters)) > len(letters) / 3


class Length(NamedTuple):
    """A corpus's length in words, or in characters where spaces do not show the words."""

    units: int
    unit: str

    @staticmethod
    def of(corpus: Corpus) -> "Length":
        if is_unspaced(corpus):
            return Length(len(corpus.text), "character")
        return Length(corpus.spaced_words, "word")


AnyTokenizer = TypeVar("AnyTokenizer", bound=Tokenizer)


def with_word_cache(tokenizer: AnyTokenizer) -> AnyTokenizer:
    """The same tokenizer, but it encodes each distinct word once, however many calls bring it."""
    if not isinstance(tokenizer, WordTokenizer) or "encode_words" in vars(tokenizer):
        return tokenizer
    known: dict[str, list[int]] = {}

    def encode_words(words: Collection[str]) -> list[list[int]]:
        if new := [word for word in words if word not in known]:
            known.update(zip(new, tokenizer.encode_words(new), strict=True))
        return [known[word] for word in words]

    cached = copy.copy(tokenizer)
    cached.encode_words = encode_words  # type: ignore[method-assign]
    return cached


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def usage(tokenizer: WordTokenizer, words: Mapping[str, int]) -> Ints:
    """How often each token is used in words that are already split."""
    encoded = EncodedWords.of(tokenizer.encode_words(words))
    return encoded.usage(np.fromiter(words.values(), np.int64), tokenizer.vocab_size)


def unknowns(tokenizer: Tokenizer, ids: Iterable[int]) -> int:
    return sum(tokenizer.tokens[id].kind == "unknown" for id in ids)


def entropy(counts: Iterable[int]) -> float:
    """Bits per token, if each were coded by its frequency."""
    shares = np.array([count for count in counts if count], float)
    shares /= shares.sum()
    return float(-(shares @ np.log2(shares)))


def bare_contents(tokens: Iterable[Token]) -> Counter[bytes]:
    """Contents without markers or leading spaces, so that vocabularies can be compared."""
    return Counter(
        t.content.lstrip(b" ") for t in tokens if t.kind == "text" and t.content.strip(b" ")
    )


class TextTotals(NamedTuple):
    tokens: int
    characters: int
    bytes: int
    words: int  # between spaces
    length: Length
    unknown: int


def text_totals(tokenizer: Tokenizer, text: str, ids: Sequence[int]) -> TextTotals:
    words, length = len(text.split()), Length.of(Corpus(text))
    return TextTotals(
        len(ids), len(text), len(text.encode()), words, length, unknowns(tokenizer, ids)
    )
