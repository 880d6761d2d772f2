"""What does a larger vocabulary buy, and what does it cost?"""

import streamlit as st

from bpe_core import InputError
from bpe_core.corpus_files.read import read_corpora
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, table
from bpe_core.limits import MAX_PARTS
from bpe_core.metrics.costs import FITTED_ON, cheapest, layer_parameters
from bpe_core.metrics.modelling import LONG, SHORT
from bpe_core.metrics.sweep import log_sizes
from bpe_core.metrics.verdicts import alphabet_handicaps
from bpe_core.metrics.vocabularies import by_frequency
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.drawing import captions, verdicts
from bpe_ui.drawing.size_charts import rank_chart
from bpe_ui.drawing.table_files import Columns
from bpe_ui.lessons.vocabulary_size import PROMPT, Study
from bpe_ui.player.timeline import OWN_TEXT, Timeline
from bpe_ui.samples import SAMPLES
from bpe_ui.server import cached
from bpe_ui.server.limits import LIMITS
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params, session
from bpe_ui.state.contents import File
from bpe_ui.state.settings import TITLES
from bpe_ui.widgets import controls, downloads, player, toolbar, uploads
from bpe_ui.widgets.messages import aside, draw, finding, note

current = toolbar.show(
    "What does a larger vocabulary buy?",
    "speeches-100k",
    unused=[params.MERGES.name],
    with_caption=False,
    is_comparing=True,
)
state = session.current()


def as_corpus(file: File) -> Corpus:
    return RESULTS.remember(
        ("held-out file", file.digest, file.name),
        lambda: read_corpora([(file.data, file.name)], limits=LIMITS, kind="text"),
    )


def take_texts(files: list[File]) -> None:
    if len(files) > MAX_PARTS or sum(as_corpus(file).stored for file in files) > LIMITS.model_text:
        most = f"{MAX_PARTS} files and {LIMITS.model_text // 10**6} MB"
        raise InputError(
            f"The held-out texts may be {most} together. Give fewer, or a part of each."
        )
    state.files["held"] = files


def held_out_texts() -> tuple[Corpus, Corpus | None, dict[str, Corpus]]:
    """The training text, the held-out text, and the parts of that."""
    texts = {
        "tenth": "A tenth of this corpus, kept out of training",
        "languages": "Who gains? The Declaration, in each language",
        "uploads": "Who gains? Your own texts",
    }
    texts |= {name: SAMPLES[name].label for name in params.HELD.options or () if name in SAMPLES}
    against = controls.select("Measure on (the held-out text)", params.HELD, texts, width=380)
    parts = {}
    if against == "languages":
        own = current.sample.language  # which is not held out
        parts = {name: samples.declaration(name) for name in samples.parallel() if name != own}
    elif against == "uploads":
        uploads.uploader("A file for each curve", "held", take_texts, 5, several=True)
        for file in state.files.get("held", []):
            parts[file.name + " (2)" * (file.name in parts)] = as_corpus(file)
    elif against != "tenth":
        if current.corpus.text and samples.overlap(current.name, against):
            note("These two texts overlap, so the “held-out” figures are not for unseen text.")
        return current.corpus, samples.load(against), {}
    if parts:
        return current.corpus, Corpus("\n".join(part.text for part in parts.values())), parts
    return *cached.held_out(current.corpus), {}


