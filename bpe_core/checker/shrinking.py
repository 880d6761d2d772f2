"""Making an input smaller for as long as it fails."""

from collections.abc import Callable
from typing import TypeVar

Unit = TypeVar("Unit")
Failure = TypeVar("Failure")


def shrink(
    failure: Failure, units: list[Unit], fails: Callable[[list[Unit]], Failure | None]
) -> Failure:
    """Delete stretches of the units, ever shorter ones, and keep each deletion that still fails."""
    length = max(len(units) // 2, 1)
    while length:
        start, before = 0, len(units)
        # In a long input, the few stretches that are tried stand for all of them.
        while start < min(len(units), 40 * length):
            rest = units[:start] + units[start + length :]
            if found := fails(rest):
                failure, units = found, rest
            else:
                start += length
        if length > 1 or len(units) == before:
            length = min(length // 2, len(units))
    return failure
