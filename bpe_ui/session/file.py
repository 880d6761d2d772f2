"""A file that a visitor brought."""

from dataclasses import dataclass, field
from functools import cached_property

from bpe_ui.compute.keys import digest


@dataclass(frozen=True)
class File:
    data: bytes = field(repr=False)
    name: str

    @cached_property
    def digest(self) -> str:
        return digest(self.data).hex()