def play(timeline: Timeline, text: str) -> int:
    with stage:
        return player.play(timeline, text, start=len(study.sizes) // 2)


def shorter() -> None:
    titles = {name: curve.title for name, curve in study.curves.items()}
    with options:
        usual = "rare" if tab == "ranks" else "bytes"
        measure = controls.select("The chart shows", params.MEASURE, titles, usual, width=260)
    with above:
        timeline = study.lengths(measure)
    size = run.nearest(study.sizes[play(timeline, current.text)])
    if measure == "rare" or tab == "ranks":
        ranks(size)
    rows = []
    for each in log_sizes(range(run.nearest(study.sizes[0]), run.nearest(study.sizes[-1]) + 1), 6):
        tokenizer = cached.sized(training, each)
        ids = tokenizer.encode(current.text[:OWN_TEXT])
        rows.append([f"{each:,}", str(len(ids)), Chips.of(tokenizer).text(ids)])
    draw(table(["Vocabulary size", "Tokens", "How it is cut"], rows))
    if len(current.text) > OWN_TEXT:
        aside(f"Only the first {OWN_TEXT} characters of your text are cut here.")
    if tab == "numbers":
        st.dataframe(dict(numbers()), hide_index=True, alt="vocabulary sizes")


def ranks(size: int) -> None:
    chips = Chips.of(cached.sized(training, size))
    ranked = by_frequency(cached.usage(training, size))
    top = "commonest token makes" if ranked.top == 1 else f"{ranked.top:,} commonest tokens make"
    finding(
        f"At a vocabulary of {size:,}, {run.algorithm}'s {top} up"
        f" {verdicts.percent(ranked.top_share)} of the training text's tokens."
    )
    downloads.chart(rank_chart(ranked, chips), "Rank against frequency")
    places = range(1, len(ranked.ids) + 1)
    downloads.csv_button(
        "ranks",
        lambda: {"Rank": places, "Token": [*map(chips.label, ranked.ids)], "Count": ranked.counts},
    )


def better() -> None:
    with above:
        model = study.model
    if model is None:
        with stage:
            return note(
                "A model needs running text with a part held out. Choose a text of 2 kB or more."
            )
    seed = session.number(params.WRITING_SEED)
    text = session.text(params.TEXT, PROMPT if current.sample.speeches else current.text)
    play(study.modelling(model, seed), text)
    with options:
        again = params.WRITING_SEED, (seed + 1) % params.WRITING_SEED.high
        st.button("Write again", on_click=session.put, args=again, icon=":material/casino:")
    with stage:
        for order in LONG, SHORT:
            finding(verdicts.best_sizes(model.sizes, model.bits_per_byte[order][0] or [], order))
    return aside(
        verdicts.how_fitted(model.fitted_bytes, model.is_sampled),
        " The one that writes sees 1 token back, so only longer tokens can show it more text.",
        f" Each curve is for the one that sees {LONG - 1}." * bool(study.parts),
        " Text that a tokenizer loses is charged for in full. To see what more text does, choose"
        " 100 kB, 1 MB and 10 MB of speeches as the corpus.",
    )


def costs() -> None:
    with options:
        width = controls.number("Model width, d", params.WIDTH, step=256, width=150)
        layers = controls.number("Layers, L", params.LAYERS, width=130)
        context = controls.number("Context, n", params.CONTEXT, step=1_024, width=150)
        about = "The input and output layers share one matrix."
        tied = controls.toggle("Tied embeddings", params.TIED, help=about)
    with above:
        timeline = study.costs(width, layers, context, tied)
    play(timeline, current.text)
    sizes, entry = [m.vocab_size for m in timeline.series.measures], timeline.series.entry
    found, parameters = cheapest(sizes, timeline.costs), layer_parameters(width, layers)
    with stage:
        finding(
            f"For a transformer with {verdicts.amount(parameters, 'parameters')} in its layers, the"
            " fit of Tao et al. suggests a vocabulary of about ",
            h("b", f"{timeline.suggested:,}"),
            ". That is an extrapolation: they trained no model of this size."
            if parameters not in FITTED_ON
            else ".",
        )
        finding(
            f"With {run.algorithm}'s tokens of this corpus, it does the least work per byte at"
            f" {found.size:,}: {verdicts.amount(found.total, 'operations')}.",
            verdicts.at_the_edge(found.size, sizes),
            f" † It loses {verdicts.percent(entry.lost)} of the text, so that is too low."
            * entry.lost_text,
        )
    aside(
        "Per byte, the layers cost 24Ld²/b operations, attention over n tokens 4Lnd/b, and the"
        " output layer 2Vd/b, where V is the vocabulary size and b the bytes per token. The fit is"
        " V = 1.616 × (12Ld²)^0.8327 / d, from “Scaling Laws with Vocabulary” (Tao et al. 2024,"
        " arXiv 2407.13623). They trained models of 33 million to 3 billion parameters, with as"
        " much text as suits each, and not on a mix of languages."
    )
    each = timeline.costs
    downloads.csv_button(
        "costs", {"Size": sizes} | {f: [vars(c)[f] for c in each] for f in vars(each[0])}
    )


def numbers() -> Columns:
    rows = [
        (series, n)
        for series in map(study.series, study.trainings)
        for n in range(len(study.sizes))
    ]
    columns: dict[str, list[object]] = {
        "Algorithm": [series.name for series, _ in rows],
        "Size": [series.measures[n].vocab_size for series, n in rows],
    }
    for curve in study.curves.values():
        for held_out in (False, True) if held else (False,):
            title = "held out" if held_out else "training"
            every = (
                study.series(each, held_out=held_out).values(curve) for each in study.trainings
            )
            columns[f"{curve.title}, {title}"] = [v and round(v, 4) for each in every for v in each]
    lost = [round(series.entry.lost, 4) for series, _ in rows]
    return columns | {verdicts.LOST_COLUMN: lost}


def bits() -> Columns:
    assert study.model
    return {"Size": study.model.sizes, **study.bits(study.model)}


def caveats() -> None:
    if run.algorithm == TITLES["wordpiece"]:
        controls.select("WordPiece scores pairs by", params.SCORE, captions.SCORES, current.score)
        aside(verdicts.which_wordpiece(current.score))
        if current.has_ratio_handicap:
            aside(verdicts.RATIO_HANDICAP)
    size = study.sizes[session.number(params.STEP, len(study.sizes) // 2, range(len(study.sizes)))]
    for each in alphabet_handicaps(study.runs, size):
        aside(verdicts.handicap(each))
    if tab != "better":  # there, what is lost is charged for
        toolbar.offer_bytes((each, study.series(each).measures[0]) for each in study.trainings)


if session.raw(params.MEASURE) == "bits":  # that chart is the second question's
    session.put(params.MEASURE, None)
    session.put(params.VOCABULARY_TAB, "better")
tab = session.choice(params.VOCABULARY_TAB)
questions = {
    tab if tab in ("ranks", "numbers") else "ladder": "How much shorter does text get?",
    "better": "Does the model get better?",
    "cost": "What should I choose?",
}
with st.container(horizontal=True, horizontal_alignment="distribute", key="questions"):
    controls.switch(
        "The question", params.VOCABULARY_TAB, questions, label_visibility="collapsed", wrap=True
    )
    chosen = controls.switch("The algorithm", params.CLOSER, TITLES, label_visibility="collapsed")
above, stage = st.container(key="above-player"), st.container(key="sizes")
options = st.container(horizontal=True, vertical_alignment="bottom")
with options:
    train, held, parts = held_out_texts()
algorithms = dict.fromkeys([params.HOME_PAGE, chosen])
study = Study([current.rival(each, train) for each in algorithms], held, parts)
training = study.trainings[-1]
with above:
    run = study.runs[-1]
if tab == "better":
    better()
elif tab == "cost":
    costs()
else:
    shorter()
caveats()
if tab != "cost" and (tab != "better" or study.model):
    downloads.csv_button("vocabulary-sizes", bits if tab == "better" else numbers)
if held is None:
    aside("This corpus is too small to split, so the curves are for its training text alone.")
how = captions.how_trained(study.trainings[0], current.named_convention(params.HOME_PAGE))
toolbar.caption(current, how + captions.KEPT_BACK * (train is not current.corpus and bool(held)))
