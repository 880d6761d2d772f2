"""The page's pictures as SVG and PNG. The browser finds and draws them: see web/pictures/."""

import streamlit as st

from bpe_ui.paths import WEB, web_file
from bpe_ui.render import script

_list = st.components.v2.component(
    "lab_pictures",
    js=script.joined("pictures/list.js", WEB),
    css=web_file("pictures/pictures.css"),
    isolate_styles=False,
)


def show_list() -> None:
    _list(key="lab-pictures")
