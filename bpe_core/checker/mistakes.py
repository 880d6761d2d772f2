"""The usual mistakes: what each does to training, and what to change in the code that has it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from bpe_core.checker.attempts import Attempt
from bpe_core.checker.chunks import usual_chunkings
from bpe_core.checker.incremental import Bug
from bpe_core.checker.outcomes import specials_in
from bpe_core.checker.tie_rules import RULES
from bpe_core.text.pipeline import END_MARKED, NORMALISERS, Pipeline

CAUSE_NAMES = {
    "ties": "Another tie rule",
    "specials": "Special tokens",
    "split": "Another split",
    "normalise": "Normalising",
    "alphabet": "Characters or bytes",
    "boundary": "Another word marker",
    "word-counts": "Word counts ignored",
    "overlaps": "Overlaps counted once",
    "str-replace": "Merging by str.replace",
    "stale-counts": "Counts not lowered",
    "stale-heap": "A stale heap",
    "stale-index": "A stale index",
    "update-weights": "Word counts ignored in the update",
    "update-overlaps": "Overlaps updated twice",
    "once-per-word": "Once in each word",
    "chunks": "Counting in chunks",
}


@dataclass(frozen=True)
class Mistake:
    cause: str
    does: str  # ends the sentence "Your list is what BPE gives when ..."
    cure: str
    changes: Mapping[str, Any] = field(default_factory=dict)  # to an attempt, or to its pipeline

    def made_in(self, attempt: Attempt) -> Attempt:
        own = {each.name for each in fields(Attempt)}
        pipeline = replace(
            attempt.pipeline, **{name: to for name, to in self.changes.items() if name not in own}
        )
        changes = {name: to for name, to in self.changes.items() if name in own}
        return replace(attempt, pipeline=pipeline, **changes)


def tie_mistake(rule: str, right: str) -> Mistake:
    cure = f"Give a tie to {RULES[right].takes}. {RULES[right].code}"
    if (rule, right) == ("smallest-values", "smallest-ids"):  # the code is right, the ids are not
        cure = "Number the bytes in the order of GPT-2's `bytes_to_unicode()`, and not by value."
    return Mistake("ties", f"a tie goes to {RULES[rule].takes}", cure)


def usual_mistakes(right: Pipeline, text: str, marker: str) -> list[Mistake]:
    """Those that could change anything in this text. `marker` is the list's own end marker."""
    return [
        *_specials(right, text),
        *_splits(right),
        *_normalisers(right, text),
        *_alphabets(right),
        *_boundaries(right, marker),
        Mistake(
            "word-counts",
            "each different word counts once, however often it occurs",
            "For each pair in a word, add the word's count, and not 1.",
            {"each_word_once": True},
        ),
        Mistake(
            "overlaps",
            "overlapping pairs count once, so that aaa holds one a + a",
            "Count every two neighbours, with `zip(word, word[1:])`, so that aaa holds two. Only "
            "the merge itself skips ahead.",
            {"overlaps_once": True},
        ),
        Mistake(
            "str-replace",
            "a merge is made with str.replace on symbols that are joined by spaces",
            "Keep each word as a list of tokens, and compare whole tokens. In a string, merging "
            "t + h also turns “at he” into “athe”.",
            {"by_replace": True},
        ),
    ]


def _specials(right: Pipeline, text: str) -> Iterator[Mistake]:
    if any(special in text for special in right.specials):
        cure = (
            'First cut the text with `re.split("|".join(map(re.escape, specials)), text)`. Then '
            "split each part into words by itself."
        )
        does = "the special tokens are not set apart before the text is split"
        yield Mistake("specials", does, cure, {"specials": ()})
        does = "the special tokens are deleted, so that the texts round them meet"
        yield Mistake("specials", does, cure, {"specials": (), "deleted": right.specials})
        if any("|" in special for special in right.specials):
            unescaped = tuple(filter(None, "|".join(right.specials).split("|")))
            does = "the special tokens go into a regex without re.escape, which reads | as “or”"
            yield Mistake("specials", does, cure, {"specials": unescaped})
        if not right.drops_whitespace:
            does = "each text between special tokens is stripped of its outer whitespace"
            cure = "Do not call `.strip()`: spaces and line ends are text too."
            yield Mistake("specials", does, cure, {"pieces": r"(?s)\S(?:.*\S)?"})
    if undeclared := [special for special in specials_in(text) if special not in right.specials]:
        named = " and ".join(undeclared)
        yield Mistake(
            "specials",
            f"the text is first cut at {named}",
            f"If your assignment asks you to cut the text at {named}, keep that in your code, and "
            "add it to the special tokens of this check.",
            {"specials": (*right.specials, *undeclared)},
        )


def _by_regex_of(model: str) -> tuple[str, str]:
    how = f"Use `regex.findall` with {model}'s pattern, on the whole text"
    return f"is split by {model}'s regex", f"{how}, and keep every match as it is."


