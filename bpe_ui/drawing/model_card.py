"""A card of facts about a real model's tokenizer."""

from typing import Any

from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, listed_text, plural, table
from bpe_core.metrics.measures import unknowns
from bpe_core.metrics.round_trip import changes
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.drawing import inspector

# Each phrase goes on from "It …". These are the steps of our own pipelines.
_NORMALISES = {
    "lowercase": "changes capitals to small letters",
    "nfc": "joins accents to their letters (NFC)",
    "nfkc": "writes look-alike characters in one way (NFKC)",
    "strip-accents": "removes accents",
}
_SPLITS = {
    "whitespace": "splits at whitespace",
    "spaces": "splits at spaces and line ends",
    "bert": "splits at whitespace and punctuation",
    "gpt2": "splits as GPT-2 does",
    "gpt4": "splits as GPT-4 does",
    "gpt4o": "splits as GPT-4o does",
    "qwen": "splits as Qwen does",
    "before-space": "splits before each space",
}
_MARKS = {
    "end": "It marks the end of each word with {}, as a symbol of its own.",
    "glued": "It marks the end of each word with {}, joined to the last symbol.",
    "metaspace": "It puts ▁ before each word.",
    "space": "Each word keeps the space before it.",
}
_NO_SPLIT = "does not split it into words"
_DIGITS = "sets each digit apart"
# The steps of a tokenizer.json, by their type.
_STEPS = {
    "Lowercase": _NORMALISES["lowercase"],
    "NFC": _NORMALISES["nfc"],
    "NFKC": _NORMALISES["nfkc"],
    "NFD": "takes accents apart from their letters (NFD)",
    "NFKD": "writes look-alike characters in one way, with accents apart (NFKD)",
    "StripAccents": _NORMALISES["strip-accents"],
    "Strip": "removes spaces at the ends",
    "Precompiled": "changes characters by SentencePiece's rules (mostly NFKC)",
    "Replace": "replaces some characters",
    "BertPreTokenizer": _SPLITS["bert"],
    "WhitespaceSplit": _SPLITS["whitespace"],
    "Whitespace": "sets letters and digits apart from other signs",
    "Punctuation": "sets punctuation apart",
}
_AS_METASPACE = "writes ▁ for a space"


def _phrases(step: dict[str, Any], regexes: int) -> list[str]:
    """What one step of a file does. `regexes` is how many of its steps split by one."""
    match step:
        case {"type": "BertNormalizer"}:
            lowercase, strips = step.get("lowercase"), step.get("strip_accents")
            does = {
                "removes control characters": step.get("clean_text"),
                "sets Han characters apart": step.get("handle_chinese_chars"),
                _NORMALISES["lowercase"]: lowercase,
                _NORMALISES["strip-accents"]: lowercase if strips is None else strips,
            }
            return [phrase for phrase, is_on in does.items() if is_on]
        case {"type": "Split"}:
            return ["splits by a regex" if regexes == 1 else f"splits by {regexes} regexes in turn"]
        case {"type": "Digits"}:
            return [_DIGITS if step.get("individual_digits") else "sets numbers apart"]
        case {"type": "Metaspace"} if step.get("split", True):
            return [_AS_METASPACE, _SPLITS["before-space"]]
        case {"type": "Metaspace"}:
            return [_AS_METASPACE]
        case {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}:
            return [_AS_METASPACE]
        case {"type": "Prepend"}:
            return [f"puts {step['prepend'].strip() or 'a space'} in front"]
        case {"type": "ByteLevel"}:
            return [_SPLITS["gpt2"]] if step.get("use_regex", True) else []
    return [_STEPS.get(step["type"], f"runs the step “{step['type']}”")]


def _steps(model: Tokenizer) -> tuple[list[str], list[str]]:
    """How it changes a text, and how it splits it."""
    if isinstance(model, LibraryTokenizer):
        regexes = sum(step["type"] == "Split" for step in model.file.splits)
        edits, splits = (
            [phrase for step in steps for phrase in _phrases(step, regexes)]
            for steps in (model.file.normalisers, model.file.splits)
        )
        # As a normaliser, ByteLevel only respells the text.
        edits = [phrase for phrase in edits if phrase != _SPLITS["gpt2"]]
        return edits, splits if model.file.has_split else [*splits, _NO_SPLIT]
    assert isinstance(model, WordTokenizer)
    pipeline = model.pipeline
    split = _SPLITS.get(pipeline.split, _NO_SPLIT)
    split = f"splits by the regex {pipeline.pattern}" if pipeline.split == "custom" else split
    normalises = [_NORMALISES[pipeline.normalise]] if pipeline.normalise != "none" else []
    return normalises, [split, _DIGITS] if pipeline.digits else [split]


def preparation(model: Tokenizer) -> str:
    """What happens to a text before the algorithm sees it, in sentences."""
    edits, splits = ([*dict.fromkeys(phrases)] for phrases in _steps(model))
    said = f"It {listed_text(edits or ['keeps the text as written'])}."
    said += f" Then it {listed_text(splits)}."
    if isinstance(model, WordTokenizer) and (marks := _MARKS.get(model.pipeline.boundary)):
        said += " " + marks.format(model.pipeline.end_marker)
    return said


def alphabet(model: Tokenizer) -> str:
    if isinstance(model, LibraryTokenizer):
        by_bytes = model.file.by_bytes
    else:
        by_bytes = isinstance(model, WordTokenizer) and model.pipeline.alphabet == "bytes"
    if by_bytes:
        return "bytes"
    has_fallback = any(token.kind == "fallback" for token in model.tokens)
    return "characters, with byte fallback" if has_fallback else "characters"


def unreachable_fact(count: int) -> dict[str, str]:
    """A row for a table of facts, if there are any such tokens."""
    meaning = "The text of such a token is not encoded as that token."
    return {"Unreachable": f"{plural(count, 'token')}. {meaning}"} if count else {}


def model_card(title: str, model: Tokenizer, text: str, unreachable: int) -> Child:
    chips, ids = Chips.of(model), model.encode(text)
    specials = [id for id, token in enumerate(model.tokens) if token.kind in ("special", "unknown")]
    more = f" and {len(specials) - 4:,} more" if len(specials) > 4 else ""
    lost = changes(text, model.decode(ids))
    facts: list[list[Child]] = [
        ["Algorithm", f"{model.algorithm}, on {alphabet(model)}"],
        ["Size", f"{model.vocab_size:,}"],
        ["Pipeline", preparation(model)],
        ["Special", [[*map(chips.chip, specials[:4])], more] if specials else "none"],
        ["Loses", inspector.described(lost) if lost.found else "nothing of this text"],
        ["Unknown", f"{plural(unknowns(model, ids), 'token')} of this text"],
    ]
    return h("div.card", h("b", title), table([], [*facts, *unreachable_fact(unreachable).items()]))
