"""From files to a tokenizer that works: the one way in, for every format."""

from collections.abc import Mapping, Sequence

from bpe_core.base.tokenizer import Tokenizer
from bpe_core.errors import InputError
from bpe_core.formats.record import KEY, LAB_FORMAT, EditedError, read_record
from bpe_core.library import LibraryTokenizer
from bpe_core.opening.merge_lists import open_merges
from bpe_core.opening.ranks import open_ranks
from bpe_core.opening.sentencepiece_model import SentencePieceTokenizer
from bpe_core.opening.sources import CHOOSE, GOES_WITH, Kind, Source, grouped, half_of_a_pair
from bpe_core.opening.splits import Opened
from bpe_core.opening.word_pieces import open_word_pieces
from bpe_core.training import ALGORITHMS


def load_tokenizer(
    data: bytes | str | Mapping[str, bytes | str],
    name: str = "tokenizer.json",
    *,
    split: str | None = None,
) -> Tokenizer:
    """Open a tokenizer file of any format, which is told by its content. `name` is for messages.

    Give a pair of files as a dictionary by name. Where a format does not hold its split, the
    tokenizer's `notes` say which one was assumed, and `split` names another.

    >>> files = {"vocab.json": '{"o": 0, "t": 1, "to": 2}', "merges.txt": "t o"}
    >>> load_tokenizer(files).encode("toot")
    [2, 0, 1]
    """
    files = data if isinstance(data, Mapping) else {name: data}
    return open_sources([Source(content, name) for name, content in files.items()], split).tokenizer


def open_sources(sources: Sequence[Source], split: str | None = None) -> Opened:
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
        case Kind.MERGES:
            return open_merges(main, partner, split)
        case Kind.RANKS:
            return open_ranks(main, partner, split)
        case Kind.WORD_PIECES:
            return open_word_pieces(main, split)
    if split is not None:
        raise InputError(f"{main.name} holds its own split. Open it without choosing one.")
    if main.kind is Kind.SENTENCEPIECE:
        return Opened(SentencePieceTokenizer(main.data, main.name))
    return Opened(_open_document(main))


def _open_document(source: Source) -> Tokenizer:
    """Our own files go to our own encoders, and any other tokenizer.json to the library."""
    is_lab_file = source.json.get("format") == LAB_FORMAT
    if KEY not in source.json["model"] and not is_lab_file:
        return LibraryTokenizer(source.data, source.name)
    rows = {row.title: row for row in ALGORITHMS.values()}
    try:
        saved = read_record(source.json, source.name, {t: row.saved for t, row in rows.items()})
    except EditedError as edited:
        # Whoever edits a tokenizer.json means the edit, and our record knows nothing of it.
        try:
            tokenizer = LibraryTokenizer(source.data, source.name)
        except InputError:
            raise edited from None
        tokenizer.notes += (
            "This file was changed after BPE Lab saved it, so it is read as the tokenizers library"
            " reads it, with the changes.",
        )
        return tokenizer
    return rows[saved.algorithm].restore(saved)
