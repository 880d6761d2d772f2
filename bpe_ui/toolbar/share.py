"""A link to what is on screen, its QR code, and the setup as a file."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from bpe_ui.elements.messages import aside, draw, note
from bpe_ui.paths import HOME
from bpe_ui.render.markup import h
from bpe_ui.server import hub
from bpe_ui.session import links, visits


def form() -> None:
    visit = visits.visit()
    page, params = visit.page, visit.params()
    corpus = visit.custom if params.get("corpus") == "custom" else None
    data = links.pack(corpus) if corpus else ""
    address = (st.context.url or "").rstrip("/") + "/" * (not page)
    link = address + links.query(params | ({"data": data} if data else {}))
    with st.container(width=380):
        if data is None or len(link) > links.MAX_LINK:
            note("Your corpus or text is too long for a link. Send the setup file: it opens here.")
        else:
            code = segno.make_qr(link, error="l").png_data_uri(scale=6, border=3)
            draw(
                h(
                    "div.share",
                    h("input", readonly="", value=link, aria_label="Link"),
                    h("button", "Copy link", data_copy=link),
                ),
                h("img.qr", src=code, alt="QR code of the link"),
            )
            is_local = hub.is_loopback(urlsplit(address).hostname)
            aside(
                "The link restores this view, with your text.",
                " It works on this computer only: for a class, start with bpe-lab --host 0.0.0.0."
                * is_local,
            )
        for _, name in visit.files.values():
            aside(f"The uploaded {name} does not travel with it. Send that file too.")
        st.download_button(
            "Download the setup",
            lambda: links.setup_file(page, params, corpus),
            "bpe-lab-setup.json",
            on_click="ignore",
            icon=":material/download:",
        )
        _open_setup()


def _open_setup() -> None:
    key = f"setup-upload-{visits.visit().revision}"  # a fresh uploader once a file is opened
    if file := st.file_uploader("Open a setup file", key=key):
        page, params, corpus = links.read_setup(file.getvalue(), file.name)
        scripts = {path.stem: path for path in (HOME / "pages").glob("*.py")}
        page = page if page in scripts else ""
        visits.visit().open(page, params, corpus)
        st.switch_page(scripts[page or "bpe"])
