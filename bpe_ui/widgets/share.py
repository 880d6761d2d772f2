"""Sharing what is on screen: its link and QR code, the line that embeds it, and the setup file."""

from contextvars import ContextVar
from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_core.display.links import pack
from bpe_core.display.markup import h, listed_text
from bpe_ui import HOME
from bpe_ui.server import hub
from bpe_ui.server.limits import MAX_UPLOAD_BYTES
from bpe_ui.state import links, session
from bpe_ui.state.contents import File
from bpe_ui.state.params import HOME_PAGE, PRESENT
from bpe_ui.widgets import downloads, uploads
from bpe_ui.widgets.messages import aside, draw, note

EMBED_HEIGHT = 560  # pixels
TALLER_EMBEDS = {"vocabulary": 620}

_embed_tab: ContextVar[DeltaGenerator | None] = ContextVar("the open Embed tab", default=None)


def page_address() -> str:
    return session.root() + session.current().page


def public_link(without: str = "") -> str | None:
    """None if the corpus or the text is too long for a link."""
    current = session.current()
    params = {name: value for name, value in current.params().items() if name != without}
    data = pack(current.own_corpus) if current.own_corpus else ""
    whole = page_address() + links.query(params | ({"data": data} if data else {}))
    return None if data is None or len(whole) > links.MAX_LINK else whole


def loopback_warning() -> str:
    """A warning if the link works on this computer only."""
    if not hub.is_loopback(urlsplit(session.root()).hostname):
        return ""
    return "It works on this computer only: for a class, start with bpe-lab --host 0.0.0.0."


def uploads_left_out() -> list[str]:
    """The names of the uploaded files that a link cannot hold, for each upload box."""
    uploads = session.current().files.items()
    return [listed_text([file.name for file in files]) for use, files in uploads if use != "corpus"]


# Embedding. With Streamlit's `?embed=true`, a page runs as usual, and frontend/embedded.css hides
# everything but its player.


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


def show_tabs() -> None:
    link, embed, save = st.container(width=380).tabs(["Link", "Embed", "Save"], key="share-tabs")
    with link:
        _link_tab()
    embed_form(embed)
    downloads.open_save_menu(save)


def _link_tab() -> None:
    current, link = session.current(), public_link()
    with st.container():
        if link is None:
            note("Your corpus or text is too long for a link. Send the setup file: it opens here.")
        else:
            code = segno.make_qr(link, error="l").png_data_uri(scale=6, border=3)
            box = h("input", readonly="", value=link, aria_label="Link")
            draw(
                h("div.share", box, h("button", "Copy link", data_copy="")),
                h("img.qr", src=code, alt="QR code of the link"),
            )
            aside("The link restores this view, with your text. ", loopback_warning())
        for names in uploads_left_out():
            aside(f"The link does not hold what you uploaded. Send {names} too.")
        setup = partial(links.setup_file, current.page, current.params(), current.own_corpus)
        downloads.button("Download the setup", "bpe-lab-setup.json", setup)
        uploads.uploader("Open a setup file", "setup", _open_setup, MAX_UPLOAD_BYTES // 10**6)


def _open_setup(files: list[File]) -> None:
    page, params, corpus = links.read_setup(files[0].data, files[0].name)
    scripts = {path.stem: path for path in (HOME / "pages").glob("*.py")}
    page = page if page in scripts and page != HOME_PAGE else ""
    session.current().open(page, params, corpus)
    st.switch_page(scripts[page or HOME_PAGE])
