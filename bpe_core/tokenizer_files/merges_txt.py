"""A list of merges, a pair to a line: GPT-2's merges.txt, or subword-nmt's codes.

The two have the same header, so we tell them apart by their tokens. Merges of bytes go to the
`tokenizers` library, and merges of characters go to our own encoder.
"""

import contextlib
import json
import string
from collections.abc import Sequence

import regex

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import Tokenizer, first_tokens
from bpe_core.errors import InputError, utf8
from bpe_core.limits import MAX_MODEL_IDS
from bpe_core.text.pipeline import END_MARKED, MarksEachSegment, Pipeline
from bpe_core.text.token import BYTE_OF, Token, from_printable
from bpe_core.tokenizer_files.converting import (
    PATTERNS,
    Merge,
    byte_bpe,
    choose_split,
    guess_split,
    with_notes,
)
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.sources import UNKNOWN_NAMES, TokenizerFile

MARKER = "</w>"
SPLITS = ("spaces", "whitespace", "bert")  # the choices for merges of characters
_KEYBOARD = string.digits + string.ascii_letters + string.punctuation
_FALLBACK = {f"<0x{byte:02X}>": Token(bytes([byte]), kind="fallback") for byte in range(256)}
GPT2_MERGES = 50_000  # a list of this length is taken to be GPT-2's
_SPECIAL = regex.compile(r"<.+>|\[.+\]")
# Whole UTF-8 characters, perhaps with the end of one before them and the start of one after.
_FRAGMENT = regex.compile(
    rb"[\x80-\xbf]{0,3}(?:[\0-\x7f]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}"
    rb"|[\xf0-\xf4][\x80-\xbf]{3})*(?:[\xc2-\xf4][\x80-\xbf]{0,2})?"
)


def open_merges(
    source: TokenizerFile, vocab_file: TokenizerFile | None, asked: str | None
) -> Tokenizer:
    first = next(number for number, line in enumerate(source.lines) if line.strip(" \t"))
    first_line = source.lines[first].strip()
    header = first_line if first_line.startswith("#version") else ""
    lines = _read(source, skip=first + bool(header))
    merges = list(lines.values())
    made = {left + right for left, right in merges}
    if vocab_file:
        vocab = _vocab(vocab_file)
        _check_pair(source, vocab_file, lines)
        unmade = (name for name in vocab if name not in made and not name.endswith(MARKER))
        specials = {name: vocab[name] for name in unmade if _SPECIAL.fullmatch(name)}
    else:
        vocab, specials = {}, {}
        _check_halves(source, lines, made)

    ordinary = [name for name in vocab if name not in specials] or list(made)
    # An unknown token suggests characters, unless there is also Ġ, which is the byte of a space.
    expects_unknown = "Ġ" not in vocab and any(name in vocab for name in UNKNOWN_NAMES)
    if expects_unknown or not _are_bytes(ordinary, header):
        return _open_characters(source.name, header, merges, vocab, specials, asked)

    about_ids = ""
    if vocab:
        vocab = {name: vocab[name] for name in ordinary}
    else:
        names = dict.fromkeys([*BYTE_OF, *(left + right for left, right in merges)])
        vocab = {name: id for id, name in enumerate(names)}
        specials = {"<|endoftext|>": len(vocab)} if len(merges) == GPT2_MERGES else {}
        about_ids = (
            "With no vocab.json, the ids are in GPT-2's order: the 256 bytes, then one for each"
            f" merge{', then <|endoftext|>' if specials else ''}."
        )
    guess = guess_split(from_printable(name) for name in vocab if set(name) <= BYTE_OF.keys())
    split, about_split = choose_split(asked, guess, PATTERNS, source.name)
    tokenizer = LibraryTokenizer(byte_bpe(vocab, merges, specials, PATTERNS[split]), source.name)
    notes = [about_split, about_ids]
    if lost := len(BYTE_OF.keys() - vocab.keys()):
        notes += [f"The vocabulary lacks {lost} of the 256 bytes, which are dropped from a text."]
    return with_notes(tokenizer, split, PATTERNS, *notes, is_assumed=not asked)


def _read(source: TokenizerFile, *, skip: int) -> dict[int, Merge]:
    """The merges, by line number.

    A repeated merge is kept, because `tokenizers` uses its last place and subword-nmt its first.
    """
    merges: dict[int, Merge] = {}
    for number, line in enumerate(source.lines[skip:], 1 + skip):
        # In subword-nmt a tab can be a token, so split at tabs only if the line has no space.
        fields = [field for field in line.split(" " if " " in line else "\t") if field]
        if len(fields) == 3 and fields[2].isdecimal():
            fields.pop()  # fastBPE adds the pair's count
        if len(fields) == 2:
            merges[number] = fields[0], fields[1]
        elif line.strip():
            raise InputError(
                f"{source.name}, line {number:,}: {line[:40]!r} is not a merge. "
                "Write two tokens on each line, with one space between them."
            )
    return merges


