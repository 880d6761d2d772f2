"""The lab's steps, from steps.toml, and the one file of Python that holds a learner's code."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bpe_core.errors import InputError, check_size
from bpe_core.textbook.bpe import Pair, first_seen

MAX_SOURCE = 100_000  # bytes of code, in all steps together
OPTIONAL = "fast"
_CONTENT: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
GIVEN: str = _CONTENT.pop("given")
NAMES = tuple(_CONTENT)
_HEADER = '# My BPE, from BPE Lab (format 1). The lines that start with "# %%" mark the steps.\n\n'
_MARK = re.compile(rf"(?m)^# ?%% +({'|'.join(NAMES)}) *(?:\n|\Z)")


class TieRule(NamedTuple):
    choose: Callable[[list[Pair]], Pair]
    ties: str  # this and the rest fill the gaps in steps.toml
    best: str
    of_tied: str


TIES = {
    "first": TieRule(
        first_seen,
        "the pair that you meet first, reading the words from left to right",
        "max(pairs, key=pairs.get)",
        "min(tied, key=first_place)",
    ),
    "smallest": TieRule(
        min,
        "the smallest pair, as Python compares tuples",
        "min(pairs, key=lambda pair: (-pairs[pair], pair))",
        "min(tied)",
    ),
    "greatest": TieRule(
        max,
        "the greatest pair, as Python compares tuples",
        "max(pairs, key=lambda pair: (pairs[pair], pair))",
        "max(tied)",
    ),
}


class Step(NamedTuple):
    name: str
    title: str
    text: str
    starter: str
    hints: list[str]
    solution: str

    @property
    def functions(self) -> list[str]:
        return re.findall(r"(?m)^def (\w+)", self.starter)


@cache
def steps(ties: str = "first") -> dict[str, Step]:
    def filled(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(filled, value)]
        return re.sub(r"\{(ties|best|of_tied)\}", lambda gap: getattr(TIES[ties], gap[1]), value)

    return {
        name: Step(name, **{key: filled(value) for key, value in row.items()})
        for name, row in _CONTENT.items()
    }


class Cell(NamedTuple):
    """A stretch of a learner's code."""

    step: str  # or "", above the first step's mark
    title: str  # in a traceback
    first_line: int
    source: str


def check_length(size: int) -> None:
    check_size("Your code", size, MAX_SOURCE, "Delete what it does not need.")


def as_file(code: Mapping[str, str], ties: str) -> str:
    cells = (f"# %% {n}\n{code.get(n, step.starter).rstrip()}\n" for n, step in steps(ties).items())
    return "\n\n".join([_HEADER + GIVEN, *cells])


def cells_of(text: str, title: str) -> list[Cell]:
    """A file, cut at its marks, so that a slip in one step leaves the others whole."""
    marks = list(_MARK.finditer(text))
    starts, ends = [0, *(m.end() for m in marks)], [*(m.start() for m in marks), len(text)]
    return [
        Cell(step, title, text.count("\n", 0, start) + 1, text[start:end])
        for step, start, end in zip(["", *(m[1] for m in marks)], starts, ends, strict=True)
    ]


def from_file(text: str, name: str) -> dict[str, str]:
    """The code of each step that a file has. Every line of the learner's own is in one of them."""
    check_length(len(text.encode()))
    if not _MARK.search(text):  # then a step starts at its function, with what is right above that
        for step in steps().values():
            start = rf"(?m)^(?:[@#].*\n)*def (?:{'|'.join(step.functions)})\("
            text = re.sub(start, rf"# %% {step.name}\n\g<0>", text)
    top, *cells = cells_of(text, name)
    if not cells:
        raise InputError(f"{name} has none of the lab's functions, such as count_pairs.")
    found = {cells[0].step: [top.source.replace(_HEADER, "").replace(GIVEN, "")]}
    for cell in cells:
        found.setdefault(cell.step, []).append(cell.source)
    return {step: "".join(parts).strip("\n") + "\n" for step, parts in found.items()}
