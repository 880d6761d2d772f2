"""Pictures of a text that are redrawn at each key press, without rerunning the page."""

import math
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from streamlit.delta_generator import DeltaGenerator

from bpe_core import InputError
from bpe_core.algorithms.run import Ints
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined
from bpe_core.metrics.measures import lost_ignoring_case, text_totals
from bpe_core.metrics.round_trip import Stages, stages
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_core.metrics.whole_words import words_under
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.drawing import captions, inspector, verdicts
from bpe_ui.drawing.text import aligned, word_starts
from bpe_ui.state import session
from bpe_ui.widgets.messages import explained_marks, forget_marks, keyed, note_marks

MAX_BYTES = 60_000  # frontend/text_box.js leaves a text of over 20,000 characters to the page

Parts = Mapping[str, Markup]  # a picture's HTML, by the name of its place on the page
Draw = Callable[[str], Parts]


# The browser posts the text as it is typed, and gets the HTML of its picture.


class TextPainter:
    """How one visitor's page draws a text now. Neither the texts nor their pictures are kept."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.explained: frozenset[str] = frozenset()  # the marks with a key further up the page
        self.ticket = secrets.token_urlsafe(16)
        _painters[self.ticket] = self

    @shared_regex_budget()
    def paint(self, text: str) -> Parts:
        forget_marks()
        note_marks(self.explained)
        return self.draw(text)


# Only the visitor's session keeps a painter alive, and only their browser knows its ticket.
_painters: WeakValueDictionary[str, TextPainter] = WeakValueDictionary()


async def _paint_route(request: Request) -> Response:
    """On an error, the browser reruns the page with the text, and the page explains it."""
    painter = _painters.get(request.path_params["ticket"])
    if painter is None:
        return Response("The server no longer knows this page. Reload it.", 404)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BYTES:
            return Response("This text is too long to draw at every key.", 413)
    try:
        parts = await run_in_threadpool(painter.paint, data.decode(errors="replace"))
    except InputError as error:
        return Response(str(error), 422)
    return JSONResponse(parts, headers={"Cache-Control": "no-store"})


ROUTES = [Route("/lab/typed/{ticket}", _paint_route, methods=["POST"])]


# The pictures at the top of Tokenize, Compare and Real models.


def page_count(ids: Sequence[int]) -> int:
    return max(math.ceil(len(ids) / inspector.PAGE), 1)


@dataclass(frozen=True)
class TokenView:
    """One tokenizer's tokens for the text, and their totals."""

    tokenizer: Tokenizer
    chips: Chips
    specials: bool
    page: int  # of a long text's tokens, from 1
    staged: dict[str, Stages]  # the page's text, already encoded: it may be long
    # Of the corpus, if the tokenizer was trained here:
    counts: Ints | None
    known: Collection[str] | None
    words: int | None

    def shown(self, ids: Sequence[int]) -> Sequence[int]:
        start = (min(self.page, page_count(ids)) - 1) * inspector.PAGE
        return ids[start : start + inspector.PAGE]

    def __call__(self, text: str) -> Parts:
        staged = self.staged.get(text) or stages(self.tokenizer, text, specials=self.specials)
        return {"cut": self._tokens(text, staged), "totals": self._totals(text, staged.ids)}

    def _tokens(self, text: str, staged: Stages) -> Markup:
        tokenizer, start = self.tokenizer, text[:5000]
        is_whole = page_count(staged.ids) == 1
        starts = word_starts(tokenizer, start, specials=self.specials) if is_whole else ()
        why_unknown = captions.unknown_note(tokenizer, start, self.words)
        note_marks(["unknown"] if why_unknown else [])
        card = inspector.linked(tokenizer, self.chips, self.shown(staged.ids), self.counts, starts)
        badge = inspector.badge(staged, verdicts.assumed_splits([("this tokenizer", tokenizer)]))
        return joined(keyed(card, why_unknown), keyed(badge))

    def _totals(self, text: str, ids: Sequence[int]) -> Markup:
        tokenizer = self.tokenizer
        pipeline = tokenizer.pipeline if isinstance(tokenizer, WordTokenizer) else Pipeline()
        whole = words_under(pipeline, text, specials=self.specials)
        return joined(
            keyed(inspector.totals(text_totals(tokenizer, text, ids))),
            keyed(inspector.extremes(text, whole, self.known, len(ids))),
        )


class AlgorithmRows:
    """The three algorithms' tokens, one under another."""

    def __init__(self, tokenizers: Sequence[tuple[str, Tokenizer]]) -> None:
        self.tokenizers = tokenizers
        self.chips = [Chips.of(tokenizer) for _, tokenizer in tokenizers]

    def __call__(self, text: str) -> Parts:
        rows = aligned(self.tokenizers, text, chips=self.chips)
        return {"rows": keyed(rows)}


class ModelRows:
    """Real models' tokens with their ids, and which needs the fewest tokens."""

    def __init__(self, tokenizers: Sequence[tuple[str, Tokenizer]], *, with_template: bool) -> None:
        self.tokenizers = tokenizers
        self.shown = [
            each.with_template() if with_template and isinstance(each, LibraryTokenizer) else each
            for _, each in tokenizers
        ]
        self.chips = [Chips.of(tokenizer) for tokenizer in self.shown]

    def __call__(self, text: str) -> Parts:
        entries, titled = [], []
        for (title, tokenizer), shown in zip(self.tokenizers, self.shown, strict=True):
            ids = tokenizer.encode(text)
            count = len(ids if shown is tokenizer else shown.encode(text))
            entries.append(Contestant(title, count, lost_ignoring_case(tokenizer, text, ids)))
            titled.append((title, shown))
        blocks = [aligned(titled, text, ids=True, chips=self.chips)]
        if len(entries) > 1 and text.strip():
            contest = Contest(entries, more_is_better=False)
            verdict = verdicts.verdict(contest, "the fewest tokens for this text")
            blocks.append(h("p.finding", verdict, verdicts.assumed_splits(self.tokenizers)))
        return {"rows": joined(map(keyed, blocks))}


# Putting a picture on a page, in places that the browser can repaint.


@dataclass
class _State:
    """It is changed in place: st.session_state keeps a replaced value until the next run."""

    painter: TextPainter | None = None
    is_shown: bool = False  # by this run


def _state() -> _State:
    state: _State = st.session_state.setdefault("live picture", _State())
    return state


def show(draw: Draw, text: str, **places: DeltaGenerator) -> None:
    """`draw` is called again at each key, outside any run, so it must not use Streamlit."""
    state, explained, edit = _state(), explained_marks(), session.current().edit
    parts = draw(text)
    painter = state.painter = state.painter or TextPainter(draw)
    painter.draw, painter.explained, state.is_shown = draw, explained, True
    for name, place in places.items():
        place.html(
            h("div", parts[name], data_live=name, data_ticket=painter.ticket, data_edit=edit)
        )


def release_if_unused() -> None:
    """If this page run showed no picture, free the painter and its tokenizers."""
    state = _state()
    if not state.is_shown:
        state.painter = None
    state.is_shown = False
