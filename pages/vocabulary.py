"""What does a larger vocabulary buy, and what does it cost?"""

from collections.abc import Iterable

import streamlit as st

from bpe_core.algorithms.run import Run
from bpe_core.display.chips import Chips
from bpe_core.display.markup import figures, table
from bpe_core.metrics.sweep import Point, best, cheapest, cost, log_sizes, nearest
from bpe_core.metrics.verdicts import Contestant, alphabet_handicaps
from bpe_core.metrics.vocabularies import by_frequency
from bpe_ui import samples
from bpe_ui.drawing import captions, verdicts
from bpe_ui.drawing.captions import SCORES
from bpe_ui.drawing.table_files import Columns
from bpe_ui.player.sizes import BITS, SizeTimeline, cost_chart, measure_curves, rank_chart
from bpe_ui.player.timeline import OWN_TEXT
from bpe_ui.samples import SAMPLES
from bpe_ui.server import cached
from bpe_ui.server.cache import fingerprint
from bpe_ui.state import params
from bpe_ui.state.settings import TITLES
from bpe_ui.widgets import controls, downloads, explain, player, toolbar
from bpe_ui.widgets.messages import aside, draw, explained, finding, note

current = toolbar.show(
    "What does a larger vocabulary buy?",
    "speeches-100k",
    unused=[params.MERGES.name],
    with_caption=False,
    is_comparing=True,
)
above = st.container(key="above-player")
stage, handicaps = st.container(key="sizes"), st.container()
with st.container(horizontal=True):
    texts = {"tenth": "A tenth of this corpus, kept out of training"}
    texts |= {name: SAMPLES[name].label for name in params.HELD.options or () if name in SAMPLES}
    against = controls.select("Measure on (the held-out text)", params.HELD, texts)
    controls.select("WordPiece scores pairs by", params.SCORE, SCORES, current.score)
train, held = (
    cached.held_out(current.corpus)
    if against == "tenth"
    else (current.corpus, samples.load(against))
)
trainings = {name: current.rival(algorithm, train) for algorithm, name in TITLES.items()}
first = next(iter(trainings))
with above:
    how = captions.how_trained(trainings[first], current.named_convention(params.HOME_PAGE))
    toolbar.caption(
        current, how + captions.KEPT_BACK * (train is not current.corpus and bool(held))
    )
    if (
        held
        and current.corpus.text
        and against != "tenth"
        and samples.overlap(current.name, against)
    ):
        note("These two texts overlap, so the “held-out” figures are not for unseen text.")
    if held is None:
        aside("This corpus is too small to split, so the curves are for its training text alone.")
    sizes = log_sizes(cached.run(trainings[first]).sizes)


def measured(name: str) -> tuple[Run, list[Point]]:
    return cached.run(trainings[name]), cached.sweep(trainings[name], held, sizes)


# The page is drawn with the algorithms that are ready, then fetches one more and draws again.
identity = list(trainings.values()), held
if st.session_state.get("swept", ["", 0])[0] != fingerprint(identity):
    is_ready = all(cached.has_sweep(training, held, sizes) for training in trainings.values())
    st.session_state["swept"] = [fingerprint(identity), len(trainings) if is_ready else 1]
with above:
    results = {name: measured(name) for name in list(trainings)[: st.session_state["swept"][1]]}
