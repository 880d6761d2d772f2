"""Experiments on single words: numbers, rare words and morphemes."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice

import streamlit as st

from bpe_core.analysis import experiments
from bpe_core.analysis.comparison import in_context, letter_words
from bpe_core.base.tokenizer import Tokenizer
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments.subjects import Subject, ask, own, prose, real_model
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import Child, h, leaders, plural, table
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import TITLES, Settings

ADDITION = 1976, 4829


def _word(tokenizer: Tokenizer, word: str) -> Child:
    return Chips.of(tokenizer).text(in_context(tokenizer, word))


def _shape(sizes: tuple[int, ...]) -> str:
    """(2, 2) is `ab·cd`."""
    digits = iter("abcd")
    return "·".join("".join(islice(digits, size)) for size in sizes) or "unknown"


def _own_numbers(settings: Settings, apart: bool) -> Subject:
    training, size = settings.own()
    pipeline = replace(training.convention.pipeline, digits=apart)
    training = replace(training, convention=replace(training.convention, pipeline=pipeline))
    training = training.with_options(picks=None)
    size = cached.run(training).nearest(size)
    return Subject("Your tokenizer", cached.sized(training, size), (training, size))


def numbers(settings: Settings) -> None:
    ask("Are numbers cut in any regular way?")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = real_model()
        apart = widgets.toggle("Each digit apart", params.APART, disabled=bool(model))
    title, tokenizer, key = model or _own_numbers(prose(settings), apart)
    groups = RESULTS.remember(
        ("numbers", key), lambda: [experiments.digit_groups(tokenizer, n) for n in range(10_000)]
    )
    shapes = [_shape(group) for group in groups]
    ways = Counter(shapes[1000:])
    commonest, times = ways.most_common(1)[0]
    finding(
        f"{title} cuts the four-digit numbers in {plural(len(ways), 'way')}. The commonest is"
        f" {commonest}, for {times / 9000:.0%} of them."
    )
    kinds = sorted(set(shapes), key=lambda shape: (shape.count("·"), shape))
    chart = charts.figure("Last two digits", "Number", height=330)
    colours = [
        "#f2c14e",
        "#e07b26",
        "#d6527a",
        "#b05cd6",
        "#4a6cf0",
        "#17a085",
        "#8fd0e8",
        "#8a8fa3",
        "#5b3a29",
    ]
    bands = [kind for kind in kinds if kind in ways]
    # A shorter number takes the colour of the four-digit shape with as many tokens.
    band = {
        k: (
            bands.index(k)
            if k in bands
            else next((i for i, b in enumerate(bands) if b.count("·") >= k.count("·")), 0)
        )
        for k in kinds
    }
    chart.add_heatmap(
        z=[[band[shape] for shape in shapes[row : row + 100]] for row in range(0, 10_000, 100)],
        text=[
            [f"{n}: {shapes[n]}" for n in range(row, row + 100)] for row in range(0, 10_000, 100)
        ],
        y=list(range(0, 10_000, 100)),
        hoverinfo="text",
        zmin=-0.5,
        zmax=len(bands) - 0.5,
        colorscale=[
            [(i + edge) / len(bands), colours[i]] for i in range(len(bands)) for edge in (0, 1)
        ],
        colorbar={"tickvals": list(range(len(bands))), "ticktext": bands},
    )
    left, right = st.columns([3, 1])
    with left:
        tables.chart(chart, "How 0 to 9,999 are cut")
    with right:
        terms = [*ADDITION, sum(ADDITION)]
        draw(
            h(
                "div.sum-lines",
                (
                    h("div.term", h("span", sign), _word(tokenizer, str(n)))
                    for sign, n in zip(" +=", terms, strict=True)
                ),
            )
        )
        is_lined_up = len({groups[n] for n in terms}) == 1 and groups[terms[0]]
        aside(
            "Here the tokens line up, column under column."
            if is_lined_up
            else "The tokens do not line up, so a model cannot simply add column by column."
        )
    tables.download("numbers", {"Number": range(10_000), "Cut": shapes})


def long_tail(settings: Settings) -> None:
    ask("What happens to rare words, names and typos?")
    model, settings = real_model(), prose(settings)
    title, tokenizer, key = model or own(settings)
    bands = RESULTS.remember(
        ("tail", key, settings.corpus),
        lambda: experiments.long_tail(tokenizer, letter_words(settings.corpus)),
    )
    if not bands:
        return finding("This corpus has no words made of letters. Choose another.")
    rarest, commonest = min(bands), max(bands)
    finding(
        f"{title} spends {bands[rarest]:.1f} tokens on the corpus's rarest words, and"
        f" {bands[commonest]:.1f} on those seen {commonest:,} times or more."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        chart = charts.figure(
            "Times the word occurs in the corpus",
            "Tokens per word",
            log_x=True,
            yaxis_rangemode="tozero",
        )
        charts.line(chart, list(bands), list(bands.values()), "Tokens per word")
        tables.chart(chart, "Fragmentation against word frequency")
        tables.download(
            "long-tail", {"Occurs at least": list(bands), "Tokens per word": list(bands.values())}
        )
    probes = {
        "After a space": " tomorrow",
        "With no space": "tomorrow",
        "Capital": " Tomorrow",
        "All capitals": " TOMORROW",
        "A typo": " tomorow",
        "A name": " Oluwaseun",
        "A URL": " example.com/tax?id=7",
    }
    with right:
        return draw(
            table([], ([kind, segmented(tokenizer, probe)] for kind, probe in probes.items()))
        )


def morphemes(settings: Settings) -> None:
    ask("Do the cuts fall between morphemes, the parts that carry meaning?")
    model, settings = real_model("The three trained here"), prose(settings)
    subjects = []
    for algorithm, name in TITLES.items():
        training = settings.rival(algorithm, settings.corpus)
        size = cached.run(training).nearest(2_000)
        subjects.append(Subject(name, cached.sized(training, size), (training, size)))
    subjects += [model] if model else []
    labelled = samples.morphemes()
    scores = {
        s.title: RESULTS.remember(
            ("morphemes", s.key), partial(experiments.morpheme_score, s.tokenizer, labelled)
        )
        for s in subjects
    }
    lead = {name: 100 * (score.precision - score.chance) for name, score in scores.items()}
    finding(
        "On cuts that fall between morphemes, ",
        leaders(lead, max, "the largest lead over chance", "{:+.0f} points"),
        ".",
    )
    columns = {
        "Its cuts": [s.precision for s in scores.values()],
        "As many cuts at random": [s.chance for s in scores.values()],
    }
    left, right = st.columns([2, 3], gap="medium")
    with left:
        tables.chart(
            charts.bars(list(scores), columns, "Cuts on a morpheme boundary", ".0%").update_yaxes(
                tickformat=".0%"
            ),
            "Cuts on morpheme boundaries",
        )
    with right:
        rows = (
            [entry, *(_word(s.tokenizer, entry.replace("-", "")) for s in subjects)]
            for entry in labelled[5::30]
        )
        draw(h("div.small", table(["Morphemes", *scores], rows)))
    sizes = ", ".join(f"{s.title} {s.tokenizer.vocab_size:,}" for s in subjects)
    aside(f"On {len(labelled)} model-labelled English words. Vocabulary sizes: {sizes}.")
    tables.download(
        "morphemes",
        {
            "Tokenizer": list(scores),
            **columns,
            "Boundaries found": [s.recall for s in scores.values()],
        },
    )
