"""AppTest renders nothing for an st.App file, so it drives this wrapper."""

import streamlit as st

from bpe_ui.page_frame import show
from bpe_ui.paths import HOME

page = st.session_state["page"]
script = HOME / "pages" / f"{page or 'bpe'}.py"
show(page, page, lambda: exec(compile(script.read_bytes(), script, "exec"), {"__name__": "page"}))
