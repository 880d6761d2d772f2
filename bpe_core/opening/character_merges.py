"""Merges of characters, as subword-nmt writes them. Our own encoder follows these exactly."""

import contextlib
import json
import string
from collections.abc import Sequence

import regex

from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.opening.documents import Merge
from bpe_core.opening.sources import UNKNOWN_NAMES
from bpe_core.opening.splits import Opened, choose, settled
from bpe_core.text.alphabet import first_tokens
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import Token

MARKER = "</w>"
SPLITS = ("spaces", "whitespace", "bert")
_KEYBOARD = string.digits + string.ascii_letters + string.punctuation
_FALLBACK = {f"<0x{byte:02X}>": Token(bytes([byte]), kind="fallback") for byte in range(256)}


def open_characters(
    name: str,
    header: str,
    merges: Sequence[Merge],
    vocab: dict[str, int],
    specials: dict[str, int],
    asked: str | None,
) -> Opened:
    alphabet = _alphabet(header)
    boundary = _boundary(header, [*vocab, *(name for merge in merges for name in merge)])
    guess = "whitespace" if boundary == "none" else "spaces"
    split, about_split = choose(asked, guess, SPLITS, name)
    fallback = _FALLBACK if _FALLBACK.keys() <= specials.keys() else {}
    declared = tuple(
        name for name in specials if name not in UNKNOWN_NAMES and name not in fallback
    )
    pipeline = Pipeline(
        split=split, boundary=boundary, byte_fallback=bool(fallback), specials=declared
    )

    def token(name: str) -> Token:
        if name in fallback:
            return fallback[name]
        if name in specials:
            return Token(name.encode(), kind="special" if name in declared else "unknown")
        text = name.replace("▁", " ") if boundary == "metaspace" else name
        ends = boundary in END_MARKED and text.endswith(MARKER)
        return Token((text.removesuffix(MARKER) if ends else text).encode(), ends=ends)

    pairs = [(token(left), token(right)) for left, right in merges]
    made = [left.join(right) for left, right in pairs]
    about_ids = ""
    if vocab:
        by_id = {id: token(name) for name, id in vocab.items()}
        tokens = [by_id.get(id, Token(b"")) for id in range(max(by_id) + 1)]
    else:
        # In the order that training here gives them.
        merged = "".join(each.content.decode() for each in made)
        tokens = [*first_tokens(pipeline, set(alphabet + merged), hashes=False), *made]
        if not alphabet:
            tokens += first_tokens(pipeline, _KEYBOARD, hashes=False)
            about_ids = (
                "The file has no ids and no alphabet, so BPE Lab numbers the tokens. A character"
                " becomes [UNK] if it is in no merge and not on an English keyboard."
            )
        tokens = list(dict.fromkeys([*tokens, *(half for pair in pairs for half in pair)]))
    ids = {each: id for id, each in enumerate(tokens)}
    joins = {
        (ids[left], ids[right]): ids[new]
        for (left, right), new in zip(pairs, made, strict=True)
        if new in ids
    }
    return settled(BPETokenizer(pipeline, tokens, joins), split, SPLITS, about_split, about_ids)


def _alphabet(header: str) -> str:
    """BPE Lab's own export lists it in the first line."""
    if found := regex.search(r'alphabet (".*")', header):
        with contextlib.suppress(ValueError):
            return str(json.loads(found[1]).encode().decode())
    return ""


def _boundary(header: str, names: Sequence[str]) -> str:
    if MARKER in names or header.endswith(" 0.1"):
        return "end"
    if "alphabet" in header or any(name.endswith(MARKER) for name in names):
        return "glued"
    return "metaspace" if any(name.startswith("▁") for name in names) else "none"
