"""A tokenizer suits the kind of text that it was trained on."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.markup import plural
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.sweep import MIN_TEXT, hold_out
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.drawing import captions, charts
from bpe_ui.lessons.experiments.subjects import NO_SETTINGS, about, ask, in_sentences
from bpe_ui.server import cached
from bpe_ui.state import params
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, finding

DOMAINS = {"Prose": "story", "Law": "legal", "Code": "code", "Chat": "chat"}
SHARE = 8_000  # characters of each domain, so that none wins by being longer


class Mismatch(NamedTuple):
    trained_on: str
    tested_on: str
    extra: int  # per cent more tokens than under the text's own tokenizer


@dataclass(frozen=True)
class Domains:
    bytes_per_token: dict[str, dict[str, float]]  # by trained on, and then by tested on

    def mismatch(self, trained_on: str, tested_on: str) -> Mismatch:
        """From the figures as they are shown, so that a reader's own division agrees."""
        own, other = (
            round(self.bytes_per_token[row][tested_on], 2) for row in (tested_on, trained_on)
        )
        return Mismatch(trained_on, tested_on, round(100 * (own / other - 1)))

    @property
    def worst(self) -> list[Mismatch]:
        """With all that tie. It is empty if no text is longer under another's tokenizer."""
        found = [self.mismatch(*pair) for pair in permutations(self.bytes_per_token, 2)]
        most = max(each.extra for each in found)
        return [each for each in found if each.extra == most > 0]


def domains(tokenizers: Mapping[str, WordTokenizer], tests: Mapping[str, Corpus]) -> Domains:
    def row(tokenizer: WordTokenizer) -> dict[str, float]:
        return {name: measure_corpus(tokenizer, tests[name]).bytes_per_token for name in tests}

    return Domains({name: row(tokenizer) for name, tokenizer in tokenizers.items()})


def sentence(found: Domains, merges: int) -> str:
    if not merges:
        return "With no merges, every token is one byte, so the training text makes no difference."
    if not found.worst:
        return "No text needs noticeably more tokens under another tokenizer than under its own."
    worst, *tied = found.worst
    return in_sentences(
        f"The worst mismatch: “{worst.tested_on}” needs {worst.extra:,}% more tokens under the"
        f" tokenizer trained on “{worst.trained_on}” than under its own.",
        f"It ties with {plural(len(tied), 'other pair')}." if tied else "",
    )


def _domain_texts(settings: Settings) -> dict[str, str]:
    texts = {name: samples.load(sample).text for name, sample in DOMAINS.items()}
    texts["Code"] = texts["Code"][texts["Code"].find("\nclass ") :]  # past the opening prose
    if settings.name == "custom" and len(settings.corpus.text) >= MIN_TEXT:
        texts["Yours"] = settings.corpus.text
    return {name: text[:SHARE] for name, text in texts.items()}


def show(settings: Settings) -> None:
    heading = ask("Does a tokenizer trained on one kind of text suit another?")
    merges = controls.slider("Merges", params.BUDGET, step=50)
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
            f" characters of one text, {captions.how_trained(trainings['Prose'])}."
            " Each is taken from the start, and the code from its first class."
        )
    finding(sentence(found, merges))
    names = list(texts)
    chart = charts.figure("Tested on", "Trained on", yaxis_autorange="reversed", height=340)
    chart.add_heatmap(
        z=[list(row.values()) for row in found.bytes_per_token.values()],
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
    columns = {name: [row[name] for row in found.bytes_per_token.values()] for name in names}
    downloads.csv_button("domains", {"Trained on": names} | columns)
