"""A real model's tokenizer, described."""

from typing import Any

from bpe_core.analysis.measures import unknowns
from bpe_core.analysis.round_trip import changes
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.library import LibraryTokenizer
from bpe_ui.render import inspector
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, plural, table
from bpe_ui.render.prose.labels import LABELS

_NAMES = {
    "Precompiled": "SentencePiece's rules (mostly NFKC)",
    "BertPreTokenizer": "whitespace and punctuation",
    "WhitespaceSplit": "whitespace",
    "Metaspace": "▁ for a space",
    "Digits": "digits apart",
    "Whitespace": "letters and digits apart from other signs",
    "Punctuation": "punctuation apart",
    "Lowercase": "lowercase",
    "StripAccents": "no accents",
    "Strip": "no spaces at the ends",
}


def describe(steps: list[dict[str, Any]]) -> str:
    """A file's normalisers or splits, in words."""

    def words(step: dict[str, Any]) -> str:
        if step["type"] == "BertNormalizer":
            lowercase, strips = step.get("lowercase"), step.get("strip_accents")
            does = {
                "BERT's clean-up": True,
                "Han characters apart": step.get("handle_chinese_chars"),
                "lowercase": lowercase,
                "no accents": lowercase if strips is None else strips,
            }
            return ", ".join(name for name, is_on in does.items() if is_on)
        if step["type"] == "Split":
            count = sum(each["type"] == "Split" for each in steps)
            return "a regex" if count == 1 else f"{count} regexes in turn"
        if step["type"] == "Metaspace" and step.get("split") is False:
            return "none, but ▁ for a space"
        if step["type"] == "Prepend":
            return f"{step['prepend']} in front" if step["prepend"].strip() else "a space in front"
        if step["type"] == "Replace":
            is_metaspace = step["pattern"] == {"String": " "} and step["content"] == "▁"
            return _NAMES["Metaspace"] if is_metaspace else "find and replace"
        if step["type"] == "ByteLevel":
            return "GPT-2's regex, then bytes" if step.get("use_regex", True) else "bytes"
        return _NAMES.get(step["type"], str(step["type"]))

    return ", ".join(dict.fromkeys(map(words, steps))) or "none"


def _preparation(model: Tokenizer) -> tuple[bool, list[list[Child]]]:
    """Whether it works on bytes, and the rows on how it prepares text, as far as we know them."""
    if isinstance(model, LibraryTokenizer):
        file = model.file
        by_bytes, normaliser, split = (
            file.by_bytes,
            describe(file.normalisers),
            describe(file.splits),
        )
    elif isinstance(model, WordTokenizer):
        pipeline = model.pipeline
        by_bytes = pipeline.alphabet == "bytes"
        normaliser = LABELS["normalise"][pipeline.normalise]
        split = LABELS["split"][pipeline.split] + ", digits apart" * pipeline.digits
    else:
        return False, []
    return by_bytes, [["Normaliser", normaliser], ["Split", split]]


def model_card(title: str, model: Tokenizer, text: str) -> Child:
    chips, ids = Chips.of(model), model.encode(text)
    specials = [id for id, token in enumerate(model.tokens) if token.kind in ("special", "unknown")]
    more = f" and {len(specials) - 4:,} more" if len(specials) > 4 else ""
    lost = changes(text, model.decode(ids))
    by_bytes, preparation = _preparation(model)
    has_fallback = any(token.kind == "fallback" for token in model.tokens)
    symbols = ", on bytes" if by_bytes else ", with byte fallback" * has_fallback
    facts: list[list[Child]] = [
        ["Algorithm", model.algorithm + symbols],
        ["Size", f"{model.vocab_size:,}"],
        *preparation,
        ["Special", [[*map(chips.chip, specials[:4])], more] if specials else "none"],
        ["Loses", inspector.described(lost) if lost.found else "nothing of this text"],
        ["Unknown", plural(unknowns(model, ids), "token")],
    ]
    return h("div.card", h("b", title), table([], facts))
