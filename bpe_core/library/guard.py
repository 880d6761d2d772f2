"""A file's regexes run inside the library, where nothing can stop a slow one.

So a call that would run a regex which we do not know is first rehearsed in another process,
which can be stopped. Python's own engine is no judge: it is slow on other patterns than Rust's.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import Any

from bpe_core.errors import InputError
from bpe_core.text.custom_split import PER_CHARACTER, SPARE, seconds_left
from bpe_core.text.splitting import DEEPSEEK, GPT4O, QWEN, SPLITS

PER_CALL = 200e-6  # seconds; the rest of the limit is that of a split regex that a user types
KNOWN = {pattern for split in SPLITS.values() for pattern in split} | {GPT4O, QWEN, *DEEPSEEK}
KNOWN |= {pattern.replace(r"\r\n", "\r\n") for pattern in KNOWN}  # a file may hold them unescaped
TOO_SLOW = (
    "A regex in this tokenizer's file is too slow on this text, and was stopped. "
    "Remove repeats inside repeats, such as (a+)+, from the file, or choose another tokenizer."
)
ENDED = (
    "The process that tries this tokenizer's regexes ended with no answer. "
    "Try again with a shorter text, or choose another tokenizer."
)


def _patterns(part: Any) -> Iterator[str]:
    if isinstance(part, dict):
        if (found := part.get("Regex")) is not None:
            yield found["pattern"] if isinstance(found, dict) else found
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _patterns(inner)


def has_unknown_regex(*parts: Any) -> bool:
    """`parts` are parts of a tokenizer.json."""
    return not KNOWN.issuperset(_patterns(list(parts)))


class _Rehearser:
    def __init__(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("rehearser.py"))]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.document = ""

    def seconds(self, document: str, *request: object) -> float | None:
        """How long the call took, or None if the process ended with no answer."""
        assert self.process.stdin and self.process.stdout
        news = "" if document == self.document else document  # it can be large, so it is sent once
        self.document = document
        with contextlib.suppress(OSError):  # if it has ended, there will be no answer either
            self.process.stdin.write(pickle.dumps((news, *request)))
            self.process.stdin.flush()
        answer = self.process.stdout.readline()
        return float(answer) if answer else None

    def close(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()


# Each thread takes one for itself, so nobody waits for another's regex. A fork starts its own.
_idle: defaultdict[int, list[_Rehearser]] = defaultdict(list)


@atexit.register
def _close_all() -> None:
    for rehearser in _idle.pop(os.getpid(), []):
        rehearser.close()


def _take() -> _Rehearser:
    with contextlib.suppress(IndexError):
        while (rehearser := _idle[os.getpid()].pop()).process.poll() is not None:
            rehearser.close()  # something ended it while it waited, such as Ctrl+C in a notebook
        return rehearser
    return _Rehearser()


def rehearse(document: str, method: str, argument: object, size: int, **options: bool) -> None:
    """Raise if this method of the tokenizer in `document` is too slow for `size` characters."""
    left = seconds_left()
    allowed = min(left.get(document, SPARE), SPARE) + PER_CALL + PER_CHARACTER * size
    patience = SPARE + 2 * max(allowed, 0)  # by the wall clock, which counts others' work too
    started, rehearser, spent = monotonic(), _take(), None
    try:
        spent = rehearser.seconds(document, method, argument, options, patience)
    finally:
        if spent is None:
            rehearser.close()
        else:
            _idle[os.getpid()].append(rehearser)
    if spent is None and monotonic() - started < patience:
        raise InputError(ENDED)
    if spent is None or spent > allowed:
        raise InputError(TOO_SLOW)
    left[document] = allowed - spent
