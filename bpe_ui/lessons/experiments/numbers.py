"""Numbers are cut in no regular way."""

from collections import Counter
from itertools import islice, pairwise

import plotly.graph_objects as go
import streamlit as st

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import h, listed_text, plural
from bpe_core.metrics.comparison import in_context, word_cuts
from bpe_core.metrics.measures import lost_ignoring_case
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui.drawing import charts
from bpe_ui.drawing.text import word_chips
from bpe_ui.drawing.verdicts import percent
from bpe_ui.lessons.experiments.bench import Bench, assumed, in_sentences, opened, real_model
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.state.models import trained
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, draw, finding

QUESTION = "Are numbers cut in any regular way?"
Shape = tuple[int, ...]  # the digits in each token


LOST: Shape = ()
FOUR_DIGITS = range(1_000, 10_000)
ADDITION = 1976, 4829, 1976 + 4829
SHAPE_COLOURS: dict[Shape, str] = {
    (4,): "#f2c14e",
    (1, 3): "#e07b26",
    (2, 2): "#d6527a",
    (3, 1): "#b05cd6",
    (1, 1, 2): "#4a6cf0",
    (1, 2, 1): "#17a085",
    (2, 1, 1): "#8fd0e8",
    (1, 1, 1, 1): "#8a8fa3",
    LOST: "#5b3a29",
}


def digit_groups(tokenizer: Tokenizer, number: int) -> Shape:
    """1984, cut as `19·84`, is (2, 2). A number with a digit that no token holds is LOST."""
    digits = str(number)
    if lost_ignoring_case(tokenizer, digits, in_context(tokenizer, digits)):
        return LOST
    cuts = sorted(word_cuts(tokenizer, digits))
    return tuple(end - start for start, end in pairwise([0, *cuts, len(digits)]))


@shared_regex_budget()
def number_cuts(tokenizer: Tokenizer) -> list[Shape]:
    """Of 0 to 9,999."""
    return [digit_groups(tokenizer, n) for n in range(FOUR_DIGITS.stop)]


def pattern(sizes: Shape) -> str:
    """(2, 2) is `ab·cd`."""
    digits = iter("abcd")
    return "·".join("".join(islice(digits, size)) for size in sizes) or "a digit is lost"


def sentence(title: str, found: list[Shape]) -> str:
    ways = Counter(found[n] for n in FOUR_DIGITS)
    lost = ways.pop(LOST, 0) / len(FOUR_DIGITS)
    commonest = [shape for shape in ways if ways[shape] == max(ways.values())]
    if not ways:
        return f"{title} cannot write any four-digit number: each has a digit that it lacks."
    shapes = listed_text([pattern(each) for each in commonest])
    share = percent(ways[commonest[0]] / len(FOUR_DIGITS))
    if len(ways) == 1:
        common = f"It is {shapes}."
    elif len(commonest) == 1:
        common = f"The commonest is {shapes}, for {share} of the numbers."
    else:
        common = f"The commonest are {shapes}, each for {share} of the numbers."
    return in_sentences(
        f"{title} cuts the four-digit numbers in {plural(len(ways), 'way')}.",
        common,
        f"In {percent(lost)} of the numbers, a digit is lost." if lost else "",
    )


def addition(shapes: set[Shape]) -> str:
    if LOST in shapes:
        return "A digit is lost, so a model could not even read this sum."
    if shapes == {(4,)}:
        return "Each number is one token, so a model does not see its digits."
    if len(shapes) == 1:
        return "Here the tokens line up, column under column."
    return "The tokens do not line up, so a model cannot simply add column by column."


def number_map(found: list[Shape]) -> go.Figure:
    """Only four-digit numbers, so that each colour stands for one shape."""
    drawn = {found[n] for n in FOUR_DIGITS}
    kinds = [shape for shape in SHAPE_COLOURS if shape in drawn]
    rows = [range(start, start + 100) for start in FOUR_DIGITS[::100]]
    chart = charts.figure("Last two digits", "First two digits", height=330)
    return chart.add_heatmap(
        z=[[kinds.index(found[n]) for n in row] for row in rows],
        text=[[f"{n}: {pattern(found[n])}" for n in row] for row in rows],
        y=[row.start // 100 for row in rows],
        hoverinfo="text",
        zmin=-0.5,
        zmax=len(kinds) - 0.5,
        colorscale=[
            [(place + edge) / len(kinds), SHAPE_COLOURS[shape]]
            for place, shape in enumerate(kinds)
            for edge in (0, 1)
        ],
        colorbar={"tickvals": list(range(len(kinds))), "ticktext": [*map(pattern, kinds)]},
    )


def show(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        subject = real_model() or opened()
        apart = False
        if not subject and session.flag(params.DIGITS):
            st.toggle("Each digit apart (it is on in Settings)", value=True, disabled=True)
        elif not subject:
            apart = controls.toggle("Each digit apart", params.APART)
    if not subject:
        bench.prose()
    if apart:
        with bench.heading:
            training, size = bench.settings.own()
            training = training.with_pipeline(digits=True).with_options(picks=None)
            subject = trained("With each digit apart, your tokenizer", training, size)
    subject = bench.introduce(subject)
    tokenizer = subject.tokenizer
    found = RESULTS.remember(("numbers", subject.key), lambda: number_cuts(tokenizer))
    finding(sentence(subject.title, found), assumed(subject))
    left, right = st.columns([3, 1])
    with left:
        downloads.chart(number_map(found), "How 1,000 to 9,999 are cut")
    with right:
        terms = (
            h("div.term", h("span", sign), word_chips(tokenizer, str(n)))
            for sign, n in zip(" +=", ADDITION, strict=True)
        )
        draw(h("div.sum-lines", terms))
        aside(addition({found[n] for n in ADDITION}))
    aside(
        "Each cell is one number from 1,000 to 9,999, cut as it is after a space. A letter stands"
        " for a digit and a dot for a cut, so ab·cd cuts 1984 into 19 and 84. The CSV file has 0"
        " to 999 too."
    )
    shapes = [*map(pattern, found)]
    downloads.csv_button("numbers", {"Number": range(len(shapes)), "Cut": shapes})
