"""Downloading the current tokenizer."""

from collections.abc import Callable

import streamlit as st

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.formats.exports import EXPORTS, library_json
from bpe_ui.elements import downloads, tables
from bpe_ui.elements.messages import aside, explained
from bpe_ui.render.chips import Chips
from bpe_ui.render.csv_file import Columns
from bpe_ui.session import params
from bpe_ui.session.bound import widgets

FORMATS = {name: row.title for name, row in EXPORTS.items()}


def token_columns(tokenizer: Tokenizer, ids: list[int] | range) -> Columns:
    chips = Chips.of(tokenizer)
    labels = {id: chips.label(id) for id in set(ids)}
    return {
        "Id": ids,
        "Token": [labels[id] for id in ids],
        "Spelling in files": [tokenizer.spell(id) for id in ids],
        "Bytes": [" ".join(f"0x{byte:02X}" for byte in tokenizer.tokens[id].content) for id in ids],
    }


def panel(
    tokenizer: Tokenizer,
    ids: list[int],
    history: Callable[[], Columns] | None,
    *,
    specials: bool = True,
) -> None:
    """With `specials=False`, the lines read special tokens as plain text, as `ids` did."""
    with explained():
        if isinstance(tokenizer, WordTokenizer):
            chosen = widgets.switch("Format", params.FORMAT, FORMATS)
            export = EXPORTS[chosen].export(tokenizer.saved())
        else:
            export = library_json(tokenizer.to_json())
        with st.container(horizontal=True):
            for name, content in export.files.items():
                downloads.button(f"Download {name}", name, content.encode, type="primary")
        st.code(export.lines(specials=specials), wrap_lines=True)
        if not specials and any(token.kind == "special" for token in tokenizer.tokens):
            aside("These lines read special tokens as plain text, as this page does now.")
        if export.note:
            aside(export.note)
    with st.container(horizontal=True, gap="medium"):
        tables.download("tokens", lambda: token_columns(tokenizer, ids), "This text's tokens (CSV)")
        tables.download(
            "vocabulary",
            lambda: token_columns(tokenizer, range(tokenizer.vocab_size)),
            "Vocabulary (CSV)",
        )
        if history:
            tables.download("merge-history", history, "Merge history (CSV)")
