"""Writing one of our tokenizers as a tokenizer.json (format 1.0) that gives the same ids.

In that format a token is only a string, so a `▁`, `##` or `[UNK]` in the user's text could be
mistaken for a marker. Where that can happen, we tell them apart with Unicode noncharacters,
which are code points reserved for a program's internal use.
"""

from collections.abc import Mapping, Sequence

import regex

from bpe_core.algorithms.saved import Json, Names, Savable
from bpe_core.errors import InputError
from bpe_core.text.pipeline import END_MARKED, SPLITS
from bpe_core.text.token import Token, printable

TYPED_METASPACE = "\ufdd0"  # stands for a ▁ in the user's text
SEPARATE_END = "\ufdd1"  # stands for an end marker that is a symbol by itself
GUARD = "\ufdd2"  # is added to a marker, so that the user's text cannot match it


def replace(pattern: str, content: str, kind: str = "Regex") -> Json:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def split_by(pattern: str, behavior: str = "Isolated") -> Json:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": False}


def byte_level(*, use_regex: bool) -> Json:
    options = {"add_prefix_space": False, "trim_offsets": False, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}


def added(
    tokens: Mapping[str, int], *, special: bool = True, normalised: bool = False
) -> list[Json]:
    """Entries for "added_tokens": tokens that are found in the text before it is split."""
    plain = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": normalised}
    return [{"id": id, "content": name, **plain, "special": special} for name, id in tokens.items()]


def _literal(text: str) -> str:
    """A regex for exactly this text, which the engines of both library versions read alike."""
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)


def _sequence(field: str, steps: list[Json]) -> Json | None:
    return {"type": "Sequence", field: steps} if len(steps) > 1 else steps[0] if steps else None


NORMALISERS = {
    "none": [],
    "lowercase": [{"type": "Lowercase"}],
    "nfc": [{"type": "NFC"}],
    "nfkc": [{"type": "NFKC"}],
    "strip-accents": [{"type": "NFD"}, replace(r"\p{Mn}", "")],
}


def last_specials(tokens: Sequence[Token]) -> int:
    """Where the special tokens at the end start. An extended tokenizer has earlier ones."""
    return 1 + max(id for id, token in enumerate(tokens) if token.kind != "special")


def obstacle(tokenizer: Savable) -> str:
    """What the format cannot express about this tokenizer, if anything."""
    pipeline = tokenizer.pipeline
    by_bytes = pipeline.alphabet == "bytes"
    simple_words = pipeline.split in ("whitespace", "spaces") and not pipeline.digits
    if pipeline.has_unknown_regex:
        return "a custom regex, which another regex engine may read differently"
    if pipeline.boundary == "end" and (by_bytes or not simple_words):
        return "a separate end marker, except on characters that are split at whitespace"
    if pipeline.boundary == "glued" and (by_bytes or pipeline.byte_fallback):
        return "a glued end marker together with bytes or byte fallback"
    if pipeline.marks_text_once:  # then the library looks for special tokens in normalised text
        if not pipeline.normaliser_keeps_specials:
            return "a special token that the normaliser changes, when words start with ▁"
        if regex.search(r"[\s▁]", "".join(pipeline.specials)):
            return "a special token that holds whitespace or ▁, when words start with ▁"
    if by_bytes and not tokenizer.replays_merges:
        return f"{tokenizer.algorithm} over bytes"
    if not tokenizer.replays_merges and any(t.kind == "fallback" for t in tokenizer.tokens):
        risk = "a typed <0x41> would be read as a byte"
        return f"{tokenizer.algorithm} with byte fallback, where {risk}"
    reserved = [character.encode() for character in (TYPED_METASPACE, SEPARATE_END, GUARD)]
    if not by_bytes and any(token.content in reserved for token in tokenizer.tokens):
        return "a vocabulary that holds the noncharacters U+FDD0 to U+FDD2"
    names = _Writer(tokenizer).names
    if len(set(names)) < len(names):
        return "a special token that is spelled like an ordinary one"
    return ""


def document(tokenizer: Savable) -> Json:
    if cause := obstacle(tokenizer):
        raise InputError(
            f"tokenizer.json cannot express {cause}. "
            "Change that setting, or save a BPE Lab file (to_lab_json), which holds any pipeline."
        )
    writer = _Writer(tokenizer)
    specials = {
        writer.names[id]: id for id, token in enumerate(tokenizer.tokens) if token.kind == "special"
    }
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": added(specials, normalised=tokenizer.pipeline.marks_text_once),
        "normalizer": _sequence("normalizers", writer.normalisers()),
        "pre_tokenizer": _sequence("pretokenizers", writer.splits()),
        "post_processor": None,
        "decoder": _sequence("decoders", writer.decoders()),
        "model": writer.model(),
    }


