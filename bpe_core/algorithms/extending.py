"""Going on with BPE from a tokenizer that exists (Purason et al. 2025).

Only the start differs from ordinary training: a word begins as the base's tokens, and not as
single symbols. The loop, the chain and the history are those of merging.py.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np
import regex

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.run import EncodeAtSize, Run
from bpe_core.algorithms.tokenizer import Tokenizer, check_tokenizer, without_garbage_collection
from bpe_core.algorithms.training import where_to_stop
from bpe_core.errors import InputError, check_whole
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import Convention, Segmented, TieKey
from bpe_core.text.corpus import Corpus, CorpusLike, WordCounts, as_corpus
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Pair

TIES = "smallest-ids"


class ExtendedRun(BPERun):
    """`tokens` holds the base's, and then one for each merge. `id_of` gives their real ids."""

    def __init__(
        self,
        base: Tokenizer,
        corpus: Corpus,
        ties: str,
        min_count: int,
        limits: Limits,
        characters: Mapping[str, int],
    ) -> None:
        """`characters`, which have their counts, become tokens before the first merge."""
        self.base, self.characters = base, characters
        self.grown = base.with_characters([*characters]) if characters else base
        self.start = bpe_of(self.grown)
        pipeline = self.start.pipeline
        room = replace(limits, vocab_size=base.vocab_size + limits.vocab_size)
        convention = Convention(pipeline, ties, min_count)
        super().__init__(with_specials(corpus, pipeline), convention, room, self.start)
        self._check_spelling()

    def _check_spelling(self) -> None:
        """A base writes a character that it lacks as [UNK], or leaves it out."""
        kept = np.array([len(t.content) * (t.kind != "unknown") for t in self.tokens] + [0])
        if kept[self.layout.symbols].sum() == len("".join(self.words).encode()):
            return
        spell = self.start.encode_word
        for word in self.words:
            if kept[spell(word)].sum() < len(word.encode()):
                lacked = [c for c in word if kept[spell(c)].sum() < len(c.encode())]
                raise InputError(
                    f"The base tokenizer cannot spell {word[:30]!r}: it has no token for"
                    f" {(lacked or word)[0]!r}, and a merge only joins tokens. Choose a base with"
                    " all 256 bytes, such as GPT-2, or take such characters out of the corpus."
                )

    @property
    def base_length(self) -> int:
        """Of the corpus, in the base's tokens."""
        saved = (count * (len(each.encode()) - 1) for each, count in self.characters.items())
        return self.lengths[0] + sum(saved)

    @property
    def tie_key(self) -> TieKey:
        return self._real_ids if self.convention.ties == "smallest-ids" else super().tie_key

    def _real_ids(self, chain: Segmented, pair: Pair) -> tuple[int, ...]:
        first_new, old_id = self.smallest_size, self.start.ids.get
        return tuple(id if id < first_new else old_id(chain.tokens[id], id) for id in pair)

    @cached_property
    def made(self) -> list[int]:
        """The id that each merge makes. If the base has the token but cannot reach it, it keeps
        its id, and the vocabulary does not grow."""
        made, next_id = [], self.smallest_size
        for token in self.tokens[self.smallest_size :]:
            made.append(self.start.ids.get(token, next_id))
            if made[-1] == next_id:
                next_id += 1
        return made

    def id_of(self, place: int) -> int:
        return place if place < self.smallest_size else self.made[place - self.smallest_size]

    @cached_property
    def _sizes(self) -> list[int]:
        is_new = (int(id >= self.smallest_size) for id in self.made)
        return list(accumulate(is_new, initial=self.smallest_size))

    def size_at(self, step: int) -> int:
        return self._sizes[step]

    def step_at(self, vocab_size: int) -> int:
        return min(bisect_left(self._sizes, vocab_size), self.last_step)

    def new_merges(self, step: int) -> dict[Pair, int]:
        pairs = ((self.id_of(left), self.id_of(right)) for left, right in self.pairs[:step])
        return dict(zip(pairs, self.made, strict=False))

    def encoder(self, step: int) -> BPETokenizer:
        """The tokenizer in our own encoder, which is quick to make and can show its working."""
        return self.start.with_merges(self.new_merges(step))

    def sized(self, vocab_size: int) -> BPETokenizer:
        return self.encoder(self.step_at(vocab_size))

    def tokenizer(self, step: int | None = None) -> Tokenizer:  # type: ignore[override]
        """The same kind of tokenizer as the base. At step 0 it has only the new characters."""
        step = self.last_step if step is None else check_whole("step", step, 0, self.last_step)
        return self.grown.with_merges(self.new_merges(step)) if step else self.grown

    def replaced(self, step: int | None = None) -> dict[int, list[int]]:
        """Each new id, with the base's ids that it stands for."""
        old_size, fallback = self.base.vocab_size, self.start.alphabet.fallback
        spelled = ([fallback[byte] for byte in each.encode()] for each in self.characters)
        found = dict(enumerate(spelled, old_size))
        for pair, id in zip(self.pairs[:step], self.made, strict=False):
            halves = map(self.id_of, pair)
            found[id] = [old for half in halves for old in found.get(half, [half])]
        return {id: olds for id, olds in found.items() if id >= old_size}

    def encoder_by_size(self, word_lists: Sequence[Mapping[str, int]]) -> EncodeAtSize:
        if self._sizes[-1] < len(self.tokens):  # a token that is reached now may wake old merges
            return Run.encoder_by_size(self, word_lists)
        return super().encoder_by_size(word_lists)


