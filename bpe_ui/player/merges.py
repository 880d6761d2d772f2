"""The timeline of a BPE or WordPiece run: the sentence, words and bars of each merge."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import cast

import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import VocabularyParts, vocabulary_parts
from bpe_core.algorithms.steps import PairSource, PairSources, Step, segmented, walk
from bpe_core.algorithms.wordpiece_scores import ByRatio
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, listed, plural
from bpe_core.text.conventions import TIE_RULES
from bpe_core.text.token import Pair, Token
from bpe_ui.drawing import charts
from bpe_ui.drawing.charts import literal
from bpe_ui.drawing.run_tables import FEW_SYMBOLS, has_small_corpus
from bpe_ui.player.timeline import Bar, Frame, RunTimeline, growing_text

BARS = 8  # pairs in the chart
ROWS = 6  # words in a column
CHOICES = 24  # tied pairs offered under "What if"


# The sentence and the bars that explain one merge.


def unlearned(parts: VocabularyParts) -> list[str]:
    """The tokens that count towards the vocabulary size, but do not come from the corpus."""
    named = [
        (parts.fallback, plural(parts.fallback, "fallback byte")),
        (parts.specials, plural(parts.specials, "special token")),
        (parts.unknown, "[UNK]"),
    ]
    return [name for count, name in named if count]


def ending(run: MergeRun, *, has_settings: bool) -> str:
    """Why training stopped, with advice only for a reader who can change the run."""
    made, advice = plural(run.last_step, "merge"), ""
    if run.ending == "no pairs" and not run.last_step:
        message = "There is nothing to merge: every word is a single symbol."
        advice = " Try a longer text."
    elif run.ending == "no pairs":
        message = f"No pair is left after {made}: every word is now one token."
    elif run.ending == "too rare":
        message = (
            f"Training stops after {made}: no pair reaches the minimum count of"
            f" {run.convention.min_count:,}."
        )
    elif run.ending == "too long":
        message = (
            f"Training stops after {made}: "
            f"the tokens hold {run.limits.vocab_bytes / 1e6:g} MB of text."
        )
        advice = " Split the text into words, or raise the minimum count."
    elif run.sizes[-1] == run.limits.vocab_size:
        message = f"Training stops after {made}: {run.sizes[-1]:,} tokens is the limit here."
    else:
        rest = ": ask for more merges in Settings" if has_settings else ", so it could go on"
        message = f"Training stops here, after {made}. Pairs are left{rest}."
    return message + advice if has_settings else message


class Narrator:
    chart_title = "Pair frequencies"

    def __init__(self, run: MergeRun, chips: Chips, *, has_settings: bool) -> None:
        self.run, self.chips, self.has_settings = run, chips, has_settings

    @cached_property
    def words(self) -> list[str]:
        return list(self.run.words)

    def sentence(self, step: Step, sources: PairSources, rivals: list[Pair], tied: int) -> Markup:
        pair = step.pair
        if pair is None:
            return joined(ending(self.run, has_settings=self.has_settings))
        parts = [h("b", "Next: "), self.chips.pair(pair), self.why_it_wins(step, pair, sources)]
        if rivals:
            others = listed([self.chips.pair(rival) for rival in rivals[:2]], max(tied - 3, 0))
            is_picked = pair != step.ranking.best()
            reason = "you chose it" if is_picked else TIE_RULES[self.run.convention.ties].reason
            parts.append(joined(" It ties with ", others, f", and wins because {reason}."))
        else:
            parts.append(" No other pair does as well.")
        saved = self.run.lengths[step.number] - self.run.lengths[step.number + 1]
        if saved < self.run.counts[step.number]:
            parts.append(f" Its occurrences overlap, so it is merged only {plural(saved, 'time')}.")
        return joined(parts)

    def why_it_wins(self, step: Step, pair: Pair, sources: PairSources) -> Child:
        def named(source: PairSource) -> Child:
            word = self.words[source.word]
            label = self.chips.label(Token((word[:14] + "…" * (len(word) > 14)).encode()))
            return h("bdi", label), f" {source.times:,}"

        more = f" and {plural(sources.words - 3, 'more word')}" if sources.words > 3 else ""
        count = plural(step.chain.counts[pair], "time")
        best, *rest = map(named, sources.first[:3])
        return f" occurs {count} (", best, [(", ", each) for each in rest], f"{more})."

    def note(self, step: Step, pair: Pair) -> str:
        return f"{step.chain.counts[pair]:,}"

    def bar(self, step: Step, pair: Pair, tied: set[Pair]) -> Bar:
        kind = "winner" if pair == step.pair else "tied" if pair in tied and step.pair else "other"
        mark = {"winner": "  ★ wins", "tied": "  = tied", "other": ""}[kind]
        label = literal(self.chips.pair_label(pair))
        return Bar(label, step.ranking.score(pair), self.note(step, pair) + mark, kind)

    def bars(self, step: Step, top: list[Pair], tied: set[Pair]) -> list[Bar]:
        return [self.bar(step, pair, tied) for pair in top]


class ScoreNarrator(Narrator):
    """WordPiece: pairs are ranked by a score, and BPE's choice is marked beside the winner."""

    chart_title = "Pair scores"

    def sentence(self, step: Step, sources: PairSources, rivals: list[Pair], tied: int) -> Markup:
        message, choice = super().sentence(step, sources, rivals, tied), step.most_frequent
        if not (step.pair and choice):
            return message
        if step.pair in choice.forms:
            return joined(message, " BPE would take it too.")
        pair = self.chips.pair((choice.left, choice.right))
        return joined(message, " BPE would take ", pair, f", seen {plural(choice.times, 'time')}.")

    def bars(self, step: Step, top: list[Pair], tied: set[Pair]) -> list[Bar]:
        """BPE's choice always gets bars (with and without ##), in place of the lowest ones."""
        choice = step.most_frequent
        if not (top and choice):
            return []
        missing = [form for form in choice.forms if form not in top]
        missing.sort(key=step.ranking.score, reverse=True)
        others = [pair for pair in top if pair not in choice.forms]
        dropped = others[BARS - len(choice.forms) :]
        pairs = [pair for pair in top if pair not in dropped] + missing
        bars = super().bars(step, pairs, tied)
        for form in choice.forms:
            marked = bars[pairs.index(form)]
            marked.note += "  ◆ BPE's choice"
            marked.kind = "winner" if marked.kind == "winner" else "rival"
        return bars


