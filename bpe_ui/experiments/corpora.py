"""Experiments on what a tokenizer is trained on."""

from functools import partial

from bpe_core.analysis.experiments import newcomers
from bpe_core.analysis.held_out import hold_out
from bpe_core.analysis.measures import measure
from bpe_core.base.run import Training
from bpe_core.bpe.trainer import BPERun
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments.subjects import ask, prose
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.session import params
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import Settings

DOMAINS = {"Prose": "story", "Law": "legal", "Code": "code", "Chat": "chat"}
SHARE = 8_000  # characters of each domain, so that none wins by being longer
BUDGET = 500  # merges
JUNK = (
    "\nPosted by xXMoonGoblinXx | Unsubscribe | Cookie preferences | zqxv_trackingPixel "
    "| CLICKHERE for FreeShippingDealz\n"
)


def domain(settings: Settings) -> None:
    ask("Does a tokenizer trained on one kind of text suit another?")
    merges = widgets.slider("Merges", params.BUDGET, step=50)
    texts = {name: samples.load(sample).text for name, sample in DOMAINS.items()}
    texts["Code"] = texts["Code"][texts["Code"].find("\nclass ") :]  # past the opening prose
    if settings.name == "custom" and len(settings.corpus.text) >= 2_000:
        texts["Yours"] = settings.corpus.text
    splits = {name: hold_out(Corpus(text[:SHARE])) for name, text in texts.items()}
    matrix = []
    for train, _ in splits.values():
        run = cached.run(Training("bpe", train, CONVENTIONS["gpt2"], 1_000))
        tokenizer = run.tokenizer(min(merges, run.last_step))
        matrix.append(
            [measure(tokenizer, test or own).bytes_per_token for own, test in splits.values()]
        )
    names = list(texts)
    extra, row, column = max(
        (matrix[c][c] / matrix[r][c], r, c)
        for r in range(len(names))
        for c in range(len(names))
        if r != c
    )
    finding(
        f"The worst mismatch: {names[column].lower()} takes {extra - 1:.0%} more tokens under the"
        f" tokenizer trained on {names[row].lower()} than under its own."
    )
    chart = charts.figure("Tested on", "Trained on", yaxis_autorange="reversed", height=340)
    scale = [[0, "#eef1fe"], [1, "#7f98f5"]]
    chart.add_heatmap(
        z=matrix,
        x=names,
        y=names,
        texttemplate="%{z:.2f}",
        textfont={"size": 18, "color": "#12151f"},
        colorscale=scale,
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    tables.chart(chart, "Bytes per token by domain")
    aside(
        "Bytes per token on held-out text; more is better. Each tokenizer is byte-level BPE,"
        " trained on about the same amount of text."
    )
    tables.download(
        "domains",
        {"Trained on": names} | {name: [row[i] for row in matrix] for i, name in enumerate(names)},
    )


def duplicates(settings: Settings) -> None:
    ask("What if one page is in the corpus many times?")
    copies = widgets.slider("Copies of the junk", params.COPIES, step=10)
    settings = prose(settings)
    train, test = cached.held_out(Corpus(settings.corpus.text[:100_000]))
    clean, dirty = (
        Training("bpe", Corpus(train.text + JUNK * n), CONVENTIONS["gpt2"], BUDGET)
        for n in (0, copies)
    )
    runs = [cached.run_as(BPERun, training) for training in (clean, dirty)]
    before, after = (
        RESULTS.remember(
            ("held", training, test), partial(measure, run.tokenizer(), test or train)
        ).tokens
        for training, run in zip((clean, dirty), runs, strict=True)
    )
    junk = [id for id in newcomers(runs[1], runs[0]) if runs[1].tokens[id].content in JUNK.encode()]
    finding(
        f"With {copies} copies, the junk wins {plural(len(junk), 'merge')} of {runs[1].last_step}"
        " that the clean text would not have made. The length of clean held-out text changes by"
        f" {after / before - 1:+.1%}."
    )
    chips, won = Chips(runs[1].tokens), set(junk)
    ids = range(runs[1].alphabet_size, len(runs[1].tokens))
    draw(h("div.chips.small", (chips.chip(id, "marked" if id in won else "plain") for id in ids)))
    aside(
        "Every merge in order, with the junk's in bold. The corpus is the first 100 kB of yours,"
        " plus copies of this line:",
        JUNK,
    )
