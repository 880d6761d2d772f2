"""The reel of a BPE or WordPiece run: what each step looks like."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.base.makeup import makeup
from bpe_core.merging.run import MergeRun
from bpe_core.merging.steps import Source, Sources, Step, segmented, walk
from bpe_core.text.token import Pair
from bpe_ui.player.reel import Frame
from bpe_ui.player.reels.narration import BARS, narrator
from bpe_ui.player.reels.own_text import growing_text
from bpe_ui.player.reels.run_reel import RunReel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined, plural

ROWS = 6  # words in a column
CHOICES = 24  # tied pairs offered under "What if"


@lru_cache(maxsize=256)  # most pairs stay among the best for several steps
def _button(pair: Markup, verdict: str, *, is_right: bool) -> Markup:
    return h("button", pair, data_verdict=verdict, data_right="yes" if is_right else None)


class MergeReel(RunReel):
    run: MergeRun
    unit = "Merges made:"
    can_guess = True

    def __init__(
        self,
        run: MergeRun,
        key: object,
        *,
        with_curves: bool = True,
        has_settings: bool = False,
        with_what_if: bool = True,
    ) -> None:
        """The tour and a downloaded walkthrough have no Settings to send the reader to."""
        self.run, self.last = run, run.last_step
        self.key = "merges", key, with_curves, has_settings, with_what_if
        self.with_curves, self.has_settings = with_curves, has_settings
        self.with_what_if = with_what_if
        self.chips = Chips(run.tokens, run.pipeline)
        self.narrator = narrator(run, self.chips, has_settings=has_settings)
        self.is_small = len(run.words) <= 2 * ROWS and len(run.layout.symbols) <= 160
        # A reader can count the symbols of a small corpus, and would come one short.
        self.unseen = ", counting [UNK]" if self.is_small and makeup(run, 0).unknown else ""
        self.is_heavy = len(run.layout.symbols) > 250_000
        self.main_title = (
            "The corpus, cut into tokens"
            if self.is_small
            else "The words that hold the pair most often"
        )
        self.chart_title = self.narrator.chart_title
        self.fresh = lru_cache(maxsize=4)(self._fresh)  # it is in every word that was just merged

    def __reduce__(self) -> tuple[object, ...]:
        """A worker gets the run alone, and makes the rest again."""
        make = partial(
            MergeReel,
            with_curves=self.with_curves,
            has_settings=self.has_settings,
            with_what_if=self.with_what_if,
        )
        return make, (self.run, None), {"key": self.key}

    def frames(self, steps: range) -> Iterator[Frame]:
        before: list[Source] = []
        for step in walk(self.run, max(steps[0] - 1, 0), steps.stop):
            sources = step.sources(step.pair, ROWS) if step.pair else Sources([], 0)
            if step.number in steps:
                yield self.frame(step, sources, before)
            before = sources.first

    def frame(self, step: Step, sources: Sources, before: list[Source]) -> Frame:
        run, tied = self.run, step.ties
        top = step.top(CHOICES if self.with_what_if and len(tied) > BARS else BARS)
        rivals = [pair for pair in top if pair in tied and pair != step.pair]
        bars = self.narrator.bars(step, top[:BARS], tied)
        return Frame(
            say=self.narrator.sentence(step, sources, rivals, len(tied)),
            status=(
                f"vocabulary {run.size_at(step.number):,}{self.unseen} · corpus"
                f" {plural(run.lengths[step.number], 'token')}"
            ),
            main=self.words(step, sources.first, before),
            bars=bars,
            extra=self.what_if(step, rivals),
            guess=self.guess(step, top[:BARS], tied) if step.pair else "",
            cursor=step.number,
        )

    def words(self, step: Step, sources: list[Source], before: list[Source]) -> Markup:
        if self.is_small:
            rows = [self.word(step, Source(word, 0, 0), 160) for word in range(len(self.run.words))]
            return h("div.words.all.many" if len(rows) > ROWS else "div.words.all", rows)
        empty = "Nothing." if step.number else "No merge has been made yet."
        return h(
            "div.two",
            self.column(step, "done", "Just merged", before, empty),
            self.column(step, "next", "Up next", sources, empty),
        )

    def column(self, step: Step, kind: str, title: str, shown: list[Source], empty: str) -> Markup:
        room = 150 // max(len(shown), 1)  # one long passage, or several short words
        rows = [self.word(step, source, room) for source in shown]
        return h(f"div.words.{kind}", h("h3", title), rows or h("p.aside", empty))

    def word(self, step: Step, source: Source, room: int) -> Markup:
        run, chips = self.run, self.chips
        ids, cut_before, cut_after = segmented(run, step.number, source.word, source.place, room)
        sides = self.sides(step, ids)
        new = run.alphabet_size + step.number - 1 if step.number else None
        drawn = [
            self.fresh(id, side) if id == new else chips.chip(id, side)
            for id, side in zip(ids, sides, strict=True)
        ]
        count = h("span.count", f"{int(run.layout.counts[source.word]):,} ×")
        return h(
            "div.word",
            count,
            h("div.chips", "… " * cut_before, chips.row(ids, drawn), " …" * cut_after),
        )

    def sides(self, step: Step, ids: list[int]) -> list[str]:
        """Marks the two halves of the next pair, wherever the merge will join them."""
        sides, merged = [""] * len(ids), step.pair
        for place, pair in enumerate(pairwise(ids)):
            if pair == merged and not sides[place]:
                sides[place : place + 2] = "left", "right"
        return sides

    def _fresh(self, id: int, side: str) -> Markup:
        """The token just made, with a seam that closes where its halves met."""
        left, _ = self.run.pairs[id - self.run.alphabet_size]
        half, whole = (sum(len(part.text) for part in self.chips.parts(t)) for t in (left, id))
        seam = min(half / whole, 0.9)
        return self.chips.chip(id, f"new {side}", style=f"--seam:{seam:.0%}")

    def what_if(self, step: Step, rivals: list[Pair]) -> str:
        if not (self.with_what_if and rivals and step.pair):
            return ""
        options = (
            h("option", self.chips.pair_label(p), value=f"{step.number}:{p[0]}-{p[1]}")
            for p in rivals
        )
        prompt = "What if another had won?"
        return h("select.what-if", h("option", prompt, value=""), options, aria_label=prompt)

    def guess(self, step: Step, pairs: list[Pair], tied: set[Pair]) -> str:
        def verdict(pair: Pair) -> str:
            if pair not in tied:
                return (
                    f"✗ {self.chips.pair_label(pair)} has only {self.narrator.note(step, pair)}. "
                )
            return "✓ Right. " if pair == step.pair else "✓ Right: yours ties for first. "

        def button(pair: Pair) -> Markup:
            return _button(self.chips.pair(pair), verdict(pair), is_right=pair in tied)

        in_order = sorted(pairs, key=self.chips.pair_label)
        return joined(map(button, in_order))

    def texts(self, steps: range, text: str) -> Iterator[str]:
        newest = self.run.tokens[self.run.alphabet_size - 1 :]
        return growing_text(text, steps, self.run.tokenizer, newest.__getitem__)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        if not self.with_curves:
            return ()
        run = self.run
        steps = charts.thinned(run.last_step + 1)
        right = {
            "title": {"text": "Vocabulary"},
            "overlaying": "y",
            "side": "right",
            "showgrid": False,
            "tickmode": "auto",
            "automargin": True,
            "fixedrange": True,
        }
        growth = charts.figure("Merges made", "Corpus tokens", height=250, yaxis2=right)
        charts.line(growth, steps, [run.lengths[step] for step in steps], "Corpus length")
        charts.line(
            growth, steps, [run.size_at(step) for step in steps], "Vocabulary size", 1, yaxis="y2"
        )
        is_steep = max(run.counts, default=0) > 50 * min(run.counts, default=0)
        history = charts.figure("Merge rank", "Count when merged", log_y=is_steep, height=250)
        charts.line(history, steps[1:], [run.counts[step - 1] for step in steps[1:]], "Count", 2)
        return [
            ("Vocabulary growth: one more token, a shorter corpus", growth),
            ("Merge history: count by rank", history),
        ]
