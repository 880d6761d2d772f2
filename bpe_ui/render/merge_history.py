"""The merges of a run as table columns. Nothing here imports Streamlit: workers use it."""

from collections.abc import Sequence

from bpe_core.merging.run import MergeRun
from bpe_core.progress import Progress, silent
from bpe_ui.render.chips import Chips


def columns(run: MergeRun, last: int, progress: Progress = silent) -> dict[str, Sequence[object]]:
    chips = Chips(run.tokens, run.pipeline)
    return {
        "Rank": range(1, last + 1),
        "Pair": [chips.pair_label(pair) for pair in run.pairs[:last]],
        "New token": [chips.label(run.alphabet_size + rank) for rank in range(last)],
        "Count": run.counts[:last],
    }
