"""Exercises made from a seed and marked by the algorithms themselves."""

import random
from collections.abc import Callable

from bpe_core.exercises.counting import count_a_pair, next_merge, score_a_pair
from bpe_core.exercises.cutting import best_path, segment_a_word
from bpe_core.exercises.marking import Cut, Exercise, Line

__all__ = ["KINDS", "LEVELS", "Cut", "Exercise", "Line", "exercise"]

LEVELS = (1, 2, 3)
KINDS: dict[str, Callable[[random.Random, int], Exercise]] = {
    "count": count_a_pair,
    "merge": next_merge,
    "segment": segment_a_word,
    "score": score_a_pair,
    "path": best_path,
}


def exercise(kind: str, level: int, seed: int, number: int) -> Exercise:
    """The same arguments give the same exercise on every machine."""
    dice = random.Random(f"{kind} {level} {seed} {number}")
    return KINDS[kind](dice, level)
