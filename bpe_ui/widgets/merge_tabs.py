"""The tabs below a player: merge history, vocabulary, merge trees and textbook code."""

import inspect
import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from types import ModuleType

import pandas as pd
import streamlit as st

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import vocabulary_parts
from bpe_core.algorithms.steps import token_counts, used_up
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, listed_text, plural
from bpe_core.metrics.vocabularies import search
from bpe_core.text.token import Pair
from bpe_ui.drawing import run_tables
from bpe_ui.player.merge_narration import ending, unlearned
from bpe_ui.server import waiting
from bpe_ui.server.shared import FRAMES, RESULTS
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, downloads
from bpe_ui.widgets.messages import aside, draw, finding, note

ROWS = 100  # merges on a page of the history
SHOWN = 400  # chips of a large vocabulary
LONG_HISTORY = 8_000  # merges; labelling more of them here would hold up other visitors


def warn_if_stopped_early(run: MergeRun, asked: int) -> None:
    if session.raw(params.MERGES) and run.last_step < asked:
        note(f"You asked for {plural(asked, 'merge')}. {ending(run, has_settings=True)}")


def history_table(run: MergeRun, key: object) -> pd.DataFrame:
    if run.last_step <= LONG_HISTORY:
        return pd.DataFrame(run_tables.history_columns(run, run.last_step))
    with waiting.progress_bar("Listing the merges…") as progress:
        call = run_tables.history_columns, run, run.last_step
        return pd.DataFrame(FRAMES.in_worker(("history", key), *call, progress=progress))


def _matching_ranks(run: MergeRun, key: object, query: str) -> Sequence[int]:
    """The ranks of the merges whose tokens, or whose labels, hold the query."""
    if not (query and run.last_step):
        return range(1, run.last_step + 1)
    table = RESULTS.remember(("history", key), lambda: history_table(run, key))
    in_pair = table["Pair"].str.contains(query, regex=False)
    in_token = table["New token"].str.contains(query, regex=False)
    by_content = table.index.isin([id - run.alphabet_size for id in search(run.tokens, query)])
    return table["Rank"][in_pair | in_token | by_content].tolist()


def history(run: MergeRun, key: object, last: int) -> None:
    """Of the merges up to `last`."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = controls.search(
            "Search the merges", params.SEARCH, placeholder="A token or a part of one"
        )
        ranks, page = _matching_ranks(run, key, query), 1
        ranks = ranks[: bisect_right(ranks, last)]
        if (pages := math.ceil(len(ranks) / ROWS)) > 1:
            label, within = f"Page, of {pages:,}", range(1, pages + 1)
            page = controls.number(label, params.HISTORY_PAGE, within=within, width=160)
    draw(run_tables.history_rows(run, ranks[(page - 1) * ROWS : page * ROWS]))
    with st.container(horizontal=True, vertical_alignment="center"):
        aside(
            f"{plural(len(ranks), 'merge')}. Click a row to see the corpus just after it.",
            " The later ones are hidden while you guess." * (last < run.last_step),
        )
        downloads.csv_button("merge-history", lambda: run_tables.history_columns(run, last))


def vocabulary_sentences(run: MergeRun, step: int, gone: int) -> str:
    parts = vocabulary_parts(run, step)
    learned = [f"{parts.learned:,} made by merging"] if step else []
    held = listed_text([plural(parts.symbols, "symbol"), *learned, *unlearned(parts)])
    size = plural(run.size_at(step), "token")
    sentence = f"After {plural(step, 'merge')} the vocabulary has {size}: {held}."
    if not gone:
        return sentence
    they, them = ("it no longer stands", "it") if gone == 1 else ("they no longer stand", "them")
    return (
        f"{sentence} The merging so far has used up {gone:,} of them (struck through): {they}"
        f" anywhere in the corpus, but new words may still need {them}."
    )


def vocabulary(run: MergeRun, step: int) -> None:
    chips, gone = Chips.of(run.tokenizer(step)), set(used_up(run, step))
    finding(vocabulary_sentences(run, step, len(gone)))
    first_special, size = run.alphabet_size + step, run.size_at(step)
    counts = token_counts(run, step).tolist()
    alphabet = "The alphabet, with [UNK]" if vocabulary_parts(run, step).unknown else "The alphabet"
    groups = {
        "Made by merges, newest first": range(first_special - 1, run.alphabet_size - 1, -1),
        alphabet: range(run.alphabet_size),
        "Special tokens": range(first_special, size),
    }

    def facts(id: int) -> str:
        return f"id {id}, count {counts[id]:,}" if id < first_special else f"id {id}"

    for title, ids in groups.items():
        if not ids:
            continue
        shown = [
            chips.chip(id, "gone" if id in gone else "", title=facts(id)) for id in ids[:SHOWN]
        ]
        more = f" … and {len(ids) - SHOWN:,} more" if len(ids) > SHOWN else ""
        draw(h("p.aside", title), h("div.chips", shown, more))
    downloads.csv_button(
        "vocabulary",
        lambda: {
            "Id": range(size),
            "Token": [chips.label(id) for id in range(size)],
            "Count": counts + [""] * (size - first_special),  # training counts no special token
            "Used up": [id in gone for id in range(size)],
        },
    )


def merge_tree(chips: Chips, parts: Callable[[int], tuple[Pair, int] | None], default: int) -> None:
    left, right = st.columns(2)
    with left:
        query = controls.search("Find a token, by its text or id", params.SEARCH)
    ids = range(len(chips.tokens))
    found = search(chips.tokens, query)[:200] if query else [default, *ids[:-200:-1]]
    if not found:
        return note("No token holds that text. Try a shorter part of it.")
    if session.raw(params.TOKEN) and not query:  # a link may name any token
        found.append(session.number(params.TOKEN, 0, ids))
    labels = {str(id): f"{chips.label(id)}   (id {id})" for id in found}
    with right:
        id = int(controls.select("Token", params.TOKEN, labels))
    draw(h("div.scroll.large", chips.tree(id, parts), tabindex=0, data_picture="The merge tree"))
    if parts(id):
        return aside("Each token was made from the two below it.")
    token = chips.tokens[id]
    if token.kind == "text" and len(token.content.decode(errors="surrogateescape")) > 1:
        return aside("No merge makes this token. It was put into the vocabulary in another way.")
    return aside("No merge made this token: it was there from the start.")


def panels(run: MergeRun, key: object, step: int) -> dict[str, controls.Panel]:
    last = step if session.flag(params.GUESS) else run.last_step
    default, tokens = run.alphabet_size + (step or last) - 1, run.tokens[: run.alphabet_size + last]
    return {
        "history": ("Merge history", lambda: history(run, key, last)),
        "vocabulary": ("Vocabulary", lambda: vocabulary(run, step)),
        "tree": (
            "Merge tree",
            lambda: merge_tree(Chips(tokens, run.pipeline), run.parts, default),
        ),
    }


def textbook_panel(module: ModuleType, caption: str) -> dict[str, controls.Panel]:
    def show() -> None:
        aside(caption)
        st.code(inspect.getsource(module), line_numbers=True)

    return {"code": ("Textbook code", show)}
