"""A checked list of merges: its verdict, both lists, and the run with the difference marked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import PairSource, PairSources, Step
from bpe_core.checker.encoders import IdsCheck
from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.checker.report import Check, Sentence
from bpe_core.checker.trial import PairFinder
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, table, with_code
from bpe_core.text.token import Pair, Token
from bpe_ui.drawing.charts import literal
from bpe_ui.player.merges import BARS, ROWS, MergeTimeline
from bpe_ui.player.timeline import Bar, Frame

_ENCODER_CAUSES = {
    "longest-match": "longest match",
    "merge-order": "merges in the wrong order",
    "specials": "special tokens",
    "split": "another split",
}
_TITLES = {
    "same": "✓ They agree",
    "shorter": "✓ They agree, as far as your list goes",
    "longer": "Your list is too long",
    "legal": "A legal run, with ties of its own",
    "unexplained": "No cause was found",
}


def draw_sentence(sentence: Sentence, chips: Chips) -> Markup:
    return joined(part if isinstance(part, str) else chips.pair(part) for part in sentence)


def _title(check: Check) -> str:
    where = f"First difference: merge {check.difference.rank:,}. " if check.difference else ""
    if check.doubt:
        return "It cannot tell"
    if check.verdict == "shorter" and not check.agrees:
        return "Your list is too short"
    if check.verdict != "explained":
        return where + _TITLES[check.verdict]
    if not check.explanations:
        return f"{where}The cause: another convention"
    names = (CAUSE_NAMES[mistake.cause] for mistake in check.explanations[0])
    causes = ", and ".join(name[0].lower() + name[1:] for name in names)
    return f"{where}{'A possible' if check.may_be_chance else 'The'} cause: {causes}"


def _diagnosis(agrees: bool, title: str, *body: Child) -> Markup:
    kind = "section.diagnosis.agreed" if agrees else "section.diagnosis"
    return h(kind, h("h2", title), body, role="status")


def verdict(check: Check, chips: Chips, hint: str = "") -> Markup:
    advice = check.advice()
    lead = h("b", "What to change: ") if check.explanations else None
    return _diagnosis(
        check.agrees,
        _title(check),
        h("p", check.doubt) if check.doubt else None,
        None if check.difference else h("p", draw_sentence(check.headline(), chips)),
        h("p", check.cause()),
        h("p", h("b", hint)) if hint else None,
        h("p", lead, with_code(" ".join(advice))) if advice else None,
        h("p.aside", with_code(" ".join(check.remarks()))) if check.remarks() else None,
    )


def ids_verdict(check: IdsCheck) -> Markup:
    """With the first word that differs, and the merges that make its right tokens."""
    chips = Chips([], check.pipeline)

    def row(tokens: Sequence[Token]) -> Markup:
        return h("div.chips", map(chips.chip, tokens))

    if check.doubt:
        return _diagnosis(False, "It cannot tell", h("p", check.doubt))
    notes = h("p.aside", " ".join(check.notes)) if check.notes else None
    if check.agrees:
        return _diagnosis(True, "✓ They agree", h("p", check.headline()), notes)
    title, advice = f"First difference: token {check.first_difference:,}.", None
    finding, *rest = check.sentences()
    if check.causes:
        title += f" The cause: {' or '.join(_ENCODER_CAUSES[cause] for cause in check.causes)}"
        advice = h("p", h("b", "What to change: "), with_code(" ".join(rest)))
    rows = [[turn.title, row(turn.tokens)] for turn in check.replay]
    return joined(
        _diagnosis(False, title, h("p", finding), advice, notes),
        table([], [["◆ Yours", row(check.yours)], ["★ Right", row(check.right)]], "plain.lists"),
        h("p", h("b", "Your own merges, replayed on that word")) if rows else None,
        table([], rows, "plain.lists") if rows else None,
    )


def side_by_side(check: Check, run: MergeRun, chips: Chips, step: int) -> Markup:
    """The visitor's merges beside the correct ones, around one step."""
    count, rows = len(check.merges), 12
    start = max(min(step - 3, count - rows), 0)

    def row(rank: int) -> list[str]:
        your_pair = check.merges[rank]
        if rank >= run.last_step:
            return [f"{rank + 1:,}", chips.pair(your_pair), "It has stopped.", "≠"]
        left, right = (run.tokens[id] for id in run.pairs[rank])
        mark = "=" if your_pair == (left, right) else "≠"
        if rank + 1 == check.first_difference:
            mark = h("b", "≠ first difference")
        return [f"{rank + 1:,}", chips.pair(your_pair), chips.pair((left, right)), mark]

    head = ["Merge", "Yours", check.reference[0].upper() + check.reference[1:], ""]
    return table(head, map(row, range(start, min(start + rows, count))), "plain.lists")


# The correct run, with the visitor's own pair marked at the first merge that differs.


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
