"""Finding the smallest text on which a student's trainer is wrong, whatever its bug is.

It is called on trap texts until one gives a wrong result. Then parts of that text are deleted for
as long as the result stays wrong.
"""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bpe_core.checker.check import Checker
from bpe_core.checker.outcomes import about_unnamed, accepted
from bpe_core.checker.report import Check, is_miscounted
from bpe_core.checker.shrinking import shrink
from bpe_core.checker.tester import PROBE, Caller, Failure, Tester
from bpe_core.checker.trainer_report import SHOWN, TrainerCheck
from bpe_core.checker.traps import LONG, Trap, trap_corpus, traps
from bpe_core.display.markup import plural
from bpe_core.errors import InputError
from bpe_core.progress import Progress, silent
from bpe_core.student_code.calling import Function, Trainer
from bpe_core.student_code.shapes import shapes, wrapper
from bpe_core.text.conventions import Convention, named_convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline

CALL_SECONDS = 10  # for a short text
BUDGET = 120  # seconds
MOST_CALLS = 600  # while shrinking


def check_trainer(
    train: Callable[..., object],
    *,
    convention: str | None = None,
    pipeline: Pipeline | None = None,
    ties: str | None = None,
    min_count: int | None = None,
    specials: Sequence[str] | None = None,
    time_limit: float = CALL_SECONDS,
    budget: float = BUDGET,
) -> TrainerCheck:
    """Search for the smallest text on which `train(path, vocab_size, special_tokens)` is wrong.

    It may also be a class like minbpe's, or a function of a text or words and a number of merges.
    `time_limit` is for each call, and `budget` for the whole search, both in seconds. The other
    arguments are those of `check_merges`.
    """
    if not callable(train):
        raise InputError("train is not a function. Give the function itself, and not its result.")
    parts = {"pipeline": pipeline, "ties": ties, "min_count": min_count}
    rules = named_convention(convention, specials=specials, **parts)
    is_named = any(each is not None for each in (convention, *parts.values()))
    return search(Function(train), rules, is_named, silent, time_limit, budget)


@dataclass
class Round:
    """One tester's way through the traps, to the first that fails."""

    tester: Tester
    tried: list[Trap]
    failure: Failure | None = None
    is_whole: bool = False


def _round(tester: Tester, deadline: float, progress: Progress, longest: int = LONG[-1]) -> Round:
    pipeline, found = tester.convention.pipeline, Round(tester, [])
    # With no split, even a right trainer is slow on a long text.
    every = list(traps(pipeline.specials, LONG[1] if pipeline.split == "none" else longest))
    for trap in every:
        if found.failure or (found.tried and time.monotonic() > deadline):
            return found
        progress(0.6 * len(found.tried) / len(every))
        found.tried.append(trap)
        found.failure = tester.fails(trap.text, trap.share)
    return replace(found, is_whole=not found.failure)


def search(
    trainer: Trainer,
    convention: Convention,
    is_named: bool,
    progress: Progress,
    time_limit: float,
    budget: float,
) -> TrainerCheck:
    for title, value in ("The time limit", time_limit), ("The budget", budget):
        if not (isinstance(value, int | float) and 0 < value < 10**6):
            raise InputError(f"{title} is {value!r}. Give a number of seconds above 0.")
    name, *names = trainer.parameters()
    deadline, rounds = time.monotonic() + budget, []
    cure = wrapper(name, names, convention.pipeline)
    with tempfile.TemporaryDirectory(prefix="bpe-lab-") as folder:
        caller = Caller(trainer, Path(folder), time_limit)
        for tester in _testers(caller, accepted(convention, is_named), name, names, deadline):
            rounds.append(last := _round(tester, deadline, progress))
            if not last.failure or last.failure.problem == "hung":
                break
        else:
            if not rounds and time.monotonic() <= deadline:
                doubt = f"No usual way to call {name}({', '.join(names)}) gave merges. {cure}"
                return TrainerCheck(convention, doubt=doubt)
            if not rounds or (time.monotonic() > deadline and not is_named):
                return TrainerCheck(convention, doubt="The time ran out. Give it a larger budget.")

        stopping = next((each for each in rounds if _stops_at_two(each, deadline)), None)
        best = stopping or max(rounds, key=lambda each: (not each.failure, len(each.tried)))
        tester, failure = best.tester, best.failure
        notes = [] if is_named else [about_unnamed(tester.convention, not failure)]
        if not tester.shape.is_usual:
            notes.append(f"It was given {tester.shape}.")
        result = TrainerCheck(tester.convention, tester.shape, best.tried, tuple(notes))
        if doubt := _doubt(best, cure):
            return replace(result, doubt=doubt)
        if not failure:
            return result
        smallest = _shrunk(failure, best, deadline, progress)
        if stopping:
            return replace(result, failure=smallest, length_cause="min-count")
        return _diagnosed(replace(result, failure=smallest), smallest, tester)


