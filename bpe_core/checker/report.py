"""What a check of merges found, and the sentences and tables that say it."""

from dataclasses import dataclass
from typing import Literal

from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.checker.outcomes import Result
from bpe_core.checker.search import Explanation
from bpe_core.checker.tie_rules import RULES
from bpe_core.checker.trial import Difference, Evidence
from bpe_core.display.labels import indented_table, labels_under
from bpe_core.student_lists.spelling import TokenPair
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.pipeline import END_MARKED

Verdict = Literal["same", "shorter", "longer", "explained", "legal", "unexplained"]
Sentence = list[str | TokenPair]  # a page draws each pair as chips
SHORT = 10  # merges
FEW_WRONG = 3  # a cause that explains fewer wrong choices than this may do so by chance
ROWS = 5  # of the two lists, from the first difference on
SEARCH = "`check_trainer` or `bpe-lab check --trainer`"


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(Result):
    verdict: Verdict
    convention: Convention
    merges: list[TokenPair]  # the student's, as they were read
    right: list[TokenPair]  # the convention's, and a few more
    asked: int | None  # how many merges there should be, if that was given
    smallest_size: int  # of the vocabulary, before any merge
    difference: Difference | None = None
    explanations: tuple[Explanation, ...] = ()  # each of them alone gives the whole list
    evidence: Evidence | None = None
    untested: tuple[str, ...] = ()  # if all agree: what this corpus could not show
    is_partly_tried: bool = False  # the corpus is held as words, so no other split was tried
    is_legal: bool = True  # each merge takes one of the most frequent pairs
    other_convention: str = ""  # one that gives the whole list
    keeps_crs: bool = False  # the list fits the corpus with the CRs of its line ends
    marker: str = ""  # that the list puts at the ends of words
    notes: tuple[str, ...] = ()  # on how the list was read

    @property
    def is_right(self) -> bool:
        """A list that stops early agrees, unless its length was given."""
        return self.verdict == "same" or (self.verdict == "shorter" and self.asked is None)

    @property
    def first_difference(self) -> int | None:
        """The rank of the first merge that differs, from 1."""
        return self.difference.rank if self.difference else None

    @property
    def causes(self) -> tuple[str, ...]:
        """Each mistake that gives the whole list alone, or else two that give it together."""
        if self.verdict == "explained" and not self.explanations:
            return _differing(self.convention, CONVENTIONS[self.other_convention])
        is_alone = all(len(mistakes) == 1 for mistakes in self.explanations)
        named = self.explanations if is_alone else self.explanations[:1]
        causes = {mistake.cause for mistakes in named for mistake in mistakes}
        return tuple(cause for cause in CAUSE_NAMES if cause in causes)

    @property
    def reference(self) -> str:
        """Whose merges the list was held against."""
        return self.convention.called or "BPE with these settings"

    def headline(self) -> Sentence:
        if self.difference is None:
            count = len(self.merges)
            agree = "Your one merge agrees" if count == 1 else f"All {count:,} of your merges agree"
            return [f"{agree} with {self.reference}."]
        rank, yours, your_count, expected, count = self.difference
        start: Sentence = [f"At merge {rank:,} you took ", yours]
        if expected is None:
            least = self.convention.min_count
            why = f"no pair occurs {least:,} times any more" if count else "no pair is left"
            return [*start, f", but {self.reference} has stopped, because {why}."]
        if your_count == count:
            counts = f"Both occur {_times(count)}."
        elif your_count:
            counts = f"Yours occurs {_times(your_count)}, and the other {_times(count)}."
        else:
            counts = f"Yours does not occur at that step, and the other occurs {_times(count)}."
        return [*start, f", and {self.reference} takes ", expected, f". {counts}"]

    def cause(self) -> str:
        """Why the list differs, as far as the experiment shows."""
        if self.explanations:
            return f"Your whole list is what BPE gives when {_does(self.explanations[0])}."
        if self.verdict == "explained":
            return "Your whole list is what another convention gives."
        if self.verdict == "legal":
            return (
                "Your list is a legal run: each merge takes one of the most frequent pairs. But no "
                "usual tie rule makes all of its choices."
            )
        if self.verdict == "unexplained":
            return "No mistake that was tried gives your whole list, so no cause is named."
        return self._length()

    def _length(self) -> str:
        count, asked = len(self.merges), self.asked
        size = f"a vocabulary of {self.smallest_size + count:,}"
        if self.difference:
            return "Every merge before that one agrees, so your list only goes on for too long."
        if asked is not None and self.verdict != "same":
            by = f"{abs(count - asked):,} {self.verdict}"
            return f"But your list is {by} than the {asked:,} merges asked for. It makes {size}."
        if self.verdict == "shorter":
            return f"Your list is shorter than a full run: it stops at {size}, with pairs left."
        return f"They make {size}{'' if count == asked else ', and training ends there too'}."

    def advice(self) -> list[str]:
        """What to change."""
        if self.explanations:
            return [mistake.cure for mistake in self.explanations[0]]
        if self.verdict == "legal":
            rule = RULES[self.convention.ties]
            return [f"To get the same list, give a tie to {rule.takes}. {rule.code}"]
        if self.verdict == "unexplained":
            return [
                "Check that the corpus and the convention are those of your code, and compare your"
                f" counts just before that merge with those here. Or let {SEARCH} find the smallest"
                " text on which your code goes wrong.",
            ]
        if self.verdict == "explained":
            return [self._other_convention()]
        if self.difference:
            return [f"Stop when no pair occurs at least {_times(self.convention.min_count)}."]
        if self.asked and is_miscounted(len(self.merges) - self.asked, self.convention):
            return [
                f"A vocabulary size counts the {self.smallest_size:,} tokens that are there before "
                "any merge, special tokens included."
            ]
        return []

    def remarks(self) -> list[str]:
        """What else would give the list, and how it was read."""
        remarks = []
        if self.other_convention and self._other_convention() not in self.advice():
            remarks.append(self._other_convention())
        remarks += [f"BPE also gives it when {_does(each)}." for each in self.explanations[1:4]]
        if self.may_be_chance:
            remarks.append(
                "Only a few merges show this, and so few can fit a mistake by chance. To be sure,"
                f" give more merges, or let {SEARCH} try your code on small texts."
            )
        if self.is_partly_tried and not self.explanations:
            remarks.append(
                "Causes that change the words were not tried, since only the corpus's word counts"
                " are held. To try them, check a small part of its text."
            )
        if self.untested:
            remarks.append(
                f"This does not test {'; or '.join(self.untested)}. To test more, use {SEARCH}."
            )
        if self._lacks_its_marker():
            remarks.append(
                "Your tokens end in a marker such as </w>, which this convention does not have."
                " Choose sennrich if your marker is a symbol of its own, or subword-nmt if it is"
                " glued to the last character."
            )
        if self.is_legal and self.explanations and "ties" not in self.causes:
            remarks.append("It is also a legal run, under some choice among tied pairs.")
        return [*remarks, *self.notes]

    @property
    def may_be_chance(self) -> bool:
        is_rare = self.evidence is not None and self.evidence.wrong_choices < FEW_WRONG
        return self.verdict == "explained" and (len(self.merges) < SHORT or is_rare)

    def _lacks_its_marker(self) -> bool:
        is_marked = self.convention.pipeline.boundary in END_MARKED
        return bool(self.marker) and not (is_marked or self.other_convention or self.agrees)

    def _other_convention(self) -> str:
        return (
            f"These are exactly the merges of {CONVENTIONS[self.other_convention].called}. If your "
            f"assignment follows that, choose the convention {self.other_convention}."
        )

    def label(self, pair: TokenPair) -> str:
        labels = labels_under(self.convention.pipeline)
        return f"({labels.of(pair[0])} + {labels.of(pair[1])})"

    def plain_headline(self) -> str:
        return "".join(p if isinstance(p, str) else self.label(p) for p in self.headline())

    def tables(self, start: int | None = None) -> list[str]:
        """The two lists near the first difference, and the counts there, as lines of text."""
        if not self.difference:
            return []
        rank = self.difference.rank
        steps = range(max(rank - 3, 0) if start is None else start, rank + ROWS - 1)
        rows = [["Merge", "Yours", "Right", ""]]
        for step in steps:
            pairs = [
                self.label(m[step]) if step < len(m) else "" for m in (self.merges, self.right)
            ]
            if any(pairs):
                rows.append([f"{step + 1:,}", *pairs, "<- first difference" * (step + 1 == rank)])
        lines = ["", *indented_table(rows)]
        if self.evidence:
            marks = {self.difference.expected: "<- right", self.difference.yours: "<- yours"}
            counts = [[self.label(p), f"{n:,}", marks.get(p, "")] for p, n in self.evidence.table]
            lines += ["", *indented_table([["Pair", f"Count before merge {rank:,}", ""], *counts])]
        return lines

    def __str__(self) -> str:
        sentences = [self.plain_headline(), self.cause(), *self.advice(), *self.remarks()]
        doubt = [f"It cannot tell if you are right. {self.doubt}"] if self.doubt else []
        return "\n".join([*doubt, *sentences, *self.tables()])

    def __repr__(self) -> str:
        return (
            f"<Check: {self.verdict}, first_difference={self.first_difference}, "
            f"causes={self.causes}>"
        )


def is_miscounted(extra: int, convention: Convention) -> bool:
    """Are these extra merges just the tokens that a vocabulary size would have to count?"""
    specials, by_bytes = len(convention.pipeline.specials), convention.pipeline.alphabet == "bytes"
    return extra > 0 and extra in ((specials, 256, 256 + specials) if by_bytes else (1, specials))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _differing(one: Convention, other: Convention) -> tuple[str, ...]:
    def part(convention: Convention, cause: str) -> object:
        return convention.ties if cause == "ties" else getattr(convention.pipeline, cause)

    causes = "ties", "split", "normalise", "alphabet", "boundary"
    return tuple(cause for cause in causes if part(one, cause) != part(other, cause))


def _does(explanation: Explanation) -> str:
    return ", and ".join(mistake.does for mistake in explanation)
