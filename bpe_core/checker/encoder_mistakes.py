"""The usual mistakes of an encoder, each as a way to encode."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise, takewhile

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.checker.mistakes import SPLIT_WORDING, Mistake
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

LONG_WORD = 500  # symbols; merging a longer one in a wrong order would take too long
EncodeWord = Callable[[str], list[int]]
Encoded = Iterator[tuple[str, list[Token]]]  # each word or special token, with its tokens


def special_token(name: str) -> Token:
    return Token(name.encode(), kind="special")


def encoded_words(
    tokenizer: BPETokenizer, pipeline: Pipeline, text: str, encode_word: EncodeWord
) -> Encoded:
    known: dict[str, list[Token]] = {}
    for segment, is_special in pipeline.segments(text):
        if is_special:
            yield segment, [special_token(segment)]
            continue
        for word in pipeline.words(segment):
            if word not in known:
                known[word] = [tokenizer.tokens[id] for id in encode_word(word)]
            yield word, known[word]


def encoder_mistakes(tokenizer: BPETokenizer, text: str) -> Iterator[tuple[Mistake, Encoded]]:
    """Each with what it makes of the text, which is worked out only as it is compared."""
    right = tokenizer.pipeline

    def encoded(pipeline: Pipeline, encode_word: EncodeWord = tokenizer.encode_word) -> Encoded:
        return encoded_words(tokenizer, pipeline, text, encode_word)

    by_rank = (
        "Of all the pairs in the word, merge the one that comes first in your list of merges."
        " Repeat that until no pair is in the list."
    )
    longest = Mistake(
        "longest-match", "it takes the longest token that fits, and replays no merges", by_rank
    )
    unsplit = replace(right, split="none", pattern="")
    for pipeline in [right] if right.drops_whitespace else [right, unsplit]:
        yield longest, encoded(pipeline, longest_match(tokenizer))
    for does, choose in _ORDERS.items():
        merge = partial(_merge_in_order, tokenizer, choose)
        yield Mistake("merge-order", does, by_rank), encoded(right, merge)

    cure = (
        "First split the text at the special tokens, escaped and longest first, and keep them:"
        ' `re.split("(" + "|".join(map(re.escape, sorted(specials, key=len, reverse=True))) + ")",'
        " text)`. Give each its one id."
    )
    if right.specials:
        does = "special tokens are encoded as ordinary text"
        yield Mistake("specials", does, cure), encoded(replace(right, specials=()))
        kept = ((word, tokens) for word, tokens in encoded(right) if word not in right.specials)
        yield Mistake("specials", "special tokens are dropped", cure), kept
        shortest = tuple(
            a for a in right.specials if not any(a != b and a.startswith(b) for b in right.specials)
        )
        does = "a short special token is matched before a longer one that starts with it"
        yield Mistake("specials", does, cure), encoded(replace(right, specials=shortest))

    cure = "Split the text into words exactly as in training, and merge inside each word."
    for split, (does, _) in SPLIT_WORDING.items():
        if does and split != right.split:
            boundary = "none" if right.boundary == "space" else right.boundary
            other = replace(right, split=split, pattern="", boundary=boundary)
            yield Mistake("split", f"the text {does}", cure), encoded(other)


def longest_match(tokenizer: BPETokenizer) -> EncodeWord:
    longest = max(len(token.content) for token in tokenizer.tokens) + 1
    starts = {t.content[:end] for t in tokenizer.tokens for end in range(len(t.content) + 1)}

    def encode(word: str) -> list[int]:
        symbols = [tokenizer.tokens[id] for id in tokenizer.alphabet.symbols(word)]
        ids, start = [], 0
        while start < len(symbols):
            joined = accumulate(symbols[start : start + longest], Token.join)
            possible = enumerate(takewhile(lambda token: token.content in starts, joined), 1)
            length, token = [each for each in possible if each[1] in tokenizer.ids][-1]
            ids.append(tokenizer.ids[token])
            start += length
        return ids

    return encode


# Each chooses among the pairs that could be merged, given as (place, rank) from the left, and
# knows the place of the merge before.
Choose = Callable[[list[tuple[int, int]], int], tuple[int, int] | None]
_ORDERS: dict[str, Choose] = {
    "it merges the leftmost pair that it can, whatever its rank": lambda pairs, _: pairs[0],
    "it goes through the word from the left again and again, and merges what it meets": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] > last), pairs[0])
    ),
    "it goes through the word from the left once, and merges what it meets": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] >= last), None)
    ),
    "it goes through the word once, and never merges a new token again": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] > last), None)
    ),
    "it makes the last merge of the list first": lambda pairs, _: max(pairs, key=lambda p: p[1]),
}


def _merge_in_order(tokenizer: BPETokenizer, choose: Choose, word: str) -> list[int]:
    ids, place, ranks = tokenizer.alphabet.symbols(word), -1, tokenizer.ranks
    if len(ids) > LONG_WORD:
        return tokenizer.merged(ids)
    while pairs := [(at, ranks[pair]) for at, pair in enumerate(pairwise(ids)) if pair in ranks]:
        if not (chosen := choose(pairs, place)):
            break
        place, rank = chosen
        ids[place : place + 2] = [tokenizer.made[rank]]
    return ids
