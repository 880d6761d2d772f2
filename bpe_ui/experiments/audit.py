"""One sheet on the current tokenizer."""

from dataclasses import replace

import regex
import streamlit as st

from bpe_core.base.makeup import makeup
from bpe_core.base.run import Training
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.experiments.audit import Fit, audit, fit
from bpe_core.library import LibraryTokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import downloads, tables
from bpe_ui.elements.messages import draw
from bpe_ui.experiments import sentences
from bpe_ui.experiments.subjects import (
    Subject,
    ask,
    corpus_title,
    introduce,
    own,
    real_model,
    start_of,
    trained,
)
from bpe_ui.player.reels.narration import unlearned
from bpe_ui.render.markup import listed_text, plural, table
from bpe_ui.render.prose.labels import LABELS, SCORES
from bpe_ui.render.results.model_card import describe
from bpe_ui.session.settings import Settings

UNRECORDED = "Not recorded in its file"
SAMPLE = 1_000_000  # characters of the corpus that are measured


def _own_facts(
    settings: Settings, tokenizer: WordTokenizer, training: Training | None
) -> dict[str, str]:
    pipeline = tokenizer.pipeline
    choices = [
        f"{n}: {LABELS[n][getattr(pipeline, n)]}" for n in ("normalise", "split", "boundary")
    ]
    choices += [f"regex: {pipeline.pattern}"] * bool(pipeline.pattern)
    facts = {
        "Alphabet": pipeline.alphabet + ", with byte fallback" * pipeline.byte_fallback,
        "Corpus": UNRECORDED,
        "Pipeline": "; ".join(choices + ["each digit apart"] * pipeline.digits),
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
    parts = makeup(run, 0)
    symbols = plural(parts.symbols, "symbol")
    return facts | {
        "Alphabet": listed_text([f"{symbols} ({pipeline.alphabet})", *unlearned(parts)]),
        "Corpus": f"Trained on {corpus_title(settings)} ({plural(settings.corpus.size, 'byte')})",
        "Scoring and ties": scoring,
    }


def _model_facts(model: LibraryTokenizer) -> dict[str, str]:
    return {
        "Alphabet": (
            "bytes"
            if model.file.by_bytes
            else "characters" + ", with byte fallback" * model.file.byte_fallback
        ),
        "Corpus": UNRECORDED,
        "Pipeline": (
            f"normalise: {describe(model.file.normalisers)}; split: {describe(model.file.splits)}"
        ),
        "Scoring and ties": UNRECORDED,
    }


def _held_out(subject: Subject, settings: Settings) -> tuple[Fit | None, str]:
    """Its fit to text that it has not seen, if there is any, and how that was measured."""
    if not subject.training:
        return None, (
            f"The test text is {corpus_title(settings)}. The tokenizer's file does not say whether"
            " it was trained on that text."
        )
    train, test = cached.held_out(settings.corpus)
    if not test:
        return None, (
            "This corpus is too small to hold out a part, so it is measured on its training text."
            " On new text it will usually do worse."
        )
    training = replace(subject.training, corpus=train).with_options(picks=None)
    twin = trained(subject.title, training, subject.tokenizer.vocab_size)
    return RESULTS.remember(("fit", twin.key, test), lambda: fit(twin.tokenizer, test)), (
        "A tokenizer usually does best on its own training text. So the held-out figures come from"
        f" a second one ({plural(twin.tokenizer.vocab_size, 'token')}), trained in the same way on"
        " nine tenths of the corpus and measured on the other tenth."
    )


def markdown(title: str, sheet: dict[str, str]) -> str:
    def text(value: str) -> str:
        return regex.sub(r"[\\`*_\[\]<>|$&~#!]|:(?=\S)", r"\\\g<0>", " ".join(value.split()))

    rows = "".join(f"| {name} | {text(value)} |\n" for name, value in sheet.items())
    return f"# Audit: {text(title)}\n\n| Aspect | Finding |\n| --- | --- |\n{rows}"


def show(settings: Settings) -> None:
    heading = ask("What should anyone who uses this tokenizer know?")
    subject = real_model() or own(settings)
    with heading:
        introduce(subject, settings)
    title, tokenizer, key, training = subject
    corpus, part = start_of(settings.corpus, SAMPLE)
    result = RESULTS.remember(
        ("audit", key, corpus), lambda: audit(tokenizer, corpus, samples.parallel())
    )
    if isinstance(tokenizer, WordTokenizer):
        facts = _own_facts(settings, tokenizer, training)
    else:
        assert isinstance(tokenizer, LibraryTokenizer)
        facts = _model_facts(tokenizer)
    held_out, method = _held_out(subject, settings)
    where = part + ("its training text" if training else "the test text")
    sheet = (
        {"Algorithm": tokenizer.algorithm, "Size": plural(tokenizer.vocab_size, "token")}
        | facts
        | {"How it was measured": method}
        | sentences.report_card(result, where, held_out)
    )
    draw(table([], sheet.items()))
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            "Download as Markdown", "audit.md", lambda: markdown(title, sheet), type="primary"
        )
        tables.download("audit", {"Aspect": list(sheet), "Finding": list(sheet.values())})
