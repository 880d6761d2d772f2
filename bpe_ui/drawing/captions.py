"""What a tokenizer was trained on, and how: the names of settings, and captions."""

from dataclasses import fields, replace

from bpe_core import Pipeline
from bpe_core.algorithms.run import Algorithm, Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.markup import listed_text, plural
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED

KEPT_BACK = ". A tenth of it is kept back for measuring"
LABELS = {
    "normalise": {
        "none": "None",
        "lowercase": "Lowercase",
        "nfc": "Unicode NFC: join accents",
        "nfkc": "Unicode NFKC: also ² to 2",
        "strip-accents": "Strip accents",
    },
    "split": {
        "whitespace": "At whitespace",
        "spaces": "At spaces and line ends",
        "bert": "At whitespace and punctuation",
        "gpt2": "By GPT-2's regex",
        "gpt4": "By GPT-4's regex",
        "gpt4o": "By GPT-4o's regex",
        "qwen": "By Qwen's regex",
        "before-space": "Before each space",
        "none": "No split",
        "custom": "By a regex of your own",
    },
    "alphabet": {"characters": "Characters", "bytes": "Bytes"},
    "boundary": {
        "none": "None",
        "end": "End marker, separate",
        "glued": "End marker, glued on",
        "metaspace": "▁ before each word",
        "space": "A word keeps its leading space",
    },
    "ties": {
        "first": "The pair seen first",
        "smallest": "The first in byte order",
        "greatest": "The last in byte order",
        "greatest-spelled": "The last in spelled order",
        "smallest-ids": "The pair with the smallest ids",
        "shortest": "The shortest token",
    },
}
SCORES = {
    "ratio": "Pair count ÷ counts of its parts",
    "likelihood": "Gain in likelihood",
    "frequency": "Pair count alone",
}

TEXT_TITLE = "Text to cut"  # the text to encode, and not the corpus

_SETTING_NAMES = {
    "normalise": "normaliser",
    "split": "split",
    "alphabet": "alphabet",
    "boundary": "word marking",
    "ties": "tie rule",
}


def _settings_used(convention: Convention, algorithm: Algorithm) -> dict[str, object]:
    """The settings as this algorithm really uses them."""
    pipeline = convention.pipeline
    if algorithm.for_end_marker and pipeline.boundary in END_MARKED:
        pipeline = replace(pipeline, boundary=algorithm.for_end_marker)
    values = {each.name: getattr(pipeline, each.name) for each in fields(Pipeline)}
    values |= {"ties": convention.ties, "min": convention.min_count}
    values["fallback"] = values.pop("byte_fallback")
    if pipeline.boundary not in END_MARKED:
        del values["end_marker"]
    return {name: value for name, value in values.items() if name not in algorithm.ignores}


def _describe_setting(name: str, value: object) -> str:
    if name in _SETTING_NAMES:
        return f"the {_SETTING_NAMES[name]} “{LABELS[name][str(value)]}”"
    return {
        "digits": "each digit apart",
        "fallback": "byte fallback",
        "end_marker": f"the end marker {value}",
        "specials": "special tokens",
        "min": f"a minimum count of {value}",
    }.get(name, "")


def how_trained(training: Training, named: Convention | None = None) -> str:
    """The nearest convention and the changes to it: `following GPT-2, but with byte fallback`."""
    algorithm = ALGORITHMS[training.algorithm]
    used = _settings_used(training.convention, algorithm)

    def changes(base: Convention) -> list[str]:
        usual = _settings_used(base, algorithm)
        described = (_describe_setting(n, v) for n, v in used.items() if v != usual.get(n, v))
        return [*filter(None, described)]

    usual_split = algorithm.about.usual_split
    own = [replace(algorithm.usual, equals=usual_split)] if usual_split else []
    base = named or min([*own, *CONVENTIONS.values()], key=lambda each: len(changes(each)))
    # The conventions are BPE's. Another algorithm borrows only their way of preparing the text.
    lead = "with the text prepared as in" if own else "following"
    way = f"{lead} {base.equals or usual_split}"
    return f"{way}, but with {listed_text(changes(base))}" if changes(base) else way


def how_read(corpus: Corpus) -> str:
    """How a visitor's own corpus was read."""
    if corpus.counts is None:
        kind = f"text ({plural(corpus.size, 'byte')})"
    elif corpus.split_by:
        words, size = plural(len(corpus.counts), "different word"), plural(corpus.size, "byte")
        kind = f"word counts ({words}, from {size} of text)"
    else:
        kind = f"word counts ({plural(len(corpus.counts), 'word')})"
    encoding = f" in {corpus.encoding}" if corpus.encoding else ""
    column = f", from column “{corpus.column}”" if corpus.column else ""
    return f"{corpus.name}: read as {kind}{encoding}{column}."
