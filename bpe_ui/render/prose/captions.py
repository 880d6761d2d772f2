"""Saying what a tokenizer was trained on, and how."""

from dataclasses import fields, replace

from bpe_core import Pipeline
from bpe_core.base.algorithm import Algorithm
from bpe_core.base.run import Training
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED
from bpe_core.training import ALGORITHMS
from bpe_ui.render.markup import listed_text, plural
from bpe_ui.render.prose.labels import LABELS

_CHANGES = {
    "normalise": "normaliser",
    "split": "split",
    "alphabet": "alphabet",
    "boundary": "word marking",
    "ties": "tie rule",
}


def _values(convention: Convention, row: Algorithm) -> dict[str, object]:
    """The settings as this algorithm really uses them."""
    pipeline = convention.pipeline
    if row.for_end_marker and pipeline.boundary in END_MARKED:
        pipeline = replace(pipeline, boundary=row.for_end_marker)
    values = {each.name: getattr(pipeline, each.name) for each in fields(Pipeline)}
    values |= {"ties": convention.ties, "min": convention.min_count}
    values["fallback"] = values.pop("byte_fallback")
    if pipeline.boundary not in END_MARKED:
        del values["end_marker"]
    return {name: value for name, value in values.items() if name not in row.ignores}


def _change(name: str, value: object) -> str:
    if name in _CHANGES:
        return f"the {_CHANGES[name]} “{LABELS[name][str(value)]}”"
    return {
        "digits": "each digit apart",
        "fallback": "byte fallback",
        "end_marker": f"the end marker {value}",
        "specials": "special tokens",
        "min": f"a minimum count of {value}",
    }.get(name, "")


def how(training: Training, named: Convention | None = None) -> str:
    """`following GPT-2, but with each digit apart`. It starts from the nearest convention."""
    row = ALGORITHMS[training.algorithm]
    used = _values(training.convention, row)

    def changes(base: Convention) -> list[str]:
        usual = _values(base, row)
        said = (_change(n, v) for n, v in used.items() if v != usual.get(n, v))
        return [*filter(None, said)]

    own = [replace(row.usual, equals=row.about.usual_split)] if row.about.usual_split else []
    base = named or min([*own, *CONVENTIONS.values()], key=lambda each: len(changes(each)))
    # The conventions are BPE's. Another algorithm borrows only their way of preparing the text.
    lead = "with the text prepared as in" if own else "following"
    way = f"{lead} {base.equals or row.about.usual_split}"
    return f"{way}, but with {listed_text(changes(base))}" if changes(base) else way


def reading(corpus: Corpus) -> str:
    """How a visitor's own corpus was read."""
    if corpus.counts is None:
        kind = f"text ({plural(corpus.size, 'byte')})"
    else:
        kind = f"word counts ({plural(len(corpus.counts), 'word')})"
    encoding = f" in {corpus.encoding}" if corpus.encoding else ""
    column = f", from column “{corpus.column}”" if corpus.column else ""
    return f"{corpus.name}: read as {kind}{encoding}{column}."
