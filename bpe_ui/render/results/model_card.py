"""A real model's tokenizer, described."""

from typing import Any

from bpe_core.analysis.measures import unknowns
from bpe_core.analysis.round_trip import changes
from bpe_core.library import LibraryTokenizer
from bpe_ui.render import inspector
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, plural, table

_NAMES = {
    "Precompiled": "SentencePiece's rules (mostly NFKC)",
    "BertPreTokenizer": "whitespace and punctuation",
    "WhitespaceSplit": "whitespace",
    "Metaspace": "▁ for a space",
    "Digits": "digits apart",
    "Split": "a regex",
}


def describe(steps: list[dict[str, Any]]) -> str:
    """A file's normalisers or splits, in words."""

    def words(step: dict[str, Any]) -> str:
        if step["type"] == "BertNormalizer":
            return "BERT's clean-up" + (", lowercase, no accents" if step.get("lowercase") else "")
        if step["type"] == "ByteLevel":
            return "GPT-2's regex, then bytes" if step.get("use_regex", True) else "bytes"
        return _NAMES.get(step["type"], str(step["type"]))

    return ", ".join(dict.fromkeys(map(words, steps))) or "none"


def model_card(title: str, model: LibraryTokenizer, text: str) -> Child:
    chips, ids, file = Chips.of(model), model.encode(text), model.file
    specials = [chips.chip(id) for id in file.added if model.tokens[id].kind != "text"]
    more = f" and {len(specials) - 4} more" if len(specials) > 4 else ""
    lost = changes(text, model.decode(ids))
    facts: list[list[Child]] = [
        ["Algorithm", f"{model.algorithm}, on bytes" if file.by_bytes else model.algorithm],
        ["Size", f"{model.vocab_size:,}"],
        ["Normaliser", describe(file.normalisers)],
        ["Split", describe(file.splits)],
        ["Special", [specials[:4], more] if specials else "none"],
        ["Loses", inspector.described(lost) if lost.found else "nothing of this text"],
        ["Unknown", plural(unknowns(model, ids), "token")],
    ]
    return h("div.card", h("b", title), table([], facts))
