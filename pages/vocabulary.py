"""What does a larger vocabulary buy, and what does it cost?"""

import streamlit as st

from bpe_core.analysis.findings import Entry, alphabet_handicaps
from bpe_core.analysis.sweep import Point, best, cheapest, cost, log_sizes, nearest, sweep
from bpe_core.analysis.vocabularies import by_frequency
from bpe_core.base.run import Run
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.keys import fingerprint
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, explained, finding, note
from bpe_ui.player import mount
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.reels.sizes import SizeReel
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import figures, table
from bpe_ui.render.prose import captions, verdicts
from bpe_ui.render.prose.labels import SCORES
from bpe_ui.render.results import size_charts
from bpe_ui.samples import SAMPLES
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import TITLES
from bpe_ui.toolbar import toolbar

current = toolbar.show(
    "What does a larger vocabulary buy?",
    "speeches-100k",
    unused=[params.MERGES.name],
    with_caption=False,
    is_comparing=True,
)
above = st.container(key="above-player")
stage, handicaps = st.container(), st.container()
with st.container(horizontal=True):
    texts = {"tenth": "A tenth of this corpus, kept out of training"}
    texts |= {name: SAMPLES[name].label for name in params.HELD.options or () if name in SAMPLES}
    against = widgets.select("Measure on (the held-out text)", params.HELD, texts)
    widgets.select("WordPiece scores pairs by", params.SCORE, SCORES, current.score)
train, held = (
    cached.held_out(current.corpus)
    if against == "tenth"
    else (current.corpus, samples.load(against))
)
trainings = {name: current.rival(algorithm, train) for algorithm, name in TITLES.items()}
first = next(iter(trainings))
with above:
    how = captions.how(trainings[first], current.named_convention(params.HOME_PAGE))
    toolbar.caption(
        current, how, part="nine tenths of " if train is not current.corpus and held else ""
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
    run, key = cached.run(trainings[name]), ("sweep", trainings[name], held, sizes)
    is_quick = ALGORITHMS[trainings[name].algorithm].is_quick
    heavy = train.stored + (held.stored if held else 0) > (150_000 if is_quick else 10_000)
    return run, cached.compute(
        f"Measuring {name} at {len(sizes)} sizes…", key, sweep, run, train, held, sizes, heavy=heavy
    )


# The page is drawn with the algorithms that are ready, then fetches one more and draws again.
identity = list(trainings.values()), held
if st.session_state.get("swept", ["", 0])[0] != fingerprint(identity):
    is_ready = all(
        RESULTS.holds(("sweep", training, held, sizes)) for training in trainings.values()
    )
    st.session_state["swept"] = [fingerprint(identity), len(trainings) if is_ready else 1]
with above:
    results = {name: measured(name) for name in list(trainings)[: st.session_state["swept"][1]]}
with stage:
    size = sizes[
        mount.play(SizeReel(sizes, results, identity), current.text, start=len(sizes) // 2)
    ]
with handicaps:
    aside(verdicts.which_wordpiece(current.score))
    for each in alphabet_handicaps([run for run, _ in results.values()], size):
        aside(verdicts.handicap(each))
    if current.has_ratio_handicap:
        aside(verdicts.RATIO_HANDICAP)
name = TITLES[widgets.switch("Look closer at", params.CLOSER, TITLES)]
name = name if name in results else first  # until the chosen one is ready
_, points = results[name]
point = nearest(points, size)


def ladder() -> None:
    rows = []
    for rung in log_sizes(range(points[0].size, points[-1].size + 1), 6):
        tokenizer = cached.sized(trainings[name], rung)
        ids = tokenizer.encode(current.text[:OWN_TEXT])
        rows.append([f"{rung:,}", str(len(ids)), Chips.of(tokenizer).text(ids)])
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
        width = widgets.number("Model width, d", params.WIDTH, step=256)
        layers = widgets.number("Layers, L", params.LAYERS)
        context = widgets.number("Context in tokens, n", params.CONTEXT, step=1_024)
        tied = widgets.toggle(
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
    entry = Entry(name, 0, point.fairest.lost)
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
    tables.chart(size_charts.costs(x, each, sizes[-1]), "Work per byte of text")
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
    tables.download(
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
    tables.chart(size_charts.ranks(ranked, chips), "Rank against frequency")
    tables.download(
        "ranks",
        lambda: {
            "Rank": range(1, len(ranked.ids) + 1),
            "Token": [*map(chips.label, ranked.ids)],
            "Count": ranked.counts,
        },
    )


def numbers() -> None:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 4)

    rows = [(name, point) for name, (_, points) in results.items() for point in points]
    columns: dict[str, list[object]] = {
        "Algorithm": [name for name, _ in rows],
        "Size": [p.size for _, p in rows],
    }
    for title, (_, value) in size_charts.CURVES.items():
        columns[f"{title}, training"] = [rounded(value(p.train)) for _, p in rows]
        columns[f"{title}, held out"] = [p.held_out and rounded(value(p.held_out)) for _, p in rows]
    tables.show(
        "vocabulary-sizes",
        columns
        | {
            "Bits per byte": [p.bits_per_byte for _, p in rows],
            "Share of the text lost": [rounded(p.fairest.lost) for _, p in rows],
        },
    )


widgets.tabs(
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
