"""How long work says how far it is."""

import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]  # is told the share of the work that is done


def silent(share: float) -> None:
    """The progress report that goes nowhere."""


def harmless(text: str) -> str:
    """For a terminal, which would obey the control codes in a file's name or in an error."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]", lambda c: ascii(c[0])[1:-1], text)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On stderr. `disable=None` draws it only on a terminal, so a log stays clean."""
    from tqdm import tqdm

    shape, disable = "{desc} {percentage:3.0f}% |{bar}| {elapsed}", None if sys.stderr else True
    with tqdm(
        desc=harmless(label), total=100, bar_format=shape, leave=False, disable=disable
    ) as bar:

        def update(share: float) -> None:
            bar.update(min(int(100 * share), 100) - bar.n)

        yield update


def tracked(items: Collection[T], progress: Progress) -> Iterator[T]:
    """The items, with about a hundred reports on the way."""
    every = len(items) // 100 + 1
    for done, item in enumerate(items):
        if done % every == 0:
            progress(done / len(items))
        yield item


def stage(progress: Progress, start: float, end: float) -> Progress:
    """For one part of a longer piece of work."""
    return lambda share: progress(start + share * (end - start))
