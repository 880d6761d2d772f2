"""What does a larger vocabulary buy, and what does it cost?"""

import numpy as np
import streamlit as st

from bpe_core.analysis.measures import RARE, usage
from bpe_core.analysis.sweep import Point, cost, log_sizes, sweep
from bpe_core.base.run import Run
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import JOBS, fingerprint
from bpe_ui.compute.tasks import ALGORITHMS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, explained, finding
from bpe_ui.player import mount
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.sizes import CURVES, SizeReel, best, nearest, size_chart
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import figures, plural, table
from bpe_ui.session import widgets
from bpe_ui.toolbar import toolbar
from bpe_ui.toolbar.settings_form import SCORES

current = toolbar.show("What does a larger vocabulary buy?", "speeches-100k")
above = st.container(key="above-player")
stage = st.container()
with st.container(horizontal=True):
    others = {
        name: name
        for name, sample in samples.SAMPLES.items()
        if not sample.counts and name != "speeches-10m"
    }
    against = widgets.select("Held-out text", "held", {"tenth": "A tenth of this corpus"} | others)
    widgets.select("WordPiece's score", "score", SCORES, current.score)
train, held = (
    cached.held_out(current.corpus)
    if against == "tenth"
    else (current.corpus, samples.load(against))
)
trainings = {name: current.rival(algorithm, train) for algorithm, name in ALGORITHMS.items()}
with above:
    if held is None:
        aside("This corpus is too small to split, so the curves are for its training text alone.")
    sizes = log_sizes(cached.run(trainings["BPE"]).sizes)


def measured(name: str) -> tuple[Run, list[Point]]:
    run, key = cached.run(trainings[name]), ("sweep", trainings[name], held, sizes)
    heavy = train.stored + (held.stored if held else 0) > (150_000 if name == "BPE" else 10_000)
    return run, cached.compute(
        f"Measuring {name} at {len(sizes)} sizes…", key, sweep, run, train, held, sizes, heavy=heavy
    )


# The page is drawn with the algorithms that are ready, then fetches one more and draws again.
identity = list(trainings.values()), held
if st.session_state.get("swept", ["", 0])[0] != fingerprint(identity):
    is_ready = all(JOBS.holds(("sweep", training, held, sizes)) for training in trainings.values())
    st.session_state["swept"] = [fingerprint(identity), len(trainings) if is_ready else 1]
with above:
    results = {name: measured(name) for name in list(trainings)[: st.session_state["swept"][1]]}
with stage:
    size = sizes[
        mount.play(SizeReel(sizes, results, identity), current.text, start=len(sizes) // 2)
    ]
name = ALGORITHMS[widgets.switch("Look closer at", "closer", ALGORITHMS)]
name = name if name in results else "BPE"  # until the chosen one is ready
run, points = results[name]
point = nearest(points, size)


def ladder() -> None:
    rows = []
    for rung in log_sizes(range(points[0].size, points[-1].size + 1), 6):
        tokenizer = cached.sized(trainings[name], rung)
        ids = tokenizer.encode(current.text[:OWN_TEXT])
        rows.append([f"{rung:,}", str(len(ids)), Chips.of(tokenizer).text(ids)])
    draw(table(["Size", "Tokens", "Your text"], rows))


def optimum() -> None:
    lowest = best(points)
    if lowest is None:
        return finding(
            "This needs running text with a part held out. Choose a text corpus of 2 kB or more."
        )
    edge = (
        ""
        if points[0] != lowest != points[-1]
        else " That is the end of the range, so the true minimum may lie beyond it."
    )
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
        width = widgets.number("Model width, d", "width", 768, 1, 65_536, step=256)
        layers = widgets.number("Layers, L", "layers", 12, 1, 1_000)
        context = widgets.number(
            "Context in tokens, n", "context", 1_024, 1, 10_000_000, step=1_024
        )
        tied = widgets.toggle(
            "Tied embeddings", "tied", True, help="The input and output layers share one matrix."
        )
    each = [
        cost(
            p.size,
            (p.held_out or p.train).bytes_per_token,
            width=width,
            layers=layers,
            context=context,
            tied=tied,
        )
        for p in points
    ]
    now = each[points.index(point)]
    totals = {
        f"Embedding parameters at V = {point.size:,}": f"{now.parameters:,}",
        "Their memory, at 16 bits": f"{now.memory / 1e6:,.1f} MB",
        "Text that fits the context": f"{now.context_bytes:,.0f} bytes",
    }
    draw(figures(totals.items()))
    chart = size_chart("Operations per byte of text", sizes[-1], height=320)
    x = [p.size for p in points]
    charts.line(chart, x, [c.attention for c in each], "Attention")
    charts.line(chart, x, [c.output for c in each], "Output layer", 1)
    tables.chart(chart, "Work per byte of text")
    st.latex(
        rf"\text{{parameters}} = {'' if tied else '2'}Vd \qquad \text{{attention}} ="
        r" \frac{4Lnd}{b} \qquad \text{output} = \frac{2Vd}{b}"
    )
    aside(
        "V is the vocabulary size, and b the measured bytes per token. Attention is counted for a"
        " full context."
    )
    tables.download(
        "costs", {"Size": x} | {field: [getattr(c, field) for c in each] for field in vars(now)}
    )


def ranks() -> None:
    tokenizer = cached.sized(trainings[name], point.size)
    counts = JOBS.remember(
        ("usage", (trainings[name], point.size)), lambda: usage(tokenizer, run.words)
    )
    order, chips = (
        np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist(),
        Chips.of(tokenizer),
    )
    top = max(len(counts) // 100, 1)
    finding(
        f"At {point.size:,} tokens, the commonest {top:,} make up"
        f" {counts[order[:top]].sum() / counts.sum():.0%} of the training text, while"
        f" {plural(int((counts < RARE).sum()), 'token')} occur under {RARE} times or never."
    )
    chart, shown = (
        charts.figure("Rank", "Count", log_x=True, log_y=True),
        charts.thinned(len(order)),
    )
    labels = [charts.literal(chips.label(order[i])) for i in shown]
    charts.line(
        chart, [i + 1 for i in shown], [counts[order[i]] for i in shown], "Count", hovertext=labels
    )
    tables.chart(chart, "Rank against frequency")
    tables.download(
        "ranks",
        lambda: {
            "Rank": range(1, len(order) + 1),
            "Token": [*map(chips.label, order)],
            "Count": counts[order].tolist(),
        },
    )


def numbers() -> None:
    rows = [(name, point) for name, (_, points) in results.items() for point in points]
    columns: dict[str, list[object]] = {
        "Algorithm": [name for name, _ in rows],
        "Size": [p.size for _, p in rows],
    }
    for title, (_, value) in CURVES.items():
        columns[f"{title}, training"] = [round(value(p.train), 4) for _, p in rows]
        columns[f"{title}, held out"] = [
            p.held_out and round(value(p.held_out), 4) for _, p in rows
        ]
    tables.show("vocabulary-sizes", columns | {"Bits per byte": [p.bits_per_byte for _, p in rows]})


widgets.tabs(
    {
        "ladder": ("The ladder", ladder),
        "better": ("Is bigger better?", optimum),
        "cost": ("The cost", costs),
        "ranks": ("Rank and frequency", ranks),
        "numbers": ("All the numbers", numbers),
    }
)

if len(results) < len(trainings):
    with above, explained():
        measured(list(trainings)[len(results)])
        st.session_state["swept"][1] += 1
        st.rerun()
