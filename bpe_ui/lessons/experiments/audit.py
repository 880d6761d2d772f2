"""One sheet on the current tokenizer."""

from dataclasses import dataclass

import streamlit as st

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Training, vocabulary_parts
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.markup import listed_text, plural, table
from bpe_core.metrics.measures import exact_round_trips, measure_corpus
from bpe_core.metrics.verdicts import Contestant
from bpe_core.text.corpus import Corpus
from bpe_core.text.custom_split import shared_regex_budget
from bpe_ui import samples
from bpe_ui.drawing.captions import LABELS, SCORES
from bpe_ui.drawing.model_card import alphabet, preparation, unreachable_fact
from bpe_ui.drawing.table_documents import escape_markdown, to_markdown
from bpe_ui.drawing.verdicts import LOST_KEY, LOST_MARK, marked, percent
from bpe_ui.lessons.experiments.bench import Bench, assumed, real_model, start_of
from bpe_ui.lessons.experiments.languages import Parallel, Parity, no_base, parity
from bpe_ui.lessons.experiments.rare_words import fragmentation
from bpe_ui.player.merge_narration import unlearned
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state.models import Subject
from bpe_ui.widgets import downloads
from bpe_ui.widgets.messages import draw

QUESTION = "What should anyone who uses this tokenizer know?"
UNRECORDED = "Not recorded in its file"
SAMPLE = 1_000_000  # characters of the corpus that are measured
NAMES = ["Maria", "Nguyen", "Oluwaseun", "Siobhán", "Krzysztof", "Muhammad", "Smith", "Yuki"]
NUMBERS = ["7", "42", "365", "1984", "65536", "3.14159", "1,000,000", "2026-12-25"]
CODE = ["getElementById", "self.__init__", "x[i]+=1", "std::vector<int>", "snake_case_name"]


@dataclass(frozen=True)
class Fit:
    """Of any tokenizer, to one corpus."""

    bytes_per_token: Contestant
    unknown: float  # share of tokens
    used: float  # share of the vocabulary
    round_trips: float  # share of lines


@dataclass(frozen=True)
class Audit:
    fit: Fit
    fragmentation: list[Contestant]  # tokens per item
    parity: Parity
    language_round_trips: float


@shared_regex_budget()
def corpus_fit(tokenizer: Tokenizer, corpus: Corpus) -> Fit:
    found = measure_corpus(tokenizer, corpus)
    return Fit(
        Contestant(corpus.name, found.bytes_per_token, found.lost_ignoring_case),
        found.unknown_rate,
        found.used,
        exact_round_trips(tokenizer, corpus),
    )


@shared_regex_budget()
def audit(tokenizer: Tokenizer, corpus: Corpus, parallel: Parallel) -> Audit:
    probes = {"names": NAMES, "numbers": NUMBERS, "code": CODE}
    passages = Corpus(counts={s: 1 for column in parallel.values() for s in column})
    return Audit(
        corpus_fit(tokenizer, corpus),
        [fragmentation(tokenizer, items, kind) for kind, items in probes.items()],
        parity(tokenizer, parallel),
        exact_round_trips(tokenizer, passages),
    )


def _unknown(share: float) -> str:
    return f"{share:.1%}" if 0.001 <= share <= 0.999 or share in (0, 1) else percent(share)


def report_card(result: Audit, where: str, held_out: Fit | None = None) -> dict[str, str]:
    """`where` names the text of `result`. A held-out figure comes before each of its own."""
    fits = [(result.fit, where)]
    if held_out:
        fits.insert(0, (held_out, "held-out text"))
    found = result.parity
    gaps = [f"{name} {percent(share)}" for name, share in found.unknown.items() if share]
    ratios = ", ".join(marked(f"{e.name} {e.value:.1f}×", e) for e in found.entries)
    items = ", ".join(marked(f"{e.name} {e.value:.1f}", e) for e in result.fragmentation)
    packing = [
        f"{marked(f'{fit.bytes_per_token.value:.2f}', fit.bytes_per_token)} bytes per token on {on}"
        for fit, on in fits
    ]
    unknown = [f"{_unknown(fit.unknown)} of the tokens of {on}" for fit, on in fits]
    trips = [f"{percent(fit.round_trips)} of {on}" for fit, on in fits]
    sheet = {
        "Compression": f"{'; '.join(packing)}.",
        "Unknown tokens": (
            f"{'; '.join(unknown)}. In the Universal Declaration of Human Rights:"
            f" {', '.join(gaps) or 'none'}."
        ),
        "Vocabulary in use": f"Encoding {where} uses {percent(result.fit.used)} of the vocabulary.",
        "Tokens per item": f"On a few fixed examples: {items}.",
        "Cost of each language": (
            f"Tokens for the Declaration, relative to {found.base}: {ratios}."
            if found.has_fair_base
            else no_base(found)
        ),
        "Exact round trips": (
            "Lines that decode to exactly themselves:"
            f" {'; '.join(trips)}. Of the Declaration's paragraphs, in all its languages here:"
            f" {percent(result.language_round_trips)}."
        ),
    }
    entries = [*(fit.bytes_per_token for fit, _ in fits), *result.fragmentation, *found.entries]
    if any(entry.lost_text for entry in entries):
        sheet[LOST_MARK] = LOST_KEY.removeprefix(LOST_MARK).strip()
    return sheet


