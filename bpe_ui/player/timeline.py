"""A timeline is anything that the player can step through. Each step is sent as finished HTML."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go
from markupsafe import Markup

from bpe_core import InputError
from bpe_core.algorithms.run import GAP, Run
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, plural
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.token import Token
from bpe_ui.drawing import legends
from bpe_ui.drawing.captions import TEXT_TITLE
from bpe_ui.drawing.text import segmented

WINDOW = 32  # steps that the browser fetches in one request
OWN_TEXT = 300  # characters of the visitor's text that the player shows


@dataclass
class Bar:
    label: str
    value: float
    note: str
    kind: str = "other"  # or winner, tied, rival


@dataclass
class Frame:
    """One step. `say` (its sentence), `main` and `extra` are HTML, built with `h()`."""

    say: str
    status: str = ""
    main: str = ""
    bars: list[Bar] = field(default_factory=list)
    extra: str = ""  # beside the chart's title
    guess: str = ""  # shown in place of the chart until a pair is picked
    cursor: float | None = None  # where the step is on the curves


class Timeline(ABC):
    key: object  # equal for timelines that show the same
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

    def used_marks(self) -> legends.Marks:
        """The marks, such as ␣, that the frames use. The player explains them underneath."""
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
            "key": legends.marks_key(self.used_marks()),
            "canGuess": self.can_guess,
            "curves": [{"title": t, "figure": json.loads(f.to_json())} for t, f in self.curves()],
        }


def as_json(frames: Iterable[Frame]) -> str:
    return json.dumps(list(frames), default=vars)


def frames_json(timeline: Timeline, window: int) -> str:
    return as_json(timeline.frames(timeline.window(window)))


@shared_regex_budget()
def texts_json(timeline: Timeline, window: int, text: str) -> str:
    """Each distinct picture once, and which of them each step shows."""
    steps = timeline.window(window)
    left_out = max(len(text) - OWN_TEXT, 0)
    more = None
    if left_out:
        rest = plural(left_out, "more character")
        more = h("p.aside", f"… and {rest}, which the Tokenize page shows.")
    try:
        shown = text[:OWN_TEXT]
        pictures = [str(picture) for picture in timeline.texts(steps, shown)]
        note = timeline.unknown_note(shown)
        explained = [*timeline.used_marks(), "unknown"] if note else timeline.used_marks()
        key = legends.marks_key(legends.marks_in("".join(dict.fromkeys(pictures))), explained)
        below = str(joined(note, key, more))
        pictures = [picture + below for picture in pictures]
    except InputError as error:
        pictures = [str(h("p.note.problem", str(error)))] * len(steps)
    distinct = list(dict.fromkeys(pictures))
    return json.dumps({"pictures": distinct, "steps": [distinct.index(p) for p in pictures]})


def own_text(tokenizer: Tokenizer, text: str, new: Token | None = None) -> Markup:
    total = h("span.total", plural(len(tokenizer.encode(text)), "token"))
    return joined(total, segmented(tokenizer, text, new))


def growing_text(
    text: str,
    steps: range,
    tokenizer_at: Callable[[int], WordTokenizer],
    new_token_at: Callable[[int], Token],
    draw: Callable[[Tokenizer, str, Token | None], Markup] = own_text,
) -> Iterator[Markup]:
    """The text at each step. It is encoded again only when the new token could be part of it."""
    tokenizer = tokenizer_at(steps[0])
    pipeline = tokenizer.pipeline
    words = (word for part, _ in pipeline.segments(text) for word in pipeline.words(part))
    content = "".join(words).encode()
    unchanged = draw(tokenizer, text, None)
    for step in steps:
        if step and (new := new_token_at(step)).content in content:
            tokenizer = tokenizer_at(step)
            unchanged = draw(tokenizer, text, None)
            yield draw(tokenizer, text, new)
        else:
            yield unchanged


class RunTimeline(Timeline):
    """What the timelines of all training runs have in common."""

    text_title = TEXT_TITLE
    run: Run
    chips: Chips

    @cached_property
    def _marks(self) -> legends.Marks:
        """Every token is made of the corpus's symbols, so these have all the marks."""
        symbols = np.unique(self.run.layout.symbols).tolist()
        return legends.marks_in("".join(self.chips.chip(id) for id in symbols if id != GAP))

    def used_marks(self) -> legends.Marks:
        return self._marks

    def footnotes(self) -> list[str]:
        """The note under the player at each step, for a downloaded walkthrough."""
        return []

    def unknown_note(self, text: str) -> str:
        return legends.unknown_note(self.run.sized(self.run.sizes[0]), text, len(self.run.words))
