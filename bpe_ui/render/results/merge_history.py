"""The merges of a run as a table."""

from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.merging.run import MergeRun
from bpe_core.progress import Progress, silent
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, table


def columns(run: MergeRun, last: int, progress: Progress = silent) -> dict[str, Sequence[object]]:
    chips = Chips(run.tokens, run.pipeline)
    return {
        "Rank": range(1, last + 1),
        "Pair": [chips.pair_label(pair) for pair in run.pairs[:last]],
        "New token": [chips.label(run.alphabet_size + rank) for rank in range(last)],
        "Count": run.counts[:last],
    }


def rows(run: MergeRun, ranks: Sequence[int]) -> Markup:
    """Each rank is a button that covers its row. The page's player hears it, and goes there."""
    chips = Chips(run.tokens, run.pipeline)

    def row(rank: int) -> list[Child]:
        go = h("button", f"{rank:,}", data_go=rank, aria_label=f"Go to merge {rank}")
        made = chips.chip(run.alphabet_size + rank - 1)
        return [go, chips.pair(run.pairs[rank - 1]), made, f"{run.counts[rank - 1]:,}"]

    return table(["Merge", "Pair", "New token", "Count"], map(row, ranks), "history")
