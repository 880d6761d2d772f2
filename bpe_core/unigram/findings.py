"""What happened in one round of training, as values for a page to word."""

from typing import NamedTuple

import numpy as np

from bpe_core.unigram.trainer import COST_DECIMALS, UnigramRun


class Pruning(NamedTuple):
    ids: list[int]  # the pieces that go, dearest first
    cost: float  # of the dearest of them, with every other probability held
    tied: int  # pieces that stay, though they cost the same
    as_rare: int  # those of them that are used no more often, either
    change: float  # in the loss by the next round, between the two losses as they are shown


def pruning(run: UnigramRun, step: int) -> Pruning | None:
    """None in the last round, which prunes nothing."""
    if step == run.last_step:
        return None
    now, then = run.rounds[step : step + 2]
    kept = len(then.ids)
    costs = np.round(now.cost, COST_DECIMALS)
    is_tied = costs[:kept] == costs[kept]
    is_as_rare = is_tied & np.isclose(now.used[:kept], now.used[kept], rtol=1e-9, atol=0)
    change = round(round(then.loss, 2) - round(now.loss, 2), 2)
    cost = max(float(costs[kept]), 0.0)
    return Pruning(now.ids[kept:].tolist(), cost, int(is_tied.sum()), int(is_as_rare.sum()), change)


def total_probability(run: UnigramRun, step: int) -> float:
    """Only a refit by plain counts always makes it 1."""
    return float(np.exp(run.rounds[step].after).sum())


def unknown_score(run: UnigramRun, step: int) -> float | None:
    """The log-probability that training gave [UNK], if the vocabulary has one."""
    has_unknown = run.tokens[0].kind == "unknown"  # the alphabet keeps its order in every round
    return float(run.rounds[step].after[0]) if has_unknown else None
