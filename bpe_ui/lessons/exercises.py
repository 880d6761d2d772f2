"""Exercises made from a seed and marked by the algorithms themselves."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from bpe_core.errors import InputError
from bpe_ui.lessons.encoding_exercises import best_path, segment_a_word
from bpe_ui.lessons.marking import Exercise
from bpe_ui.lessons.training_exercises import count_a_pair, next_merge, score_a_pair
from bpe_ui.lessons.word_lists import WordList

MAX_TRIES = 100  # exercises of one kind that are drawn for a sheet, at most
LEVELS = (1, 2, 3)


KINDS: dict[str, Callable[[random.Random, int, WordList], Exercise]] = {
    "count": count_a_pair,
    "merge": next_merge,
    "segment": segment_a_word,
    "score": score_a_pair,
    "path": best_path,
}


def exercise(
    kind: str, level: int, seed: int, number: int, words: WordList | None = None
) -> Exercise:
    """The same arguments give the same exercise on every machine."""
    rng = random.Random(f"{kind} {level} {seed} {number}")
    return KINDS[kind](rng, level, words or WordList())


def for_a_sheet(
    kinds: Sequence[str], questions: int, level: int, seed: int, words: WordList | None = None
) -> list[Exercise]:
    """The questions are shared out among the kinds, and those of one kind stand together."""
    if not kinds:
        raise InputError("A worksheet needs a kind of exercise. Choose at least one.")
    tasks: list[Exercise] = []
    for place, kind in enumerate(kinds):
        wanted = len(range(place, questions, len(kinds)))
        drawn = (exercise(kind, level, seed, number, words) for number in range(1, MAX_TRIES))
        tasks += islice(_without_repeats(drawn), wanted)
    if len(tasks) < questions:
        raise InputError(
            f"These words give only {len(tasks)} different questions of the {questions} asked for. "
            "Add words, leave out their counts, or ask for fewer questions."
        )
    return tasks


def _without_repeats(tasks: Iterable[Exercise]) -> Iterator[Exercise]:
    """The same rows in another order are the same exercise."""
    seen = set()
    for task in tasks:
        if (asked := (task.question, frozenset(task.given))) not in seen:
            seen.add(asked)
            yield task