SPLIT_WORDING = {  # what each does, and how to write it
    "whitespace": ("is split at whitespace, which is thrown away", "Use `text.split()`."),
    "spaces": ("is split only at spaces and line ends", r'Use `re.findall(r"[^ \r\n]+", text)`.'),
    "bert": (
        "is split at whitespace and round each punctuation mark",
        "Split at whitespace, and make each punctuation mark a word.",
    ),
    "gpt2": _by_regex_of("GPT-2"),
    "gpt4": _by_regex_of("GPT-4"),
    "gpt4o": _by_regex_of("GPT-4o"),
    "qwen": _by_regex_of("Qwen"),
    "before-space": ("is split before each space", 'Use `re.findall(" [^ ]*|[^ ]+", text)`.'),
    "none": ("is not split into words at all", "Train on the whole text as one sequence."),
    "custom": ("", "Split the text with the regex that is set here."),
}
_UNSPLIT = (
    " But if your assignment has no split, like minbpe's BasicTokenizer, turn off "
    "the split of this check instead."
)
_PIECES = {
    r"\w+": r"only the matches of \w+ are kept, and punctuation is thrown away",
    r"\w+|[^\w\s]+": r"the text is split by \w+|[^\w\s]+",
}
_LINES = {
    r".*\n|.+": "the text is read line by line, so that no word goes past a line end",
    r".+": "the text is read line by line, and the line ends are thrown away",
}


def _splits(right: Pipeline) -> Iterator[Mistake]:
    cure = SPLIT_WORDING[right.split][1] + " Make each digit a word of its own." * right.digits
    # Where the right split keeps the space by itself, another split does not put it back.
    keeps_by_itself = right.boundary == "space" and not right.drops_whitespace
    boundary = "none" if keeps_by_itself else right.boundary
    plain = {"pattern": "", "digits": False, "boundary": boundary}
    for split, (does, _) in SPLIT_WORDING.items():
        if does and (split != right.split or right.digits):
            unless = _UNSPLIT if split == "none" else ""
            yield Mistake("split", f"the text {does}", cure + unless, plain | {"split": split})
    for pieces, does in _PIECES.items():
        yield Mistake("split", does, cure, plain | {"split": "whitespace", "pieces": pieces})
    if not right.drops_whitespace:
        for pieces, does in _LINES.items():
            yield Mistake("split", does, f"Read the file whole. {cure}", {"pieces": pieces})


_NORMALISERS = {
    "none": ("the text is left as it is", "Train on the text as it is, with no change to it."),
    "lowercase": ("the text is put in lower case", "Call `text.lower()` before you split."),
    "nfc": ("the text is normalised to NFC", 'Call `unicodedata.normalize("NFC", text)` first.'),
    "nfkc": ("the text is normalised to NFKC", 'Call `unicodedata.normalize("NFKC", text)` first.'),
    "strip-accents": ("accents are taken off", "Normalise to NFD, and drop the combining marks."),
}


def _normalisers(right: Pipeline, text: str) -> Iterator[Mistake]:
    # No normaliser looks past a space, and the different words are far less to read.
    words = " ".join(set(text.split(" ")))
    seen = {right.normalised(words)}
    for name, (does, _) in _NORMALISERS.items():
        if (normalised := NORMALISERS[name](words)) not in seen:
            seen.add(normalised)
            yield Mistake("normalise", does, _NORMALISERS[right.normalise][1], {"normalise": name})


def _alphabets(right: Pipeline) -> Iterator[Mistake]:
    if right.alphabet == "bytes":
        does = "it starts from characters, and not from bytes"
        cure = 'Start each word as its bytes: `[bytes([byte]) for byte in word.encode("utf-8")]`.'
        yield Mistake("alphabet", does, cure, {"alphabet": "characters"})
    else:
        does = "it starts from bytes, and not from characters"
        cure = "Start each word as `list(word)`, without `encode()`."
        yield Mistake("alphabet", does, cure, {"alphabet": "bytes", "byte_fallback": False})


def _boundaries(right: Pipeline, marker: str) -> Iterator[Mistake]:
    own, theirs = right.end_marker, marker or right.end_marker
    ways = {
        "none": ("no mark shows where a word ends or starts", "Add no marker to the words."),
        "end": (
            f"each word ends with {theirs} as a symbol of its own",
            f'Start each word as `[*word, "{own}"]`.',
        ),
        "glued": (
            f"{theirs} is glued to each word's last symbol",
            f'Start each word as `[*word[:-1], word[-1] + "{own}"]`.',
        ),
        "metaspace": ("each word starts with ▁", 'Start each word as `["▁", *word]`.'),
        "space": (
            "each word keeps the space before it",
            "Add no marker: each word only keeps the space before it.",
        ),
    }
    cure = ways[right.boundary][1]
    for boundary, (does, _) in ways.items():
        # One that the pipeline has is kept, since after another split it is a change again.
        if marker or boundary not in END_MARKED or right.boundary in END_MARKED:
            yield Mistake("boundary", does, cure, {"boundary": boundary, "end_marker": theirs})
    if marker:
        does = f"{marker} is added as {len(marker)} characters, and not as one symbol"
        yield Mistake("boundary", does, cure, {"boundary": "none", "suffix": marker})


UPDATE_BUGS = [Mistake(bug.cause, bug.does, bug.cure, {"bug": bug}) for bug in Bug]


def chunk_mistakes(right: Pipeline, text: str) -> Iterator[Mistake]:
    for chunking in usual_chunkings(text, right.specials):
        parts, size = chunking.parts, chunking.size
        chunks = f"{parts} chunks" if parts else f"chunks of {size:,} bytes"
        if chunking.overwrites:
            does = (
                f"the file is counted in {chunks}, and each one's counts replace the earlier ones"
            )
            cure = "Add the chunks' counts up. `Counter.update` adds, but `dict.update` overwrites."
        else:
            does = f"the file is cut into {chunks}, even inside a word or a special token"
            cure = "Move each chunk's end on to the start of the next special token."
        yield Mistake("chunks", does, cure, {"chunking": chunking})
