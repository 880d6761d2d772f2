"""Downloading what was trained: the tokenizer, or its steps as a walkthrough or a handout."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.tokenizer_files.exports import EXPORTS, library_json
from bpe_core.tokenizer_files.folders import settings_for
from bpe_core.tokenizer_files.sources import SETTINGS
from bpe_ui.drawing import handouts
from bpe_ui.drawing.table_documents import to_latex, to_markdown
from bpe_ui.drawing.table_files import Columns, to_csv
from bpe_ui.player import walkthrough
from bpe_ui.server import waiting
from bpe_ui.state import params
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls, downloads, player
from bpe_ui.widgets.messages import aside, explained

FORMATS = {name: row.title for name, row in EXPORTS.items()}
MAX_QUICK_STEPS = 300  # a longer table is made in a worker


def token_columns(tokenizer: Tokenizer, ids: list[int] | range) -> Columns:
    chips = Chips.of(tokenizer)
    labels = {id: chips.label(id) for id in set(ids)}
    return {
        "Id": ids,
        "Token": [labels[id] for id in ids],
        "Spelling in files": [tokenizer.spell(id) for id in ids],
        "Bytes": [" ".join(f"0x{byte:02X}" for byte in tokenizer.tokens[id].content) for id in ids],
    }


def export_panel(
    tokenizer: Tokenizer,
    ids: list[int],
    history: Callable[[], Columns] | None,
    *,
    specials: bool = True,
) -> None:
    """With `specials=False`, the example code reads special tokens as plain text, like `ids`."""
    with explained():
        settings = {}
        if isinstance(tokenizer, WordTokenizer):
            chosen = controls.switch("Format", params.FORMAT, FORMATS)
            export = EXPORTS[chosen].export(tokenizer)
            if chosen == "hugging-face":
                settings[SETTINGS] = settings_for(tokenizer.pipeline.specials).decode()
        else:
            export = library_json(tokenizer.to_json())
        with st.container(horizontal=True):
            for name, content in (export.files | settings).items():
                downloads.button(f"Download {name}", name, content.encode, type="primary")
        st.code(export.lines(specials=specials), wrap_lines=True)
        if not specials and any(token.kind == "special" for token in tokenizer.tokens):
            aside("These lines read special tokens as plain text, as this page does now.")
        if export.note:
            aside(export.note, " For AutoTokenizer, put both files in one folder." * bool(settings))
    with st.container(horizontal=True, gap="medium"):
        downloads.csv_button(
            "tokens", lambda: token_columns(tokenizer, ids), "This text's tokens (CSV)"
        )
        downloads.csv_button(
            "vocabulary",
            lambda: token_columns(tokenizer, range(tokenizer.vocab_size)),
            "Vocabulary (CSV)",
        )
        if history:
            downloads.csv_button("merge-history", history, "Merge history (CSV)")


def offer_steps(run: MergeRun | UnigramRun, key: object, current: Settings, step: int) -> None:
    """Add the walkthrough and the handout to the Save tab."""
    title = f"{run.algorithm} on {current.sample.title}"
    player.offer_walkthrough(walkthrough.timeline_of(run, key), title, step, current.text)

    columns = handouts.round_handout if isinstance(run, UnigramRun) else handouts.merge_handout
    formats: dict[str, tuple[str, Callable[[Columns], str | bytes]]] = {
        "CSV": ("csv", to_csv),
        "Markdown": ("md", to_markdown),
        "LaTeX": ("tex", partial(to_latex, title=title)),
    }

    def make(write: Callable[[Columns], str | bytes]) -> str | bytes:
        is_long = run.last_step > MAX_QUICK_STEPS
        return write(
            waiting.compute("Making the table…", ("handout", key), columns, run, heavy=is_long)
        )

    def buttons() -> None:
        with st.container(horizontal=True, gap="xsmall"):
            for label, (ending, write) in formats.items():
                downloads.button(label, f"steps.{ending}", partial(make, write))

    downloads.add_to_save_menu("The steps as a table, for a handout", buttons)
