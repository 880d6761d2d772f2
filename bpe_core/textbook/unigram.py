"""Unigram: start with too many pieces, and keep removing the one that is missed least.

Each piece has a probability. The probability of a cut is the product of its pieces'
probabilities. We keep their logarithms, called scores, so that we can add instead of multiply.

>>> words = count_words("play play plays playing sing sing singing going")
>>> scores = train(words, vocab_size=14)
>>> vocabulary = make_vocabulary(scores)
>>> vocabulary
['[UNK]', 'a', 'g', 'i', 'ing', 'l', 'n', 'o', 'p', 's', 'y', '▁', '▁play', '▁sing']

The corpus never had the word "sings", but it had the parts:

>>> encode("▁sings", scores)
['▁sing', 's']
>>> encode_text("playing sings", scores)
[12, 4, 13, 9]
>>> decode([12, 4, 13, 9], vocabulary)
'playing sings'

Give this file only a few short words. The comments that begin "The fast trainer" say where that
one takes a short cut, or does something else.
"""

import math
from collections import Counter

Cut = list[str]  # one way to write a word in pieces, such as ["▁play", "ing"]
Scores = dict[str, float]  # the logarithm of each piece's probability

START = "▁"  # marks the start of a word, so that decoding knows where the spaces were
UNKNOWN = "[UNK]"  # stands for characters that the corpus did not have
LONGEST_PIECE = 16  # characters
TINY = 1e-300  # used in place of zero, which has no logarithm


def count_words(text: str) -> dict[str, int]:
    """Training needs only the different words, and how often each one occurs."""
    return Counter(START + word for word in text.split())


def count_seeds(words: dict[str, int]) -> dict[str, float]:
    """The first pieces are all the characters, and the longer substrings that repeat."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for start in range(len(word)):
            last_end = min(start + LONGEST_PIECE, len(word))
            for end in range(start + 1, last_end + 1):
                counts[word[start:end]] += count
    # The fast trainer keeps at most 200,000 of the longer ones, by count × length.
    return {piece: count for piece, count in counts.items() if len(piece) == 1 or count > 1}


def score(cut: Cut, scores: Scores) -> float:
    """The logarithm of a cut's probability. An unknown character is very unlikely."""
    return sum(scores.get(piece, math.log(TINY)) for piece in cut)


def encode(word: str, scores: Scores) -> Cut:
    """Find the most probable cut of a word. This is the Viterbi algorithm."""
    best: list[Cut] = [[]]  # best[n] is the best cut of the first n characters
    for end in range(1, len(word) + 1):
        # Try each piece that ends here, after the best cut of all that comes before it.
        cuts = []
        for start in range(end):
            piece = word[start:end]
            if piece in scores or len(piece) == 1:
                cuts.append([*best[start], piece])
        best.append(max(cuts, key=lambda cut: score(cut, scores)))
    return best[-1]


def all_cuts(word: str, scores: Scores) -> list[Cut]:
    """Every way to cut a word: each possible first piece, with every cut of the rest."""
    if not word:
        return [[]]
    firsts = [piece for piece in scores if word.startswith(piece)]
    return [[first, *rest] for first in firsts for rest in all_cuts(word[len(first) :], scores)]


def expected_counts(words: dict[str, int], scores: Scores) -> dict[str, float]:
    """The E step of EM (expectation-maximisation): how often is each piece used?"""
    used = dict.fromkeys(scores, 0.0)
    for word, count in words.items():
        # We do not know which cut is right, so weigh each one against the best.
        # The fast trainer gets the same sums without listing the cuts, by forward-backward.
        cuts = all_cuts(word, scores)
        best = max(score(cut, scores) for cut in cuts)
        weights = [math.exp(score(cut, scores) - best) for cut in cuts]
        total = sum(weights)

        # Each cut gets its share of the word's count.
        for cut, weight in zip(cuts, weights, strict=True):
            for piece in cut:
                used[piece] += count * weight / total
    return used


def fit(counts: dict[str, float]) -> Scores:
    """The M step of EM: a piece's probability is its share of all the counts."""
    # The fast trainer can do this too. By default it takes about ½ off each count, as
    # SentencePiece does, so it may keep other pieces than this file does.
    total = sum(counts.values())
    return {piece: math.log(max(count, TINY) / total) for piece, count in counts.items()}


def loss(words: dict[str, int], scores: Scores) -> float:
    """How improbable the corpus is when each word takes its best cut. Lower is better."""
    return -sum(count * score(encode(word, scores), scores) for word, count in words.items())


def without(piece: str, scores: Scores) -> Scores:
    """The same scores, with one piece left out."""
    return {other: scores[other] for other in scores if other != piece}


def removal_costs(words: dict[str, int], scores: Scores) -> dict[str, float]:
    """How much would the loss rise without each piece? Single characters always stay."""
    # The fast trainer does this for up to 150 seeds from a few short words. With more, it
    # estimates the costs, and removes a quarter of the pieces or more in each round.
    now = loss(words, scores)
    longer = [piece for piece in scores if len(piece) > 1]
    return {piece: loss(words, without(piece, scores)) - now for piece in longer}


def train(words: dict[str, int], vocab_size: int) -> Scores:
    """Shrink the seeds to `vocab_size` tokens, counting [UNK]."""
    scores = fit(count_seeds(words))
    while True:
        # Better counts give better scores, and better scores give better counts.
        for _ in range(2):
            scores = fit(expected_counts(words, scores))

        # Stop when the vocabulary is small enough, or when only characters are left.
        costs = removal_costs(words, scores)
        if len(make_vocabulary(scores)) <= vocab_size or not costs:
            return scores

        # Remove the piece that costs least. If several tie, remove the least probable.
        cheapest = min(costs, key=lambda piece: (round(costs[piece], 9), scores[piece]))
        scores = without(cheapest, scores)


def make_vocabulary(scores: Scores) -> list[str]:
    """A token's id is its place in this list."""
    # The fast trainer lists the longer pieces by their cost, so its ids differ. It also rounds
    # the final scores, and raises any that are below -50.
    return [UNKNOWN, *sorted(scores)]


def encode_text(text: str, scores: Scores) -> list[int]:
    """Cut each word into pieces, and look up their ids."""
    tokens: list[str] = []
    for word in text.split():
        for piece in encode(START + word, scores):
            if piece in scores:
                tokens.append(piece)
            elif tokens[-1] != UNKNOWN:  # unknown characters in a row share one [UNK]
                tokens.append(UNKNOWN)
    vocabulary = make_vocabulary(scores)
    return [vocabulary.index(token) for token in tokens]


def decode(ids: list[int], vocabulary: list[str]) -> str:
    """Join the pieces, and put a space where a word starts."""
    joined = "".join(vocabulary[id] for id in ids)
    return joined.replace(START, " ").strip()
