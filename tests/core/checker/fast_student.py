"""A fast trainer as a CS336 student writes it, with nothing from bpe_core, and bugs to plant."""

import heapq
import re
from collections import Counter, defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path

import regex

from tests.core.checker.students import GPT2

# Each bug, with the cause that it has.
BUGS = {
    "left": "stale-counts",
    "right": "stale-counts",
    "both": "stale-counts",
    "abab": "update-overlaps",
    "aaa": "update-overlaps",
    "stale entry": "stale-heap",
    "not pushed": "stale-heap",
    "frequency": "update-weights",
    "not indexed": "stale-index",
    "dropped from index": "stale-index",
    "first only": "once-per-word",
    "set of pairs": "once-per-word",
    "cut words": "chunks",
    "overwritten": "chunks",
    "negated": "ties",
    "decoded": "ties",
    "repr": "ties",
}


class Reversed:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value > other.value

    def __eq__(self, other):
        return self.value == other.value


def count_words(data, specials, bug):
    cuts = [len(data) // 4 * part for part in (1, 2, 3)]
    if bug != "cut words":
        cuts = [data.find(specials[0].encode(), cut) for cut in cuts] if specials else []
    cuts = [0, *sorted({cut for cut in cuts if cut > 0}), len(data)]
    words = {} if bug == "overwritten" else Counter()
    for start, stop in pairwise(cuts):
        text = data[start:stop].decode(errors="ignore")
        parts = re.split("|".join(map(re.escape, specials)), text) if specials else [text]
        words.update(Counter(word for part in parts for word in regex.findall(GPT2, part)))
    return words


def train_bpe(path, vocab_size, specials, bug=None):
    counted = count_words(Path(path).read_bytes(), specials, bug)
    words = [[bytes([byte]) for byte in word.encode()] for word in counted]
    frequencies = list(counted.values())
    counts, index, heap, merges = Counter(), defaultdict(set), [], []

    def push(pair):
        order = Reversed(pair)
        if bug == "negated":
            order = [[-byte for byte in half] for half in pair]
        elif bug == "decoded":
            order = Reversed([half.decode(errors="replace") for half in pair])
        elif bug == "repr":
            order = Reversed(repr(pair))
        heapq.heappush(heap, (-counts[pair], order, pair))

    for number, word in enumerate(words):
        for pair in set(pairwise(word)) if bug == "set of pairs" else pairwise(word):
            counts[pair] += frequencies[number]
            index[pair].add(number)
    for pair in counts:
        push(pair)

    while heap and len(merges) < vocab_size - 256 - len(specials) + (bug == "one more"):
        negated, _, best = heapq.heappop(heap)
        if counts[best] <= 0 or (counts[best] != -negated and bug != "stale entry"):
            continue
        merges.append(best)
        changes = Counter()
        for number in index.pop(best, ()):
            old = words[number]
            words[number], updates = merge_word(old, best, bug)
            for pair, by in updates:
                changes[pair] += by * (1 if bug == "frequency" else frequencies[number])
                if by < 0 and bug == "dropped from index":
                    index[pair].discard(number)
            for pair in pairwise(words[number]) if bug != "not indexed" else ():
                if b"".join(best) in pair:
                    index[pair].add(number)
        counts.update(changes)
        counts[best] = 0
        for pair, by in changes.items():
            if by > 0 or (by < 0 and bug != "not pushed"):
                push(pair)
    tokens = [bytes([byte]) for byte in range(256)] + [name.encode() for name in specials]
    return dict(enumerate([*tokens, *map(b"".join, merges)])), merges


def merge_word(old, best, bug):
    (a, b), new = best, b"".join(best)
    word, updates, place = [], [], 0

    def update(before, after):
        if before:
            updates.extend([((before, new), 1), ((before, a), -(bug not in ("left", "both")))])
        if after:
            updates.extend([((new, after), 1), ((b, after), -(bug not in ("right", "both")))])

    padded = [None, *old, None]
    while place < len(old):
        if tuple(old[place : place + 2]) == best and not (
            bug == "first only" and len(word) < place
        ):
            before = padded[place] if bug == "abab" or not word else word[-1]
            update(before, padded[place + 3])
            word.append(new)
            place += 2
        else:
            word.append(old[place])
            place += 1
    if bug == "aaa":
        updates.clear()
        for place, pair in enumerate(pairwise(old)):
            if pair == best:
                update(padded[place], padded[place + 3])
    if bug == "set of pairs":
        updates = [(p, -1) for p in set(pairwise(old))] + [(p, 1) for p in set(pairwise(word))]
    return word, updates


def with_bug(bug):
    return partial(train_bpe, bug=bug)
