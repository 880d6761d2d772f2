"""Exercises on training: count a pair, find BPE's next merge, and work out WordPiece's score."""

import random
from fractions import Fraction
from itertools import pairwise

from bpe_core.display.chips import isolated
from bpe_core.textbook import Pair, bpe, wordpiece
from bpe_ui.lessons.marking import Exercise, TokenRow, WorkingLine
from bpe_ui.lessons.word_lists import WordList, Words

_CORPUS = "A tokenizer is learning from these words. Each one is already cut into tokens."
_COUNTS_IGNORED = "You counted each word once. A word counts as often as it occurs."


def count_a_pair(rng: random.Random, level: int, source: WordList) -> Exercise:
    words = _partly_merged(rng, level, source)
    pair = _common_pair(rng, words)
    answer = bpe.count_pairs(words)[pair]

    # Three ways to count it wrongly.
    letters = "".join(pair)
    as_letters = sum("".join(word).count(letters) * count for word, count in words.items())
    once_in_a_word = sum(count for word, count in words.items() if pair in pairwise(word))
    without_counts = bpe.count_pairs(_each_once(words))[pair]
    mistakes = {
        as_letters: "You counted the letters, also where one is already part of another token.",
        once_in_a_word: "One word holds the pair twice. Count it both times.",
        without_counts: _COUNTS_IGNORED,
    }
    return Exercise(
        kind="count",
        given=_word_rows(words),
        heading=_CORPUS,
        question=f"How often does the pair {TokenRow(pair, is_pair=True)} occur?",
        method=(
            "A pair is two tokens side by side, in that order. Each time you find it in a word, add"
            " the number of times that the word occurs."
        ),
        hint="Type a whole number.",
        answers=[str(answer)],
        working=[_pair_sum(words, pair)],
        mistakes={str(wrong): mistake for wrong, mistake in mistakes.items()},
    )


def next_merge(rng: random.Random, level: int, source: WordList) -> Exercise:
    words = _partly_merged(rng, level, source)
    counts = bpe.count_pairs(words)
    best = _most_frequent(counts)
    best_and_next = [pair for pair, _ in counts.most_common(len(best) + 3)]

    # The pairs that would win if each word counted once, unless no pair repeats at all.
    without_counts = bpe.count_pairs(_each_once(words))
    tempting = [pair for pair in _most_frequent(without_counts) if without_counts[pair] > 1]
    return Exercise(
        kind="merge",
        given=_word_rows(words),
        heading=_CORPUS,
        question="Which pair does BPE merge next? If several tie, give any one.",
        method=(
            "Count each pair of tokens that stand side by side. A word counts as many times as it"
            " occurs. BPE merges (joins) the pair with the highest count."
        ),
        hint="Type the two tokens with a space between them.",
        answers=[" ".join(pair) for pair in best],
        working=[_pair_sum(words, pair) for pair in best_and_next],
        mistakes={" ".join(pair): _COUNTS_IGNORED for pair in tempting},
    )


def score_a_pair(rng: random.Random, level: int, source: WordList) -> Exercise:
    plain, _ = source.corpus(rng, level)
    words = {wordpiece.spell("".join(word)): count for word, count in plain.items()}
    pair = _common_pair(rng, words)
    both = bpe.count_pairs(words)[pair]
    left, right = (_count_token(words, token) for token in pair)
    score = Fraction(both, left * right)

    # Three ways to work it out wrongly.
    undivided = Fraction(both)
    added = Fraction(both, left + right)
    without_counts = wordpiece.score_pairs(_each_once(words))[pair]
    mistakes = {
        undivided: "That is the pair's count, which is BPE's score. Divide by both parts' counts.",
        added: "You added the two counts. Multiply them.",
        without_counts: _COUNTS_IGNORED,
    }
    formula = "pair count ÷ (count of the left part × count of the right part)"
    return Exercise(
        kind="score",
        given=_word_rows(words),
        heading=f"{_CORPUS} ## marks a token that does not start its word.",
        question=f"What is WordPiece's score for {TokenRow(pair, is_pair=True)}? It is {formula}.",
        method=(
            "The pair count is how often the two stand side by side, in this order. A word"
            " counts as many times as it occurs. A token with ## is not the same as one without."
        ),
        hint="Type a fraction, such as 1/20, or a decimal with three figures (0.0500).",
        answers=[str(score)],
        working=[
            _pair_sum(words, pair),
            (
                TokenRow(pair[:1]),
                f" occurs {left} times, and ",
                TokenRow(pair[1:]),
                f" {right} times.",
            ),
            (f"The score is {both} / ({left} × {right}) = {score}.",),
        ],
        mistakes={str(wrong): mistake for wrong, mistake in mistakes.items()},
    )


def _partly_merged(rng: random.Random, level: int, source: WordList) -> Words:
    """A corpus in which BPE has made one merge for each level after the first."""
    words, _ = source.corpus(rng, level)
    merges = bpe.train(words, level)[:-1]  # so a pair is left, even in very short words
    return {bpe.encode(word, merges): count for word, count in words.items()}


def _each_once(words: Words) -> Words:
    return dict.fromkeys(words, 1)


def _count_token(words: Words, token: str) -> int:
    return sum(word.count(token) * count for word, count in words.items())


def _most_frequent(counts: dict[Pair, int]) -> list[Pair]:
    most = max(counts.values())
    return [pair for pair, count in counts.items() if count == most]


def _common_pair(rng: random.Random, words: Words) -> Pair:
    """A random pair, from those that stand in two places or more if there are any."""
    places = bpe.count_pairs(_each_once(words))
    return max(places, key=lambda pair: min(places[pair], 2) + rng.random())


def _word_rows(words: Words) -> list[tuple[str, str]]:
    return [(" ".join(word), f"× {count}") for word, count in words.items()]


def _pair_sum(words: Words, pair: Pair) -> WorkingLine:
    """A count and its parts: `a + n occurs 10 times: 2 × 3 in “banana”, 4 in “band”`."""
    terms = []
    for word, count in words.items():
        times = list(pairwise(word)).count(pair)
        spelled = "".join(word).replace(wordpiece.CONTINUES, "")
        if times == 1:
            terms.append(f"{count} in “{isolated(spelled)}”")
        elif times > 1:
            terms.append(f"{times} × {count} in “{isolated(spelled)}”")
    total = bpe.count_pairs(words)[pair]
    return TokenRow(pair, is_pair=True), f" occurs {total} times: {', '.join(terms)}."
