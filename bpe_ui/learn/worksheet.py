"""Exercises as HTML: on the page, on a printable sheet, and in its answer key."""

from markupsafe import Markup

from bpe_core.exercises import KINDS, Exercise, exercise
from bpe_core.text.token import Token
from bpe_ui.paths import web_file
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, document, h, joined, table

EACH = 2  # exercises of each kind on a sheet


def given(task: Exercise) -> Markup:
    chips = Chips([])

    def drawn(text: str) -> Child:
        pieces = text.split()
        if not pieces[-1][-1].isalpha():
            return text
        return h(
            "div.chips",
            (
                " + "
                if p == "+"
                else chips.chip(Token(p.removeprefix("##").encode(), p.startswith("##")))
                for p in pieces
            ),
        )

    return joined(
        h("p.aside", task.heading),
        table([], ([drawn(cell) for cell in row] for row in task.given), "given"),
    )


def working(task: Exercise) -> Markup:
    return joined(
        h("p", h("b", "Answer: "), ", or ".join(task.answers)),
        h("ul", (h("li", line) for line in task.working)),
    )


def sheet(level: int, seed: int, *, key: bool) -> str:
    tasks = [exercise(kind, level, seed, number) for kind in KINDS for number in range(1, EACH + 1)]
    sections = (
        h(
            "section.exercise",
            h("h2", f"{number}. {task.question}"),
            working(task) if key else [given(task), h("p.blank", "Answer: " + "_" * 40)],
        )
        for number, task in enumerate(tasks, 1)
    )
    title = f"Tokenizers: {'answer key' if key else 'worksheet'} (level {level}, seed {seed})"
    return document(
        title, web_file("tokens.css") + web_file("standalone.css"), h("div.lab", sections)
    )
