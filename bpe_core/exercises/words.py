"""The random words that exercises are made of.

Of a generator's methods, only random() is promised to give the same numbers in every version of
Python. A seed must keep its exercise, so nothing here uses another.
"""

import random

from bpe_core.textbook import Word

Words = dict[Word, int]

# The words of a family share letters, so that their pairs repeat.
_FAMILIES = [
    "cat cats can cans hat hats chat that tan scan",
    "ring sing sting rings singer string king kings sink rink",
    "low slow flow flows lower owl slower flower owe lows",
    "rest nest test tests sent tent tester enter rent resent",
    "pin pins spin tin tins tip tips snip pint spit",
    "ear near hear heart earth tear heat eat neat hearth",
    "banana band bandana nab ban and sand bans nana sandman",
    "ape tape paper taper pear reap rate pare apt repeat",
]


def below(dice: random.Random, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(dice.random() * limit)


def shuffled(dice: random.Random, items: list[str]) -> list[str]:
    return sorted(items, key=lambda _: dice.random())


def random_corpus(dice: random.Random, level: int) -> tuple[Words, list[str]]:
    """A few words with counts, and their relatives that were left out."""
    family = shuffled(dice, _FAMILIES)[0]
    relatives = shuffled(dice, family.split())
    size = 2 + level
    words = {tuple(word): 2 + below(dice, 3 * level) for word in relatives[:size]}
    return words, relatives[size:]


def random_word(dice: random.Random, length: int) -> str:
    every_word = " ".join(_FAMILIES).split()
    return next(word for word in shuffled(dice, every_word) if len(word) == length)
