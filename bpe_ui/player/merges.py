"""The timeline of a BPE or WordPiece run: what each step looks like."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import vocabulary_parts
from bpe_core.algorithms.steps import PairSource, PairSources, Step, segmented, walk
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, plural
from bpe_core.text.token import Pair
from bpe_ui.drawing import charts
from bpe_ui.drawing.handouts import FEW_SYMBOLS, has_small_corpus
from bpe_ui.player.merge_narration import BARS, NARRATORS, Narrator
from bpe_ui.player.timeline import Frame, RunTimeline, growing_text

ROWS = 6  # words in a column
CHOICES = 24  # tied pairs offered under "What if"


@lru_cache(maxsize=256)  # most pairs stay among the best for several steps
def _guess_button(pair: Markup, verdict: str, *, is_right: bool) -> Markup:
    return h("button", pair, data_verdict=verdict, data_right="yes" if is_right else None)


def _new_chip(run: MergeRun, chips: Chips, id: int, side: str) -> Markup:
    """The chip of the token just made. `--seam` tells the animation where its halves join."""
    left, _ = run.pairs[id - run.alphabet_size]
    half, whole = (sum(len(part.text) for part in chips.parts(t)) for t in (left, id))
    return chips.chip(id, f"new {side}", style=f"--seam:{min(half / whole, 0.9):.0%}")


class MergeTimeline(RunTimeline):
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
        narrator = NARRATORS.get(run.score, Narrator)
        self.narrator = narrator(run, self.chips, has_settings=has_settings)
        self.is_small = has_small_corpus(run)
        # A reader who counts the symbols of a small corpus would miss [UNK], so mention it.
        self.unknown_remark = (
            ", counting [UNK]" if self.is_small and vocabulary_parts(run, 0).unknown else ""
        )
        self.is_heavy = len(run.layout.symbols) > 250_000
        self.main_title = (
            "The corpus, cut into tokens"
            if self.is_small
            else "The words that hold the pair most often"
        )
        self.chart_title = self.narrator.chart_title
        # Many words show the same new token. A cached method would be a cycle, which keeps the run.
        self.new_chip = lru_cache(maxsize=4)(partial(_new_chip, run, self.chips))

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the run and the options. A worker process rebuilds the rest."""
        make = partial(
            MergeTimeline,
            with_curves=self.with_curves,
            has_settings=self.has_settings,
            with_what_if=self.with_what_if,
        )
        return make, (self.run, None), {"key": self.key}

    def frames(self, steps: range) -> Iterator[Frame]:
        before: list[PairSource] = []
        for step in walk(self.run, max(steps[0] - 1, 0), steps.stop):
            sources = step.sources(step.pair, ROWS) if step.pair else PairSources([], 0)
            if step.number in steps:
                yield self.frame(step, sources, before)
            before = sources.first

    def frame(self, step: Step, sources: PairSources, before: list[PairSource]) -> Frame:
        run, tied = self.run, step.ties
        top = step.top(CHOICES if self.with_what_if and len(tied) > BARS else BARS)
        rivals = [pair for pair in top if pair in tied and pair != step.pair]
        bars = self.narrator.bars(step, top[:BARS], tied)
        return Frame(
            say=self.narrator.sentence(step, sources, rivals, len(tied)),
            status=(
                f"vocabulary {run.size_at(step.number):,}{self.unknown_remark} · corpus"
                f" {plural(run.lengths[step.number], 'token')}"
            ),
            main=self.words(step, sources.first, before),
            bars=bars,
            extra=self.what_if(step, rivals),
            guess=self.guess(step, top[:BARS], tied) if step.pair else "",
            cursor=step.number,
        )

    def words(self, step: Step, sources: list[PairSource], before: list[PairSource]) -> Markup:
        if self.is_small:
            rows = [
                self.word(step, PairSource(word, 0, 0), FEW_SYMBOLS)
                for word in range(len(self.run.words))
            ]
            return h("div.words.all.many" if len(rows) > ROWS else "div.words.all", rows)
        empty = "Nothing." if step.number else "No merge has been made yet."
        return h(
            "div.two",
            self.column(step, "done", "Just merged", before, empty),
            self.column(step, "next", "Up next", sources, empty),
        )

    def column(
        self, step: Step, kind: str, title: str, shown: list[PairSource], empty: str
    ) -> Markup:
        max_symbols = 150 // max(len(shown), 1)  # one long passage, or several short words
        rows = [self.word(step, source, max_symbols) for source in shown]
        return h(f"div.words.{kind}", h("h3", title), rows or h("p.aside", empty))

    def word(self, step: Step, source: PairSource, max_symbols: int) -> Markup:
        run, chips = self.run, self.chips
        ids, more_before, more_after = segmented(
            run, step.number, source.word, source.place, max_symbols
        )
        sides = self.sides(step, ids)
        new = run.alphabet_size + step.number - 1 if step.number else None
        drawn = [
            self.new_chip(id, side) if id == new else chips.chip(id, side)
            for id, side in zip(ids, sides, strict=True)
        ]
        count = h("span.count", f"{int(run.layout.counts[source.word]):,} ×")
        return h(
            "div.word",
            count,
            h("div.chips", "… " * more_before, chips.row(ids, drawn), " …" * more_after),
        )

    def sides(self, step: Step, ids: list[int]) -> list[str]:
        """Marks the two halves of the next pair, wherever the merge will join them."""
        sides, merged = [""] * len(ids), step.pair
        for place, pair in enumerate(pairwise(ids)):
            if pair == merged and not sides[place]:
                sides[place : place + 2] = "left", "right"
        return sides

    def what_if(self, step: Step, rivals: list[Pair]) -> str:
        if not (self.with_what_if and rivals and step.pair):
            return ""
        # The later steps will change, so the choices that were made there are dropped.
        earlier = {at: pair for at, pair in self.run.picks.items() if at < step.number}
        usual = step.ranking.best()  # to go back to it is no choice

        def option(pair: Pair) -> Markup:
            """It holds all the choices, since the server may be on to another run by then."""
            picks = earlier if pair == usual else earlier | {step.number: pair}
            written = ",".join(f"{at}:{left}-{right}" for at, (left, right) in picks.items())
            return h("option", self.chips.pair_label(pair), value=f"{step.number};{written}")

        prompt = "What if another had won?"
        options = h("option", prompt, value=""), map(option, rivals)
        return h("select.what-if", options, aria_label=prompt)

    def guess(self, step: Step, pairs: list[Pair], tied: set[Pair]) -> str:
        def verdict(pair: Pair) -> str:
            if pair not in tied:
                return (
                    f"✗ {self.chips.pair_label(pair)} has only {self.narrator.note(step, pair)}. "
                )
            return "✓ Right. " if pair == step.pair else "✓ Right: yours ties for first. "

        def button(pair: Pair) -> Markup:
            return _guess_button(self.chips.pair(pair), verdict(pair), is_right=pair in tied)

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
