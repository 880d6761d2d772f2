"""The steps of a run, to download for a handout."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bpe_core.merging.run import MergeRun
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.compute import cached
from bpe_ui.elements import downloads, save_menu
from bpe_ui.render.csv_file import Columns, to_csv
from bpe_ui.render.results import handout
from bpe_ui.render.table_files import to_latex, to_markdown

LONG = 300  # steps; a longer table is made in a worker


def offer(run: MergeRun | UnigramRun, key: object, corpus_title: str) -> None:
    columns = handout.rounds if isinstance(run, UnigramRun) else handout.merges
    title = f"{run.algorithm} on {corpus_title}"
    formats: dict[str, tuple[str, Callable[[Columns], str | bytes]]] = {
        "CSV": ("csv", to_csv),
        "Markdown": ("md", to_markdown),
        "LaTeX": ("tex", partial(to_latex, title=title)),
    }

    def make(write: Callable[[Columns], str | bytes]) -> str | bytes:
        is_long = run.last_step > LONG
        return write(
            cached.compute("Making the table…", ("handout", key), columns, run, heavy=is_long)
        )

    def buttons() -> None:
        with st.container(horizontal=True, gap="xsmall"):
            for label, (ending, write) in formats.items():
                downloads.button(label, f"steps.{ending}", partial(make, write))

    save_menu.offer("The steps as a table, for a handout", buttons)
