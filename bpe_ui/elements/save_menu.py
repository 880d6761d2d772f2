"""The Save tab of “Share & save”. The toolbar opens it, and the page then adds what it can save."""

from collections.abc import Callable
from contextvars import ContextVar

from streamlit.delta_generator import DeltaGenerator

from bpe_ui.elements import pictures
from bpe_ui.elements.messages import draw, explained
from bpe_ui.render.markup import h

_place: ContextVar[DeltaGenerator | None] = ContextVar("the open Save tab", default=None)


def open_in(place: DeltaGenerator | None) -> None:
    _place.set(place)
    offer("Save a picture", pictures.show_list)


def offer(title: str, fill: Callable[[], None]) -> None:
    """Add a part, with its download buttons. It costs nothing while the menu is shut."""
    if place := _place.get():
        with place, explained():
            draw(h("h3.save", title))
            fill()