def _vocab(source: TokenizerFile) -> dict[str, int]:
    utf8("".join(source.json))
    ids = source.json.values()
    if len(set(ids)) < len(ids) or min(ids) < 0 or max(ids) >= MAX_MODEL_IDS:
        raise InputError(
            f"{source.name} is no vocabulary: each token needs an id of its own, from 0 to"
            f" {MAX_MODEL_IDS - 1:,}. Choose the vocab.json that was saved with the merges."
        )
    if f"Ġ{MARKER}" in source.json and "Ā" in source.json:
        raise InputError(
            f"{source.name} has bytes with an end marker, as CLIP does. The files do not hold"
            " enough to follow that. Open the model's tokenizer.json."
        )
    return source.json


def _check_pair(source: TokenizerFile, vocab: TokenizerFile, lines: dict[int, Merge]) -> None:
    """The vocabulary must have every token that the merges use or make."""
    for number, (left, right) in lines.items():
        for name in left, right, left + right:
            if name not in vocab.json:
                raise InputError(
                    f"{source.name}, line {number:,}, needs the token {name[:40]!r}, which"
                    f" {vocab.name} lacks. Choose two files that were saved together."
                )


def _check_halves(source: TokenizerFile, lines: dict[int, Merge], made: set[str]) -> None:
    """Each half of a merge must be a single symbol, or be made by another merge."""
    for number, merge in lines.items():
        for name in merge:
            if name not in made and len(name.removesuffix(MARKER)) > 1:
                raise InputError(
                    f"{source.name}, line {number:,}, joins {name[:40]!r}, which no line makes."
                    " Check that this is a whole list of merges."
                )


def _are_bytes(names: Sequence[str], header: str) -> bool:
    """Are the tokens bytes, written as GPT-2 writes them? An `é` could be a byte or a letter."""
    if header.endswith(" 0.1") or "alphabet" in header:
        return False
    if sum(name.startswith("Ġ") for name in names) > len(names) / 20:
        return all(set(name) <= BYTE_OF.keys() for name in names if name.startswith("Ġ"))
    if any(name.endswith(MARKER) or not set(name) <= BYTE_OF.keys() for name in names):
        return False
    return all(len(name) == 1 or _FRAGMENT.fullmatch(from_printable(name)) for name in names)


def _open_characters(
    name: str,
    header: str,
    merges: Sequence[Merge],
    vocab: dict[str, int],
    specials: dict[str, int],
    asked: str | None,
) -> Tokenizer:
    """Open merges of characters, as subword-nmt writes them."""
    alphabet = _alphabet(header)
    boundary = _boundary(header, [*vocab, *(name for merge in merges for name in merge)])
    guess = "whitespace" if boundary == "none" else "spaces"
    split, about_split = choose_split(asked, guess, SPLITS, name)
    fallback = _FALLBACK if _FALLBACK.keys() <= specials.keys() else {}
    declared = tuple(
        name for name in specials if name not in UNKNOWN_NAMES and name not in fallback
    )
    # `tokenizers` saves such pairs of files, and by default it puts a ▁ after a special token.
    kind = MarksEachSegment if boundary == "metaspace" else Pipeline
    pipeline = kind(split=split, boundary=boundary, byte_fallback=bool(fallback), specials=declared)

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
        # Number the tokens in the order that our own trainer does.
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
    tokenizer = BPETokenizer(pipeline, tokens, joins)
    return with_notes(tokenizer, split, SPLITS, about_split, about_ids, is_assumed=not asked)


def _alphabet(header: str) -> str:
    """The alphabet that BPE Lab's own export lists in its first line, if there is one."""
    if found := regex.search(r'alphabet (".*")', header):
        with contextlib.suppress(ValueError):
            return str(json.loads(found[1]).encode().decode())
    return ""


def _boundary(header: str, names: Sequence[str]) -> str:
    """How the tokens mark the edge of a word. In version 0.1, </w> is a symbol by itself."""
    if MARKER in names or header.endswith(" 0.1"):
        return "end"
    if "alphabet" in header or any(name.endswith(MARKER) for name in names):
        return "glued"
    return "metaspace" if any(name.startswith("▁") for name in names) else "none"
