"""What a picture of chips needs explained: its marks, such as ␣ and ##, and any [UNK]."""

from collections.abc import Collection

import regex
from markupsafe import Markup

from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import visible
from bpe_core.display.markup import Child, h, listed, plural
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.metrics.round_trip import why_unknown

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