def _testers(
    caller: Caller, conventions: list[Convention], name: str, names: list[str], deadline: float
) -> Iterator[Tester]:
    """Each way to call it, under each convention that counts as right."""
    for convention in conventions:
        possible = shapes(names, convention.pipeline)
        is_only_form = len({shape.form for shape in possible}) == 1
        for shape in possible:
            tester = Tester(caller, convention, shape, shape.is_usual or name.endswith("().train"))
            if is_only_form and shape.is_usual:
                yield tester
            elif time.monotonic() <= deadline:
                yield from tester.probed(is_only_form)


def _doubt(found: Round, cure: str) -> str:
    failure, texts = found.failure, plural(len(found.tried), "text")
    if not failure:
        said = f"The time ran out after {texts}, on which it was right. Give it a larger budget."
        return "" if found.is_whole else said
    if failure.problem == "hung" and len(failure.text) > SHOWN:
        return f"A long text may only be slow. {failure.detail} Give it a larger time limit."
    if failure.problem == "raised" and "ModuleNotFoundError" in failure.detail:
        return f"A package is missing: name your project's Python with --python. {failure.detail}"
    if failure.problem == "unreadable":
        usual = found.tester.fails(PROBE, 1)
        if usual and usual.problem == "unreadable":  # so it is no fault of this one text
            return f"{failure.detail}\n{cure}"
    return ""


def _stops_at_two(found: Round, deadline: float) -> bool:
    """Are its merges those of a minimum count of 2, on this text and on all the short ones?"""
    failure, convention = found.failure, found.tester.convention
    if not (failure and failure.problem == "length" and convention.min_count == 1):
        return False
    tester = replace(found.tester, convention=replace(convention, min_count=2))
    stops_there = len(failure.mine or ()) == len(tester.right(failure.text)[1])
    return stops_there and _round(tester, deadline, silent, LONG[0]).is_whole


def _shrunk(first: Failure, found: Round, deadline: float, progress: Progress) -> Failure:
    caller, share = found.tester.caller, found.tried[-1].share
    last_call = caller.calls + MOST_CALLS

    def fails_alike(units: list[str]) -> Failure | None:
        if time.monotonic() > deadline or caller.calls > last_call:
            return None
        progress(0.6 + 0.3 * caller.calls / (caller.calls + 50))
        failure = found.tester.fails("".join(units), share)
        return failure if failure and failure.problem == first.problem else None

    # A special token is deleted whole, or not at all.
    segments = found.tester.convention.pipeline.segments(first.text)
    units = [unit for text, is_special in segments for unit in ([text] if is_special else text)]
    return shrink(first, units, fails_alike)


def _diagnosed(result: TrainerCheck, smallest: Failure, tester: Tester) -> TrainerCheck:
    def check(failure: Failure | None) -> Check | None:
        if not (failure and failure.mine and failure.problem == "differs"):
            return None
        return Checker(Corpus(failure.text), tester.convention).check(failure.mine)

    if smallest.problem not in ("differs", "length"):
        return result
    # Nearly any mistake fits a few merges, so the cause is looked for in hundreds.
    # Not in all that there are: with other choices, the pairs may run out sooner.
    larger = tester.fails(trap_corpus(tester.convention.pipeline.specials), 0.9)
    if larger and larger.problem == smallest.problem == "length" and not tester.shape.by_merges:
        extra = {len(each.mine or ()) - each.asked for each in (smallest, larger)}
        is_size = len(extra) == 1 and is_miscounted(extra.pop(), tester.convention)
        return replace(result, length_cause="size" if is_size else "")
    return replace(result, check=check(smallest), diagnosis=check(larger))
