"""Calling a trainer on one text, and holding its result against the convention's."""

import time
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bpe_core.algorithms.bpe import BPERun
from bpe_core.checker.encoder_mistakes import special_token
from bpe_core.checker.encoders import tokens_of
from bpe_core.display.markup import plural
from bpe_core.errors import InputError
from bpe_core.student_code.calling import Call, Outcome, Trainer
from bpe_core.student_code.shapes import Shape
from bpe_core.student_lists.ids import read_vocabulary
from bpe_core.student_lists.merges import saved_vocabulary
from bpe_core.student_lists.spelling import MergeList, TokenPair, best_reading
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED
from bpe_core.text.token import Token

LONG_TEXT = 100_000  # characters, for each of which a call gets its time limit again
UNCOUNTED = 7  # tokens such as [PAD] or a line end, which a trainer of characters may count
# Under every convention its first merge is a + b, but only if the words' counts are heeded.
PROBE = "xabx xabx yaby yaby wcdw vcdv ucdu"
Problem = Literal["raised", "hung", "unreadable", "differs", "length", "vocabulary"]


class Failure(NamedTuple):
    problem: Problem
    text: str
    size: int  # as the trainer was given it
    asked: int  # merges
    vocab_size: int
    right: list[TokenPair]
    detail: str  # the error, or what was returned in place of merges
    mine: MergeList | None


@dataclass
class Caller:
    trainer: Trainer
    folder: Path
    time_limit: float
    calls: int = 0
    slowest: float = 0  # of the calls that ended, in seconds
    has_hung: bool = False

    def saved(self, text: str) -> str:
        self.calls += 1
        path = self.folder / f"corpus-{self.calls}.txt"  # a new name, in case the code caches
        path.write_bytes(text.encode())
        return str(path)

    def call(self, arguments: tuple[Any, ...], merges: int, length: int) -> Outcome:
        # Once the code is known to hang, waiting in full each time would use the budget up.
        limit = min(self.time_limit, max(10 * self.slowest, 1) if self.has_hung else 10**6)
        seconds, start = limit * (1 + length / LONG_TEXT), time.monotonic()
        outcome = self.trainer(Call(arguments, merges, seconds))
        if outcome.kind == "hung":
            self.has_hung = True
            return Outcome("hung", f"It did not finish in {seconds:.3g} seconds, and was stopped.")
        self.slowest = max(self.slowest, time.monotonic() - start)
        return outcome


