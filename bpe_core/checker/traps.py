"""Small texts on which a wrong trainer is likely to show itself. They are the same every time."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

RANDOM_TRAPS = 30
ALPHABETS = ("ab", "abc", "aé€b", "abAB1.'s", "aéèb日本")
GAPS = (" ",) * 6 + ("\n", "  ", "\n\n", " \n ", "\t")
# Every pair of this sentence has the same count, so one word cut in two changes their order.
BALANCED = " abcdefghijk lmnopqrstu"
# Likewise for a cut at a line end: xy is to occur just once less than the pair of line ends.
PARAGRAPH = "xy ab\n\n\n"
LONG = (300, 5_000, 70_000, 1_100_000)  # characters: past the usual sizes of a read
# Splits and normalisers differ on digits, capitals, accents, a ligature and a wide space.
SIGNS = "12345 12345 I'LL it's (ab (ab.\n\n e\u0301e\u0301 ﬁﬁ a\u2003b a_b "
EOT = "<|endoftext|>"
TRAP_CORPUS_SIZE = 500  # a vocabulary size for the trap corpus, under CS336's convention


class Trap(NamedTuple):
    kind: str
    text: str
    share: float = 1.0  # of the merges that the text has, how many are asked for


def traps(specials: Sequence[str], longest: int) -> Iterator[Trap]:
    """Short ones first, since a short failure is quick to shrink."""
    fixed = {
        "overlaps": ["aaa", "abab", "aaaaa aaaa aaa", "ababab abab ba", "abcabc abcb bcab"],
        "ties": ["ab cd", "cd ab", "ab abc abd ac", "aab ab ab aac", "aé éa èa aè", "a€ a日 za"],
        "repeated words": ["ab ab ab cd", "abc abc abc bc bd bd", "ba ba bab bab bab aba"],
        "runs of whitespace": ["ab  ab   ab\n\nab \n ab\t\tab ", "  ab ab\n\n\n"],
        "special tokens": [
            text.replace("|", special)
            for special in specials
            for text in ("ab|ab", "|ab cd", "ab cd|", "ab||ba ab", "ab |\n ba| |ab")
        ],
        "parts of special tokens": [f"ab {each[:-1]} {each[1:]} ab" for each in specials],
        "other scripts and signs": [SIGNS],
    }
    for kind, texts in fixed.items():
        yield from (Trap(kind, text) for text in texts)
    for number in range(RANDOM_TRAPS):
        text = _random_text(random.Random(number), ALPHABETS[number % len(ALPHABETS)], specials)
        stops_early = number % 3 == 2
        yield Trap("stopping early", text, 0.5) if stops_early else Trap("random words", text)
    for size in filter(longest.__ge__, LONG):
        yield Trap("long texts", BALANCED * (size // len(BALANCED)) + " v")
        yield Trap("long texts", PARAGRAPH * (size // len(PARAGRAPH)) + "z\n\n\nz")
        for document in [BALANCED + special for special in specials[:1]]:
            yield Trap("long texts", document * (size // len(document)) + " v")


def _random_text(
    generator: random.Random, alphabet: str, specials: Sequence[str], most: int = 40
) -> str:
    def word() -> str:
        return "".join(generator.choices(alphabet, k=generator.randint(1, 7)))

    common = [word() for _ in range(4)]
    parts = []
    for _ in range(generator.randint(5, most)):
        parts.append(generator.choice(common) if generator.random() < 0.4 else word())
        parts.append(generator.choice([*GAPS, *specials, *specials]))
    return "".join(parts)


def trap_corpus(specials: Sequence[str] = (EOT,)) -> str:
    """All kinds of trap in one text, for code that we cannot call."""
    generator = random.Random(0)
    texts = [_random_text(generator, alphabet, specials, 60) for alphabet in ALPHABETS * 4]
    edges = "".join(f" {each[:-1]} {each[1:]}\n\n{each}  ab \n{each}" for each in specials)
    texts[:4] = [text + SIGNS + edges for text in texts[:4]]
    texts.insert(10, BALANCED * 42)  # so long that every usual way of chunking changes a merge
    return "".join(texts)
