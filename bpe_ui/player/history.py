"""A real model's merges, replayed in their own order. Its file has no counts, so none are shown."""

from collections.abc import Iterator

from bpe_core.bpe_encoder import BPETokenizer
from bpe_ui.chips import Chips
from bpe_ui.markup import joined
from bpe_ui.player.own_text import growing_text
from bpe_ui.player.reel import Frame, Reel


class HistoryReel(Reel):
    unit = "Merges made:"
    text_title = "Your text"

    def __init__(self, tokenizer: BPETokenizer, key: object) -> None:
        self.tokenizer, self.key, self.last = tokenizer, ("history", key), len(tokenizer.pairs)
        self.chips = Chips.of(tokenizer)

    def frames(self, steps: range) -> Iterator[Frame]:
        for step in steps:
            if step == 0:
                yield Frame(joined("Before any merge, the text is its bytes. Drag the slider."))
            else:
                pair, made = self.tokenizer.pairs[step - 1], self.tokenizer.made[step - 1]
                parts = self.chips.pair(pair), " into ", self.chips.chip(made)
                yield Frame(
                    joined(f"Merge {step:,} joined ", parts, f", which has the id {made:,}.")
                )

    def texts(self, steps: range, text: str) -> Iterator[str]:
        full = self.tokenizer
        return growing_text(text, steps, full.until, lambda step: full.tokens[full.made[step - 1]])
