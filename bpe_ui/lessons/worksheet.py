"""Exercises as HTML: on the page, on a printable sheet, and in its answer key."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, document, h, joined, table
from bpe_core.text.token import Token
from bpe_ui.frontend import tokens_css, web_file
from bpe_ui.lessons.marking import Exercise, TokenRow, WorkingLine

_EXAMPLE = TokenRow(("to", "k", "en"))

DrawTokens = Callable[[TokenRow], Markup]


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
