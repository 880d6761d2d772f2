"""Exercises made from a seed and marked by the algorithms themselves."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import regex

from bpe_core import textbook
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.wordpiece.encoder import WordPieceTokenizer

LEVELS = (1, 2, 3)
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

Words = dict[textbook.Word, int]


@dataclass(frozen=True)
class Exercise:
    kind: str
    given: list[tuple[str, str]]  # (label, value)
    heading: str  # what the given rows are
    question: str
    hint: str  # the form of an answer
    answers: list[str]  # any one is right
    working: list[str]
    slips: dict[str, str]  # wrong answers, each with the mistake that leads to it

    def mark(self, answer: str) -> tuple[bool | None, str]:
        """Whether the answer is right (None if it cannot be read), and a remark."""
        read = _number if self.kind in ("count", "score") else _pieces
        if (given := read(answer)) is None:
            return None, f"That answer cannot be read. {self.hint}"

        if isinstance(given, list) and self.kind == "merge" and len(given) != 2:
            return None, f"A pair is two tokens. {self.hint}"
        word = self.answers[0].replace(" ", "")
        if isinstance(given, list) and self.kind != "merge" and "".join(given) != word:
            return None, f"Those pieces do not spell “{word}”. {self.hint}"

        def same(expected: str) -> bool:
            value = read(expected)
            if (
                isinstance(value, Fraction)
                and isinstance(given, Fraction)
                and regex.search("[.,]", answer)
            ):
                return abs(given - value) <= value / 200  # a decimal, to about three figures
            return given == value

        if any(map(same, self.answers)):
            return True, (
                f"Any of these is right: {', '.join(self.answers)}." if self.answers[1:] else ""
            )
        return False, next((slip for wrong, slip in self.slips.items() if same(wrong)), "")


def _number(answer: str) -> Fraction | None:
    text = "".join(answer.split()).replace(",", ".")
    if match := regex.fullmatch(r"([0-9]{1,9})/\(([0-9]{1,9})[×x*]([0-9]{1,9})\)", text):
        text = f"{match[1]}/{int(match[2]) * int(match[3])}"
    if regex.fullmatch(r"[0-9]{1,9}(/0*[1-9][0-9]{0,17})?|[0-9]{0,9}\.[0-9]{1,20}", text):
        return Fraction(text)
    return None


def _pieces(answer: str) -> list[str] | None:
    return regex.findall(r"\pL+", answer.lower()) or None


def _shuffled(dice: random.Random, items: list[str]) -> list[str]:
    """Only random() is promised to stay the same across Python versions, and a seed must."""
    return sorted(items, key=lambda _: dice.random())


def _corpus(dice: random.Random, level: int) -> tuple[Words, list[str]]:
    """A few words with counts, and their relatives that were left out."""
    family = _shuffled(dice, _shuffled(dice, _FAMILIES)[0].split())
    size = 2 + level
    return {tuple(word): 2 + int(dice.random() * 3 * level) for word in family[:size]}, family[
        size:
    ]


def _merged(words: Words, steps: int) -> Words:
    merges = textbook.train(words, steps)
    return {textbook.encode(word, merges): count for word, count in words.items()}


def _table(words: Words) -> list[tuple[str, str]]:
    return [(" ".join(word), f"× {count}") for word, count in words.items()]


def _pair_sum(words: Words, pair: textbook.Pair) -> str:
    found = [(word, list(pairwise(word)).count(pair), count) for word, count in words.items()]
    terms = [
        f"{f'{times} × ' * (times > 1)}{n} ({''.join(word).replace('##', '')})"
        for word, times, n in found
        if times
    ]
    return f"{' + '.join(pair)}: {' + '.join(terms)} = {textbook.count_pairs(words)[pair]}"


def _common_pair(dice: random.Random, words: Words) -> textbook.Pair:
    spread = textbook.count_pairs(dict.fromkeys(words, 1))
    return max(spread, key=lambda pair: min(spread[pair], 2) + dice.random())


_CORPUS = "The corpus, as it is cut now, with how often each word occurs"
_COUNTS_IGNORED = "You counted each word once. A word counts as often as it occurs."


def count_a_pair(dice: random.Random, level: int) -> Exercise:
    words = _merged(_corpus(dice, level)[0], level - 1)
    pair = _common_pair(dice, words)
    in_text = sum("".join(word).count("".join(pair)) * count for word, count in words.items())
    slips = {
        str(in_text): "You counted the letters, also where one is already part of another token.",
        str(
            sum(n for word, n in words.items() if pair in pairwise(word))
        ): "A word holds the pair twice.",
        str(textbook.count_pairs(dict.fromkeys(words, 1))[pair]): _COUNTS_IGNORED,
    }
    question = f"How often does the pair {' + '.join(pair)} occur?"
    answers = [str(textbook.count_pairs(words)[pair])]
    return Exercise(
        "count",
        _table(words),
        _CORPUS,
        question,
        "Type a whole number.",
        answers,
        [_pair_sum(words, pair)],
        slips,
    )


def next_merge(dice: random.Random, level: int) -> Exercise:
    words = _merged(_corpus(dice, level)[0], level - 1)
    counts, spread = textbook.count_pairs(words), textbook.count_pairs(dict.fromkeys(words, 1))
    best = [pair for pair in counts if counts[pair] == max(counts.values())]
    return Exercise(
        "merge",
        _table(words),
        _CORPUS,
        "Which pair does BPE merge next? If several tie, give any one.",
        "Type the two tokens with a space between them.",
        [" ".join(pair) for pair in best],
        [_pair_sum(words, pair) for pair, _ in counts.most_common(len(best) + 3)],
        {" ".join(p): _COUNTS_IGNORED for p in spread if spread[p] == max(spread.values()) > 1},
    )


def _longest_match(word: str, pieces: list[str]) -> str:
    tokens = [Token(piece.encode(), continues) for piece in pieces for continues in (False, True)]
    tokenizer = WordPieceTokenizer(Pipeline(), [*tokens, Token(b"", kind="unknown")])
    return " ".join(tokenizer.tokens[id].content.decode() for id in tokenizer.cut(word))


def segment_a_word(dice: random.Random, level: int) -> Exercise:
    for _ in range(200):  # from level 2, look for a word on which longest match goes wrong
        words, unseen = _corpus(dice, 3)
        merges, word = textbook.train(words, 1 + 2 * level), max(unseen[:3], key=len)
        answer = " ".join(textbook.encode(tuple(word), merges))
        greedy = _longest_match(word, [*word, *map("".join, merges)])
        if answer.count(" ") < len(word) - 1 and (level == 1 or greedy != answer):
            break
    states = [textbook.encode(tuple(word), merges[:n]) for n in range(len(merges) + 1)]
    working = [
        f"Merge {n} ({' + '.join(merges[n - 1])}) gives {' '.join(after)}"
        for n, (before, after) in enumerate(pairwise(states), 1)
        if before != after
    ]
    return Exercise(
        "segment",
        [(f"{n}.", " + ".join(pair)) for n, pair in enumerate(merges, 1)],
        "The merges, in the order in which they were learned",
        f"How does BPE cut the word “{word}”?",
        "Type the tokens with spaces between them.",
        [answer],
        [f"Start from {' '.join(word)}", *working, "No other merge applies."],
        {" ".join(state): "You stopped early: a later merge still applies." for state in states}
        | {
            greedy: (
                "You took the longest match, as WordPiece does. BPE replays its merges in order."
            )
        },
    )


def score_a_pair(dice: random.Random, level: int) -> Exercise:
    plain, _ = _corpus(dice, level)
    words: Words = {(w[0], *(f"##{c}" for c in w[1:])): count for w, count in plain.items()}
    pair = _common_pair(dice, words)

    def counts(corpus: Words) -> tuple[int, int, int]:
        left, right = (sum(word.count(token) * n for word, n in corpus.items()) for token in pair)
        return textbook.count_pairs(corpus)[pair], left, right

    both, left, right = counts(words)
    once = counts(dict.fromkeys(words, 1))
    score = Fraction(both, left * right)
    return Exercise(
        "score",
        _table(words),
        _CORPUS,
        f"What is WordPiece's score for {' + '.join(pair)}, count(ab) / (count(a) × count(b))?",
        "Type a fraction, such as 1/20, or a decimal to three figures.",
        [str(score)],
        [
            _pair_sum(words, pair),
            f"{pair[0]} occurs {left} times, and {pair[1]} {right} times",
            f"{both} / ({left} × {right}) = {score}",
        ],
        {
            str(
                both
            ): "That is the pair's count, which is BPE's score. Divide by both parts' counts.",
            str(Fraction(both, left + right)): "You added the two counts. Multiply them.",
            str(Fraction(once[0], once[1] * once[2])): _COUNTS_IGNORED,
        },
    )


def best_path(dice: random.Random, level: int) -> Exercise:
    family = _shuffled(dice, " ".join(_FAMILIES).split())
    word = next(word for word in family if len(word) == 3 + level)
    longer = {word[i : i + n]: 0 for n in (2, 3) for i in range(len(word) - n + 1)}
    pieces = [*dict.fromkeys(word), *_shuffled(dice, list(longer))[: 2 + level]]
    percent = {piece: 1 + int(dice.random() * (12 if len(piece) == 1 else 6)) for piece in pieces}
    tokens = [Token(piece.encode()) for piece in pieces]
    tokenizer = UnigramTokenizer(Pipeline(), tokens, [math.log(p / 100) for p in percent.values()])
    paths = [[pieces[edge.id] for edge in path] for _, path in tokenizer.n_best(word, 32)]
    exact = {" ".join(p): math.prod(Fraction(percent[piece], 100) for piece in p) for p in paths}
    fewest = min(map(len, paths))
    return Exercise(
        "path",
        [(piece, f"{p / 100:.2f}") for piece, p in percent.items()],
        "Some of a Unigram vocabulary, with each piece's probability",
        f"Which segmentation of “{word}” is the most probable?",
        "Type the pieces with spaces between them.",
        [path for path, probability in exact.items() if probability == max(exact.values())],
        [
            f"{path}: {' × '.join(f'{percent[p] / 100:.2f}' for p in path.split())} ="
            f" {float(value):.3g}"
            for path, value in list(exact.items())[:5]
        ],
        {
            " ".join(p): "Few pieces are not enough: multiply their probabilities."
            for p in paths
            if len(p) == fewest
        }
        | {
            _longest_match(
                word, pieces
            ): "You took the longest match. Unigram compares whole paths."
        },
    )


KINDS: dict[str, Callable[[random.Random, int], Exercise]] = {
    "count": count_a_pair,
    "merge": next_merge,
    "segment": segment_a_word,
    "score": score_a_pair,
    "path": best_path,
}


def exercise(kind: str, level: int, seed: int, number: int) -> Exercise:
    """The same arguments give the same exercise on every machine."""
    return KINDS[kind](random.Random(f"{kind} {level} {seed} {number}"), level)
