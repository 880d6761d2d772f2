"""The timeline of a Unigram run: each step is a round of fitting and pruning."""

from collections.abc import Iterator, Sequence

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.algorithms.unigram import Round, UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import table
from bpe_ui.drawing import charts
from bpe_ui.player.round_narration import cost, probability, sentence, total, unknown_note
from bpe_ui.player.timeline import Bar, Frame, RunTimeline, own_text

ROWS = 8  # pieces in the table


class RoundTimeline(RunTimeline):
    run: UnigramRun
    unit = "Round"
    main_title = "Pieces and probabilities"

    def __init__(self, run: UnigramRun, key: object) -> None:
        self.run, self.key, self.last = run, ("rounds", key), run.last_step
        self.chips = Chips(run.tokens, run.pipeline)
        when = "" if run.em == "none" else " before the refit"
        how = "exact" if run.exact else "estimated"
        self.chart_title = f"Loss that removing it would add{when} ({how})"

    def frames(self, steps: range) -> Iterator[Frame]:
        for step in steps:
            now = self.run.rounds[step]
            kept = len(self.run.rounds[min(step + 1, self.last)].ids)
            shown = self.shown(len(now.ids), kept)
            size = self.run.size_at(step)
            part = f" ({len(shown)} shown)" if len(shown) < size else ""
            yield Frame(
                say=sentence(self.run, step, self.chips),
                status=f"vocabulary {size:,}{part} · loss {now.loss:,.2f}",
                main=self.pieces(now, shown, kept),
                bars=[
                    self.bar(now, place, kept) for place in shown if np.isfinite(now.cost[place])
                ],
                cursor=step,
            )

    def shown(self, size: int, kept: int) -> list[int]:
        """The pieces that cost most to remove, the last ones kept and the first ones pruned."""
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
        nats = max(float(now.cost[place]), 0.0)
        note = cost(nats) + "  ✕ pruned" * (place >= kept)
        label = charts.literal(self.chips.label(int(now.ids[place])))
        return Bar(label, nats, note, "rival" if place >= kept else "other")

    def texts(self, steps: range, text: str) -> Iterator[str]:
        for step in steps:
            yield own_text(self.run.tokenizer(step), text)

    def footnote(self, step: int) -> str:
        return f"{total(self.run, step)} {unknown_note(self.run, step)}".rstrip()

    def footnotes(self) -> list[str]:
        return [self.footnote(step) for step in range(self.last + 1)]

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        steps = range(self.last + 1)
        loss = charts.figure("Round", "Loss", height=250)
        charts.line(loss, steps, [round.loss for round in self.run.rounds], "Loss")
        size = charts.figure("Round", "Vocabulary", log_y=not self.run.exact, height=250)
        charts.line(size, steps, [self.run.size_at(step) for step in steps], "Vocabulary", 1)
        return [("Loss, round by round", loss), ("Vocabulary size, round by round", size)]
