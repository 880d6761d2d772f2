"""tiktoken's ranks: on each line, a token's bytes in base64, and its id."""

import base64
import hashlib

from bpe_core.errors import InputError
from bpe_core.opening.documents import byte_bpe, every_merge
from bpe_core.opening.sources import RANK_LINE, Source
from bpe_core.opening.splits import PATTERNS, Opened, choose, likeliest, settled
from bpe_core.text.token import printable

_END, _PROMPT_END = "<|endoftext|>", "<|endofprompt|>"
_FILL_IN = {"<|fim_prefix|>": 100258, "<|fim_middle|>": 100259, "<|fim_suffix|>": 100260}
# OpenAI's files, by the start of their SHA-256. tiktoken keeps their splits and specials in code.
PUBLISHED = {
    "306cd27f03c1a714": ("r50k_base", "gpt2", {_END: 50256}),
    "94b5ca7dff4d0076": ("p50k_base", "gpt2", {_END: 50256}),
    "223921b76ee99bde": ("cl100k_base", "gpt4", {_END: 100257, **_FILL_IN, _PROMPT_END: 100276}),
    "446a9538cb6c348e": ("o200k_base", "gpt4o", {_END: 199999, _PROMPT_END: 200018}),
}


def open_ranks(source: Source, settings: Source | None, asked: str | None) -> Opened:
    ranks = _ranks(source)
    clean = b"".join(b"%s %d\n" % (base64.b64encode(token), id) for token, id in ranks.items())
    if settings:
        guess, specials = _settings(settings, ranks)
        origin = f"The special tokens and the usual split are those in {settings.name}."
    elif published := PUBLISHED.get(hashlib.sha256(clean).hexdigest()[:16]):
        title, guess, specials = published
        origin = f"This is OpenAI's {title}, so it has that encoding's special tokens."
    else:
        guess, specials = likeliest(ranks), {}
        origin = "tiktoken ranks hold no special tokens."
    split, about_split = choose(asked, guess, PATTERNS, source.name)
    vocab = {printable(token): id for token, id in ranks.items()}
    if shared := sorted(vocab.keys() & specials.keys()):  # the library has one id for a spelling
        raise InputError(
            f"The special token {shared[0]!r} is spelled like an ordinary token of {source.name},"
            " so their ids would be mixed up. Export a BPE Lab file, and open that."
        )
    merges = every_merge(list(vocab), source.name)
    tokenizer = byte_bpe(source.name, vocab, merges, specials, split, whole_words_first=True)
    return settled(
        tokenizer, split, PATTERNS, "" if settings and not asked else about_split, origin
    )


def _ranks(source: Source) -> dict[bytes, int]:
    """In the order of their ids."""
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


def _settings(source: Source, ranks: dict[bytes, int]) -> tuple[str, dict[str, int]]:
    """What BPE Lab exports beside the ranks."""
    split, specials = source.json["split"], source.json["special_tokens"]
    is_valid = (
        isinstance(specials, dict)
        and all(type(id) is int for id in specials.values())
        and len({*specials.values(), *ranks.values()}) == len(specials) + len(ranks)
    )
    if not is_valid or split not in tuple(PATTERNS):
        raise InputError(f"{source.name} is damaged, or belongs to other ranks. Export both again.")
    return split, specials
