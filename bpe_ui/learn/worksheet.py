"""Exercises as HTML: on the page, on a printable sheet, and in its answer key."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from bpe_core.exercises import Cut, Exercise, Line
from bpe_core.text.token import Token
from bpe_ui.paths import tokens_css, web_file
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, document, h, joined, table

_EXAMPLE = Cut(("to", "k", "en"))

Pen = Callable[[Cut], Markup]  # how tokens are drawn


def as_chips(cut: Cut) -> Markup:
    tokens = [Token(t.removeprefix("##").encode(), t.startswith("##")) for t in cut.tokens]
    chips = Chips(tokens)
    return chips.pair((0, 1)) if cut.is_pair else h("span.tokens", map(chips.chip, tokens))


def as_print(cut: Cut) -> Markup:
    """With bars, which outlast a photocopier and which a student can write too."""
    return h("span.printed", str(cut))


def given(task: Exercise, pen: Pen = as_chips) -> Markup:
    head: list[str]
    rows: list[list[Child]]
    if task.kind == "segment":
        head = ["Merge", "The tokens it joins"]
        rows = [[rank, pen(Cut(tuple(pair.split(" + ")), True))] for rank, pair in task.given]
    elif task.kind == "path":
        pieces = (h("div", h("dt", pen(Cut((piece,)))), h("dd", p)) for piece, p in task.given)
        return joined(h("p", task.heading), h("dl.pieces", pieces))
    else:
        head = ["Word, as tokens", "It occurs"]
        rows = [
            [pen(Cut(tuple(word.split()))), f"{count.removeprefix('× ')} times"]
            for word, count in task.given
        ]
    return joined(h("p", task.heading), table(head, rows, "given"))


def method(task: Exercise, *, is_open: bool) -> Markup:
    summary = h("summary", "How do I work it out?")
    return h("details.method", summary, h("p", task.method), open="" if is_open else None)


def working(task: Exercise, pen: Pen = as_chips) -> Markup:
    def answer(text: str) -> Child:
        if task.kind in ("count", "score"):
            return h("b", text)
        return pen(Cut(tuple(text.split()), is_pair=task.kind == "merge"))

    def step(line: Line) -> Markup:
        return h("li", (pen(part) if isinstance(part, Cut) else part for part in line))

    answers = Markup(" or ").join(joined(answer(text)) for text in task.answers)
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
    sections = (section(number, task) for number, task in enumerate(tasks, 1))
    about = f"level {level}" if seed is None else f"level {level}, seed {seed}"
    title = f"Tokenizers: {'answer key' if key else 'worksheet'} ({about})"
    styles = tokens_css() + web_file("standalone.css")
    return document(title, styles, h("div.lab", legend, sections))
