"""The player's peer: the same frames, stepped by st.button and drawn by st.plotly_chart."""

import plotly.graph_objects as go
import streamlit as st

from bpe_core import train_bpe
from bpe_ui import samples
from bpe_ui.paths import web_file
from bpe_ui.player.merges import MergeReel
from bpe_ui.player.reel import Frame


@st.cache_resource
def prepared() -> tuple[list[Frame], list[str], list[go.Figure]]:
    """Everything is worked out beforehand, so that only the drawing is timed."""
    reel = MergeReel(train_bpe(samples.load("speeches-1m"), 8_000, convention="gpt2"), "peer")
    texts = reel.texts(range(64), samples.SAMPLES["speeches-1m"].text)
    return list(reel.frames(range(64))), list(texts), [figure for _, figure in reel.curves()]


st.set_page_config(layout="wide")
st.html(f"<style>{web_file('tokens.css')}{web_file('player.css')}</style>")
frames, texts, curves = prepared()
step = st.session_state["step"] = st.session_state.get("step", 0) + st.button("Next")
frame = frames[step]
left, right = st.columns(2)
left.html(
    '<div class="lab player"><p'
    f' class="sentence">{frame.say!s}</p>{frame.main!s}{texts[step]!s}</div>'
)
bars = go.Bar(
    x=[bar.value for bar in frame.bars], y=[bar.label for bar in frame.bars], orientation="h"
)
right.container(key="ranking").plotly_chart(go.Figure(bars, {"height": 280}), key="bars")
for index, (column, curve) in enumerate(zip(st.columns(2), curves, strict=True)):
    column.plotly_chart(go.Figure(curve).add_vline(step), key=f"curve-{index}")