with stage:
    measures = {name: curve.title for name, curve in measure_curves(train, held).items()}
    if best(results[first][1]):
        measures["bits"] = BITS
    measure = controls.switch(
        "The chart shows", params.MEASURE, measures, label_visibility="collapsed"
    )
    waiting = [name for name in trainings if name not in results]
    timeline = SizeTimeline(sizes, results, identity, (train, held), measure, waiting)
    size = sizes[player.play(timeline, current.text, start=len(sizes) // 2)]
with handicaps:
    explain.offer_bytes(
        (trainings[name], points[0].fairest) for name, (_, points) in results.items()
    )
    aside(verdicts.which_wordpiece(current.score))
    for each in alphabet_handicaps([run for run, _ in results.values()], size):
        aside(verdicts.handicap(each))
    if current.has_ratio_handicap:
        aside(verdicts.RATIO_HANDICAP)
name = TITLES[controls.switch("Look closer at", params.CLOSER, TITLES)]
name = name if name in results else first  # until the chosen one is ready
_, points = results[name]
point = nearest(points, size)


def ladder() -> None:
    rows = []
    for ladder_size in log_sizes(range(points[0].size, points[-1].size + 1), 6):
        tokenizer = cached.sized(trainings[name], ladder_size)
        ids = tokenizer.encode(current.text[:OWN_TEXT])
        rows.append([f"{ladder_size:,}", str(len(ids)), Chips.of(tokenizer).text(ids)])
    draw(table(["Vocabulary size", "Tokens", "How it is cut"], rows))
    if len(current.text) > OWN_TEXT:
        aside(f"Only the first {OWN_TEXT} characters of your text are cut here.")


def optimum() -> None:
    lowest = best(points)
    if lowest is None:
        return finding(
            "This needs running text with a part held out. Choose a text corpus of 2 kB or more."
        )
    edge = verdicts.at_the_edge(lowest.size, [each.size for each in points])
    finding(
        f"A bigram model over {name}'s tokens predicts the held-out text best at {lowest.size:,}"
        f" tokens: {lowest.bits_per_byte:.3f} bits per byte, against {points[0].bits_per_byte:.3f}"
        f" at {points[0].size:,} and {points[-1].bits_per_byte:.3f} at {points[-1].size:,}.{edge}"
    )
    return aside(
        "Longer tokens let the model see further back, but each is seen less often. This small"
        " Kneser-Ney model is only a stand-in for a real one, whose best size is larger. Text that"
        " a tokenizer loses is charged for in full."
    )


def costs() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        width = controls.number("Model width, d", params.WIDTH, step=256)
        layers = controls.number("Layers, L", params.LAYERS)
        context = controls.number("Context in tokens, n", params.CONTEXT, step=1_024)
        tied = controls.toggle(
            "Tied embeddings", params.TIED, help="The input and output layers share one matrix."
        )
    each = [
        cost(
            p.size,
            p.fairest.bytes_per_token,
            width=width,
            layers=layers,
            context=context,
            tied=tied,
        )
        for p in points
    ]
    now = each[points.index(point)]
    entry = Contestant(name, 0, point.fairest.lost_ignoring_case)
    totals = {
        f"Embedding parameters at V = {point.size:,}": f"{now.parameters:,}",
        "Their memory, at 16 bits": verdicts.amount(now.memory, "bytes"),
        "Text that fits the context": verdicts.marked(f"{now.context_bytes:,.0f} bytes", entry),
    }
    draw(figures(totals.items()))
    x = [p.size for p in points]
    found = cheapest(x, each)
    edge = verdicts.at_the_edge(found.size, x)
    finding(
        f"With {name}'s tokens, this model does the least work per byte of text at a vocabulary of"
        f" {found.size:,}: {verdicts.amount(found.total, 'operations')}.{edge}"
    )
    if entry.lost_text:
        note(
            f"† {name} loses {verdicts.percent(entry.lost)} of this text, so these costs are too"
            f" low."
        )
    downloads.chart(cost_chart(x, each, sizes[-1]), "Work per byte of text")
    with st.container(horizontal=True, gap="medium"):
        for formula in (
            rf"\text{{parameters}} = {'' if tied else '2'}Vd",
            r"\text{layers} = \frac{24Ld^2}{b}",
            r"\text{attention} = \frac{4Lnd}{b}",
            r"\text{output} = \frac{2Vd}{b}",
        ):
            st.latex(formula, width="content")
    aside(
        "V is the vocabulary size, and b the measured bytes per token. Attention is counted for a"
        " full context."
    )
    downloads.csv_button(
        "costs", {"Size": x} | {field: [getattr(c, field) for c in each] for field in vars(now)}
    )


def ranks() -> None:
    chips = Chips.of(cached.sized(trainings[name], point.size))
    ranked = by_frequency(cached.usage(trainings[name], point.size))
    commonest = (
        "commonest token makes" if ranked.top == 1 else f"{ranked.top:,} commonest tokens make"
    )
    finding(
        f"At a vocabulary of {point.size:,}, {name}'s {commonest} up"
        f" {verdicts.percent(ranked.top_share)} of the training text's tokens. ",
        verdicts.rare_tokens(point.train.rare),
    )
    downloads.chart(rank_chart(ranked, chips), "Rank against frequency")
    downloads.csv_button(
        "ranks",
        lambda: {
            "Rank": range(1, len(ranked.ids) + 1),
            "Token": [*map(chips.label, ranked.ids)],
            "Count": ranked.counts,
        },
    )


def columns_of(names: Iterable[str]) -> Columns:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 4)

    rows = [(name, point) for name in names for point in measured(name)[1]]
    columns: dict[str, list[object]] = {
        "Algorithm": [name for name, _ in rows],
        "Size": [p.size for _, p in rows],
    }
    for curve in measure_curves(train, held).values():
        columns[f"{curve.title}, training"] = [rounded(curve.training(p)) for _, p in rows]
        columns[f"{curve.title}, held out"] = [rounded(curve.held_out(p)) for _, p in rows]
    return columns | {
        "Bits per byte": [p.bits_per_byte for _, p in rows],
        "Share of the text lost, ignoring case": [
            rounded(p.fairest.lost_ignoring_case) for _, p in rows
        ],
    }


def numbers() -> None:
    st.dataframe(dict(columns_of(results)), hide_index=True, alt="vocabulary sizes")
    downloads.csv_button("vocabulary-sizes", lambda: columns_of(trainings))  # it waits for all


controls.tabs(
    params.VOCABULARY_TAB,
    {
        "ladder": ("Your text at several sizes", ladder),
        "better": ("Is bigger better?", optimum),
        "cost": ("What it costs a model", costs),
        "ranks": ("How often tokens occur", ranks),
        "numbers": ("All the numbers", numbers),
    },
)

if len(results) < len(trainings):
    with above, explained():
        measured(list(trainings)[len(results)])
        st.session_state["swept"][1] += 1
        st.rerun()
