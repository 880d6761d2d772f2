"""The right run, with the visitor's own pair marked at the first merge that differs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from markupsafe import Markup

from bpe_core.checking.result import Check
from bpe_core.checking.trial import Follower
from bpe_core.merging.run import MergeRun
from bpe_core.merging.steps import Source, Sources, Step
from bpe_core.text.token import Pair
from bpe_ui.player.reel import Bar, Frame
from bpe_ui.player.reels.merges import ROWS, MergeReel
from bpe_ui.player.reels.narration import BARS
from bpe_ui.render.charts import literal
from bpe_ui.render.markup import h, joined
from bpe_ui.render.results.check import drawn


class CheckedReel(MergeReel):
    text_title = ""
    can_guess = False

    def __init__(self, run: MergeRun, key: object, check: Check) -> None:
        super().__init__(run, key, with_curves=False)
        self.check, self.key = check, key
        # The step at which the visitor's merge is the next one.
        self.parting = check.difference.rank - 1 if check.difference else None

    def __reduce__(self) -> tuple[object, ...]:
        return CheckedReel, (self.run, self.key, self.check)

    def yours(self, step: Step) -> Pair | None:
        if step.number != self.parting:
            return None
        return Follower(step.chain).find(self.check.merges[step.number])

    def frame(self, step: Step, sources: Sources, before: list[Source]) -> Frame:
        frame = replace(super().frame(step, sources, before), extra="")
        if step.number == self.parting:
            say = drawn(self.check.headline(), self.chips)
            return replace(frame, say=say, bars=self.with_yours(step, frame.bars))
        is_agreed = step.number < (len(self.check.merges) if self.parting is None else self.parting)
        return replace(frame, say=joined(frame.say, " ✓ You took it too." if is_agreed else ""))

    def with_yours(self, step: Step, bars: list[Bar]) -> list[Bar]:
        """It comes second, so that the two are side by side."""
        yours = self.yours(step)
        absent = " + ".join(map(self.chips.label, self.check.merges[step.number]))
        label = literal(self.chips.pair_label(yours) if yours else absent)
        count = step.chain.counts[yours] if yours else 0
        others = [bar for bar in bars if bar.label != label or bar.kind == "winner"]
        place = int(step.pair is not None)
        others.insert(place, Bar(label, count, f"{count:,}  ◆ yours", "rival"))
        return others[:BARS]

    def words(self, step: Step, sources: list[Source], before: list[Source]) -> Markup:
        if step.number != self.parting or self.is_small:
            return super().words(step, sources, before)
        yours = self.yours(step)
        return h(
            "div.two",
            self.column(step, "next", "★ The pair that wins", sources, "No pair is merged."),
            self.column(
                step,
                "next",
                "◆ Your pair",
                step.sources(yours, ROWS).first if yours else [],
                "No word holds it at this step.",
            ),
        )

    def sides(self, step: Step, ids: list[int]) -> list[str]:
        sides, yours = super().sides(step, ids), self.yours(step)
        for place, pair in enumerate(pairwise(ids)):
            if pair == yours:
                sides[place : place + 2] = (f"{side} yours" for side in sides[place : place + 2])
        return sides

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return iter(())
