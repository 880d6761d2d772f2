"""A lecturer's own words, for exercises."""

import random
import unicodedata
from itertools import pairwise

import regex

from bpe_core.errors import InputError
from bpe_core.exercises.words import WordList, shuffled

FEWEST, MOST = 3, 200  # words
LONGEST = 12  # letters; a longer word is too much work by hand
FAMILY = 8  # words


class OwnWords(WordList):
    """Words with spaces, commas or line ends between them. A number after a word is its count."""

    def __init__(self, text: str) -> None:
        self.counts: dict[str, int] = {}  # 0 where the exercise is to make one up
        word = ""
        for item in regex.findall(
            r"""[^\s,;:="'{}\[\]()×、，]+""", unicodedata.normalize("NFC", text).lower()
        ):
            if word and regex.fullmatch("[1-9][0-9]{0,2}", item):
                self.counts[word] += int(item)
                word = ""
            elif regex.fullmatch(rf"[\pL\pM]{{2,{LONGEST}}}", item):
                word = item
                self.counts.setdefault(word, 0)
            else:
                raise InputError(
                    f"“{item[:30]}” cannot be in an exercise. Give words of 2 to {LONGEST} "
                    "letters. "
                    "After a word you may put its count, from 1 to 999."
                )
            if len(self.counts) > MOST:
                raise InputError(f"The list has more than {MOST} words. Use a part of it.")
        if len(self.counts) < FEWEST:
            raise InputError(f"Exercises need at least {FEWEST} different words. Add some more.")

    def family(self, dice: random.Random) -> list[str]:
        """A word, and those that share the most pairs with it."""
        words = shuffled(dice, self.every_word())
        pairs = set(pairwise(words[0]))
        return sorted(words, key=lambda word: -len(pairs.intersection(pairwise(word))))[:FAMILY]

    def count(self, dice: random.Random, word: str, level: int) -> int:
        return self.counts[word] or super().count(dice, word, level)

    def every_word(self) -> list[str]:
        return list(self.counts)

    def word(self, dice: random.Random, length: int) -> str:
        """One of about that length."""
        return min(shuffled(dice, self.every_word()), key=lambda word: abs(len(word) - length) // 2)
