"""A tokenizer suits the kind of text that it was trained on."""

from collections.abc import Mapping
from itertools import permutations

from bpe_core.algorithms.run import Training
from bpe_core.display.markup import plural
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.sweep import MIN_TEXT, hold_out
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.drawing import captions, charts
from bpe_ui.lessons.experiments.bench import NO_SETTINGS, Bench, in_sentences
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, finding

QUESTION = "Does a tokenizer trained on one kind of text suit another?"
DOMAINS = {"Prose": "story", "Law": "legal", "Code": "code", "Chat": "chat"}
SHARE = 8_000  # characters of each domain, so that none wins by being longer


def sentence(bytes_per_token: Mapping[str, Mapping[str, float]], merges: int) -> str:
    """The figures are by what was trained on, and then by what was tested on."""
    if not merges:
        return "With no merges, every token is one byte, so the training text makes no difference."
    extra = {}  # per cent more tokens than under the text's own tokenizer
    for trained_on, tested_on in permutations(bytes_per_token, 2):
        # From the figures as they are shown, so that a reader's own division agrees.
        own, other = (round(bytes_per_token[row][tested_on], 2) for row in (tested_on, trained_on))
        extra[trained_on, tested_on] = round(100 * (own / other - 1))
    if (most := max(extra.values())) <= 0:
        return "No text needs noticeably more tokens under another tokenizer than under its own."
    (trained_on, tested_on), *tied = (pair for pair in extra if extra[pair] == most)
    return in_sentences(
        f"The worst mismatch: “{tested_on}” needs {most:,}% more tokens under the"
        f" tokenizer trained on “{trained_on}” than under its own.",
        f"It ties with {plural(len(tied), 'other pair')}." if tied else "",
    )


def _domain_texts(settings: Settings) -> dict[str, str]:
    texts = {name: samples.load(sample).text for name, sample in DOMAINS.items()}
    texts["Code"] = texts["Code"][texts["Code"].find("\nclass ") :]  # past the opening prose
    if settings.name == "custom" and len(settings.corpus.text) >= MIN_TEXT:
        texts["Yours"] = settings.corpus.text
    return {name: text[:SHARE] for name, text in texts.items()}


def show(bench: Bench) -> None:
    merges = controls.slider("Merges", params.BUDGET, step=50)
    texts = _domain_texts(bench.settings)
    splits = {name: hold_out(Corpus(text)) for name, text in texts.items()}
    tests = {name: test or train for name, (train, test) in splits.items()}
    found, remarks = {}, []
    for name, (train, _) in splits.items():
        training = Training("bpe", train, CONVENTIONS["gpt2"], 1_000)
        run = cached.run(training)
        tokenizer = run.tokenizer(min(merges, run.last_step))
        found[name] = {n: measure_corpus(tokenizer, tests[n]).bytes_per_token for n in tests}
        if len(texts[name]) < SHARE:
            remarks.append(f"“{name}” has only {len(texts[name]):,} characters. ")
        if run.last_step < merges:
            remarks.append(f"“{name}” runs out of pairs after {plural(run.last_step, 'merge')}. ")
    bench.about(
        f"{NO_SETTINGS}Each row is BPE, trained on nine tenths of up to {SHARE:,}"
        f" characters of one text, {captions.how_trained(training)}."
        " Each is taken from the start, and the code from its first class."
    )
    finding(sentence(found, merges))
    names = list(texts)
    chart = charts.figure("Tested on", "Trained on", yaxis_autorange="reversed", height=340)
    chart.add_heatmap(
        z=[list(row.values()) for row in found.values()],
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
    downloads.chart(chart, "Bytes per token by domain")
    aside(
        "Each figure is bytes per token on the held-out tenth; more is better. Prose, Law and Chat"
        " are model-written, and Code is from Python's standard library. ",
        remarks,
        f"“Yours” is “{bench.settings.corpus.name}”."
        if "Yours" in texts
        else f"To add a row, give “Own corpus” {MIN_TEXT:,} characters or more of running text.",
    )
    columns = {name: [row[name] for row in found.values()] for name in names}
    downloads.csv_button("domains", {"Trained on": names} | columns)
