"""A reel is anything that the player can step through. It sends pictures, never logic."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

from bpe_core import InputError
from bpe_core.progress import Progress, silent
from bpe_core.text.custom_split import one_time_limit
from bpe_ui.render.markup import h, plural
from bpe_ui.render.prose import marks

WINDOW = 32  # steps that travel together
OWN_TEXT = 300  # characters of the visitor's text that the player shows


@dataclass
class Bar:
    label: str
    value: float
    note: str
    kind: str = "other"  # or winner, tied, rival


@dataclass
class Frame:
    """One step. `say`, `main` and `extra` are HTML from bpe_ui.markup."""

    say: str
    status: str = ""
    main: str = ""
    bars: list[Bar] = field(default_factory=list)
    extra: str = ""  # beside the chart's title
    guess: str = ""  # stands in for the chart until a pair is picked
    cursor: float | None = None  # where the step is on the curves


class Reel(ABC):
    key: object  # equal for reels that show the same
    last: int
    unit = "Step"
    main_title = chart_title = text_title = ""  # a panel with no title is left out
    can_guess = False
    is_heavy = False

    @abstractmethod
    def frames(self, steps: range) -> Iterator[Frame]: ...

    def texts(self, steps: range, text: str) -> Iterator[str]:
        """The visitor's text at each step."""
        return iter(())

    def used_marks(self) -> marks.Marks:
        """Those that its frames use, which the player explains beneath them."""
        return {}

    def unknown_note(self, text: str) -> str:
        return ""

    def curves(self) -> Sequence[tuple[str, go.Figure]]:
        return ()

    def window(self, number: int) -> range:
        return range(number * WINDOW, min((number + 1) * WINDOW, self.last + 1))

    def outline(self) -> dict[str, Any]:
        return {
            "last": self.last,
            "window": WINDOW,
            "unit": self.unit,
            "titles": {"main": self.main_title, "chart": self.chart_title, "text": self.text_title},
            "key": marks.key(self.used_marks()),
            "canGuess": self.can_guess,
            "curves": [{"title": t, "figure": json.loads(f.to_json())} for t, f in self.curves()],
        }


def as_json(frames: Iterable[Frame]) -> str:
    return json.dumps(list(frames), default=vars)


def frames_json(reel: Reel, window: int, progress: Progress = silent) -> str:
    return as_json(reel.frames(reel.window(window)))


@one_time_limit()
def texts_json(reel: Reel, window: int, text: str) -> str:
    """Each distinct picture once, and which of them each step shows."""
    steps = reel.window(window)
    left_out = max(len(text) - OWN_TEXT, 0)
    more = (
        h("p.aside", f"… and {plural(left_out, 'more character')}, which the Tokenize page shows.")
        if left_out
        else ""
    )
    try:
        shown = text[:OWN_TEXT]
        pictures = [str(picture) for picture in reel.texts(steps, shown)]
        note = reel.unknown_note(shown)
        explained = [*reel.used_marks(), "unknown"] if note else reel.used_marks()
        below = (
            str(note)
            + str(marks.key(marks.found_in("".join(set(pictures))), explained))
            + str(more)
        )
        pictures = [picture + below for picture in pictures]
    except InputError as error:
        pictures = [str(h("p.note.problem", str(error)))] * len(steps)
    distinct = list(dict.fromkeys(pictures))
    return json.dumps({"pictures": distinct, "steps": [distinct.index(p) for p in pictures]})
