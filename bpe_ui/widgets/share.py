"""Sharing what is on screen: its link and QR code, and the setup file."""

from functools import partial

import segno
import streamlit as st

from bpe_core.display.markup import h
from bpe_ui import HOME
from bpe_ui.server.limits import MAX_UPLOAD_BYTES
from bpe_ui.state import links, session
from bpe_ui.state.addresses import loopback_warning, public_link, uploads_left_out
from bpe_ui.state.contents import File
from bpe_ui.state.params import HOME_PAGE
from bpe_ui.widgets import downloads, uploads
from bpe_ui.widgets.embedding import embed_form
from bpe_ui.widgets.messages import aside, draw, note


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
