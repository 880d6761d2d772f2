"""Timelines that replay merges on one text: a real model's, and the first screen's."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.merging import MergeRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, plural
from bpe_core.metrics.sweep import log_sizes
from bpe_ui.drawing.captions import TEXT_TITLE
from bpe_ui.player.timeline import Frame, Timeline, growing_text, own_text


def tokens_made(tokenizer: BPETokenizer, text: str) -> set[int]:
    """The id of every token that a merge makes while the text is encoded."""
    words = (token.content for token in tokenizer.words_as_tokens(text) if token.kind == "text")
    spelled = (tokenizer.alphabet.symbols(word.decode()) for word in words)
    return {id for symbols in spelled for _, id in tokenizer.join_all(symbols)}


def skip_button(changes: Sequence[int], step: int) -> Markup:
    """`changes` are the steps at which the text changes, in order."""
    if later := next((change for change in changes if change > step), None):
        return h("button.skip", f"Skip to the next change: merge {later:,}", data_go=later)
    return h("p.aside", "No later merge changes this text.")


class HistoryTimeline(Timeline):
    """A real model's merges, in order. Its file has no counts, so none are shown."""

    unit = "Merges made:"
    text_title = TEXT_TITLE

    def __init__(self, tokenizer: BPETokenizer, key: object) -> None:
        self.tokenizer, self.key, self.last = tokenizer, ("history", key), len(tokenizer.pairs)
        self.chips = Chips.of(tokenizer)

    def frames(self, steps: range) -> Iterator[Frame]:
        return (Frame(self.sentence(step)) for step in steps)

    def sentence(self, step: int) -> Markup:
        if step == 0:
            symbols = self.tokenizer.pipeline.alphabet
            return joined(f"Before any merge, the text is its {symbols}. Drag the slider.")
        pair, made = self.tokenizer.pairs[step - 1], self.tokenizer.made[step - 1]
        parts = self.chips.pair(pair), " into ", self.chips.chip(made)
        return joined(f"Merge {step:,} joined ", parts, f", which has the id {made:,}.")

    def texts(self, steps: range, text: str) -> Iterator[str]:
        full = self.tokenizer
        changes = sorted(full.rank_of_token[id] + 1 for id in tokens_made(full, text))
        pictures = growing_text(
            text, steps, full.until, lambda step: full.tokens[full.made[step - 1]]
        )
        for step, picture in zip(steps, pictures, strict=True):
            yield joined(picture, skip_button(changes, step))


class WelcomeTimeline(Timeline):
    """The first screen's timeline: one sentence, from letters to words."""

    unit = "Merges made:"
    text_title = "Try a sentence of your own"

    def __init__(self, run: MergeRun, key: object) -> None:
        # The first merges change the most, so the steps grow further apart.
        self.merges = [0, *log_sizes(range(1, run.last_step + 1), 24)]
        self.run, self.key, self.last = run, ("welcome", key), len(self.merges) - 1

    def outline(self) -> dict[str, object]:
        return super().outline() | {"values": self.merges}

    def frames(self, steps: range) -> Iterator[Frame]:
        return (Frame(joined(self.sentence(step))) for step in steps)

    def sentence(self, step: int) -> str:
        if step == 0:
            return "Before any merge, the pieces are single letters (strictly, bytes)."
        merges = self.merges[step]
        after = f"After {plural(merges, 'merge')}"
        if step == self.last:
            return f"{after}, a common word is one token, and a rare word is made of parts."
        return f"{after}, there are {self.run.size_at(merges):,} different tokens to choose from."

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return (own_text(self.run.tokenizer(self.merges[step]), text) for step in steps)
