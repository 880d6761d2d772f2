"""One sheet on the current tokenizer."""

import regex
import streamlit as st

from bpe_core.analysis.audit import Audit, audit
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.library import LibraryTokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.text.corpus import Corpus
from bpe_core.training import ALGORITHMS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import downloads, tables
from bpe_ui.elements.messages import draw
from bpe_ui.experiments.subjects import ask, opened, own, real_model
from bpe_ui.render.markup import plural, table
from bpe_ui.render.prose.labels import LABELS, SCORES
from bpe_ui.render.results.model_card import describe
from bpe_ui.session.settings import Settings

UNRECORDED = "Not recorded in its file"
SAMPLE = 1_000_000  # characters of the corpus that are measured


def _own_facts(settings: Settings, tokenizer: WordTokenizer) -> dict[str, str]:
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
    if opened():
        return facts
    training, _ = settings.own()
    rule, least = LABELS["ties"][training.convention.ties], training.convention.min_count
    ties = f"A tie goes to {rule.lower()}. Minimum count: {least}."
    run = cached.run(training)
    scoring = ALGORITHMS[training.algorithm].about.scoring
    if isinstance(run, MergeRun):
        scoring = f"{SCORES.get(run.score, run.score)}. {ties}"
    return facts | {
        "Alphabet": f"{run.alphabet_size:,} tokens: {facts['Alphabet']}",
        "Corpus": f"{settings.corpus.name}, {plural(settings.corpus.size, 'byte')}",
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


def _measured(result: Audit, where: str) -> dict[str, str]:
    gaps = [f"{name} {share:.0%}" for name, share in result.language_unknown.items() if share]
    return {
        "Compression": f"{result.bytes_per_token:.2f} bytes per token on {where}",
        "Coverage": (
            f"{result.unknown:.2%} unknown tokens on {where}; in the parallel text:"
            f" {', '.join(gaps) or 'none'}"
        ),
        "Vocabulary in use": f"{result.used:.1%} on {where}",
        "Fragmentation": (
            "Tokens per item: "
            + ", ".join(f"{kind} {n:.1f}" for kind, n in result.fragmentation.items())
        ),
        "Parity across languages": ", ".join(
            f"{name} {n:.1f}×" for name, n in result.parity.items()
        ),
        "Round trips": (
            f"{result.round_trips:.0%} of lines of {where}, and {result.language_round_trips:.0%}"
            " of the parallel text"
        ),
    }


def markdown(title: str, sheet: dict[str, str]) -> str:
    def text(value: str) -> str:
        return regex.sub(r"[\\`*_\[\]<>|$&~#!]|:(?=\S)", r"\\\g<0>", " ".join(value.split()))

    rows = "".join(f"| {name} | {text(value)} |\n" for name, value in sheet.items())
    return f"# Audit: {text(title)}\n\n| Aspect | Finding |\n| --- | --- |\n{rows}"


def show(settings: Settings) -> None:
    ask("What should anyone who uses this tokenizer know?")
    title, tokenizer, key = real_model() or own(settings)
    corpus = (
        Corpus(settings.corpus.text[:SAMPLE])
        if len(settings.corpus.text) > SAMPLE
        else settings.corpus
    )
    result = RESULTS.remember(
        ("audit", key, corpus), lambda: audit(tokenizer, corpus, samples.parallel())
    )
    if isinstance(tokenizer, WordTokenizer):
        facts = _own_facts(settings, tokenizer)
    else:
        assert isinstance(tokenizer, LibraryTokenizer)
        facts = _model_facts(tokenizer)
    where = settings.corpus.name + " (its start)" * (corpus is not settings.corpus)
    sheet = (
        {"Algorithm": tokenizer.algorithm, "Size": plural(tokenizer.vocab_size, "token")}
        | facts
        | _measured(result, where)
    )
    draw(table([], sheet.items()))
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            "Download as Markdown", "audit.md", lambda: markdown(title, sheet), type="primary"
        )
        tables.download("audit", {"Aspect": list(sheet), "Finding": list(sheet.values())})
