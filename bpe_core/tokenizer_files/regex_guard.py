"""Protection from a slow regex in a tokenizer file.

A file's regexes run inside the `tokenizers` library, where nothing can stop them. So if we do not
know a regex, each call first has a dry run in another process, which can be stopped. We cannot
try the regex in Python instead: Python's engine and the library's are slow on different patterns.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bpe_core import child
from bpe_core.errors import InputError
from bpe_core.text.custom_split import PER_CHARACTER, SPARE, seconds_left
from bpe_core.text.pipeline import DEEPSEEK, MARKED_SUPERWORDS, QWEN_3_5, SPLITS, SUPERWORDS, TEKKEN

_SCRIPT = Path(__file__).with_name("dry_run.py")
PER_CALL = 200e-6  # seconds, added to the time limit that a user's own split regex gets
# These regexes are known to be fast, so they need no dry run.
KNOWN = {pattern for split in SPLITS.values() for pattern in split}
KNOWN |= {QWEN_3_5, TEKKEN, *DEEPSEEK, SUPERWORDS, MARKED_SUPERWORDS}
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
    """Every regex in this part of a tokenizer.json, at any depth."""
    if isinstance(part, dict):
        if (found := part.get("Regex")) is not None:
            yield found["pattern"] if isinstance(found, dict) else found
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _patterns(inner)


def has_unknown_regex(*parts: Any) -> bool:
    """Do these parts of a tokenizer.json hold a regex that needs a dry run?"""
    return not KNOWN.issuperset(_patterns(list(parts)))


def dry_run(document: str, method: str, argument: object, size: int, **options: bool) -> None:
    """Raise if this method of the tokenizer in `document` is too slow for `size` characters."""
    left = seconds_left()
    allowed = min(left.get(document, SPARE), SPARE) + PER_CALL + PER_CHARACTER * size
    # `allowed` is CPU time. The timeout is real time, which is longer on a busy machine.
    timeout = SPARE + 2 * max(allowed, 0)
    try:
        spent = child.ask(_SCRIPT, document, method, argument, options, seconds=timeout)
    except (TimeoutError, EOFError) as error:
        raise InputError(ENDED if isinstance(error, EOFError) else TOO_SLOW) from None
    if spent > allowed:
        raise InputError(TOO_SLOW)
    left[document] = allowed - spent
