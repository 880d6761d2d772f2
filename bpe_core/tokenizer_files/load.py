"""Opening a tokenizer: find each file's format, and hand the file to that format's reader."""

import json
from collections.abc import Mapping, Sequence

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.errors import InputError
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.merges_txt import open_merges
from bpe_core.tokenizer_files.model_settings import with_settings
from bpe_core.tokenizer_files.record import KEY, LAB_FORMAT, EditedError, read_record
from bpe_core.tokenizer_files.sentencepiece_model import SentencePieceTokenizer
from bpe_core.tokenizer_files.sources import (
    CHOOSE,
    GOES_WITH,
    FileKind,
    TokenizerFile,
    grouped,
    half_of_a_pair,
    settings_among,
)
from bpe_core.tokenizer_files.tekken import TekkenTokenizer
from bpe_core.tokenizer_files.tiktoken_ranks import open_ranks
from bpe_core.tokenizer_files.vocab_txt import open_word_pieces


def load_tokenizer(
    data: bytes | str | Mapping[str, bytes | str],
    name: str = "tokenizer.json",
    *,
    split: str | None = None,
) -> Tokenizer:
    """Open a tokenizer file. Its content shows its format, and `name` is only for messages.

    Give several files as a dictionary by name: a pair, or a tokenizer.json with its settings and
    chat template. Where a format does not hold its split, the tokenizer's `notes` say which one was
    assumed, and `split` names another.

    >>> files = {"vocab.json": '{"o": 0, "t": 1, "to": 2}', "merges.txt": "t o"}
    >>> load_tokenizer(files).encode("toot")
    [2, 0, 1]
    """
    files = data if isinstance(data, Mapping) else {name: data}
    sources = [TokenizerFile(content, name) for name, content in files.items()]
    return open_sources(sources, split)


def open_sources(sources: Sequence[TokenizerFile], split: str | None = None) -> Tokenizer:
    """Open the one tokenizer that these files make up."""
    groups = grouped(sources)
    if not groups:
        raise InputError(f"No file was given. {CHOOSE}")
    if len(groups) > 1:
        first, second = (group[0].name for group in groups[:2])
        raise InputError(f"{first} and {second} are not one tokenizer. Open each by itself.")
    main, *rest = groups[0]
    partner = rest[0] if rest else None
    if main.kind in GOES_WITH:
        raise InputError(half_of_a_pair(main))
    match main.kind:
        case FileKind.MERGES if main.numbering and not partner:
            vocab = TokenizerFile(json.dumps(main.numbering.vocab), main.name)
            opened = open_merges(main, vocab, split)
            opened.notes += (main.numbering.note,)
            return opened
        case FileKind.MERGES:
            return open_merges(main, partner, split)
        case FileKind.RANKS:
            return open_ranks(main, partner, split)
        case FileKind.WORD_PIECES:
            return open_word_pieces(main, split)
    if split is not None:
        raise InputError(f"{main.name} holds its own split. Open it without choosing one.")
    if main.kind is FileKind.SENTENCEPIECE:
        return SentencePieceTokenizer(main.data, main.name)
    if main.kind is FileKind.TEKKEN:
        return TekkenTokenizer(main.json, main.name)
    tokenizer = _open_document(main)
    return with_settings(tokenizer, settings_among(rest)) if rest else tokenizer


def _open_document(source: TokenizerFile) -> Tokenizer:
    """Our own files go to our own encoders, and any other tokenizer.json to the library."""
    is_lab_file = source.json.get("format") == LAB_FORMAT
    if KEY not in source.json["model"] and not is_lab_file:
        return LibraryTokenizer(source.data, source.name, source.json)
    readers = {each.title: each.encoder.from_record for each in ALGORITHMS.values()}
    try:
        return read_record(source.json, source.name, readers)
    except EditedError as edited:
        # Our record does not have the user's edits, so let the library read the edited file.
        try:
            tokenizer = LibraryTokenizer(source.data, source.name)
        except InputError:
            raise edited from None
        tokenizer.notes += (
            "This file was changed after BPE Lab saved it, so it is read as the tokenizers library"
            " reads it, with the changes.",
        )
        return tokenizer
