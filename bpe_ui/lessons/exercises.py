"""Exercises made from a seed and marked by the algorithms themselves.

A seed must always give the same exercise. So this file calls only `rng.random()`: Python does
not promise that `choice`, `shuffle` and the others stay the same in every version.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise

from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.display.chips import isolated
from bpe_core.display.markup import plain_decimal
from bpe_core.errors import InputError
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_core.textbook import Pair, Word, bpe, wordpiece
from bpe_ui.lessons.marking import Exercise, TokenRow, WorkingLine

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

_CORPUS = "A tokenizer is learning from these words. Each one is already cut into tokens."
_COUNTS_IGNORED = "You counted each word once. A word counts as often as it occurs."
MAX_TRIES = 100  # exercises of one kind that are drawn for a sheet, at most
LEVELS = (1, 2, 3)


# The random words that exercises are made of.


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


# Exercises on training: count a pair, find BPE's next merge, and work out WordPiece's score.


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


# Exercises on encoding: encode a word with BPE, and with Unigram.


def segment_a_word(rng: random.Random, level: int, source: WordList) -> Exercise:
    # Look for a word that some merge changes and, from level 2, that longest match gets wrong.
    for _ in range(source.tries):
        words, unseen = source.corpus(rng, 3, spare=1)
        merges = bpe.train(words, 1 + 2 * level)
        word = source.word_to_cut(rng, unseen, merges)
        answer = bpe.encode(tuple(word), merges)
        learned = [left + right for left, right in merges]
        greedy = _longest_match(word, [*word, *learned])
        is_changed = len(answer) < len(word)
        if is_changed and (level == 1 or greedy != answer):
            break

    # The word before any merge, and after each one.
    states = [bpe.encode(tuple(word), merges[:rank]) for rank in range(len(merges) + 1)]
    mistakes = dict.fromkeys(states, "You stopped early: a later merge still applies.")
    mistakes[greedy] = (
        "You took the longest match, as WordPiece does. BPE replays its merges in order."
    )
    return Exercise(
        kind="segment",
        given=[(f"{rank}.", " + ".join(pair)) for rank, pair in enumerate(merges, 1)],
        heading="BPE has learned these merges, in this order. Each joins two tokens into one.",
        question=f"How does BPE cut the word “{isolated(word)}”?",
        method=(
            "Start with one token for each letter. Go through the merges in order. Wherever a"
            " merge's two tokens stand side by side, join them."
        ),
        hint="Type the tokens with spaces between them.",
        answers=[" ".join(answer)],
        working=_replay(states, merges),
        mistakes={" ".join(wrong): mistake for wrong, mistake in mistakes.items()},
    )


def best_path(rng: random.Random, level: int, source: WordList) -> Exercise:
    word = source.word(rng, 3 + level)
    percent = _random_pieces(rng, word, level)
    paths = _paths(word, percent)

    # Exact fractions, so that paths which tie are all right.
    probability = {
        path: math.prod(Fraction(percent[piece], 100) for piece in path) for path in paths
    }
    highest = max(probability.values())
    best = [path for path in paths if probability[path] == highest]

    shown = {piece: f"{percent[piece] / 100:.2f}" for piece in percent}
    working: list[WorkingLine] = []
    for path in paths[:5]:
        product = " × ".join(shown[piece] for piece in path)
        total = plain_decimal(float(probability[path]))
        result = f"{product} = {total}" if path[1:] else product
        working.append((TokenRow(path), f" has probability {result}"))

    fewest = min(map(len, paths))
    shortest = [path for path in paths if len(path) == fewest]
    greedy = _longest_match(word, list(percent))
    mistakes = dict.fromkeys(shortest, "The fewest pieces do not always win. Compare the products.")
    mistakes[greedy] = "You took the longest match. Unigram compares whole ways to cut the word."
    return Exercise(
        kind="path",
        given=list(shown.items()),
        heading="A Unigram tokenizer knows these pieces. Each has a probability.",
        question=f"Which cut of “{isolated(word)}” is the most probable?",
        method=(
            "List the ways to cut the word into these pieces. For each way, multiply the"
            " probabilities of its pieces. The largest product wins."
        ),
        hint="Type the pieces with spaces between them.",
        answers=[" ".join(path) for path in best],
        working=working,
        mistakes={" ".join(wrong): mistake for wrong, mistake in mistakes.items()},
    )


def _longest_match(word: str, pieces: list[str]) -> Word:
    """WordPiece's tokens, if each piece may both start a word and continue one."""
    marked = [wordpiece.CONTINUES + piece for piece in pieces]
    tokens = wordpiece.encode(word, pieces + marked)
    return tuple(token.removeprefix(wordpiece.CONTINUES) for token in tokens)


