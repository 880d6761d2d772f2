"""The player's peer: the same frames, stepped by st.button and drawn by st.plotly_chart.

With ?tuned, its frames are worked out beforehand, its charts have keys, and it has no table.
"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from bpe_core import train_bpe
from bpe_ui import samples
from bpe_ui.drawing import run_tables
from bpe_ui.frontend import tokens_css, web_file
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.player.timeline import Frame


@st.cache_resource
def prepared() -> tuple[MergeTimeline, list[go.Figure], pd.DataFrame]:
    run = train_bpe(samples.load("speeches-1m"), 8_000, convention="gpt2")
    timeline = MergeTimeline(run, "peer")
    return (
        timeline,
        [figure for _, figure in timeline.curves()],
        pd.DataFrame(run_tables.history_columns(run, 8_000)),
    )


def picture(step: int) -> tuple[Frame, str]:
    steps = range(step, step + 1)
    return next(timeline.frames(steps)), next(
        timeline.texts(steps, samples.SAMPLES["speeches-1m"].text)
    )


@st.cache_resource
def pictures() -> list[tuple[Frame, str]]:
    return [picture(step) for step in range(64)]


st.set_page_config(layout="wide")
st.html(f"<style>{tokens_css()}{web_file('player/player.css')}</style>")
timeline, curves, history = prepared()
is_tuned = "tuned" in st.query_params
step = st.session_state["step"] = st.session_state.get("step", 0) + st.button("Next")
frame, text = pictures()[step] if is_tuned else picture(step)
left, right = st.columns(2)
left.html(
    f'<div class="lab player"><p class="sentence">{frame.say!s}</p>{frame.main!s}{text!s}</div>'
)
bars = go.Bar(
    x=[bar.value for bar in frame.bars], y=[bar.label for bar in frame.bars], orientation="h"
)
right.container(key="ranking").plotly_chart(
    go.Figure(bars, {"height": 280}), key="bars" if is_tuned else None
)
for index, (column, curve) in enumerate(zip(st.columns(2), curves, strict=True)):
    column.plotly_chart(
        go.Figure(curve).add_vline(step), key=f"curve-{index}" if is_tuned else None
    )
if not is_tuned:
    st.dataframe(history)
