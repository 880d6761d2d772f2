"""What the workings share: a limit on the word, and a table of random cuts."""

from collections.abc import Iterable, Sequence

import streamlit as st

from bpe_core import InputError
from bpe_core.base.tokenizer import WordTokenizer
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural, table
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.session.parameter import Number

DRAWS = 200
LONGEST = 120  # symbols in a word whose working is shown


def check_fits(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"That word has {size:,} symbols, and the picture holds {limit}. Pick a shorter one."
        )


def frequencies(tokenizer: WordTokenizer, drawn: Sequence[tuple[Iterable[int], int]]) -> None:
    chips, cuts = Chips.of(tokenizer), [(list(ids), times) for ids, times in drawn]
    finding(
        f"{DRAWS} draws gave {plural(len(cuts), 'segmentation')}. The commonest came"
        f" {cuts[0][1] / DRAWS:.0%} of the time."
    )
    rows = (
        [str(n), h("meter", value=n, max=DRAWS, aria_label="Share of the draws"), chips.text(ids)]
        for ids, n in cuts[:12]
    )
    draw(table(["Times", "Share", "Segmentation"], rows))
    if len(cuts) > 12:
        aside("The 12 commonest are shown, and the download has all.")
    labels = [" ".join(map(chips.label, ids)) for ids, _ in cuts]
    tables.download("segmentations", {"Segmentation": labels, "Times": [n for _, n in cuts]})


def dial(label: str, parameter: Number) -> tuple[float, int]:
    """A share, from a slider in per cent, and a seed."""
    with st.container(horizontal=True, gap="medium"):
        percent = widgets.slider(label, parameter, format="%d%%")
        return percent / 100, widgets.number("Seed", params.DRAW_SEED, width=140)
