"""The guided tour, and its reference tabs."""

from bpe_core.display.markup import table
from bpe_ui.lessons.tour import navigation, page
from bpe_ui.lessons.tour.myths import refutations
from bpe_ui.lessons.tour.reference import SECTIONS, entries
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params
from bpe_ui.widgets import controls, presenting, toolbar
from bpe_ui.widgets.messages import draw

toolbar.show_without_corpus("Tokenizers in twenty minutes")
navigation.mount()


def misconceptions() -> None:
    head = "Often said", "In fact"
    draw(RESULTS.remember("myths", lambda: table(head, refutations().items(), "prose")))


def reference(heading: str) -> None:
    presenting.stage().container(key="reference").markdown(SECTIONS[heading])


controls.tabs(
    params.LEARN_TAB,
    {
        "tour": ("The tour", page.show),
        "myths": ("Often said, and wrong", misconceptions),
        "formulas": ("Formulas", lambda: reference("Formulas")),
        "glossary": ("Glossary", lambda: draw(entries())),
        "history": ("History", lambda: reference("History")),
    },
)
