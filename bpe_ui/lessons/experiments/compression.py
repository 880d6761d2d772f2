"""BPE as a compressor: at some point, one more merge costs more than it saves."""

from collections.abc import Sequence
from typing import NamedTuple

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Training
from bpe_core.display.markup import plural
from bpe_core.metrics.measures import ratio
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui.drawing import charts
from bpe_ui.drawing.verdicts import percent
from bpe_ui.lessons.experiments.bench import NO_SETTINGS, Bench, start_of
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, finding

QUESTION = "BPE began as a compressor. When does one more merge stop paying?"


class Packed(NamedTuple):
    """Sizes in bytes."""

    data: float
    table: float

    @property
    def total(self) -> float:
        return self.data + self.table


def packed_sizes(run: MergeRun) -> list[Packed]:
    """The corpus and its merge table after each merge, in codes of just enough whole bits.

    As in Gage's compressor, byte values that the data never uses are the first new codes.
    """
    used = len(set(run.layout.symbols.tolist())) - 1  # less the gap
    bits = [max(8, (used + step - 1).bit_length()) for step in range(len(run.lengths))]
    return [
        Packed(length * bits[step] / 8, 3 * step * bits[step] / 8)
        for step, length in enumerate(run.lengths)
    ]


def smallest_step(packed: Sequence[Packed]) -> int:
    """The earliest, if several tie."""
    return min(range(len(packed)), key=lambda step: packed[step].total)


def sentence(packed: Sequence[Packed]) -> str:
    best, size = smallest_step(packed), round(packed[0].total)
    if not best:
        return f"No merge saves more than it costs, so the {plural(size, 'byte')} do not shrink."
    total = round(packed[best].total)
    return (
        f"{size:,} bytes shrink to {total:,} ({percent(ratio(total, size))}) at"
        f" {plural(best, 'merge')}. That includes {packed[best].table:,.0f} bytes for the merge"
        " table, which must be sent with the data."
    )


def show(bench: Bench) -> None:
    amount = controls.slider("Text to compress, in thousands of characters", params.AMOUNT)
    data, part = start_of(bench.prose(), amount * 1_000)
    training = Training("bpe", data, CONVENTIONS["gage"], 5_000)
    bench.caption(training, NO_SETTINGS, part or f"all {len(data.text):,} characters of ")
    packed = packed_sizes(cached.run_as(BPERun, training))
    totals, best = [each.total for each in packed], smallest_step(packed)
    finding(sentence(packed))
    chart = charts.figure("Merges", "Bytes", height=340)
    steps = sorted({*charts.thinned(len(totals)), best})
    columns = {
        "Data and table": totals,
        "Data": [each.data for each in packed],
        "Merge table": [each.table for each in packed],
    }
    for series, (name, sizes) in enumerate(columns.items()):
        charts.line(chart, steps, [sizes[step] for step in steps], name, series)
    charts.mark(chart, best, totals[best], "smallest")
    downloads.chart(chart, "Compressed size against merges")
    aside(
        "Gage's 1994 compressor gave each new pair a byte value that the data never used, and"
        " stopped when those ran out. Here codes then grow by a bit, which makes each jump. A table"
        " entry takes three codes."
    )
    downloads.csv_button("compression", {"Merges": range(len(totals)), **columns})