def _facts(bench: Bench, tokenizer: Tokenizer, training: Training | None) -> dict[str, str]:
    facts = {
        "Alphabet": f"It starts from {alphabet(tokenizer)}.",
        "Corpus": UNRECORDED,
        "Pipeline": preparation(tokenizer),
        "Scoring and ties": UNRECORDED,
    }
    if not training:
        return facts
    rule, least = LABELS["ties"][training.convention.ties], training.convention.min_count
    ties = f"A tie goes to {rule.lower()}. Minimum count: {least}."
    run = cached.run(training)
    scoring = ALGORITHMS[training.algorithm].about.scoring
    if isinstance(run, MergeRun):
        scoring = f"{SCORES.get(run.score, run.score)}. {ties}"
    parts = vocabulary_parts(run, 0)
    symbols = plural(parts.symbols, "symbol")
    return facts | {
        "Alphabet": listed_text([f"{symbols} ({run.pipeline.alphabet})", *unlearned(parts)]),
        "Corpus": f"Trained on {bench.corpus_title} ({plural(bench.settings.corpus.size, 'byte')})",
        "Scoring and ties": scoring,
    }


def _held_out(subject: Subject, bench: Bench) -> tuple[Fit | None, str]:
    """Its fit to text that it has not seen, if there is any, and how that was measured."""
    if not subject.training:
        return None, (
            f"The test text is {bench.corpus_title}. The tokenizer's file does not say whether"
            " it was trained on that text."
        )
    train, test = cached.held_out(bench.settings.corpus)
    if not test:
        return None, (
            "This corpus is too small to hold out a part, so it is measured on its training text."
            " On new text it will usually do worse."
        )
    second = subject.retrained(train)
    fit = RESULTS.remember(("fit", second.key, test), lambda: corpus_fit(second.tokenizer, test))
    return fit, (
        "A tokenizer usually does best on its own training text. So the held-out figures come from"
        f" a second one ({plural(second.tokenizer.vocab_size, 'token')}), trained in the same way"
        " on nine tenths of the corpus and measured on the other tenth."
    )


def markdown(title: str, sheet: dict[str, str]) -> str:
    findings = [" ".join(finding.split()) for finding in sheet.values()]
    heading = escape_markdown(" ".join(title.split()))
    return f"# Audit: {heading}\n\n{to_markdown({'Aspect': list(sheet), 'Finding': findings})}"


def show(bench: Bench) -> None:
    subject = bench.introduce(real_model())
    title, tokenizer, key, training, _ = subject
    corpus, part = start_of(bench.settings.corpus, SAMPLE)
    result = RESULTS.remember(
        ("audit", key, corpus), lambda: audit(tokenizer, corpus, samples.parallel())
    )
    held_out, method = _held_out(subject, bench)
    where = part + ("its training text" if training else "the test text")
    sheet = (
        {"Algorithm": tokenizer.algorithm, "Size": plural(tokenizer.vocab_size, "token")}
        | unreachable_fact(len(cached.unreachable(key, tokenizer)))
        | _facts(bench, tokenizer, training)
        | {"How it was measured": method + assumed(subject)}
        | report_card(result, where, held_out)
    )
    draw(table([], sheet.items()))
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            "Download as Markdown", "audit.md", lambda: markdown(title, sheet), type="primary"
        )
        downloads.csv_button("audit", {"Aspect": list(sheet), "Finding": list(sheet.values())})
