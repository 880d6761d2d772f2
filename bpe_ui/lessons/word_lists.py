"""The words that exercises are made of: ours, or a lecturer's own.

A seed must always give the same exercise. So only `rng.random()` is called: Python does not
promise that `choice`, `shuffle` and the others stay the same in every version.
"""

import random
import unicodedata
from itertools import pairwise

import regex

from bpe_core.display.chips import isolated
from bpe_core.errors import InputError
from bpe_core.textbook import Pair, Word, bpe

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


def below(rng: random.Random, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(rng.random() * limit)


def shuffled(rng: random.Random, items: list[str]) -> list[str]:
    return sorted(items, key=lambda _: rng.random())


class WordList:
    """The words that exercises draw from."""

    tries = 200  # draws in the search for a word that is instructive to cut

    def family(self, rng: random.Random) -> list[str]:
        return shuffled(rng, _FAMILIES)[0].split()

    def count(self, rng: random.Random, word: str, level: int) -> int:
        return 2 + below(rng, 3 * level)

    def corpus(self, rng: random.Random, level: int, spare: int = 0) -> tuple[Words, list[str]]:
        """A few words of one family with counts, and at least `spare` of its unused words."""
        relatives = shuffled(rng, self.family(rng))
        size = self.corpus_size(rng, 2 + level, len(relatives) - spare)
        words = {tuple(word): self.count(rng, word, level) for word in relatives[:size]}
        return words, relatives[size:]

    def corpus_size(self, rng: random.Random, wanted: int, most: int) -> int:
        return min(wanted, most)

    def word_to_cut(self, rng: random.Random, unseen: list[str], merges: list[Pair]) -> str:
        return max(unseen[:3], key=len)

    def every_word(self) -> list[str]:
        return " ".join(_FAMILIES).split()

    def word(self, rng: random.Random, length: int) -> str:
        return next(word for word in shuffled(rng, self.every_word()) if len(word) == length)


MIN_WORDS, MAX_WORDS = 3, 200
MAX_LETTERS = 12  # a longer word is too much work by hand
FAMILY_SIZE = 8  # words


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
            elif regex.fullmatch(rf"[\pL\pM]{{2,{MAX_LETTERS}}}", item):
                word = item
                self.counts.setdefault(word, 0)
            else:
                raise InputError(
                    f"“{isolated(item[:30])}” cannot be in an exercise. Give words of 2 to"
                    f" {MAX_LETTERS} letters. After a word you may put its count, from 1 to 999."
                )
            if len(self.counts) > MAX_WORDS:
                raise InputError(f"The list has more than {MAX_WORDS} words. Use a part of it.")
        if len(self.counts) < MIN_WORDS:
            raise InputError(f"Exercises need at least {MIN_WORDS} different words. Add some more.")
        # A long search of a short list would always end at the same exercise.
        self.tries = len(self.counts)

    def family(self, rng: random.Random) -> list[str]:
        """A word, and those that share the most pairs with it."""
        words = shuffled(rng, self.every_word())
        pairs = set(pairwise(words[0]))
        words.sort(key=lambda word: -len(pairs.intersection(pairwise(word))))
        return words[:FAMILY_SIZE]

    def count(self, rng: random.Random, word: str, level: int) -> int:
        return self.counts[word] or super().count(rng, word, level)

    def corpus_size(self, rng: random.Random, wanted: int, most: int) -> int:
        """Where each exercise would have the whole list, some leave a word out."""
        size = min(wanted, most)
        return size - below(rng, 2) if size == len(self.counts) else size

    def word_to_cut(self, rng: random.Random, unseen: list[str], merges: list[Pair]) -> str:
        """A word that some merge changes: an unseen one, or else any of the list."""
        candidates = [*sorted(unseen, key=len, reverse=True), *shuffled(rng, self.every_word())]
        return next(word for word in candidates if bpe.encode(tuple(word), merges) != tuple(word))

    def every_word(self) -> list[str]:
        return list(self.counts)

    def word(self, rng: random.Random, length: int) -> str:
        """One of about that length."""
        return min(shuffled(rng, self.every_word()), key=lambda word: abs(len(word) - length) // 2)
