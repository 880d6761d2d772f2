"""The correct run, with the visitor's own pair marked at the first merge that differs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import PairSource, PairSources, Step
from bpe_core.checker.report import Check
from bpe_core.checker.trial import PairFinder
from bpe_core.display.markup import h, joined
from bpe_core.text.token import Pair
from bpe_ui.drawing.charts import literal
from bpe_ui.drawing.diagnoses import draw_sentence
from bpe_ui.player.merge_narration import BARS
from bpe_ui.player.merges import ROWS, MergeTimeline
from bpe_ui.player.timeline import Bar, Frame


class CheckedTimeline(MergeTimeline):
    text_title = ""
    can_guess = False

    def __init__(self, run: MergeRun, key: object, check: Check) -> None:
        super().__init__(run, key, with_curves=False)
        self.check, self.key = check, key
        # The step just before the first merge that differs.
        self.diverging_step = check.difference.rank - 1 if check.difference else None

    def __reduce__(self) -> tuple[object, ...]:
        return CheckedTimeline, (self.run, self.key, self.check)

    def your_pair(self, step: Step) -> Pair | None:
        if step.number != self.diverging_step:
            return None
        return PairFinder(step.chain).find(self.check.merges[step.number])

    def frame(self, step: Step, sources: PairSources, before: list[PairSource]) -> Frame:
        frame = replace(super().frame(step, sources, before), extra="")
        if step.number == self.diverging_step:
            say = draw_sentence(self.check.headline(), self.chips)
            return replace(frame, say=say, bars=self.with_your_bar(step, frame.bars))
        agreed = len(self.check.merges) if self.diverging_step is None else self.diverging_step
        tick = " ✓ You took it too." if step.number < agreed else ""
        return replace(frame, say=joined(frame.say, tick))

    def with_your_bar(self, step: Step, bars: list[Bar]) -> list[Bar]:
        """Put the visitor's pair second, next to the winner."""
        your_pair = self.your_pair(step)
        absent = " + ".join(map(self.chips.label, self.check.merges[step.number]))
        label = literal(self.chips.pair_label(your_pair) if your_pair else absent)
        count = step.chain.counts[your_pair] if your_pair else 0
        others = [bar for bar in bars if bar.label != label or bar.kind == "winner"]
        place = int(step.pair is not None)
        others.insert(place, Bar(label, count, f"{count:,}  ◆ yours", "rival"))
        return others[:BARS]

    def words(self, step: Step, sources: list[PairSource], before: list[PairSource]) -> Markup:
        if step.number != self.diverging_step or self.is_small:
            return super().words(step, sources, before)
        your_pair = self.your_pair(step)
        yours = step.sources(your_pair, ROWS).first if your_pair else []
        return h(
            "div.two",
            self.column(step, "next", "★ The pair that wins", sources, "No pair is merged."),
            self.column(step, "next", "◆ Your pair", yours, "No word holds it at this step."),
        )

    def sides(self, step: Step, ids: list[int]) -> list[str]:
        sides, your_pair = super().sides(step, ids), self.your_pair(step)
        for place, pair in enumerate(pairwise(ids)):
            if pair == your_pair:
                sides[place : place + 2] = (f"{side} yours" for side in sides[place : place + 2])
        return sides

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return iter(())
