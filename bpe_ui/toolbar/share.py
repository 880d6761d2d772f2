"""A link to what is on screen, its QR code, and the setup as a file."""

from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st

from bpe_ui.elements import downloads, save_menu
from bpe_ui.elements.messages import aside, draw, note, problem
from bpe_ui.paths import HOME
from bpe_ui.render.markup import h, listed_text
from bpe_ui.server import hub
from bpe_ui.session import links, visits
from bpe_ui.session.bound import uploads
from bpe_ui.session.file import File
from bpe_ui.session.params import HOME_PAGE


def form() -> None:
    link, _, save = st.container(width=380).tabs(["Link", "Embed", "Save"], key="share-tabs")
    with link:
        _link()
    save_menu.open_in(save)


def _link() -> None:
    visit = visits.visit()
    page, params = visit.page, visit.params()
    corpus = visit.custom if params.get("corpus") == "custom" else None
    data = links.pack(corpus) if corpus else ""
    address = (st.context.url or "").rstrip("/") + "/" * (not page)
    link = address + links.query(params | ({"data": data} if data else {}))
    with st.container():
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
        for use, files in visit.files.items():
            if use != "corpus":
                names = listed_text([file.name for file in files])
                aside(f"The link does not hold what you uploaded. Send {names} too.")
        setup = partial(links.setup_file, page, params, corpus)
        downloads.button("Download the setup", "bpe-lab-setup.json", setup)
        uploads.uploader("Open a setup file", "setup", _open_setup, 50)
        if "setup" in visit.problems:
            problem(visit.problems["setup"])


def _open_setup(files: list[File]) -> None:
    page, params, corpus = links.read_setup(files[0].data, files[0].name)
    scripts = {path.stem: path for path in (HOME / "pages").glob("*.py")}
    page = page if page in scripts and page != HOME_PAGE else ""
    visit = visits.visit()
    earlier = visit.now()._replace(by_setup=True)
    visit.open(page, params, corpus)
    visit.before, visit.undo = visit.now(), earlier if earlier.shared else None
    st.switch_page(scripts[page or HOME_PAGE])
