"""The pieces of one Unigram round, as table columns."""

import math
from collections.abc import Sequence

from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.render.chips import Chips


def columns(run: UnigramRun, step: int) -> dict[str, Sequence[object]]:
    now, chips = run.rounds[step], Chips(run.tokens, run.pipeline)
    kept = len(run.rounds[min(step + 1, run.last_step)].ids)
    fitted = (
        {"Probability": now.after}
        if run.em == "none"
        else {"Probability before EM": now.before, "Probability after EM": now.after}
    )
    return {
        "Piece": [chips.label(id) for id in now.ids.tolist()],
        **{name: [math.exp(score) for score in scores] for name, scores in fitted.items()},
        "Cost of removal": [cost if math.isfinite(cost) else None for cost in now.cost.tolist()],
        "Pruned": [place >= kept for place in range(len(now.ids))],
    }
