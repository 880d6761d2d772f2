"""What the reels of all training runs have in common."""

from functools import cached_property

import numpy as np

from bpe_core.base.layout import GAP
from bpe_core.base.run import Run
from bpe_ui.player.reel import Reel
from bpe_ui.render.chips import Chips
from bpe_ui.render.prose import marks, unknown
from bpe_ui.render.prose.labels import TEXT_TITLE


class RunReel(Reel):
    text_title = TEXT_TITLE
    run: Run
    chips: Chips

    @cached_property
    def _marks(self) -> marks.Marks:
        """Every token is made of the corpus's symbols, so these have all the marks."""
        symbols = np.unique(self.run.layout.symbols).tolist()
        return marks.found_in("".join(self.chips.chip(id) for id in symbols if id != GAP))

    def used_marks(self) -> marks.Marks:
        return self._marks

    def footnotes(self) -> list[str]:
        """What the page says under the player at each step, for a file that has no page."""
        return []

    def unknown_note(self, text: str) -> str:
        return unknown.note(self.run.sized(self.run.sizes[0]), text, len(self.run.words))
