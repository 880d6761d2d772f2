"""A link to what is on screen, its QR code, and the setup as a file."""

from functools import partial

import segno
import streamlit as st

from bpe_ui.elements import downloads, save_menu
from bpe_ui.elements.messages import aside, draw, note, problem
from bpe_ui.paths import HOME
from bpe_ui.render.markup import h
from bpe_ui.session import links, visits
from bpe_ui.session.bound import uploads
from bpe_ui.session.file import File
from bpe_ui.session.params import HOME_PAGE
from bpe_ui.toolbar import address, embed


def form() -> None:
    link, line, save = st.container(width=380).tabs(["Link", "Embed", "Save"], key="share-tabs")
    with link:
        _link()
    embed.open_in(line)
    save_menu.open_in(save)


def _link() -> None:
    visit, link = visits.visit(), address.link()
    with st.container():
        if link is None:
            note("Your corpus or text is too long for a link. Send the setup file: it opens here.")
        else:
            code = segno.make_qr(link, error="l").png_data_uri(scale=6, border=3)
            draw(
                h(
                    "div.share",
                    h("input", readonly="", value=link, aria_label="Link"),
                    h("button", "Copy link", data_copy=""),
                ),
                h("img.qr", src=code, alt="QR code of the link"),
            )
            aside("The link restores this view, with your text. ", address.reach())
        for names in address.left_out():
            aside(f"The link does not hold what you uploaded. Send {names} too.")
        setup = partial(links.setup_file, visit.page, visit.params(), visit.own_corpus)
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
