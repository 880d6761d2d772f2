"""The words around a picture: names of settings, captions, keys to marks, and notes on [UNK]."""

from collections.abc import Collection
from dataclasses import fields, replace

import regex
from markupsafe import Markup

from bpe_core import Pipeline
from bpe_core.algorithms.run import Algorithm, Training
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.chips import visible
from bpe_core.display.markup import Child, h, listed, listed_text, plural
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.metrics.round_trip import why_unknown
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

# In a chip, marks such as ␣ are in italics and the user's own text is not.
_CHIP = regex.compile(r'<span class="chip ([^"]*)"[^>]*>(.*?)</span>')
_ITALIC = regex.compile(r"<i>([^<]*)</i>")
MARKS = {
    "space": ("␣", "is a space"),
    "metaspace": ("▁", "is a space, and starts a word"),
    "line": ("↵", "is a line break"),
    "tab": ("⇥", "is a tab"),
    "continues": ("^##$", "means that the piece continues a word"),
    "byte": (
        r"(?<=[‹ ])[0-9A-F]{2}(?=[ ›])",
        "is one byte of a character that takes several bytes",
    ),
    "invisible": (
        r"(?<=[‹ ])(?:U\+[0-9A-F]+|[G-Z][A-Z0-9]+|CR)(?=[ ›])",
        "is an invisible character",
    ),
}
_STAND_INS = regex.compile(r"##|…|(?:[␣▁↵⇥]|‹[^›]*›)+")

Marks = dict[str, tuple[str, str]]  # by kind: an example, and what it means
FEW_WORDS = 20
MAX_MISSING_NAMED = 4  # characters


# What a tokenizer was trained on, and how.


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


# The key to marks such as ␣ and ##.


def marks_in(html: str) -> Marks:
    marks: Marks = {}
    for text in dict.fromkeys(_ITALIC.findall(html)):
        for kind, (pattern, meaning) in MARKS.items():
            if kind not in marks and (match := regex.search(pattern, text)):
                is_code = kind in ("byte", "invisible")
                marks[kind] = f"‹{match[0]}›" if is_code else match[0], meaning
    for classes, inside in dict.fromkeys(_CHIP.findall(html)):
        if not inside.endswith("</i>") or "special" in classes:
            continue
        last = Markup(_ITALIC.findall(inside)[-1]).unescape()
        # The first class is the token's kind. A later "unknown" only draws a chip dashed.
        if classes.startswith("unknown"):
            marks.setdefault("unknown", (last, "stands for text that the vocabulary cannot spell"))
        elif not _STAND_INS.fullmatch(last):
            marks.setdefault("end", (last, "marks the end of a word"))
    return marks


def marks_key(marks: Marks, explained: Collection[str] = ()) -> Markup:
    entries = [
        h("span", h("b", example), f" {meaning}. ")
        for kind, (example, meaning) in marks.items()
        if kind not in explained
    ]
    return h("p.key", entries) if entries else Markup()


def unknown_note(tokenizer: Tokenizer, text: str, words: int | None) -> Markup:
    """Why the text has [UNK]. `words` counts the corpus's distinct words; a file has None."""
    if not isinstance(tokenizer, WordTokenizer):
        return Markup()  # we cannot tell why another library gives [UNK]
    if (unknown := why_unknown(tokenizer, text)) is None:
        return Markup()
    reason: Child
    if unknown.missing:
        kind = "letter" if all(map(str.isalpha, unknown.known)) else "character"
        user = "This tokenizer knows" if words is None else "This corpus uses"
        if words and 1 < words <= FEW_WORDS:
            user = f"The corpus's {words} words use"
        names = [h("b", visible(character)) for character in unknown.missing[:MAX_MISSING_NAMED]]
        lacking = listed(names, max(len(unknown.missing) - MAX_MISSING_NAMED, 0))
        reason = f"{user} only {plural(len(unknown.known), kind)}. Missing: ", lacking, "."
    else:
        reason = (
            "A word has a character in a place (first, or later) where the corpus never had it,"
            f" or it has over {MAX_WORDPIECE_WORD} characters."
        )
    remedy = h("button.remedy", "Use a corpus that knows every character") if words else None
    return h("p.key.unknown-note", h("b", "[UNK]"), " means unknown. ", reason, " ", remedy)
