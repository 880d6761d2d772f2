"""What a check found, and the sentences that say it."""

from dataclasses import dataclass
from typing import Literal

from bpe_core.checking.search import Explanation
from bpe_core.checking.slips import CAUSES
from bpe_core.checking.spelling import TokenPair
from bpe_core.checking.ties import RULES
from bpe_core.checking.trial import Difference
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.display import Labels

Verdict = Literal["same", "shorter", "longer", "explained", "legal", "unexplained"]
Sentence = list[str | TokenPair]  # a page draws each pair as chips
SHORT = 10  # merges


@dataclass(frozen=True, kw_only=True, repr=False)
class Check:
    verdict: Verdict
    convention: Convention
    merges: list[TokenPair]  # the visitor's, as they were read
    asked: int | None  # how many merges there should be, if that was given
    smallest_size: int  # of the vocabulary, before any merge
    difference: Difference | None = None
    explanations: tuple[Explanation, ...] = ()  # each of them alone gives the whole list
    is_legal: bool = True  # each merge takes one of the most frequent pairs
    other_convention: str = ""  # one that gives the whole list
    notes: tuple[str, ...] = ()  # on how the list was read

    @property
    def first_difference(self) -> int | None:
        """The rank of the first merge that differs, from 1."""
        return self.difference.rank if self.difference else None

    @property
    def causes(self) -> tuple[str, ...]:
        """Each slip that gives the whole list alone, or else two that give it together."""
        if self.verdict == "explained" and not self.explanations:
            return _differing(self.convention, CONVENTIONS[self.other_convention])
        is_alone = all(len(slips) == 1 for slips in self.explanations)
        named = self.explanations if is_alone else self.explanations[:1]
        return tuple(sorted((slip.cause for slips in named for slip in slips), key=CAUSES.index))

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
            is_the_rule = "ties" in self.causes or self.verdict == "legal"
            counts = f"Both occur {_times(count)}{', so this is the tie rule' * is_the_rule}."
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
            return "No usual slip gives your whole list, and no two together, so no cause is named."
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
            return [slip.cure for slip in self.explanations[0]]
        if self.verdict == "legal":
            rule = RULES[self.convention.ties]
            return [f"To get the same list, give a tie to {rule.takes}. {rule.code}"]
        if self.verdict == "unexplained":
            return [
                "Check that the corpus and the convention here are those of your code. Then print "
                "your counts just before that merge, and compare them with these."
            ]
        if self.verdict == "explained":
            return [self._other_convention()]
        if self.difference:
            least = self.convention.min_count
            return [f"Stop when no pair occurs at least {_times(least)}."]
        if self.asked is not None and self.verdict != "same":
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
        if self.verdict == "explained" and len(self.merges) < SHORT:
            remarks.append(
                "A list this short can fit a slip by chance. Give more merges if you can."
            )
        if self.is_legal and self.explanations and "ties" not in self.causes:
            remarks.append("It is also a legal run, under some choice among tied pairs.")
        return [*remarks, *self.notes]

    def _other_convention(self) -> str:
        return (
            f"These are exactly the merges of {CONVENTIONS[self.other_convention].called}. If your "
            f"assignment follows that, choose the convention {self.other_convention}."
        )

    def __str__(self) -> str:
        pipeline = self.convention.pipeline
        space = "▁" if pipeline.boundary == "metaspace" else "␣"
        labels = Labels([], space=space, end=pipeline.end_marker)
        headline = "".join(
            part if isinstance(part, str) else f"({labels.of(part[0])} + {labels.of(part[1])})"
            for part in self.headline()
        )
        return "\n".join([headline, self.cause(), *self.advice(), *self.remarks()])

    def __repr__(self) -> str:
        return (
            f"<Check: {self.verdict}, first_difference={self.first_difference}, "
            f"causes={self.causes}>"
        )


def _differing(one: Convention, other: Convention) -> tuple[str, ...]:
    def part(convention: Convention, cause: str) -> object:
        return convention.ties if cause == "ties" else getattr(convention.pipeline, cause)

    causes = "ties", "split", "normalise", "alphabet", "boundary"
    return tuple(cause for cause in causes if part(one, cause) != part(other, cause))


def _does(explanation: Explanation) -> str:
    return ", and ".join(slip.does for slip in explanation)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
