"""One setting that scales the caches and the workers to the host's memory."""

import os
from typing import NamedTuple

SETTING = "BPE_LAB_MEMORY_MB"


class Sizes(NamedTuple):
    memory: int  # megabytes, as are the three caches
    results: int
    frames: int
    tokenizers: int
    workers: int
    frame_workers: int
    # What open pages are showing may pass a cache's size, up to these.
    results_shown: int
    frames_shown: int
    tokenizers_shown: int


SMALL = Sizes(
    memory=1_000,
    results=100,
    frames=20,
    tokenizers=250,
    workers=1,
    frame_workers=1,
    results_shown=360,
    frames_shown=30,
    tokenizers_shown=400,
)
USUAL = Sizes(
    memory=4_000,
    results=130,
    frames=40,
    tokenizers=1_250,
    workers=4,
    frame_workers=2,
    results_shown=800,
    frames_shown=100,
    tokenizers_shown=2_000,
)


def sizes() -> Sizes:
    """On a straight line from the small host to the usual one."""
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
