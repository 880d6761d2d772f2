"""The guided tour, and its reference tabs."""

from pathlib import Path

from bpe_core.display.markup import table
from bpe_ui.lessons import tour
from bpe_ui.lessons.tour import navigation, page
from bpe_ui.lessons.tour.reference import entries, refutations
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import params
from bpe_ui.widgets import controls, presenting, toolbar
from bpe_ui.widgets.messages import draw

toolbar.show_without_corpus("Tokenizers in twenty minutes")
navigation.mount()


def misconceptions() -> None:
    draw(
        RESULTS.remember("myths", lambda: table(["Often said", "In fact"], refutations(), "prose"))
    )


def reference(heading: str) -> None:
    text = (Path(tour.__file__).parent / "reference.md").read_text(encoding="utf-8")
    presenting.stage().container(key="reference").markdown(
        text.split(f"# {heading}\n")[1].split("\n# ")[0]
    )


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
