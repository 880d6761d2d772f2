"""How well a vocabulary fits a text, worked out from the cuts of its distinct words."""

import copy
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
import regex

from bpe_core.base.cuts import Cuts
from bpe_core.base.layout import Ints
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.progress import Progress, silent
from bpe_core.text.alphabet import Alphabet
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

T = TypeVar("T")
RARE = 5  # a token that is used less often than this is rare


@dataclass(frozen=True)
class Measures:
    tokens: int
    bytes_per_token: float
    tokens_per_word: float
    whole_words: float  # shares, from 0 to 1
    unknown: float
    used: float
    rare: float | None  # of the learned tokens, if there are any
    lost: float


class Tally:
    """A corpus as one pipeline splits it, ready to be measured at many vocabulary sizes."""

    def __init__(self, corpus: Corpus, pipeline: Pipeline) -> None:
        self.corpus = corpus
        self.words = corpus.words(pipeline)
        self.counts = np.fromiter(self.words.values(), np.int64)
        self.is_wordlike = np.array([any(map(str.isalnum, word)) for word in self.words], bool)
        self.spaced_words = spaced_words(corpus)
        parts = corpus.parts.items()
        segments = [(*segment, n) for part, n in parts for segment in pipeline.segments(part)]
        self.specials = sum(n for _, is_special, n in segments if is_special)
        self.ink = sum(
            len(_ink(text.encode())) * n for text, is_special, n in segments if not is_special
        )

    def cut(self, tokenizer: WordTokenizer) -> Cuts:
        return Cuts.of([tokenizer.cut(word) for word in self.words])

    def lost(self, tokenizer: WordTokenizer, cuts: Cuts) -> float:
        """`lost_share` of the whole corpus. It is the same at every vocabulary size."""
        kept = np.array([len(_kept(token)) for token in tokenizer.tokens])
        in_tokens = int(cuts.usage(self.counts, tokenizer.vocab_size) @ kept)
        return max(0.0, 1 - in_tokens / self.ink) if self.ink else 0.0

    def measure(self, cuts: Cuts, size: int, alphabet: Alphabet, lost: float) -> Measures:
        unknown = alphabet.unknown
        usage = cuts.usage(self.counts, size)
        tokens = int(usage.sum()) + self.specials
        whole = (cuts.lengths == 1) & (cuts.ids[np.cumsum(cuts.lengths) - 1] != unknown)
        learned = usage[alphabet.size : size - len(alphabet.pipeline.specials)]
        return Measures(
            tokens,
            ratio(self.corpus.size, tokens),
            ratio(tokens, self.spaced_words),
            ratio(self.counts[whole & self.is_wordlike].sum(), self.counts[self.is_wordlike].sum()),
            ratio(usage[unknown] if unknown >= 0 else 0, tokens),
            float(np.mean(usage > 0)),
            float(np.mean(learned < RARE)) if len(learned) else None,
            lost,
        )


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def spaced_words(corpus: Corpus) -> int:
    return sum(len(part.split()) * count for part, count in corpus.parts.items())


def usage(tokenizer: WordTokenizer, words: Mapping[str, int]) -> Ints:
    """How often each token is used in words that are already split."""
    cuts = Cuts.of([tokenizer.cut(word) for word in words])
    return cuts.usage(np.fromiter(words.values(), np.int64), tokenizer.vocab_size)


def measure(tokenizer: WordTokenizer, corpus: Corpus) -> Measures:
    tally = Tally(corpus, tokenizer.pipeline)
    cuts = tally.cut(tokenizer)
    return tally.measure(
        cuts, tokenizer.vocab_size, tokenizer.alphabet, tally.lost(tokenizer, cuts)
    )


def _ink(content: bytes) -> bytes:
    """Bytes, less whitespace, which many tokenizers drop on purpose."""
    return "".join(content.decode(errors="surrogateescape").split()).encode(
        errors="surrogateescape"
    )


def _kept(token: Token) -> bytes:
    return b"" if token.kind == "unknown" else _ink(token.content)


def lost_share(tokenizer: Tokenizer, text: str, ids: Iterable[int]) -> float:
    """The share of the text's bytes that no token holds. One [UNK] can swallow a whole line."""
    return lost_in(tokenizer, Corpus(text), Counter(ids))


