"""The player alone, in someone else's page: the line that Share offers, and the frame's notice.

With Streamlit's `?embed=true`, a page runs as usual and web/embedded.css hides all but its player.
"""

from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_ui.elements.messages import aside, draw, note
from bpe_ui.render.markup import h
from bpe_ui.session import links, params, visits
from bpe_ui.toolbar import address

HEIGHT = 560  # pixels
TALLER = {"vocabulary": 620}

_place: ContextVar[DeltaGenerator | None] = ContextVar("the open Embed tab", default=None)


def open_in(place: DeltaGenerator | None) -> None:
    _place.set(place)


def finish(title: str) -> None:
    """At the end of a run, when it is known whether the page has a player."""
    visit = visits.visit()
    if place := _place.get():
        with place:
            _offer(title)
    if visit.is_embedded and not visit.has_player:
        with st.container(key="no-player"):
            note(f"This view of “{title}” has no player to show here.")
            st.link_button("Open it in BPE Lab", address.link() or address.page())


def _offer(title: str) -> None:
    if not visits.visit().has_player:
        note("This view has no player to embed. The pages under “Step through” have one.")
    elif link := address.link(without=params.PRESENT.name):
        _show_line(link, title)
    else:
        note("Your corpus or text is too long to embed. Shorten it, or choose a sample.")


def _show_line(link: str, title: str) -> None:
    line = str(
        h(
            "iframe",
            src=link + ("&" if "?" in link else "?") + links.EMBED,
            title=f"{title} · BPE Lab",
            width="100%",
            height=str(TALLER.get(visits.visit().page, HEIGHT)),
            style="border: 0",
            loading="lazy",
        )
    )
    draw(
        h(
            "div.share.code",
            h("textarea", line, readonly="", rows="6", aria_label="Line to embed"),
            h("button", "Copy the line", data_copy=""),
        )
    )
    aside(
        "Paste this into the HTML of a course page or a blog. It shows the player alone, at this"
        " step and with your text. ",
        address.reach(),
    )
    if not link.startswith("https:"):
        aside("A page at an https address can show it only if BPE Lab has an https address too.")
    for names in address.left_out():
        aside(f"The line does not hold what you uploaded, so the player will be without {names}.")
