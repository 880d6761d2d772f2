"""Values kept by name, within a budget of bytes."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bpe_ui.compute.screens import Screen

OVERHEAD = 500  # bytes for an entry's name and bookkeeping, so that tiny values count too
LOOSE = 1 / 4  # of the budget is always left for values that no screen holds
MODEST = 1 / 40  # of the budget can be held by any screen, whatever the others hold


class Entry(NamedTuple):
    value: object
    size: int


@dataclass
class Claim:
    """The names that a screen has asked for, each with the last run that did."""

    held: dict[str, int] = field(default_factory=dict)
    refused: dict[str, int] = field(default_factory=dict)

    def drop_before(self, run: int) -> None:
        self.held = {name: last for name, last in self.held.items() if last >= run}
        self.refused = {name: last for name, last in self.refused.items() if last >= run}


class Cache:
    """When it is full, the value that has gone unused for longest leaves first.

    A value that is on a screen stays. Such values may pass the budget, up to `ceiling`.
    It has no lock, so threads that share one must take turns.
    """

    def __init__(self, budget: int, ceiling: int = 0) -> None:
        self._budget, self._ceiling = budget, max(budget, ceiling)
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._size = 0
        self._claims: WeakKeyDictionary[Screen, Claim] = WeakKeyDictionary()

    def __contains__(self, name: str) -> bool:
        """Asking does not count as a use."""
        return name in self._entries

    def __getitem__(self, name: str) -> Entry:
        self._entries.move_to_end(name)
        return self._entries[name]

    def put(self, name: str, entry: Entry, screens: Iterable[Screen] = ()) -> None:
        if name not in self._entries:
            self._entries[name] = entry
            self._size += entry.size + OVERHEAD
        for screen in screens:
            self.hold(name, screen)
        self.trim()

    def hold(self, name: str, screen: Screen) -> None:
        """Those who came first keep their room, or two large pages would push each other out."""
        claim = self._claims.setdefault(screen, Claim())
        if name in claim.held or self._make_room(name, screen):
            claim.held[name] = screen.run
            claim.refused.pop(name, None)
        else:
            claim.refused[name] = screen.run

    def has_lost(self, screen: Screen) -> bool:
        """Will its next run have to make something again?"""
        refused = self._claims.get(screen, Claim()).refused
        return any(run >= screen.shown_since and name not in self for name, run in refused.items())

    def trim(self) -> None:
        if self._size <= self._budget:
            return
        held = self._held()
        allowed = max(self._budget, self._size_of(held) + LOOSE * self._budget)
        loose = [name for name in self._entries if name not in held]
        # The newest stays even if it is larger than the budget, since someone is about to use it.
        newest = next(reversed(self._entries))
        for name in loose:
            if self._size <= allowed or name == newest:
                break
            self._size -= self._entries.pop(name).size + OVERHEAD

    def _make_room(self, name: str, screen: Screen) -> bool:
        claim = self._claims[screen]
        if self._size <= self._ceiling:
            return True
        if self._size_of({name, *claim.held}) <= MODEST * self._budget:
            return True
        if self._size_of({name, *self._held()}) <= self._ceiling:
            return True
        # Forgotten tabs give way, and so does what this screen showed before the present run.
        idle = [each for each in self._claims if each.is_idle and each is not screen]
        fresh = [each for each, run in claim.held.items() if run == screen.run]
        if self._size_of({name, *fresh, *self._held([screen, *idle])}) > self._ceiling:
            return False
        for each in idle:
            del self._claims[each]
        if self._size_of({name, *self._held()}) > self._ceiling:
            claim.drop_before(screen.run)
        return True

    def _held(self, but_for: Iterable[Screen] = ()) -> set[str]:
        names = set[str]()
        for screen, claim in list(self._claims.items()):
            claim.drop_before(screen.shown_since if screen.is_open() else screen.run + 1)
            if screen not in but_for:
                names.update(claim.held)
        return names

    def _size_of(self, names: set[str]) -> int:
        return sum(self._entries[name].size + OVERHEAD for name in names)
