"""tiktoken's ranks: on each line, a token's bytes in base64, and its id."""

import base64

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.errors import InputError
from bpe_core.text.token import printable
from bpe_core.tokenizer_files.converting import (
    PATTERNS,
    TITLES,
    byte_bpe,
    choose_split,
    every_merge,
    guess_split,
    with_notes,
)
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.published import recognise
from bpe_core.tokenizer_files.sources import RANK_LINE, TokenizerFile


def open_ranks(
    source: TokenizerFile, settings: TokenizerFile | None, asked: str | None
) -> Tokenizer:
    ranks = _ranks(source)
    published = None if settings else recognise(ranks)
    if settings:
        guess, specials = _settings(settings, ranks)
        origin = f"The special tokens and the usual split are those in {settings.name}."
    elif published:
        guess, specials = published.split, published.specials
        origin = (
            f"This is {published.maker}'s {published.name}. Its special tokens and its usual split"
            f" ({TITLES[guess]}) are those in {published.maker}'s code."
        )
    else:
        guess, specials = guess_split(ranks), {}
        origin = "tiktoken ranks hold no special tokens."
    split, about_split = choose_split(asked, guess, PATTERNS, source.name)
    vocab = {printable(token): id for token, id in ranks.items()}
    if shared := sorted(vocab.keys() & specials.keys()):  # the library has one id for a spelling
        raise InputError(
            f"The special token {shared[0]!r} is spelled like an ordinary token of {source.name},"
            " so their ids would be mixed up. Export a BPE Lab file, and open that."
        )
    merges = every_merge(list(vocab), source.name)
    nfc = published is not None and published.nfc
    data = byte_bpe(vocab, merges, specials, PATTERNS[split], whole_words_first=True, nfc=nfc)
    is_known = bool(settings or published)
    notes = [origin] if is_known and not asked else [about_split, origin]
    tokenizer = LibraryTokenizer(data, source.name)
    return with_notes(tokenizer, split, PATTERNS, *notes, is_assumed=not (is_known or asked))


def _ranks(source: TokenizerFile) -> dict[bytes, int]:
    """Each token's id, sorted by id."""
    ranks: dict[bytes, int] = {}
    used: set[int] = set()
    for number, line in enumerate(source.lines, 1):
        if not (fields := line.split()) or fields[0] == "=":  # Whisper's file has an empty token
            continue
        try:
            if not RANK_LINE.fullmatch(line.strip()):
                raise ValueError
            token, id = base64.b64decode(fields[0], validate=True), int(fields[1])
        except ValueError:
            raise InputError(
                f"{source.name}, line {number:,}: {line[:40]!r} is not a token in base64 with its"
                " rank. Mend that line, or download the file again."
            ) from None
        if token in ranks or id in used:
            raise InputError(
                f"{source.name}, line {number:,}: an earlier line has the same token or the same"
                " rank. Remove one of the two."
            )
        ranks[token] = id
        used.add(id)
    if missing := sum(bytes([byte]) not in ranks for byte in range(256)):
        raise InputError(
            f"{source.name} looks like tiktoken ranks, but lacks {missing} of the 256 single"
            " bytes. Check that it is the whole file."
        )
    return dict(sorted(ranks.items(), key=lambda item: item[1]))


def _settings(source: TokenizerFile, ranks: dict[bytes, int]) -> tuple[str, dict[str, int]]:
    """The split and the special tokens in ranks.json, which BPE Lab exports with the ranks."""
    split, specials = source.json["split"], source.json["special_tokens"]
    is_valid = (
        isinstance(specials, dict)
        and all(type(id) is int for id in specials.values())
        and len({*specials.values(), *ranks.values()}) == len(specials) + len(ranks)
    )
    if not is_valid or split not in tuple(PATTERNS):
        raise InputError(f"{source.name} is damaged, or belongs to other ranks. Export both again.")
    return split, specials
