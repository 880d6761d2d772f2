"""WordPiece: merge the pair whose parts are seldom apart, and cut words by longest match.

>>> words = count_words("hug hug hug hugs pug pun pun bun")
>>> vocabulary = train(words, vocab_size=11)
>>> vocabulary
['[UNK]', 'b', 'h', 'p', '##g', '##n', '##s', '##u', '##gs', 'hu', 'hugs']

The corpus never had the word "bugs", but it had the parts. It had no "m" at all:

>>> encode("bugs", vocabulary)
['b', '##u', '##gs']
>>> encode_text("hugs bugs hum", vocabulary)
[10, 1, 7, 8, 0]
>>> decode([10, 1, 7, 8, 0], vocabulary)
'hugs bugs [UNK]'

Google never published its trainer, so the score here is the one that courses usually teach. The
fast trainer calls it "ratio", and gives the same ids when it splits at whitespace. By default it
also makes each punctuation mark a word, as BERT does. This file would take a ## in your text
for its own marker.
"""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

Word = tuple[str, ...]  # a word as it is cut now, such as ("hu", "##g")
Pair = tuple[str, str]  # two tokens that stand side by side

CONTINUES = "##"  # marks a token that does not start a word
UNKNOWN = "[UNK]"  # stands for a whole word that cannot be cut
LONGEST_WORD = 100  # BERT does not try to cut a word with more characters than this


def spell(word: str) -> Word:
    """At first every character is a token: "hug" is ("h", "##u", "##g")."""
    rest = [CONTINUES + character for character in word[1:]]
    return (word[0], *rest)


def count_words(text: str) -> dict[Word, int]:
    """Training needs only the different words, and how often each one occurs."""
    return Counter(spell(word) for word in text.split())


def score_pairs(words: dict[Word, int]) -> dict[Pair, Fraction]:
    """Give each pair (a, b) the score count(ab) / (count(a) × count(b))."""
    tokens: Counter[str] = Counter()
    pairs: Counter[Pair] = Counter()
    for word, count in words.items():
        for token in word:
            tokens[token] += count
        for pair in pairwise(word):
            pairs[pair] += count

    # BPE would stop at the pair's count. Dividing favours parts that seldom occur apart.
    return {(a, b): Fraction(count, tokens[a] * tokens[b]) for (a, b), count in pairs.items()}


def join(left: str, right: str) -> str:
    """The marker in the middle goes: "h" and "##u" make "hu", and "##u" and "##g" make "##ug"."""
    return left + right.removeprefix(CONTINUES)


def merge(word: Word, pair: Pair) -> Word:
    """("h", "##u", "##g") with the pair ("h", "##u") becomes ("hu", "##g")."""
    merged: list[str] = []
    for token in word:
        if merged and (merged[-1], token) == pair:
            merged[-1] = join(*pair)
        else:
            merged.append(token)
    return tuple(merged)


def train(words: dict[Word, int], vocab_size: int) -> list[str]:
    """Grow a vocabulary to `vocab_size` tokens. A token's id is its place in the list."""
    # Begin with the alphabet. "u" and "##u" are different tokens.
    starting = {word[0] for word in words}
    continuing = {token for word in words for token in word[1:]}
    vocabulary = [UNKNOWN, *sorted(starting), *sorted(continuing)]

    while len(vocabulary) < vocab_size:
        # Score the pairs. There are none when every word has become one token.
        scores = score_pairs(words)
        if not scores:
            break

        # Find the best pair. A tie goes to the one that comes first in the corpus.
        best = max(scores, key=lambda pair: scores[pair])

        # Merge it in every word. Keep only the new token: encoding does not need the merge.
        words = {merge(word, best): count for word, count in words.items()}
        vocabulary.append(join(*best))
    return vocabulary


def encode(word: str, vocabulary: list[str]) -> list[str]:
    """Cut a new word: take the longest token that fits, and go on from where it ends."""
    if len(word) > LONGEST_WORD:
        return [UNKNOWN]
    tokens: list[str] = []
    start = 0
    while start < len(word):
        # Every token but the first needs the marker.
        marker = CONTINUES if start > 0 else ""

        # Try all the rest of the word, then one character less, and so on.
        end = len(word)
        while end > start and marker + word[start:end] not in vocabulary:
            end -= 1

        # If not even one character fits, the whole word is unknown.
        if end == start:
            return [UNKNOWN]
        tokens.append(marker + word[start:end])
        start = end
    return tokens


def encode_text(text: str, vocabulary: list[str]) -> list[int]:
    """Cut each word into tokens, and look up their ids."""
    tokens = [token for word in text.split() for token in encode(word, vocabulary)]
    return [vocabulary.index(token) for token in tokens]


def decode(ids: list[int], vocabulary: list[str]) -> str:
    """Put a space between the tokens, except before those that continue a word."""
    spaced = " ".join(vocabulary[id] for id in ids)
    return spaced.replace(" " + CONTINUES, "")
