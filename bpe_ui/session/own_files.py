"""The tokenizers that a visitor has opened from files of their own.

Each has a slot in the visit's files: `tokenizer` on the Tokenize page, and `model`, `model-2`, …
on Real models. Its main file comes first, and then the other half of a pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bpe_core import InputError
from bpe_core.loading import open_sources
from bpe_core.opening.sources import GOES_WITH, Kind, Source, grouped, half_of_a_pair
from bpe_core.opening.splits import Opened
from bpe_ui.compute import cached
from bpe_ui.compute.shared import TOKENIZERS
from bpe_ui.session import visits
from bpe_ui.session.file import File

TOKENIZE = ("tokenizer",)
MODELS = ("model", *(f"model-{number}" for number in range(2, 7)))


@dataclass(frozen=True)
class OwnFiles:
    files: Sequence[File]
    split: str | None = None  # the visitor's choice, in place of the one that is assumed

    @property
    def title(self) -> str:
        return " + ".join(file.name for file in self.files)

    @property
    def key(self) -> object:
        return [(file.digest, file.name) for file in self.files], self.split

    def open(self) -> Opened:
        def make() -> Opened:
            return open_sources([Source(file.data, file.name) for file in self.files], self.split)

        return TOKENIZERS.remember(
            self.key, make, lambda opened: cached.size_in_memory(opened.tokenizer)
        )


def kept(slot: str) -> OwnFiles | None:
    visit = visits.visit()
    files = visit.files.get(slot)
    return OwnFiles(files, visit.memory.get(f"split of {slot}")) if files else None


def choose_split(slot: str, split: str) -> None:
    visits.visit().memory[f"split of {slot}"] = split


def close(slot: str) -> None:
    visits.visit().files.pop(slot, None)
    visits.visit().memory.pop(f"split of {slot}", None)


def add(files: Sequence[File], slots: Sequence[str]) -> tuple[list[str], list[str]]:
    """Open all that can be opened. Returns the slots that were filled, and what went wrong."""
    held, waiting = visits.visit().files, f"{slots[0]}-half"  # a vocab.json with no merges yet
    sources, filled, problems = [], list[str](), []
    for file in files:
        try:
            sources.append(Source(file.data, file.name))
        except InputError as error:
            problems.append(str(error))
    # Of a model's whole folder, the tokenizer.json says the most.
    for group in sorted(grouped(sources), key=lambda group: group[0].kind is not Kind.DOCUMENT):
        own, kind, slot = [File(each.data, each.name) for each in group], group[0].kind, None
        if kind in GOES_WITH:
            pairs = (each for each in reversed(slots) if _are_a_pair(held.get(each, []) + own))
            if (slot := next(pairs, None)) is None:
                held[waiting] = own
                problems.append(half_of_a_pair(group[0]))
                continue
            own = held[slot] + own
        elif waiting in held and _are_a_pair(own + held[waiting]):
            own += held.pop(waiting)
        try:
            slot = slot or _slot_for(own, slots, filled)
            with visits.visit().screen.adding():  # or the page's other models could push it out
                OwnFiles(own).open()
        except InputError as error:
            problems.append(str(error))
        else:
            close(slot)
            held[slot] = own
            filled.append(slot)
    return filled, problems


def _are_a_pair(files: Sequence[File]) -> bool:
    """The halves of a pair may be uploaded one after the other."""
    try:
        return len(files) == 2 and bool(OwnFiles(files).open())
    except InputError:
        return False


def _slot_for(files: list[File], slots: Sequence[str], filled: Sequence[str]) -> str:
    held = visits.visit().files
    if len(slots) == 1 and not filled:
        return slots[0]
    same = [slot for slot in slots if held.get(slot) == files]
    if usable := same or [slot for slot in slots if slot not in held]:
        return usable[0]
    if len(slots) == 1:
        reason = "this page shows one tokenizer. To compare several, use the Real models page."
    else:
        reason = f"{len(slots)} tokenizers are open already. Close one of them first."
    raise InputError(f"{files[0].name} was not opened, because {reason}")
