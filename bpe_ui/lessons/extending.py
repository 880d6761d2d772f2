"""What extending a tokenizer saves and costs: the figures, their sentence and their chart."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import plotly.graph_objects as go

from bpe_core.algorithms.extending import ExtendedRun, extend
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import plural
from bpe_core.metrics.costs import cost
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.sweep import log_sizes, measure_sizes
from bpe_core.progress import Progress, silent, stage
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.drawing import charts
from bpe_ui.drawing.table_files import Columns
from bpe_ui.drawing.verdicts import amount, fine_percent, percent
from bpe_ui.server.limits import for_training

WIDTH = 768  # GPT-2's. A tokenizer's file does not say how wide its model is.
POINTS = 24  # on a curve


class Lengths(NamedTuple):
    """The length of each text in tokens, after some tokens were added."""

    added: int
    train: int
    held_out: int | None  # None if the corpus is too small to split
    english: int

    @property
    def fairest(self) -> int:
        return self.held_out or self.train


@dataclass(frozen=True)
class Extension:
    run: ExtendedRun
    curve: list[Lengths]


def extension(
    base: Tokenizer,
    train: Corpus,
    held_out: Corpus | None,
    merges: int,
    split: str | None = None,
    also_at: int = 0,
    progress: Progress = silent,
) -> Extension:
    """Train, and measure along the way: also when `also_at` tokens have been added."""
    english = samples.declaration("English")
    run = extend(base, train, merges, split, for_training(), stage(progress, 0, 0.5))
    most = len(run.sizes) - 1
    added = [
        max(also_at - len(run.characters), 0),
        *(most * part // POINTS for part in range(POINTS + 1)),
    ]
    added += log_sizes(range(1, most + 2), 8)  # the curve bends most at its start
    sizes = [run.smallest_size + count for count in added]

    points = measure_sizes(run, train, held_out, sizes, True, stage(progress, 0.5, 1))
    curve = [
        Lengths(
            added=point.size - base.vocab_size,
            train=point.train.tokens,
            held_out=point.held_out.tokens if point.held_out else None,
            english=other.train.tokens,
        )
        for point, other in zip(points, measure_sizes(run, english, None, sizes), strict=True)
    ]
    if run.characters:  # they came before the first step, so the base needs a point of its own
        texts = train, held_out, english
        lengths: Any = (text and measure_corpus(run.base, text).tokens for text in texts)
        curve.insert(0, Lengths(0, *lengths))
    return Extension(run, curve)


def parameters(added: int) -> int:
    """Each new token needs one more row in the model's embedding matrix."""
    return cost(added, 1, width=WIDTH, layers=1, context=1, tied=True).parameters


def _change(before: int, after: int) -> str:
    if before == after:
        return "does not change"
    share = abs(after / before - 1)
    size = fine_percent(share) if share < 0.1 else percent(share)
    return f"gets {size} {'shorter' if after < before else 'longer'}"


def sentence(ordinary: Extension, crossing: Extension | None) -> str:
    start, end = ordinary.curve[0], (crossing or ordinary).curve[-1]
    if not end.added:
        return "No token was added, so every text keeps its length."
    text = "held-out" if start.held_out else "training"
    words = (
        f"With {plural(end.added, 'new token')}, the {text} text"
        f" {_change(start.fairest, end.fairest)}"
        f" (from {start.fairest:,} to {plural(end.fairest, 'token')}), and English"
        f" {_change(start.english, end.english)}. The new tokens cost"
        f" {amount(parameters(end.added), 'parameters')} in a model of width {WIDTH}."
    )
    if crossing:
        return f"{words} {_against_ordinary(ordinary, crossing)}"
    return words


def _against_ordinary(ordinary: Extension, crossing: Extension) -> str:
    """Ordinary BPE may run out of pairs first, so compare at the largest size that both have."""
    theirs = {point.added: point for point in ordinary.curve}
    ours = [point for point in crossing.curve if point.added in theirs][-1]
    return (
        f"With {ours.added:,} added to each, SuperBPE needs {plural(ours.fairest, 'token')}"
        f" for that text, and ordinary BPE needs {theirs[ours.added].fairest:,}."
    )


def overfitting(ordinary: Extension, crossing: Extension | None) -> str:
    """A warning, if the training text does much better than the held-out text."""
    start, shown = ordinary.curve[0], crossing or ordinary
    end = shown.curve[-1]
    if not start.held_out:
        return (
            "This corpus is too small to hold out a part, so the figures are for its training"
            " text. On new text the saving will usually be smaller."
        )
    if end.train / start.train > end.fairest / start.fairest - 0.05:
        return ""
    words = f"The training text does better: it {_change(start.train, end.train)}."
    if once := shown.run.counts.count(1):
        words += f" In {once:,} of the merges, the pair occurred only once."
    return f"{words} Tokens that fit only this corpus do not help on new text: that is overfitting."


def chart(ordinary: Extension, crossing: Extension | None) -> go.Figure:
    start, curve = ordinary.curve[0], (crossing or ordinary).curve
    figure = charts.figure("Tokens added (above) and their parameters", "Length", height=220)

    def line(points: list[Lengths], text: str, name: str, series: int, dash: str = "solid") -> None:
        shares = [getattr(point, text) / getattr(start, text) for point in points]
        charts.line(figure, [point.added for point in points], shares, name, series, dash=dash)

    text = "Held-out text" if start.held_out else "Training text"
    line(curve, "fairest", f"{text}, SuperBPE" if crossing else text, 0)
    if crossing:
        line(ordinary.curve, "fairest", f"{text}, ordinary BPE", 1)
    if start.held_out:
        line(curve, "train", "Training text", 0, dash="dot")
    line(curve, "english", "English", 2)

    most = max(curve[-1].added, ordinary.curve[-1].added)
    ticks = sorted({most * part // 4 for part in range(5)})
    labels = [f"{added:,}<br>{parameters(added):,}" for added in ticks]
    figure.update_xaxes(tickvals=ticks, ticktext=labels, tickangle=0)
    return figure.update_yaxes(tickformat=".0%")


def columns(ordinary: Extension, crossing: Extension | None) -> Columns:
    rows = [("Ordinary BPE", point) for point in ordinary.curve]
    rows += [("SuperBPE", point) for point in crossing.curve] if crossing else []
    return {
        "Method": [method for method, _ in rows],
        "Tokens added": [point.added for _, point in rows],
        f"Parameters at width {WIDTH}": [parameters(point.added) for _, point in rows],
        "Held-out tokens": [point.held_out for _, point in rows],
        "Training tokens": [point.train for _, point in rows],
        "English tokens": [point.english for _, point in rows],
    }
