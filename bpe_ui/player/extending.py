"""The timeline of a tokenizer that goes on learning: one text, and the tokens that are added."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.extending import ExtendedRun
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, plural
from bpe_core.text.token import Token
from bpe_ui.drawing import captions, legends
from bpe_ui.drawing.text import segmented
from bpe_ui.player.replays import skip_button, tokens_made
from bpe_ui.player.timeline import Frame, Timeline, growing_text

NEWEST = 10  # tokens that are listed
CHART_TITLE = "Length of each text, where 100% is its length before any token was added"


class ExtendTimeline(Timeline):
    unit = "Merges added:"
    main_title = "Newest tokens"
    text_title = captions.TEXT_TITLE

    def __init__(self, run: ExtendedRun, chart: go.Figure, key: object) -> None:
        self.run, self.chart = run, chart
        self.key, self.last = ("extend", key), run.last_step
        self.chips = Chips(run.tokens, run.pipeline)

    @cached_property
    def finished(self) -> BPETokenizer:
        return self.run.encoder(self.last)

    def new_token(self, step: int) -> Token:
        return self.run.tokens[self.run.alphabet_size + step - 1]

    def chip(self, step: int) -> Markup:
        """The token that this step made."""
        is_added = self.run.made[step - 1] >= self.run.smallest_size
        return self.chips.chip(self.new_token(step), "added" * is_added)

    def frames(self, steps: range) -> Iterator[Frame]:
        run = self.run
        for step in steps:
            yield Frame(
                say=self.sentence(step),
                status=f"vocabulary {run.size_at(step):,}",
                main=self.newest(step),
                cursor=run.size_at(step) - run.base.vocab_size,
            )

    def newest(self, step: int) -> Markup:
        if step == 0:
            return h("p.aside", "Each merge adds a token. The newest ones will be listed here.")
        chips = h("div.chips", map(self.chip, range(step, max(step - NEWEST, 0), -1)))
        return joined(chips, legends.marks_key(legends.marks_in(chips)))

    def sentence(self, step: int) -> Markup:
        run = self.run
        if step == 0:
            advice = "Press play to add new ones." if self.last else "No merge was added."
            old = f"the {run.base.vocab_size:,} old tokens"
            if run.characters:
                old += (
                    f", and {plural(len(run.characters), 'character')} that they spelled in bytes"
                )
            return joined(f"The text is cut with {old}. {advice}")
        id = run.made[step - 1]
        result = (
            f", which gets the new id {id:,}."
            if id >= run.smallest_size
            else f". That is an old token, so it keeps its id, {id:,}."
        )
        return joined(
            f"Merge {step:,} joined ",
            self.chips.pair(run.pairs[step - 1]),
            " into ",
            self.chip(step),
            f"{result} The pair occurred {plural(run.counts[step - 1], 'time')}.",
        )

    def texts(self, steps: range, text: str) -> Iterator[str]:
        run = self.run
        made = {id for id in tokens_made(self.finished, text) if id >= run.smallest_size}
        changes = [step for step, id in enumerate(run.made, 1) if id in made]
        draw = partial(self.picture, before=len(run.base.encode(text)))
        pictures = growing_text(text, steps, run.encoder, self.new_token, draw)
        for step, picture in zip(steps, pictures, strict=True):
            key = h("p.key", "The numbers are ids. A thick border marks a new token.")
            yield joined(picture, h("div.under", skip_button(changes, step), key))

    def picture(self, tokenizer: Tokenizer, text: str, new: Token | None, before: int) -> Markup:
        length = len(tokenizer.encode(text))
        total = plural(length, "token") + f", from {before:,}" * (length != before)
        chips = segmented(tokenizer, text, new, first_added=self.run.base.vocab_size)
        return joined(h("span.total", total), chips)

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        return [(CHART_TITLE, self.chart)]