class RatioNarrator(ScoreNarrator):
    def note(self, step: Step, pair: Pair) -> str:
        count = step.chain.counts[pair]
        left, right = (int(cast(ByRatio, step.ranking).frequency[id]) for id in pair)
        return f"{count:,} / ({left:,} × {right:,}) = {Fraction(count, left * right)}"

    def why_it_wins(self, step: Step, pair: Pair, sources: PairSources) -> Child:
        return f" scores {self.note(step, pair)}: its count, over the counts of its two parts."


class LikelihoodNarrator(ScoreNarrator):
    def note(self, step: Step, pair: Pair) -> str:
        return f"{step.ranking.score(pair):+,.2f}"

    def why_it_wins(self, step: Step, pair: Pair, sources: PairSources) -> Child:
        return f" changes the corpus's log-likelihood by {self.note(step, pair)}."


NARRATORS = {"ratio": RatioNarrator, "likelihood": LikelihoodNarrator}


# The timeline: what each step looks like.


@lru_cache(maxsize=256)  # most pairs stay among the best for several steps
def _guess_button(pair: Markup, verdict: str, *, is_right: bool) -> Markup:
    return h("button", pair, data_verdict=verdict, data_right="yes" if is_right else None)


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
        self.new_chip = lru_cache(maxsize=4)(self._new_chip)  # many words show the same new token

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

    def _new_chip(self, id: int, side: str) -> Markup:
        """The chip of the token just made. `--seam` tells the animation where its halves join."""
        left, _ = self.run.pairs[id - self.run.alphabet_size]
        half, whole = (sum(len(part.text) for part in self.chips.parts(t)) for t in (left, id))
        seam = min(half / whole, 0.9)
        return self.chips.chip(id, f"new {side}", style=f"--seam:{seam:.0%}")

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
