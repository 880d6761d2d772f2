"""Two slips in the Hugging Face course, which a student who follows it would meet here."""

import math
from typing import NamedTuple

from bpe_core.merging.run import MergeRun
from bpe_core.merging.steps import Step
from bpe_core.text.token import Pair
from bpe_core.unigram.trainer import UnigramRun

COURSE_TOTAL = 210  # of the counts of its Unigram pieces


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
    """The counts behind Unigram's P(p, ug), and what has become of its tie with P(pu, g)."""

    p: int
    ug: int
    total: int
    pruned: list[str]  # of pu and ug
    winner: tuple[str, str] | None  # if both cuts are left, and no longer tie

    @property
    def probability(self) -> float:
        return self.p * self.ug / self.total**2


def pug(run: UnigramRun, step: int) -> Pug | None:
    """None unless the run starts from the course's own table."""
    counts = {t.content: int(n) for t, n in zip(run.tokens, run.seed_counts, strict=True)}
    if sum(counts.values()) != COURSE_TOTAL or not {b"p", b"ug", b"pu", b"g"} <= set(counts):
        return None
    now = run.rounds[step]
    scores = {run.tokens[id].content: s for id, s in zip(now.ids.tolist(), now.after, strict=True)}
    pruned = [piece.decode() for piece in (b"pu", b"ug") if piece not in scores]
    winner = None
    if not pruned:
        first, second = scores[b"p"] + scores[b"ug"], scores[b"pu"] + scores[b"g"]
        if not math.isclose(first, second):
            winner = ("p", "ug") if first > second else ("pu", "g")
    return Pug(counts[b"p"], counts[b"ug"], COURSE_TOTAL, pruned, winner)
