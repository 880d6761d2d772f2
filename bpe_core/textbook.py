"""Byte Pair Encoding, as plainly as it can be written. It recounts everything at every step."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

Word = tuple[str, ...]  # ("l", "o", "w", "</w>")
Pair = tuple[str, str]


def count_pairs(words: dict[Word, int]) -> Counter[Pair]:
    """{("l", "o", "w"): 5} has ("l", "o") five times and ("o", "w") five times."""
    pairs: Counter[Pair] = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    return pairs


def merge(word: Word, pair: Pair) -> Word:
    """("l", "o", "w") with the pair ("l", "o") becomes ("lo", "w")."""
    merged: list[str] = []
    for token in word:
        if merged and (merged[-1], token) == pair:
            merged[-1] += token
        else:
            merged.append(token)
    return tuple(merged)


def train(
    words: dict[Word, int], steps: int, choose: Callable[[list[Pair]], Pair] = lambda tied: tied[0]
) -> list[Pair]:
    """Merge the most frequent pair, `steps` times. A tie goes to the pair seen first."""
    merges: list[Pair] = []
    while len(merges) < steps and (pairs := count_pairs(words)):
        most = max(pairs.values())
        best = choose([pair for pair, count in pairs.items() if count == most])
        words = {merge(word, best): count for word, count in words.items()}
        merges.append(best)
    return merges


def encode(word: Word, merges: list[Pair]) -> Word:
    """Cut a new word by replaying the merges in the order in which they were learned."""
    for pair in merges:
        word = merge(word, pair)
    return word
