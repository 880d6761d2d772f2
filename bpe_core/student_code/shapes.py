"""The usual ways in which a student's trainer is called, told from the names of its arguments."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline

FORMS = {
    "path": "a file's path",
    "text": "the text",
    "counts": "a dictionary of words and their counts",
    "symbols": "a dictionary of words, as tuples of symbols, and their counts",
    "spaced": "a dictionary of words, with spaces between their symbols, and their counts",
    "words": "a list of words",
}
WRAPPER = """Put this below your code, fit the call to it, and check `wrapper`:

def wrapper(path, vocab_size, special_tokens):
    text = open(path, encoding="utf-8").read()
    num_merges = vocab_size - {}  # less the tokens that are there before any merge
    merges = {}({})
    return merges  # only the pairs, in the order in which they were learned"""


class Shape(NamedTuple):
    form: str  # of the first argument
    by_merges: bool  # the second is a number of merges, and not a vocabulary size
    takes_specials: bool
    part: int | None = None  # where the merges are in a tuple, if it is not (vocab, merges)

    @property
    def is_usual(self) -> bool:
        return self.form == "path" and self.takes_specials

    def __str__(self) -> str:
        size = "a number of merges" if self.by_merges else "a vocabulary size"
        return f"{FORMS[self.form]} and {size}"

    def first_argument(self, text: str, path: str, pipeline: Pipeline) -> object:
        if self.form in ("path", "text"):
            return path if self.form == "path" else text
        counts = Corpus(text).words(pipeline)
        if self.form in ("counts", "words"):
            return dict(counts) if self.form == "counts" else list(counts.elements())
        marker, by_bytes = pipeline.end_marker, pipeline.alphabet == "bytes"

        def symbols(word: str) -> tuple[object, ...] | str:
            if by_bytes:
                return tuple(bytes([byte]) for byte in word.encode())
            ends = {"end": [word[-1], marker], "glued": [word[-1] + marker]}
            spelled = *word[:-1], *ends.get(pipeline.boundary, word[-1])
            return " ".join(spelled) if self.form == "spaced" else spelled

        return {symbols(word): count for word, count in counts.items()}


def shapes(names: Sequence[str], pipeline: Pipeline) -> list[Shape]:
    """Those that the names allow. If there are several, only a call can tell."""
    names = [name.lower() for name in names]
    if "*" in names:
        names[names.index("*") :] = ["path", "vocab_size", "specials"][names.index("*") :]
    if len(names) not in (2, 3):
        return []
    first, second, has_three = names[0], names[1], len(names) == 3
    is_path = re.search("path|file", first) and (not has_three or "special" in names[2])
    forms = ["path"] if is_path else ["text"] if first == "text" else list(FORMS)
    if "vocab" in second or re.search("merge|step|iter", second):
        meanings = ["vocab" not in second]
    else:  # with bytes and special tokens, it is CS336's
        meanings = [False] if has_three and pipeline.alphabet == "bytes" else [False, True]
    return [Shape(form, by_merges, has_three) for form in forms for by_merges in meanings]


def wrapper(name: str, names: Sequence[str], pipeline: Pipeline) -> str:
    by_bytes = pipeline.alphabet == "bytes"
    alphabet = "256 - len(special_tokens)" if by_bytes else 'len(set("".join(text.split())))'
    return WRAPPER.format(alphabet, name, ", ".join(names).replace("*", "..."))
