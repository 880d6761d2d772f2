"""A list of merges, a pair to a line: GPT-2's merges.txt, or subword-nmt's codes.

The two have the same header, so the tokens must show which it is.
"""

from collections.abc import Sequence

import regex

from bpe_core.errors import InputError, utf8
from bpe_core.limits import MAX_MODEL_IDS
from bpe_core.opening.character_merges import MARKER, open_characters
from bpe_core.opening.documents import Merge, byte_bpe
from bpe_core.opening.sources import UNKNOWN_NAMES, Source
from bpe_core.opening.splits import PATTERNS, Opened, choose, likeliest, settled
from bpe_core.text.token import BYTE_OF

GPT2_MERGES = 50_000
_SPECIAL = regex.compile(r"<.+>|\[.+\]")
# Whole UTF-8 characters, perhaps with the end of one before them and the start of one after.
_FRAGMENT = regex.compile(
    rb"[\x80-\xbf]{0,3}(?:[\0-\x7f]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}"
    rb"|[\xf0-\xf4][\x80-\xbf]{3})*(?:[\xc2-\xf4][\x80-\xbf]{0,2})?"
)


def open_merges(source: Source, vocab_file: Source | None, asked: str | None) -> Opened:
    first = next(number for number, line in enumerate(source.lines) if line.strip(" \t"))
    header = line if (line := source.lines[first].strip()).startswith("#version") else ""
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
        _check_parts(source, lines, made)

    ordinary = [name for name in vocab if name not in specials] or list(made)
    # Bytes need no unknown token, though some have one. Those also have Ġ, the byte of a space.
    expects_unknown = "Ġ" not in vocab and any(name in vocab for name in UNKNOWN_NAMES)
    if expects_unknown or not _are_bytes(ordinary, header):
        return open_characters(source.name, header, merges, vocab, specials, asked)

    about_ids = ""
    if vocab:
        vocab = {name: vocab[name] for name in ordinary}
    else:
        names = dict.fromkeys([*BYTE_OF, *(left + right for left, right in merges)])
        vocab = {name: id for id, name in enumerate(names)}
        specials = {"<|endoftext|>": len(vocab)} if len(merges) == GPT2_MERGES else {}
        about_ids = (
            "With no vocab.json, the ids are in GPT-2's order: the 256 bytes, then one for each"
            f" merge{', then <|endoftext|>' * bool(specials)}."
        )
    guess = likeliest(_bytes(name) for name in vocab if set(name) <= BYTE_OF.keys())
    split, about_split = choose(asked, guess, PATTERNS, source.name)
    tokenizer = byte_bpe(source.name, vocab, merges, specials, split)
    missing = len(BYTE_OF.keys() - vocab.keys())
    about_bytes = f"The vocabulary lacks {missing} of the 256 bytes, which are dropped from a text."
    return settled(tokenizer, split, PATTERNS, about_split, about_ids, about_bytes * bool(missing))


def _read(source: Source, *, skip: int) -> dict[int, Merge]:
    """The merges by line. Repeats stay: `tokenizers` goes by the last, subword-nmt by the first."""
    merges: dict[int, Merge] = {}
    for number, line in enumerate(source.lines[skip:], 1 + skip):
        # A tab can be a token of subword-nmt's, so it only separates where no space does.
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


def _vocab(source: Source) -> dict[str, int]:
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


def _check_pair(source: Source, vocab: Source, lines: dict[int, Merge]) -> None:
    for number, (left, right) in lines.items():
        for name in left, right, left + right:
            if name not in vocab.json:
                raise InputError(
                    f"{source.name}, line {number:,}, needs the token {name[:40]!r}, which"
                    f" {vocab.name} lacks. Choose two files that were saved together."
                )


def _check_parts(source: Source, lines: dict[int, Merge], made: set[str]) -> None:
    for number, merge in lines.items():
        for name in merge:
            if name not in made and len(name.removesuffix(MARKER)) > 1:
                raise InputError(
                    f"{source.name}, line {number:,}, joins {name[:40]!r}, which no line makes."
                    " Check that this is a whole list of merges."
                )


def _bytes(name: str) -> bytes:
    return bytes(map(BYTE_OF.__getitem__, name))


def _are_bytes(names: Sequence[str], header: str) -> bool:
    """Are the tokens in GPT-2's printable alphabet? `é` is in it too, but there it is one byte."""
    if header.endswith(" 0.1") or "alphabet" in header:
        return False
    if sum(name.startswith("Ġ") for name in names) > len(names) / 20:
        return all(set(name) <= BYTE_OF.keys() for name in names if name.startswith("Ġ"))
    if any(name.endswith(MARKER) or not set(name) <= BYTE_OF.keys() for name in names):
        return False
    return all(len(name) == 1 or _FRAGMENT.fullmatch(_bytes(name)) for name in names)
