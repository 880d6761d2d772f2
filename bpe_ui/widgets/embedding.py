"""Embedding a player in another site's page.

With Streamlit's `?embed=true`, a page runs as usual, and frontend/embedded.css hides everything
but its player.
"""

from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_core.display.markup import h
from bpe_ui.state import links, session
from bpe_ui.state.addresses import loopback_warning, page_address, public_link, uploads_left_out
from bpe_ui.state.params import PRESENT
from bpe_ui.widgets.messages import aside, draw, note

EMBED_HEIGHT = 560  # pixels
TALLER_EMBEDS = {"vocabulary": 620}
_embed_tab: ContextVar[DeltaGenerator | None] = ContextVar("the open Embed tab", default=None)


def embed_form(place: DeltaGenerator | None) -> None:
    _embed_tab.set(place)


def embedded_notice(title: str) -> None:
    """Call this at the end of a page run: only then is it known whether there is a player."""
    current = session.current()
    if place := _embed_tab.get():
        with place:
            _fill_embed_tab(title)
    if current.is_embedded and not current.has_player:
        with st.container(key="no-player"):
            note(f"This view of “{title}” has no player to show here.")
            st.link_button("Open it in BPE Lab", public_link() or page_address())


def _fill_embed_tab(title: str) -> None:
    current = session.current()
    if not current.has_player:
        note("This view has no player to embed. The pages under “Step through” have one.")
        return
    if not (link := public_link(without=PRESENT.name)):
        note("Your corpus or text is too long to embed. Shorten it, or choose a sample.")
        return
    frame = h(
        "iframe",
        src=link + ("&" if "?" in link else "?") + links.EMBED,
        title=f"{title} · BPE Lab",
        width="100%",
        height=str(TALLER_EMBEDS.get(current.page, EMBED_HEIGHT)),
        style="border: 0",
        loading="lazy",
    )
    box = h("textarea", str(frame), readonly="", rows="6", aria_label="Line to embed")
    draw(h("div.share.code", box, h("button", "Copy the line", data_copy="")))
    aside(
        "Paste this into the HTML of a course page or a blog. It shows the player alone, at this"
        " step and with your text. ",
        loopback_warning(),
    )
    if not link.startswith("https:"):
        aside("A page at an https address can show it only if BPE Lab has an https address too.")
    for names in uploads_left_out():
        aside(f"The line does not hold what you uploaded, so the player will be without {names}.")
