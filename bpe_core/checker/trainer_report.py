"""What the search found out about a trainer, and the report that says it."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bpe_core.checker.outcomes import Result
from bpe_core.checker.report import Check
from bpe_core.checker.tester import Failure
from bpe_core.checker.traps import Trap
from bpe_core.display.links import link
from bpe_core.display.markup import listed_text, plural
from bpe_core.student_code.shapes import Shape
from bpe_core.student_lists.spelling import TokenPair
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token

SHOWN = 300  # characters of a text that the report prints
_LENGTH_CAUSES = {
    "min-count": "A minimum count of 2 gives your merges: it stops when no pair occurs twice."
    " If your assignment asks for that, check with --min-count 2, or min_count=2.",
    "size": "On a larger text it is out by just as many. A vocabulary size counts the tokens that"
    " are there before any merge, special tokens included.",
}


@dataclass(frozen=True, repr=False)
class TrainerCheck(Result):
    convention: Convention
    shape: Shape | None = None
    tried: Sequence[Trap] = ()
    notes: tuple[str, ...] = ()
    length_cause: str = ""  # why the number of merges is wrong, if that is known
    failure: Failure | None = None
    check: Check | None = None  # of the merges for the smallest text
    diagnosis: Check | None = None  # of those for the trap corpus

    @property
    def is_right(self) -> bool:
        return self.failure is None

    @property
    def text(self) -> str | None:
        """The smallest text found on which the trainer is wrong."""
        return self.failure.text if self.failure else None

    @property
    def vocab_size(self) -> int | None:
        return self.failure.vocab_size if self.failure else None

    @property
    def causes(self) -> tuple[str, ...]:
        named = (self.length_cause,) if self.length_cause else ()
        return self.diagnosis.causes if self.diagnosis else named

    @property
    def link(self) -> str | None:
        """Opens the player on that text, at the merge that goes wrong."""
        if not self.failure:
            return None
        corpus, rank = Corpus(self.failure.text), self.check and self.check.first_difference
        if self.check and rank:
            mine = repr(self._written(self.check.merges[:rank]))
            return link("check", corpus, self.convention, mine=mine, step=rank - 1)
        return link("", corpus, self.convention, merges=self.failure.asked, step=0)

    def __str__(self) -> str:
        if self.doubt:
            return f"It cannot tell if your trainer is right. {self.doubt}"
        return "\n".join(self._failed(self.failure) if self.failure else self._agreed())

    def __repr__(self) -> str:
        if not self.failure:
            return f"<TrainerCheck: {self.outcome}, after {plural(len(self.tried), 'text')}>"
        return f"<TrainerCheck: wrong on {reprlib.repr(self.text)}, vocab_size={self.vocab_size}>"

    @property
    def _size(self) -> str:
        return "merges" if self.shape and self.shape.by_merges else "vocab_size"

    def _agreed(self) -> Iterator[str]:
        kinds = listed_text(list(dict.fromkeys(trap.kind for trap in self.tried)))
        longest = max(len(trap.text) for trap in self.tried)
        yield (
            f"Your trainer agrees with {self.convention.called or 'these settings'} on"
            f" {plural(len(self.tried), 'text')} of up to {longest:,} characters."
            f" They test {kinds}."
        )
        yield from self.notes
        if not self.convention.pipeline.specials:
            yield "No special token was tested, since none was named."
        if self.convention.pipeline.alphabet == "characters" and self._size == "vocab_size":
            yield "Your number of merges may be a few off: people count alphabets in many ways."
        yield "That is good evidence, but no proof. Another text may still show a bug."

    def _failed(self, failure: Failure) -> Iterator[str]:
        text, check = failure.text, self.check
        shown = repr(text) if len(text) <= SHOWN else f"{text[:60]!r}… ({len(text):,} characters)"
        yield f"Your trainer goes wrong on the text {shown}, with {self._size}={failure.size}."
        yield from self.notes
        if check and check.difference:
            yield check.plain_headline()
            yield from check.tables(start=max(check.difference.rank - 8, 0))
        else:
            yield failure.detail
            yield f"The right merges are {self._written(failure.right)!r}."
        yield ""
        yield from self._cause()
        if self.link:
            yield f"To step through it, run `bpe-lab` and open {self.link}"
        if self.shape and self.shape.is_usual and failure.problem != "vocabulary":
            yield from self._test(failure)

    def _cause(self) -> Iterator[str]:
        found = self.diagnosis
        if self.length_cause:
            yield _LENGTH_CAUSES[self.length_cause]
        elif found and found.explanations:
            count = plural(len(found.merges), "merge")
            yield f"On a larger text, it made {count}. {found.cause()}"
            yield from found.advice()
            if found.may_be_chance:
                yield "Only a few merges show this, so it may be chance."
        elif found and found.verdict == "explained":
            yield from found.advice()
        elif self.text and len(self.text) > SHOWN:
            yield "No shorter text that was tried shows this."
        elif self.check and self.check.difference:
            yield "No known mistake explains it. Follow your code by hand on this text."

    def _written(self, merges: Sequence[TokenPair]) -> list[tuple[bytes | str, bytes | str]]:
        """As Python code most often has them."""
        pipeline = self.convention.pipeline

        def half(token: Token) -> bytes | str:
            content = token.content + pipeline.end_marker.encode() * token.ends
            if pipeline.alphabet == "bytes":
                return content
            text = content.decode(errors="replace")
            return text.replace(" ", "▁") if pipeline.boundary == "metaspace" else text

        return [(half(left), half(right)) for left, right in merges]

    def _test(self, failure: Failure) -> Iterator[str]:
        specials = list(self.convention.pipeline.specials)
        yield from ("", "A test to add to your own:", "")
        yield "def test_small_text(tmp_path):"
        yield '    path = tmp_path / "corpus.txt"'
        yield f"    text = {_as_code(failure.text)}"
        yield "    path.write_bytes(text.encode())"
        yield f"    result = train_bpe(str(path), {failure.size}, {specials!r})"
        yield "    merges = result[1] if isinstance(result, tuple) else result"
        yield f"    assert merges == {self._written(failure.right)!r}"


def _as_code(text: str) -> str:
    """A Python expression for a text. A long trap repeats itself, so it need not be written out."""
    if len(text) <= SHOWN:
        return repr(text)
    parts, end = [], 0
    for found in re.finditer(r"(?s)(.{1,60}?)\1{9,}+", text):
        repeats = len(found[0]) // len(found[1])
        parts += [repr(text[end : found.start()]), f"{found[1]!r} * {repeats}"]
        end = found.end()
    return " + ".join(part for part in [*parts, repr(text[end:])] if part != "''")
