"""Worksheets: a lecturer's own words, and exercises as HTML to show or print."""

import random
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

import regex
from markupsafe import Markup

from bpe_core.display.chips import Chips, isolated
from bpe_core.display.markup import Child, document, h, joined, table
from bpe_core.errors import InputError
from bpe_core.text.token import Token
from bpe_core.textbook import Pair, bpe
from bpe_ui.frontend import tokens_css, web_file
from bpe_ui.lessons.exercises import WordList, below, shuffled
from bpe_ui.lessons.marking import Exercise, TokenRow, WorkingLine

MIN_WORDS, MAX_WORDS = 3, 200
MAX_LETTERS = 12  # a longer word is too much work by hand
FAMILY_SIZE = 8  # words
_EXAMPLE = TokenRow(("to", "k", "en"))

DrawTokens = Callable[[TokenRow], Markup]


class OwnWords(WordList):
    """Words with spaces, commas or line ends between them. A number after a word is its count."""

    def __init__(self, text: str) -> None:
        self.counts: dict[str, int] = {}  # 0 where the exercise is to make one up
        word = ""
        for item in regex.findall(
            r"""[^\s,;:="'{}\[\]()×、，]+""", unicodedata.normalize("NFC", text).lower()
        ):
            if word and regex.fullmatch("[1-9][0-9]{0,2}", item):
                self.counts[word] += int(item)
                word = ""
            elif regex.fullmatch(rf"[\pL\pM]{{2,{MAX_LETTERS}}}", item):
                word = item
                self.counts.setdefault(word, 0)
            else:
                raise InputError(
                    f"“{isolated(item[:30])}” cannot be in an exercise. Give words of 2 to"
                    f" {MAX_LETTERS} letters. After a word you may put its count, from 1 to 999."
                )
            if len(self.counts) > MAX_WORDS:
                raise InputError(f"The list has more than {MAX_WORDS} words. Use a part of it.")
        if len(self.counts) < MIN_WORDS:
            raise InputError(f"Exercises need at least {MIN_WORDS} different words. Add some more.")
        # A long search of a short list would always end at the same exercise.
        self.tries = len(self.counts)

    def family(self, rng: random.Random) -> list[str]:
        """A word, and those that share the most pairs with it."""
        words = shuffled(rng, self.every_word())
        pairs = set(pairwise(words[0]))
        words.sort(key=lambda word: -len(pairs.intersection(pairwise(word))))
        return words[:FAMILY_SIZE]

    def count(self, rng: random.Random, word: str, level: int) -> int:
        return self.counts[word] or super().count(rng, word, level)

    def corpus_size(self, rng: random.Random, wanted: int, most: int) -> int:
        """Where each exercise would have the whole list, some leave a word out."""
        size = min(wanted, most)
        return size - below(rng, 2) if size == len(self.counts) else size

    def word_to_cut(self, rng: random.Random, unseen: list[str], merges: list[Pair]) -> str:
        """A word that some merge changes: an unseen one, or else any of the list."""
        candidates = [*sorted(unseen, key=len, reverse=True), *shuffled(rng, self.every_word())]
        return next(word for word in candidates if bpe.encode(tuple(word), merges) != tuple(word))

    def every_word(self) -> list[str]:
        return list(self.counts)

    def word(self, rng: random.Random, length: int) -> str:
        """One of about that length."""
        return min(shuffled(rng, self.every_word()), key=lambda word: abs(len(word) - length) // 2)


# Exercises as HTML: on the page, on a printable sheet, and in its answer key.


def as_chips(row: TokenRow) -> Markup:
    tokens = [Token(t.removeprefix("##").encode(), t.startswith("##")) for t in row.tokens]
    chips = Chips(tokens)
    return chips.pair((0, 1)) if row.is_pair else h("span.tokens", map(chips.chip, tokens))


def as_print(row: TokenRow) -> Markup:
    """Bars between tokens, in place of colours: they survive a photocopier."""
    return h("span.printed", str(row))


def given(task: Exercise, draw_tokens: DrawTokens = as_chips) -> Markup:
    rows: list[list[Child]]
    if task.kind == "segment":
        head = ["Merge", "The tokens it joins"]
        rows = [
            [rank, draw_tokens(TokenRow(tuple(pair.split(" + ")), True))]
            for rank, pair in task.given
        ]
    elif task.kind == "path":
        pieces = (
            h("div", h("dt", draw_tokens(TokenRow((piece,)))), h("dd", p))
            for piece, p in task.given
        )
        return joined(h("p", task.heading), h("dl.pieces", pieces))
    else:
        head = ["Word, as tokens", "It occurs"]
        rows = [
            [draw_tokens(TokenRow(tuple(word.split()))), f"{count.removeprefix('× ')} times"]
            for word, count in task.given
        ]
    return joined(h("p", task.heading), table(head, rows, "given"))


def method(task: Exercise, *, is_open: bool) -> Markup:
    summary = h("summary", "How do I work it out?")
    return h("details.method", summary, h("p", task.method), open="" if is_open else None)


def working(task: Exercise, draw_tokens: DrawTokens = as_chips) -> Markup:
    def answer(text: str) -> Markup:
        if task.wants_a_number:
            return h("b", text)
        return draw_tokens(TokenRow(tuple(text.split()), is_pair=task.kind == "merge"))

    def step(line: WorkingLine) -> Markup:
        return h("li", (draw_tokens(part) if isinstance(part, TokenRow) else part for part in line))

    answers = Markup(" or ").join(map(answer, task.answers))
    return h("div.working", h("p", h("b", "Answer: "), answers), h("ul", map(step, task.working)))


def sheet(tasks: Sequence[Exercise], level: int, seed: int | None, *, key: bool) -> str:
    """Homework has no `seed`, since that would lead a student to the key."""

    def section(number: int, task: Exercise) -> Markup:
        title = h("h2", f"{number}. {task.question}")
        if key:
            return h("section.exercise", title, working(task, as_print))
        is_first_of_its_kind = number == 1 or tasks[number - 2].kind != task.kind
        reminder = h("p.aside", task.method) if is_first_of_its_kind else None
        blank = h("p.blank", "Answer: " + "_" * 30)
        return h("section.exercise", title, given(task, as_print), reminder, blank)

    legend = h("p", "A bar shows where one token ends and the next starts: ", as_print(_EXAMPLE))
    name = None if key else h("p.name", "Name: " + "_" * 30)
    sections = (section(number, task) for number, task in enumerate(tasks, 1))
    about = f"level {level}" if seed is None else f"level {level}, seed {seed}"
    title = f"Tokenizers: {'answer key' if key else 'worksheet'} ({about})"
    styles = tokens_css() + web_file("standalone.css")
    return document(title, styles, h("div.lab", name, legend, sections))
