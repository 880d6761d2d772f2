"""The reel of a Unigram run: each step is a round of fitting and pruning."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.text.decimals import plain_decimal
from bpe_core.unigram.trainer import Round, UnigramRun
from bpe_ui.player.reel import Bar, Frame
from bpe_ui.player.reels.own_text import own_text
from bpe_ui.player.reels.run_reel import RunReel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import joined, listed, plural, table

ROWS = 8


def probability(score: float) -> str:
    value = math.exp(score)
    if value >= 0.001:
        return f"{value:.4f}"
    return plain_decimal(value, 2) if value >= 1e-8 else "almost 0"


class RoundReel(RunReel):
    run: UnigramRun
    unit = "Round"
    main_title = "Pieces and probabilities"

    def __init__(self, run: UnigramRun, key: object) -> None:
        self.run, self.key, self.last = run, ("rounds", key), run.last_step
        self.chips = Chips(run.tokens, run.pipeline)
        self.unlearned = sum(token.kind != "text" for token in run.tokens)
        self.chart_title = (
            f"Loss that removing it would add ({'exact' if run.exact else 'estimated'})"
        )

    def frames(self, steps: range) -> Iterator[Frame]:
        for step in steps:
            now = self.run.rounds[step]
            kept = len(self.run.rounds[min(step + 1, self.last)].ids)
            shown = self.shown(len(now.ids), kept)
            yield Frame(
                say=self.sentence(now, kept),
                status=f"loss {now.loss:,.2f}",
                main=self.pieces(now, shown, kept),
                bars=[
                    self.bar(now, place, kept) for place in shown if np.isfinite(now.cost[place])
                ],
                cursor=step,
            )

    def shown(self, size: int, kept: int) -> list[int]:
        """The dearest pieces, and those on either side of the cut."""
        base = self.run.alphabet_size
        if size == base:
            return np.argsort(-self.run.rounds[-1].after)[:ROWS].tolist()  # type: ignore[no-any-return]
        stop = min(kept + 3, size)
        return sorted({*range(base, min(base + 3, size)), *range(max(stop - ROWS + 3, base), stop)})

    def pieces(self, now: Round, shown: list[int], kept: int) -> Markup:
        rows = (
            [
                self.chips.chip(int(now.ids[place]), "gone" if place >= kept else ""),
                probability(now.before[place]),
                probability(now.after[place]),
                "✕ pruned" if place >= kept else "kept",
            ]
            for place in shown
        )
        if np.array_equal(now.before, now.after):  # EM is off, or has nothing to change
            return table(
                ["Piece", "Probability", "Fate"], ([a, b, d] for a, b, _, d in rows), "tight"
            )
        return table(["Piece", "Before EM", "After EM", "Fate"], rows, "tight")

    def bar(self, now: Round, place: int, kept: int) -> Bar:
        cost = max(float(now.cost[place]), 0.0)
        note = f"{cost:,.2f}" + "  ✕ pruned" * (place >= kept)
        label = charts.literal(self.chips.label(int(now.ids[place])))
        return Bar(label, cost, note, "rival" if place >= kept else "other")

    def sentence(self, now: Round, kept: int) -> Markup:
        size, pruned = len(now.ids), now.ids[kept:].tolist()
        lead = (
            f"With {plural(size - self.unlearned, 'piece')}, the loss (minus the corpus's"
            f" log-probability) is {now.loss:,.2f}. "
        )
        if not pruned:
            only = " Only the alphabet is left, and it is never pruned." * (
                size == self.run.alphabet_size
            )
            return joined(lead, "Training ends here.", only)
        cost = max(float(now.cost[kept]), 0.0)
        names = listed([self.chips.chip(id) for id in pruned[:3]], max(len(pruned) - 3, 0))
        if len(pruned) == 1:
            equal = int(np.isclose(now.cost[:kept], cost, rtol=0, atol=1e-9).sum())
            tie = f" It ties with {plural(equal, 'other')}, and is used the least." * bool(equal)
            return joined(lead, names, f" is pruned: losing it adds the least, {cost:,.2f}.", tie)
        return joined(lead, names, f" are pruned: losing any one adds at most {cost:,.2f}.")

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for step in steps:
            yield own_text(self.run.tokenizer(step), text)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        steps = range(self.last + 1)
        loss = charts.figure("Round", "Loss", height=250)
        charts.line(loss, steps, [round.loss for round in self.run.rounds], "Loss")
        size = charts.figure("Round", "Vocabulary", log_y=not self.run.exact, height=250)
        charts.line(size, steps, [self.run.size_at(step) for step in steps], "Vocabulary", 1)
        return [("Loss, round by round", loss), ("Vocabulary size, round by round", size)]