@dataclass(frozen=True)
class Tester:
    caller: Caller
    convention: Convention
    shape: Shape
    has_vocabulary: bool  # so that whatever is returned with the merges must be one
    marker: str = ""  # that it puts at the end of a word, if that is known

    def right(self, text: str) -> tuple[BPERun, list[TokenPair]]:
        run = BPERun(Corpus(text), self.convention)
        run.train(1_000)
        return run, [(run.tokens[left], run.tokens[right]) for left, right in run.pairs]

    def _call(self, text: str, run: BPERun, asked: int) -> tuple[int, Outcome]:
        shape, pipeline = self.shape, self.convention.pipeline
        left_out = 0 if shape.takes_specials else len(pipeline.specials)
        size = asked if shape.by_merges else run.size_at(asked) - left_out
        first = shape.first_argument(text, self.caller.saved(text), pipeline)
        specials = [list(pipeline.specials)] if shape.takes_specials else []
        return size, self.caller.call((first, size, *specials), asked, len(text))

    def probed(self, is_only_form: bool) -> Iterator["Tester"]:
        """Itself, knowing where the merges are in its result, if it can be called in this way."""
        run, every = self.right(PROBE)
        kind, value, _ = self._call(PROBE, run, min(len(every), UNCOUNTED + 1))[1]
        if kind != "returned":
            return
        parts = dict(enumerate(value)) if isinstance(value, tuple) else {}
        for part, result in ({None: value} | parts).items():
            try:
                mine = best_reading(result, PROBE, run.pipeline)
            except InputError:
                continue
            if is_only_form or [t.content for t in mine.under(run.pipeline)[0]] == [b"a", b"b"]:
                yield replace(self, shape=self.shape._replace(part=part), marker=mine.marker)
                return

    def fails(self, text: str, share: float) -> Failure | None:
        """`share` of the merges that the text has are asked for."""
        pipeline = self.convention.pipeline
        if pipeline.boundary in END_MARKED:  # no trainer can tell a typed _ from its own marker
            text = text.replace(self.marker or pipeline.end_marker, "")
        if not Corpus(text).words(pipeline):
            return None
        run, every = self.right(text)
        # A trainer of characters that counts fewer first tokens than we do makes more merges.
        is_exact = pipeline.alphabet == "bytes" or self.shape.by_merges
        more = 0 if is_exact else run.smallest_size - len(set("".join(run.words)) - {" "})
        if (asked := int((len(every) - more) * share)) < 1:
            return None
        size, (kind, value, printed) = self._call(text, run, asked)

        def failure(problem: Problem, detail: str = "", mine: MergeList | None = None) -> Failure:
            vocab_size, right = run.size_at(asked), every[:asked]
            return Failure(problem, text, size, asked, vocab_size, right, detail, mine)

        if kind == "hung":
            return failure("hung", str(value))
        if kind == "raised":
            return failure("raised", f"It failed:\n{value}".rstrip())
        if self.shape.part is not None and isinstance(value, tuple) and value[self.shape.part :]:
            value = value[self.shape.part]
        try:
            mine = None if _is_empty(value) else best_reading(value, text, pipeline, "Its result")
        except InputError as error:
            hint = " It printed something, but it must return its merges." * bool(printed)
            return failure("unreadable", f"{error}{hint}")

        merges = mine.under(pipeline) if mine else []
        if merges[: len(every)] != every[: len(merges)]:
            return failure("differs", mine=mine)
        if not asked - (0 if is_exact else UNCOUNTED) <= len(merges) <= asked + more:
            should = f"{'' if is_exact else 'about '}{asked:,}"
            said = f"It made {plural(len(merges), 'merge')}, and should make {should}."
            return failure("length", said, mine)
        vocab = saved_vocabulary(value) if mine else None
        # A textbook's "vocab" is its words, so in that shape only one of ids is a vocabulary.
        has_ids = isinstance(vocab, Mapping) and all(isinstance(key, int) for key in vocab)
        is_checked = vocab is not None and (self.has_vocabulary or has_ids)
        if mine and is_checked and (fault := self._fault_in(vocab, mine, run)):
            return failure("vocabulary", f"Its merges are right, but its vocabulary {fault}.")
        return None

    def _fault_in(self, vocab: object, mine: MergeList, run: BPERun) -> str:
        pipeline = run.pipeline
        try:
            ids, spellings = read_vocabulary(vocab)
            held = set(tokens_of(spellings, mine, pipeline))
        except InputError:
            return "is no dictionary of ids and their tokens" if vocab else "is empty"
        if len(set(ids)) < len(ids):
            return "gives one id to two tokens"
        alphabet: Sequence[Token] = run.tokens[:256]
        if pipeline.alphabet == "characters":
            symbols = run.tokenizer(0).alphabet.symbols
            alphabet = [run.tokens[id] for word in run.words for id in symbols(word)]
        specials = pipeline.specials if self.shape.takes_specials else ()
        needed = [*alphabet, *(left.join(right) for left, right in mine.under(pipeline))]
        needed += map(special_token, specials)
        if lacking := next((token for token in needed if token not in held), None):
            return f"lacks the token {lacking.content!r}"
        is_larger = self.shape.is_usual and pipeline.alphabet == "bytes" and len(ids) > len(needed)
        return f"has {len(ids):,} tokens, and should have {len(needed):,}" if is_larger else ""


def _is_empty(value: object) -> bool:
    """No merges at all, which is a wrong number of them, and no fault of form."""
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], Mapping):
        value = value[1]
    if isinstance(value, bytes):
        value = value.strip(b"[] \r\n")
    return isinstance(value, Sized) and not len(value)
