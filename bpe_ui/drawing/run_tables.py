"""A run as a table: its merges, or the pieces of a round."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, table
from bpe_ui.drawing.table_files import Columns


def history_columns(run: MergeRun, last: int) -> Columns:
    chips = Chips(run.tokens, run.pipeline)
    return {
        "Rank": range(1, last + 1),
        "Pair": [chips.pair_label(pair) for pair in run.pairs[:last]],
        "New token": [chips.label(run.alphabet_size + rank) for rank in range(last)],
        "Count": run.counts[:last],
    }


def history_rows(run: MergeRun, ranks: Sequence[int]) -> Markup:
    """Each rank is a button that covers its row. A click moves the player to that merge."""
    chips = Chips(run.tokens, run.pipeline)

    def row(rank: int) -> list[Child]:
        go = h("button", f"{rank:,}", data_go=rank, aria_label=f"Go to merge {rank}")
        made = chips.chip(run.alphabet_size + rank - 1)
        return [go, chips.pair(run.pairs[rank - 1]), made, f"{run.counts[rank - 1]:,}"]

    return table(["Merge", "Pair", "New token", "Count"], map(row, ranks), "history")


def piece_columns(run: UnigramRun, step: int) -> Columns:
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
