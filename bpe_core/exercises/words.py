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


class WordList:
    """The words that exercises draw from."""

    def family(self, dice: random.Random) -> list[str]:
        return shuffled(dice, _FAMILIES)[0].split()

    def count(self, dice: random.Random, word: str, level: int) -> int:
        return 2 + below(dice, 3 * level)

    def corpus(self, dice: random.Random, level: int, spare: int = 0) -> tuple[Words, list[str]]:
        """A few words with counts, and their relatives that were left out: `spare` or more."""
        relatives = shuffled(dice, self.family(dice))
        size = min(2 + level, len(relatives) - spare)
        words = {tuple(word): self.count(dice, word, level) for word in relatives[:size]}
        return words, relatives[size:]

    def every_word(self) -> list[str]:
        return " ".join(_FAMILIES).split()

    def word(self, dice: random.Random, length: int) -> str:
        return next(word for word in shuffled(dice, self.every_word()) if len(word) == length)
