"""The first screen's reel: one sentence, from letters to words."""

from collections.abc import Iterator

from bpe_core.analysis.sweep import log_sizes
from bpe_core.merging.run import MergeRun
from bpe_ui.player.reel import Frame, Reel
from bpe_ui.player.reels.own_text import own_text
from bpe_ui.render.markup import joined, plural


class WelcomeReel(Reel):
    unit = "Merges made:"
    text_title = "Try a sentence of your own"

    def __init__(self, run: MergeRun, key: object) -> None:
        # The first merges change the most, so the steps grow further apart.
        self.merges = [0, *log_sizes(range(1, run.last_step + 1), 24)]
        self.run, self.key, self.last = run, ("welcome", key), len(self.merges) - 1

    def outline(self) -> dict[str, object]:
        return super().outline() | {"values": self.merges}

    def frames(self, steps: range) -> Iterator[Frame]:
        for step in steps:
            merges = self.merges[step]
            said = f"After {plural(merges, 'merge')}, "
            if step == 0:
                said = "Before any merge, the pieces are single letters (strictly, bytes)."
            elif step == self.last:
                said += "a common word is one token, and a rare word is made of parts."
            else:
                said += f"there are {self.run.size_at(merges):,} different tokens to choose from."
            yield Frame(joined(said))

    def texts(self, steps: range, text: str) -> Iterator[str]:
        return (own_text(self.run.tokenizer(self.merges[step]), text) for step in steps)