def lost_in(
    tokenizer: Tokenizer, corpus: Corpus, counts: Mapping[int, int], *, as_written: bool = False
) -> float:
    """`lost_share` of a corpus, given its `token_counts`.

    With `as_written`, only the same byte keeps a byte, so a capital that is made small is lost.
    """
    kept = _byte_counts((_kept(tokenizer.tokens[id]), times) for id, times in counts.items())
    whole = _byte_counts((_ink(part.encode()), count) for part, count in corpus.parts.items())
    if as_written:
        kept &= whole
    return max(0.0, 1 - kept.total() / whole.total()) if whole else 0.0


def _byte_counts(contents: Iterable[tuple[bytes, int]]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for content, times in contents:
        for byte, count in Counter(content).items():
            counts[byte] += count * times
    return counts


def unknowns(tokenizer: Tokenizer, ids: Iterable[int]) -> int:
    return sum(tokenizer.tokens[id].kind == "unknown" for id in ids)


def unknown_rate(tokenizer: Tokenizer, counts: Counter[int]) -> float:
    unknown = sum(times for id, times in counts.items() if tokenizer.tokens[id].kind == "unknown")
    return ratio(unknown, counts.total())


def tracked(items: Collection[T], progress: Progress) -> Iterator[T]:
    """The items, with about a hundred reports on the way."""
    every = len(items) // 100 + 1
    for done, item in enumerate(items):
        if done % every == 0:
            progress(done / len(items))
        yield item


def stage(progress: Progress, start: float, end: float) -> Progress:
    """For one part of a longer piece of work."""
    return lambda share: progress(start + share * (end - start))


def remembering(tokenizer: Tokenizer) -> Tokenizer:
    """The same tokenizer, but it cuts each distinct word once, however many calls bring it."""
    if not isinstance(tokenizer, WordTokenizer):
        return tokenizer
    twin = copy.copy(tokenizer)
    twin.cut = cache(tokenizer.cut)  # type: ignore[method-assign]
    return twin


@one_time_limit()
def token_counts(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> Counter[int]:
    """How often each id occurs. A text is encoded whole, since a token can span a line end."""
    counts: Counter[int] = Counter()
    for part, count in tracked(corpus.parts.items(), progress):
        for id, times in Counter(tokenizer.encode(part)).items():
            counts[id] += times * count
    return counts


def lines_of(corpus: Corpus) -> Counter[str]:
    """The lines that are not blank, or the words of a table, with how often each occurs."""
    lines: Counter[str] = Counter()
    for part, count in corpus.parts.items():
        for line in filter(str.strip, part.split("\n")):
            lines[line] += count
    return lines


@one_time_limit()
def exact_round_trips(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = silent) -> float:
    """The share of all the lines that decode to exactly themselves."""
    tokenizer, lines = remembering(tokenizer), lines_of(corpus)
    exact = sum(
        count
        for line, count in tracked(lines.items(), progress)
        if tokenizer.decode_bytes(tokenizer.encode(line)) == line.encode()
    )
    return ratio(exact, lines.total())


def entropy(counts: Iterable[int]) -> float:
    """Bits per token, if each were coded by its frequency."""
    shares = np.array([count for count in counts if count], float)
    shares /= shares.sum()
    return float(-(shares @ np.log2(shares)))


def bare(tokens: Iterable[Token]) -> Counter[bytes]:
    """Contents without markers or leading spaces, so that vocabularies can be compared."""
    return Counter(
        t.content.lstrip(b" ") for t in tokens if t.kind == "text" and t.content.strip(b" ")
    )


class TextTotals(NamedTuple):
    tokens: int
    characters: int
    bytes: int
    words: int  # between spaces
    per_word: float
    unknown: int


def text_totals(tokenizer: Tokenizer, text: str, ids: Sequence[int]) -> TextTotals:
    words = len(text.split())
    return TextTotals(
        len(ids),
        len(text),
        len(text.encode()),
        words,
        ratio(len(ids), words),
        unknowns(tokenizer, ids),
    )


def whole_words(text: str) -> list[str]:
    return regex.findall(r"[\w\pM]+|\S", text)


def words_under(pipeline: Pipeline, text: str, *, specials: bool = True) -> list[str]:
    """Whole words, with the help that a tokenizer has: its normaliser and its special tokens."""
    words = []
    for part, is_special in pipeline.segments(text, specials=specials):
        words += [part] if is_special else whole_words(pipeline.normalised(part))
    return words


def known_words(corpus: Corpus) -> set[str]:
    """What a vocabulary of whole words would hold."""
    return {word for part in corpus.parts for word in whole_words(part)}