class _Writer:
    """Makes each part of the tokenizer.json."""

    def __init__(self, tokenizer: Savable) -> None:
        self.tokenizer = tokenizer
        self.pipeline = pipeline = tokenizer.pipeline
        self.by_bytes = pipeline.alphabet == "bytes"
        # The file writes a space as ▁, with two exceptions. Some splits must see real spaces.
        # And with bytes or byte fallback, a typed ▁ would get the bytes of TYPED_METASPACE.
        self.metaspace = (
            pipeline.boundary == "metaspace"
            and pipeline.split in ("whitespace", "spaces", "before-space", "none")
            and not (self.by_bytes or pipeline.byte_fallback)
        )
        # BERT's split makes # and [ into words of their own, so typed text cannot match a marker.
        could_match = not tokenizer.replays_merges and pipeline.split != "bert"
        self.guard = GUARD if could_match else ""
        self.names = [self.name(token) for token in tokenizer.tokens]
        typed = any(pipeline.end_marker.encode() in token.content for token in tokenizer.tokens)
        if len(set(self.names)) < len(self.names) or (typed and pipeline.boundary == "glued"):
            self.guard = GUARD
            self.names = [self.name(token) for token in tokenizer.tokens]

    @property
    def prefix(self) -> str:
        return "##" + self.guard

    @property
    def suffix(self) -> str:
        separate = self.pipeline.boundary == "end"
        return SEPARATE_END if separate else self.pipeline.end_marker + self.guard

    def name(self, token: Token) -> str:
        if token.kind == "unknown":
            return self.pipeline.spell(token) + self.guard
        if token.kind != "text":
            return self.pipeline.spell(token)
        text = printable(token.content) if self.by_bytes else token.content.decode()
        if self.metaspace:
            text = text.replace("▁", TYPED_METASPACE).replace(" ", "▁")
        prefix = self.prefix if token.continues else ""
        suffix = self.suffix if token.ends else ""
        return prefix + text + suffix

    def normalisers(self) -> list[Json]:
        pipeline, gap = self.pipeline, SPLITS[self.pipeline.split].gap
        steps = list(NORMALISERS[pipeline.normalise])
        if self.metaspace:
            steps.append(replace("▁", TYPED_METASPACE, "String"))
        if pipeline.boundary == "metaspace":
            steps.append({"type": "Prepend", "prepend": " "})
        if pipeline.marks_text_once:
            # The library normalises the special tokens too, and they must not get that space.
            names = "|".join(map(_literal, pipeline.specials))
            steps.append(replace(rf"\A (?=(?:{names})\z)", ""))
        if gap and pipeline.leads_with_space:
            steps += [replace(gap, " "), replace(r" \z", "")]
        if self.metaspace:
            steps.append(replace(" ", "▁", "String"))
        if pipeline.boundary == "end":
            last = SPLITS[pipeline.split].word.removesuffix("+")
            steps.append(replace(f"(?<={last})(?!{last})", SEPARATE_END))
        return steps

    def splits(self) -> list[Json]:
        pipeline, split = self.pipeline, SPLITS[self.pipeline.split]
        steps = [split_by(r"\p{N}")] if pipeline.digits else []
        if self.by_bytes and pipeline.split == "gpt2":
            return [*steps, byte_level(use_regex=True)]
        if split.gap and not pipeline.leads_with_space:
            steps.append(split_by(split.gap, "Removed"))
        if pipeline.split != "none":
            steps.append(split_by("▁[^▁]*|[^▁]+" if self.metaspace else pipeline.word_pattern))
        if self.by_bytes:
            steps.append(byte_level(use_regex=False))
        return steps

    def decoders(self) -> list[Json]:
        pipeline = self.pipeline
        steps: list[Json] = []
        if self.tokenizer.marks_continuations:
            if pipeline.drops_whitespace and not pipeline.leads_with_space:
                return [{"type": "WordPiece", "prefix": self.prefix, "cleanup": False}]
            steps.append(replace(self.prefix, "", "String"))
        if pipeline.boundary in END_MARKED:
            spaced = {"type": "BPEDecoder", "suffix": self.suffix}
            steps.append(
                spaced if pipeline.drops_whitespace else replace(self.suffix, "", "String")
            )
        if self.by_bytes:
            steps.append(byte_level(use_regex=False))
        elif pipeline.byte_fallback:
            steps.append({"type": "ByteFallback"})
        if self.metaspace:
            steps += [replace("▁", " ", "String"), replace(TYPED_METASPACE, "▁", "String")]
        if pipeline.boundary == "metaspace":
            return [
                *steps,
                {"type": "Fuse"},
                {"type": "Strip", "content": " ", "start": 1, "stop": 0},
            ]
        return steps or [{"type": "Fuse"}]

    def model(self) -> Json:
        tokens = self.tokenizer.tokens
        vocab = {name: id for id, name in enumerate(self.names[: last_specials(tokens)])}
        unknown = next((id for id, token in enumerate(tokens) if token.kind == "unknown"), -1)
        return self.tokenizer.to_model(Names(self.names, vocab, unknown, self.prefix, self.suffix))
