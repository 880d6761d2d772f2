"""Marking one step: try its inputs in the sandbox, and shrink the first that fails."""

import inspect
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache

from bpe_core import child
from bpe_core.checker.shrinking import shrink
from bpe_core.errors import InputError
from bpe_core.textbook import bpe
from bpe_ui.lab.cases import Call, cases, race, right_answer
from bpe_ui.lab.sandbox import ENDLESS, Reply, Sandbox
from bpe_ui.lab.steps import GIVEN, NAMES, OPTIONAL, Cell, check_length, steps

# Fuel is about one unit for each instruction. A right function uses under a hundredth of this.
SMALL_FUEL, LARGE_FUEL = 400_000_000, 8_000_000_000
SECONDS = 20  # for one step
FAST = 0.33  # of the textbook's fuel
SLOTS = max(4, os.cpu_count() or 1)
_RIGHT: LRUCache[tuple[str, str], object] = LRUCache(1_000)  # a class is given the same inputs
_slots = threading.BoundedSemaphore(SLOTS)

Build = Callable[[list[Any]], object]  # makes an argument of the units that are left of it


class Verdict(NamedTuple):
    passed: bool
    said: str  # one sentence
    call: Call | None = None  # the smallest input that is wrong
    theirs: Any = None
    right: Any = None
    error: str = ""
    printed: str = ""
    shown: tuple[Any, ...] = ()  # the results of the calls that the page asked for

    def explanation(self) -> str:
        lines = [self.said]
        if self.call:
            lines += [f"Input: {self.call}", f"Expected: {self.right!r}"]
            if not self.error:
                lines.append(f"Yours: {self.theirs!r}"[:2_000])
        return "\n".join([*lines, self.error]).strip()


def mark(
    compiled: str, step: str, cells: Sequence[Cell], ties: str, shown: Sequence[Call] = ()
) -> Verdict:
    check_length(sum(len(cell.source.encode(errors="replace")) for cell in cells))
    try:
        with _slots:
            script = Path(__file__)
            return Verdict(*child.ask(script, compiled, step, cells, ties, shown, seconds=SECONDS))
    except TimeoutError:
        return Verdict(False, f"Your code took over {SECONDS} seconds, and was stopped.")
    except EOFError:
        raise InputError("The sandbox stopped, through no fault of yours. Run it again.") from None


def plain(value: object) -> object:
    """A list is as good as a tuple, and a Counter as a dictionary."""
    if isinstance(value, list | tuple):
        return tuple(map(plain, value))
    return dict(value) if isinstance(value, Mapping) else value


class Trial:
    """A learner's code in a sandbox, which is made again if a call breaks it."""

    def __init__(self, compiled: str, step: str, cells: Sequence[Cell], ties: str) -> None:
        self.compiled, self.step, self.cells, self.ties = compiled, step, cells, ties
        self.spent = 0  # fuel
        self.left_out: list[str] = []  # steps whose code cannot be run
        self._load()

    def _load(self) -> None:
        self.box = Sandbox(self.compiled)
        self.printed = self.error = ""
        ours = (steps(self.ties)[name].solution for name in NAMES[: NAMES.index(self.step)])
        functions = [name for step in steps().values() for name in step.functions]
        self.box.ask(LARGE_FUEL, "begin", GIVEN, "\n".join(ours), functions)
        for cell in self.cells:
            reply = self.box.ask(LARGE_FUEL, "load", *cell[1:])
            if cell.step in (self.step, ""):
                self.printed += reply.printed
                self.error = self.error or reply.error or str(reply.value or "")
                if self.box.is_broken:
                    self.error = f"{cell.title}, outside any function: {reply.error}"
                    return
            elif reply.error:  # a slip in another step is no fault of this one
                self.left_out.append(cell.step)
                self.cells = [each for each in self.cells if each is not cell]
                if self.box.is_broken:
                    self.close()
                    self._load()
                    return

    def close(self) -> None:
        self.box.close()

    def call(self, call: Call, fuel: int) -> Reply:
        if self.box.is_broken:
            self.close()
            self._load()
        reply = self.box.ask(fuel, "call", *call)
        self.spent += reply.fuel
        return reply

    def judged(self, call: Call, reply: Reply) -> Verdict | None:
        if (key := (repr(call), self.ties)) not in _RIGHT:
            _RIGHT[key] = right_answer(call, self.ties)
        right = _RIGHT[key]
        if not reply.error and reply.value == plain(right):
            return None
        said = f"{call.function} gives a wrong result."
        if reply.error:
            does = "does not finish" if reply.error == ENDLESS else "stops with an error"
            said = f"{call.function} {does}."
        elif repr(reply.value) == "None":
            said = f"{call.function} returns None. Is its `return` missing?"
        error = f"{reply.error}\n{self.error}".rstrip() if reply.error else ""
        return Verdict(False, said, call, reply.value, right, error, self.printed + reply.printed)

    def shrunk(self, first: Verdict) -> Verdict:
        assert first.call
        if "returns None" in first.said:  # on any input, so the example shows it best
            return first
        smallest, budget = first, self.spent + 5 * SMALL_FUEL
        fuel = SMALL_FUEL // 10 if first.error.startswith(ENDLESS) else SMALL_FUEL

        def fails_with(place: int, build: Build, units: list[Any]) -> Verdict | None:
            assert smallest.call
            name, old = smallest.call
            value = build(units)
            call = Call(name, (*old[:place], value, *old[place + 1 :]))
            try:
                is_tried = value and self.spent < budget and right_answer(call, self.ties) != ""
            except ValueError:  # half of a character is no fair input
                return None
            found = self.judged(call, self.call(call, fuel)) if is_tried else None
            return found if found and found.said == first.said else None

        for place in [*_SHRUNK.get(first.call.function, [0])] * 2:
            for way in range(12):
                assert smallest.call
                ways = list(_ways_to_shrink(smallest.call.arguments[place]))
                if way >= len(ways):
                    break
                units, build = ways[way]
                smallest = shrink(smallest, units, partial(fails_with, place, build))
        return smallest


