"""The errors that bad input raises, and the checks that raise them."""

from collections.abc import Iterable
from numbers import Integral


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the cure."""


class ColumnError(InputError):
    """A table that can be read once one of its `columns` is chosen."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


class NoTextError(ColumnError):
    """A file with nothing to learn from, such as an image or a header alone. A folder skips it."""


def check_size(what: str, size: int, limit: int, cure: str) -> None:
    if size > limit:
        raise InputError(f"{what} is {size:,} bytes, and the limit is {limit / 1e6:g} MB. {cure}")


def check_type(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} is of type {type(value).__name__}. Give {kind.__name__}.")


def check_whole(name: str, value: object, low: int, high: int) -> int:
    """Return `value` if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} is {value!r}. Give a whole number from {low:,} to {high:,}.")
    number = int(value)
    if not low <= number <= high:
        raise InputError(f"{name} is {number:,}. Give a whole number from {low:,} to {high:,}.")
    return number


def utf8(text: str) -> bytes:
    if not isinstance(text, str):
        raise InputError(f"Text must be a str, not {type(text).__name__}. Decode it first.")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"Character {error.start + 1:,} is half of a surrogate pair, which is not text. "
            "Remove it, or type the whole character again."
        ) from None