def _replay(states: list[Word], merges: list[Pair]) -> list[WorkingLine]:
    """A line for each merge that changes the word."""
    lines: list[WorkingLine] = [("Start from ", TokenRow(states[0]))]
    for rank, (before, after) in enumerate(pairwise(states), 1):
        if before != after:
            pair = TokenRow(merges[rank - 1], is_pair=True)
            lines.append((f"Merge {rank} joins ", pair, " and gives ", TokenRow(after)))
    return [*lines, ("No other merge applies.",)]


def _random_pieces(rng: random.Random, word: str, level: int) -> dict[str, int]:
    """The word's letters and a few of its substrings, each with a probability in percent."""
    letters = list(dict.fromkeys(word))
    substrings = [word[at : at + size] for size in (2, 3) for at in range(len(word) - size + 1)]
    distinct = list(dict.fromkeys(substrings))
    longer = shuffled(rng, distinct)[: 2 + level]
    percent = {letter: 1 + below(rng, 12) for letter in letters}
    return percent | {piece: 1 + below(rng, 6) for piece in longer}


def _paths(word: str, percent: dict[str, int]) -> list[Word]:
    """The word's segmentations, most probable first."""
    pieces = list(percent)
    tokens = [Token(piece.encode()) for piece in pieces]
    scores = [math.log(percent[piece] / 100) for piece in pieces]
    ranked = UnigramTokenizer(Pipeline(), tokens, scores).n_best(word, 32)
    return [tuple(pieces[edge.id] for edge in path) for _, path in ranked]


KINDS: dict[str, Callable[[random.Random, int, WordList], Exercise]] = {
    "count": count_a_pair,
    "merge": next_merge,
    "segment": segment_a_word,
    "score": score_a_pair,
    "path": best_path,
}


def exercise(
    kind: str, level: int, seed: int, number: int, words: WordList | None = None
) -> Exercise:
    """The same arguments give the same exercise on every machine."""
    rng = random.Random(f"{kind} {level} {seed} {number}")
    return KINDS[kind](rng, level, words or WordList())


def for_a_sheet(
    kinds: Sequence[str], questions: int, level: int, seed: int, words: WordList | None = None
) -> list[Exercise]:
    """The questions are shared out among the kinds, and those of one kind stand together."""
    if not kinds:
        raise InputError("A worksheet needs a kind of exercise. Choose at least one.")
    tasks: list[Exercise] = []
    for place, kind in enumerate(kinds):
        wanted = len(range(place, questions, len(kinds)))
        drawn = (exercise(kind, level, seed, number, words) for number in range(1, MAX_TRIES))
        tasks += islice(_without_repeats(drawn), wanted)
    if len(tasks) < questions:
        raise InputError(
            f"These words give only {len(tasks)} different questions of the {questions} asked for. "
            "Add words, leave out their counts, or ask for fewer questions."
        )
    return tasks


def _without_repeats(tasks: Iterable[Exercise]) -> Iterator[Exercise]:
    """The same rows in another order are the same exercise."""
    seen = set()
    for task in tasks:
        if (asked := (task.question, frozenset(task.given))) not in seen:
            seen.add(asked)
            yield task
