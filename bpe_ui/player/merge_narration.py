"""The sentence and the bars that explain one merge."""

from fractions import Fraction
from functools import cached_property
from typing import cast

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import VocabularyParts
from bpe_core.algorithms.steps import PairSource, PairSources, Step
from bpe_core.algorithms.wordpiece_scores import ByRatio
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, listed, plural
from bpe_core.text.conventions import TIE_RULES
from bpe_core.text.token import Pair, Token
from bpe_ui.drawing.charts import literal
from bpe_ui.player.timeline import Bar

BARS = 8  # pairs in the chart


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