def bpe_of(base: Tokenizer) -> BPETokenizer:
    check_tokenizer(base, "cannot be extended")
    if not isinstance(encoder := base.replay_encoder, BPETokenizer):
        raise InputError(
            f"This tokenizer is {base.algorithm}, which has no list of merges to go on from. Choose"
            f" a BPE tokenizer, such as GPT-2's, or train {base.algorithm} again with the new text."
        )
    return encoder


def with_specials(corpus: Corpus, pipeline: Pipeline) -> Corpus:
    """Counts need not have known of a special token, if it was plainly not in their text."""
    if not isinstance(corpus, WordCounts):
        return corpus
    counted, wanted = corpus.split_by, pipeline.splitting
    if replace(counted, specials=wanted.specials) != wanted or corpus.specials:
        return corpus
    text = "".join(corpus)
    for special in set(wanted.specials) - set(counted.specials):
        if max(regex.findall(r"\pL+", counted.normalised(special)), key=len, default="") in text:
            return corpus
    return replace(corpus, convention=Convention(wanted))


def lacking_characters(base: Tokenizer, corpus: Corpus) -> Counter[str]:
    """Those that the base spells in several fallback bytes, which no merge may join."""
    start, lacking = bpe_of(base), Counter[str]()
    alphabet, pipeline = start.alphabet, start.pipeline
    if alphabet.fallback and pipeline.boundary != "glued":
        words = with_specials(corpus, pipeline).words(pipeline.for_counting)
        wide = {each for each in set("".join(words)) if not each.isascii()}
        wide = {c for c in wide if start.tokens[alphabet.symbols(c)[0]].kind == "fallback"}
        for word, count in words.items():
            for character in filter(wide.__contains__, word):
                lacking[character] += count
    return lacking


def under_split(base: Tokenizer, split: str | None) -> Tokenizer:
    encoder = bpe_of(base)
    if split is None:
        return base
    if split != "superwords":
        raise InputError(
            f"There is no split {split!r} to extend with. Leave it out to keep the base's own,"
            ' or give "superwords".'
        )
    if encoder.pipeline.boundary in END_MARKED or any(t.continues for t in encoder.tokens):
        raise InputError(
            "This tokenizer marks where each word ends or goes on, so its tokens cannot cross"
            " spaces. Choose a base that keeps its spaces, such as GPT-2."
        )
    return base.with_superwords()


@without_garbage_collection()
def extend(
    base: Tokenizer,
    corpus: Corpus,
    merges: int,
    split: str | None = None,
    limits: Limits = LIBRARY,
    progress: Progress = silent,
    *,
    size: int | None = None,
    ties: str = TIES,
    min_count: int = 1,
) -> ExtendedRun:
    """Make `merges` merges, or enough for a vocabulary of `size`."""
    base = under_split(base, split)
    if size is not None and size <= base.vocab_size:
        raise InputError(
            f"The base has {base.vocab_size:,} tokens, and all of them stay, so a vocabulary"
            f" of {size:,} adds nothing. Give the size that it should grow to."
        )
    room = limits.vocab_size if merges else 0  # for characters, which do not count as merges
    if size is not None:
        room = size - base.vocab_size
    commonest = lacking_characters(base, corpus).most_common(room)
    characters = {character: count for character, count in commonest if count >= min_count}
    merges = merges if size is None else room - len(characters)
    while True:
        run = ExtendedRun(base, corpus, ties, min_count, limits, characters)
        run.train(merges, progress=progress)
        missing = 0 if size is None else size - run.sizes[-1]  # some merges made no new token
        if not missing or run.last_step < merges:
            return run
        merges += missing


def extend_bpe(
    base: Tokenizer,
    corpus: CorpusLike,
    merges: int | None = None,
    *,
    vocab_size: int | None = None,
    split: str | None = None,
    ties: str = TIES,
    min_count: int = 1,
) -> ExtendedRun:
    """Go on from any BPE tokenizer. Its ids, merges and special tokens all stay.

    A character that the base spells in fallback bytes becomes a token first. With
    `split="superwords"`, tokens may cross spaces, as in the second stage of SuperBPE.

    >>> from bpe_core import train_bpe
    >>> base = train_bpe({"low": 5, "lot": 2}, merges=1).tokenizer()
    >>> extend_bpe(base, {"lot": 3}, merges=1).merges
    [Merge(left='lo', right='t', count=3)]
    """
    merges, size = where_to_stop(merges, vocab_size)
    merges = LIBRARY.vocab_size if merges is None else merges
    corpus = as_corpus(corpus)
    run = extend(base, corpus, merges, split, size=size, ties=ties, min_count=min_count)
    return run.with_text(corpus)


def appended(
    base: Tokenizer, corpus: Corpus, merges: int, limits: Limits = LIBRARY
) -> BPETokenizer:
    """The naive way: train apart from the base, and append the merges that make new tokens.

    The base's own merges run first, so they often take a part that a new merge needs.
    """
    start = bpe_of(base)
    apart = start.until(0)
    size, tried = start.vocab_size + merges, merges
    while True:
        tried *= 2
        run = extend(apart, corpus, tried, limits=limits)
        if run.sizes[-1] >= size or run.last_step < tried:
            learned = run.new_merges(run.step_at(size)).items()
            return start.with_merges({pair: id for pair, id in learned if id >= start.vocab_size})