# The arguments that may lose a part. The first always may, and a pair or a vocabulary never.
_SHRUNK = {name: [1, 0] for name in ("train", "train_fast", "encode", "encode_text", "encode_gpt2")}


def _ways_to_shrink(value: Any) -> Iterator[tuple[list[Any], Build]]:
    """Each is the units that a value may lose."""

    def respelled(word: bpe.Word, left: list[Any]) -> object:
        return left and {tuple(left) if each == word else each: n for each, n in value.items()}

    def recounted(word: bpe.Word, left: list[Any]) -> object:
        return left and value | {word: len(left)}

    if isinstance(value, int):
        yield [0] * value, len
    elif not isinstance(value, dict):
        yield list(value), "".join if isinstance(value, str) else type(value)
    else:
        yield list(value.items()), dict
        for word, count in value.items():
            yield list(word), partial(respelled, word)
            yield [0] * count, partial(recounted, word)


@cache
def _textbook_fuel(compiled: str) -> int:
    textbook = Cell("", "", 1, inspect.getsource(bpe))
    with closing(Trial(compiled, "train", [textbook], "first")) as trial:
        return trial.call(race()._replace(function="train"), 10**12).fuel


def _unwritten(lacking: Any, cells: Sequence[Cell]) -> str:
    name = str(lacking[0]) if isinstance(lacking, tuple) else "It"
    theirs = {each for cell in cells for each in re.findall(r"def (\w+)", cell.source)}
    theirs -= {each for step in steps().values() for each in step.functions}
    if close := get_close_matches(name, theirs, 1, 0.8):
        return f"There is no `{name}`. You wrote `{close[0]}`: check the spelling."
    return f"{name} is not written yet."


def _marked(trial: Trial, shown: Sequence[Call]) -> Verdict:
    functions = steps()[trial.step].functions
    is_broken = trial.box.is_broken
    if lacking := functions if is_broken else trial.box.ask(SMALL_FUEL, "lacking", functions).value:
        said = "Your code stops with an error." if trial.error else _unwritten(lacking, trial.cells)
        return Verdict(False, said, error=trial.error, printed=trial.printed)
    replies = []
    for number, call in enumerate([*cases(trial.step), *shown]):
        is_small = number < len(cases(trial.step))
        replies.append(trial.call(call, SMALL_FUEL if is_small else LARGE_FUEL))
        if failure := trial.judged(call, replies[-1]):
            return trial.shrunk(failure)
    said, passed = f"It is right on all {len(replies)} inputs.", True
    if trial.step == OPTIONAL:
        usual = _textbook_fuel(trial.compiled)
        reply = trial.call(race(), 2 * usual)
        if reply.error == ENDLESS:
            return Verdict(False, f"{said} But it does over twice the work of plain `train`.")
        if failure := trial.judged(race(), reply):
            return trial.shrunk(failure)
        passed = (share := round(reply.fuel / usual, 2)) <= FAST
        said += f" It does {share:.0%} of the work of plain `train`. The aim is {FAST:.0%} or less."
    if trial.error:
        said += " But a line outside your functions stops with an error."
    for step in trial.left_out:
        if NAMES.index(step) < NAMES.index(trial.step):
            said += f" Your step “{steps()[step].title}” cannot be run, so ours stood in."
    results = tuple(reply.value for reply in replies[len(replies) - len(shown) :])
    printed = trial.printed + replies[0].printed
    return Verdict(passed, said, error=trial.error, printed=printed, shown=results)


def answer(
    _: object, compiled: str, step: str, cells: Sequence[Cell], ties: str, shown: Sequence[Call]
) -> tuple[Any, ...]:
    """`mark`, in the child."""
    with closing(Trial(compiled, step, cells, ties)) as trial:
        return tuple(_marked(trial, shown))
