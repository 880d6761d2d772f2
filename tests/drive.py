"""AppTest renders nothing for an st.App file, so it drives this wrapper."""

from unittest.mock import patch

import streamlit as st

from bpe_ui.page_frame import show
from bpe_ui.paths import HOME
from bpe_ui.session import visits
from bpe_ui.session.parameter import SHARED

page = st.session_state["page"]
script = HOME / "pages" / f"{page or 'bpe'}.py"


def declared(parameter, read=visits.raw):
    assert parameter.pages == SHARED or page in parameter.pages, f"{parameter} is read on /{page}"
    return read(parameter)


with patch.object(visits, "raw", declared):
    code = compile(script.read_bytes(), script, "exec")
    show(page, page, lambda: exec(code, {"__name__": "page"}))
