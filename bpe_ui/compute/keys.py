"""Short names for requests, so that equal requests can find the same result."""

import dataclasses
import hashlib
from collections.abc import Mapping

from bpe_core.text.corpus import Corpus


def digest(data: bytes) -> bytes:
    """Stands for a file in a key."""
    return hashlib.sha256(data).digest()


def fingerprint(value: object) -> str:
    """A key that is equal exactly when the values are."""

    def plain(value: object) -> object:
        if isinstance(value, Corpus):
            return value.digest
        if dataclasses.is_dataclass(value):
            return [
                plain(getattr(value, field.name))
                for field in dataclasses.fields(value)
                if field.compare
            ]
        if isinstance(value, Mapping):
            return plain(list(value.items()))
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        if value is None or isinstance(value, str | bytes | int | float):
            return value
        raise TypeError(f"A {type(value).__name__} cannot be part of a key.")

    return hashlib.sha256(ascii(plain(value)).encode()).hexdigest()
