"""Experiments on what a tokenizer is trained on."""

from bpe_core.analysis.held_out import MIN_TEXT, hold_out
from bpe_core.base.run import Training
from bpe_core.bpe.trainer import BPERun
from bpe_core.experiments.corpora import domains, junk_effect
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments import sentences
from bpe_ui.experiments.subjects import NO_SETTINGS, about, ask, caption, prose, start_of
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.prose import captions
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import Settings

DOMAINS = {"Prose": "story", "Law": "legal", "Code": "code", "Chat": "chat"}
SHARE = 8_000  # characters of each domain, so that none wins by being longer
CLEAN = 100_000  # characters that the junk is added to
BUDGET = 500  # merges
JUNK = (
    "\nPosted by xXMoonGoblinXx | Unsubscribe | Cookie preferences | zqxv_trackingPixel "
    "| CLICKHERE for FreeShippingDealz\n"
)


def _domain_texts(settings: Settings) -> dict[str, str]:
    texts = {name: samples.load(sample).text for name, sample in DOMAINS.items()}
    texts["Code"] = texts["Code"][texts["Code"].find("\nclass ") :]  # past the opening prose
    if settings.name == "custom" and len(settings.corpus.text) >= MIN_TEXT:
        texts["Yours"] = settings.corpus.text
    return {name: text[:SHARE] for name, text in texts.items()}


def domain(settings: Settings) -> None:
    heading = ask("Does a tokenizer trained on one kind of text suit another?")
    merges = widgets.slider("Merges", params.BUDGET, step=50)
    texts = _domain_texts(settings)
    splits = {name: hold_out(Corpus(text)) for name, text in texts.items()}
    trainings = {
        name: Training("bpe", train, CONVENTIONS["gpt2"], 1_000)
        for name, (train, _) in splits.items()
    }
    runs = {name: cached.run(training) for name, training in trainings.items()}
    found = domains(
        {name: run.tokenizer(min(merges, run.last_step)) for name, run in runs.items()},
        {name: test or train for name, (train, test) in splits.items()},
    )
    with heading:
        about(
            f"{NO_SETTINGS}Each row is BPE, trained on nine tenths of up to {SHARE:,}"
            f" characters of one text, {captions.how(trainings['Prose'])}. Each is taken from the"
            f" start, and the code from its first class."
        )
    finding(sentences.domains(found, merges))
    names = list(texts)
    chart = charts.figure("Tested on", "Trained on", yaxis_autorange="reversed", height=340)
    chart.add_heatmap(
        z=[list(row.values()) for row in found.packing.values()],
        x=names,
        y=names,
        texttemplate="%{z:.2f}",
        textfont={"size": 18, "color": "#12151f"},
        colorscale=[[0, "#eef1fe"], [1, "#7f98f5"]],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    tables.chart(chart, "Bytes per token by domain")
    aside(
        "Each figure is bytes per token on the held-out tenth; more is better. Prose, Law and Chat"
        " are model-written, and Code is from Python's standard library. ",
        (
            f"“{name}” has only {len(text):,} characters. "
            for name, text in texts.items()
            if len(text) < SHARE
        ),
        (
            f"“{name}” runs out of pairs after {plural(run.last_step, 'merge')}. "
            for name, run in runs.items()
            if run.last_step < merges
        ),
        f"“Yours” is “{settings.corpus.name}”."
        if "Yours" in texts
        else f"To add a row, give “Own corpus” {MIN_TEXT:,} characters or more of running text.",
    )
    columns = {name: [row[name] for row in found.packing.values()] for name in names}
    tables.download("domains", {"Trained on": names} | columns)


def duplicates(settings: Settings) -> None:
    heading = ask("What if one page is in the corpus many times?")
    copies = widgets.slider("Copies of the junk", params.COPIES, step=10)
    with heading:
        settings = prose(settings)
        corpus, part = start_of(settings.corpus, CLEAN)
        train, test = cached.held_out(corpus)
        trainings = [
            Training("bpe", Corpus(train.text + JUNK * n), CONVENTIONS["gpt2"], BUDGET)
            for n in (0, copies)
        ]
        added = "the junk and " if copies else ""
        caption(settings, trainings[1], NO_SETTINGS, f"{added}nine tenths of {part}")
    clean, dirty = (cached.run_as(BPERun, training) for training in trainings)
    found = RESULTS.remember(
        ("junk", trainings, test), lambda: junk_effect(clean, dirty, JUNK, test or train)
    )
    finding(sentences.junk(found, copies))
    chips, won = Chips(dirty.tokens), set(found.won)
    ids = range(dirty.alphabet_size, len(dirty.tokens))
    draw(h("div.chips.small", (chips.chip(id, "marked" if id in won else "plain") for id in ids)))
    aside(
        "These are all the merges, in order. ",
        "Those in bold are parts of the junk that the clean text alone does not make. "
        if won
        else "",
        "The junk is this line:",
        JUNK,
    )
