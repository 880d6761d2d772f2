"""A real model's merges, replayed in their own order. Its file has no counts, so none are shown."""

from collections.abc import Iterator

from bpe_core.bpe.encoder import BPETokenizer
from bpe_ui.player.reel import Frame, Reel
from bpe_ui.player.reels.own_text import growing_text
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined
from bpe_ui.render.prose.labels import TEXT_TITLE


class HistoryReel(Reel):
    unit = "Merges made:"
    text_title = TEXT_TITLE

    def __init__(self, tokenizer: BPETokenizer, key: object) -> None:
        self.tokenizer, self.key, self.last = tokenizer, ("history", key), len(tokenizer.pairs)
        self.chips = Chips.of(tokenizer)

    def frames(self, steps: range) -> Iterator[Frame]:
        for step in steps:
            if step == 0:
                symbols = self.tokenizer.pipeline.alphabet
                yield Frame(
                    joined(f"Before any merge, the text is its {symbols}. Drag the slider.")
                )
            else:
                pair, made = self.tokenizer.pairs[step - 1], self.tokenizer.made[step - 1]
                parts = self.chips.pair(pair), " into ", self.chips.chip(made)
                yield Frame(
                    joined(f"Merge {step:,} joined ", parts, f", which has the id {made:,}.")
                )

    def texts(self, steps: range, text: str) -> Iterator[str]:
        full = self.tokenizer
        words = [token.content.decode() for token in full.uncut(text) if token.kind == "text"]
        made = {id for word in words for _, id in full.join_all(full.alphabet.symbols(word))}
        ranks = sorted(full.rank_of_token[id] + 1 for id in made)
        pictures = growing_text(
            text, steps, full.until, lambda step: full.tokens[full.made[step - 1]]
        )
        for step, picture in zip(steps, pictures, strict=True):
            rank = next((rank for rank in ranks if rank > step), None)
            skip = (
                h("button.skip", f"Skip to the next change: merge {rank:,}", data_go=rank)
                if rank
                else h("p.aside", "No later merge changes this text.")
            )
            yield joined(picture, skip)
