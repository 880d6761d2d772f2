"""Values kept by name, within a budget of bytes."""

from typing import NamedTuple

from cachetools import LRUCache

OVERHEAD = 500  # bytes for an entry's name and bookkeeping, so that tiny values count too


class Entry(NamedTuple):
    value: object
    size: int


class Cache:
    """When it is full, the value that has gone unused for longest leaves first.

    It has no lock, so threads that share one must take turns.
    """

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._entries: LRUCache[str, Entry] = LRUCache(budget, getsizeof=lambda entry: entry.size)

    def __contains__(self, name: str) -> bool:
        """Asking does not count as a use."""
        return name in self._entries

    def __getitem__(self, name: str) -> object:
        return self._entries[name].value

    def put(self, name: str, value: object, size: int) -> None:
        # A value larger than the budget is kept alone, or every rerun of its page would remake it.
        self._entries[name] = Entry(value, min(size + OVERHEAD, self._budget))
