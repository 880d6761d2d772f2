"""What one visitor may ask of the server, and how much of the host's memory it uses."""

import os
from dataclasses import astuple, replace
from typing import NamedTuple

from bpe_core.limits import LIBRARY, MAX_FILE_BYTES, Limits

# docs/formats.md lists these for users. They keep any one training to about 1 GB.
_SHARED = Limits(
    corpus_bytes=20_000_000,
    rows=500_000,
    vocab_size=65_536,
    symbols=1_200_000,
    costly_symbols=1_200_000,
    edges=5_000_000,
    vocab_bytes=8_000_000,
    model_text=3_000_000,
)
RAISED = "BPE_LAB_RAISE_LIMITS"  # "1" on a machine that is not shared; workers inherit it
TIMES = 10 if os.environ.get(RAISED) == "1" else 1
LIMITS = Limits(*map(min, (TIMES * each for each in astuple(_SHARED)), astuple(LIBRARY)))
MAX_UPLOAD_BYTES = TIMES * MAX_FILE_BYTES  # of a counts file or a setup file
# Of a counts file, from which only the commonest words are taken.
COUNTS_FILE = replace(LIMITS, rows=TIMES * 8_000_000, corpus_bytes=TIMES * 150_000_000)
MAX_TEXT_BYTES = 1_000_000  # of a text to tokenize, or of pasted ids

SETTING = "BPE_LAB_MEMORY_MB"


class Sizes(NamedTuple):
    memory: int  # megabytes, as are the three caches
    results: int
    frames: int
    tokenizers: int
    workers: int
    frame_workers: int
    symbols: int  # that BPE may train on, at about 100 bytes each


# A cache must hold all that a page shows at once, such as three runs on 10 MB, or several models.
SMALL = Sizes(
    memory=1_000,
    results=360,
    frames=30,
    tokenizers=400,
    workers=1,
    frame_workers=1,
    symbols=_SHARED.symbols,
)
USUAL = Sizes(
    memory=4_000,
    results=400,
    frames=40,
    tokenizers=2_000,
    workers=4,
    frame_workers=2,
    symbols=10_000_000,
)


def sizes() -> Sizes:
    """The sizes for this host: between SMALL and USUAL, in proportion to its memory."""
    asked = os.environ.get(SETTING, "").strip() or str(USUAL.memory)
    if not (asked.isascii() and asked.isdigit()) or int(asked) < SMALL.memory:
        raise SystemExit(
            f"{SETTING} is {asked!r}. Give the host's memory in megabytes, from {SMALL.memory} up."
        )
    share = min((int(asked) - SMALL.memory) / (USUAL.memory - SMALL.memory), 1)
    scaled = Sizes(
        *(int(low + share * (high - low)) for low, high in zip(SMALL, USUAL, strict=True))
    )
    return scaled._replace(workers=min(scaled.workers, max(2, os.cpu_count() or 1)))


def for_training() -> Limits:
    """`LIMITS`, with the room that this host has for BPE."""
    return replace(LIMITS, symbols=min(TIMES * sizes().symbols, LIBRARY.symbols))
