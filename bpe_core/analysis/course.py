"""Two slips in the Hugging Face course, which a student who follows it would meet here."""

from typing import NamedTuple

from bpe_core.merging.run import MergeRun
from bpe_core.merging.steps import Step
from bpe_core.text.token import Pair
from bpe_core.unigram.trainer import UnigramRun


class ThirdMerge(NamedTuple):
    step: Step
    printed: Pair  # hu + ##g
    winner: Pair  # hu + ##gs


def third_merge(run: MergeRun) -> ThirdMerge | None:
    """WordPiece's, if this run meets the choice that the course gets wrong."""
    if run.score != "ratio" or run.last_step <= 2:
        return None
    step, spelled = Step(run, 2), [run.pipeline.spell(token) for token in run.tokens]
    pairs = {(spelled[left], spelled[right]): (left, right) for left, right in step.top(10)}
    printed, winner = pairs.get(("hu", "##g")), pairs.get(("hu", "##gs"))
    return ThirdMerge(step, printed, winner) if printed and winner and winner == step.pair else None


class Pug(NamedTuple):
    """The counts behind Unigram's P(p, ug)."""

    p: int
    ug: int
    total: int

    @property
    def probability(self) -> float:
        return self.p * self.ug / self.total**2


def pug(run: UnigramRun) -> Pug:
    counts = {t.content: int(n) for t, n in zip(run.tokens, run.seed_counts, strict=True)}
    return Pug(counts[b"p"], counts[b"ug"], sum(counts.values()))
