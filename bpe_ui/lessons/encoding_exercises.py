"""Exercises on encoding: encode a word with BPE, and with Unigram."""

import math
import random
from fractions import Fraction
from itertools import pairwise

from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.display.chips import isolated
from bpe_core.display.markup import plain_decimal
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_core.textbook import Pair, Word, bpe, wordpiece
from bpe_ui.lessons.marking import Exercise, TokenRow, WorkingLine
from bpe_ui.lessons.word_lists import WordList, below, shuffled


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
