"""A closer look at one of the chosen models."""

from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic

import streamlit as st

from bpe_core import InputError
from bpe_core.analysis.vocabularies import script_shares, search
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw
from bpe_ui.panels import explain, merge_tabs
from bpe_ui.panels.workings.real_files import compare_ids
from bpe_ui.player import mount
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.reels.history import HistoryReel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.results.model_card import model_card
from bpe_ui.session import models, params, visits
from bpe_ui.session.bound import widgets

Loaded = Mapping[str, Tokenizer]
RANKING = "Which suits my corpus?"
TABS_KEY = "models-tab"  # as widgets.tabs names it


def cards(loaded: Loaded, text: str) -> None:
    drawn = (model_card(models.title(name), model, text) for name, model in loaded.items())
    draw(h("div.cards", drawn))


def inspected(loaded: Loaded, options: list[str], missing: str) -> tuple[str, Tokenizer]:
    if not options:
        raise InputError(missing)
    name = widgets.select(
        "Model", params.INSPECT, {name: models.title(name) for name in options}, width=320
    )
    return name, loaded[name]


def with_merges(loaded: Loaded) -> tuple[str, Tokenizer, BPETokenizer]:
    # A large model's replica takes seconds to build, so only the chosen one is asked for it.
    options = [name for name, model in loaded.items() if model.algorithm == "BPE"]
    name, model = inspected(loaded, options, "This needs a BPE model. Add GPT-2 above.")
    if not isinstance(model.replica, BPETokenizer):
        raise InputError("BPE Lab cannot read this model's merges. Choose another model.")
    return name, model, model.replica


def origin(replica: BPETokenizer) -> str:
    """Where a list of merges comes from."""
    if not replica.listed_merges:
        return "These are the model's real merges, in the order in which it learned them."
    return (
        f"This file lists {replica.listed_merges:,} merges, and several of them make the same"
        " token, so the list is no history. BPE Lab encoded each token to find the merge that"
        f" really makes it. These are those {len(replica.pairs):,}, in the file's order."
    )


def history(loaded: Loaded, text: str) -> None:
    name, model, replica = with_merges(loaded)
    if not replica.pairs:
        raise InputError("This model has no merges to replay. Choose another model.")
    mount.play(HistoryReel(replica, models.key(name)), text, start=min(300, len(replica.pairs)))
    shown = text[:OWN_TEXT]
    compare_ids(model, shown)
    aside(origin(replica), " The file keeps no counts.")
    if replica.takes_whole_words:
        words = dict.fromkeys(word.content.decode() for word in replica.uncut(shown))
        unreached = [
            id
            for word in words
            if (id := replica.whole(word)) is not None
            and replica.merged(replica.alphabet.symbols(word)) != [id]
        ]
        aside(
            "The player uses the merges alone. The model itself takes a word whole if it is in the"
            " vocabulary. ",
            [
                "So it also gives these, which the merges do not reach: ",
                Chips.of(model).row(unreached),
            ]
            if unreached
            else "For this text, both ways end with the same tokens.",
        )


def why(loaded: Loaded, text: str) -> None:
    _, model = inspected(loaded, list(loaded), "Add GPT-2, BERT or T5 above.")
    explain.panel(explain.why, model, text)()


def tree(loaded: Loaded, text: str) -> None:
    _, model, replica = with_merges(loaded)
    longest = max(
        model.encode(text[:OWN_TEXT]), key=lambda id: len(model.tokens[id].content), default=0
    )
    merge_tabs.merge_tree(Chips.of(model), replica.parts, longest)


def browse(loaded: Loaded, text: str) -> None:
    name, model = inspected(loaded, list(loaded), "Choose a model above.")
    query = widgets.line("Search by text or id", params.SEARCH, live=True, icon=":material/search:")
    tokens, chips = model.tokens, Chips.of(model)
    found = (
        search(tokens, query)
        if query
        else sorted(range(len(tokens)), key=lambda id: -len(tokens[id].content))
    )
    aside(
        f"{plural(len(found), 'token')} found, shortest first."
        + (" The first 100 are shown, and the download has all." if len(found) > 100 else "")
        if query
        else "The longest tokens, in bytes."
    )
    shown = h("div.chips", (chips.with_id(id) for id in found[: 100 if query else 24]))
    draw(h("div.scroll", shown, tabindex=0))
    tables.download(
        "model-vocabulary",
        lambda: {
            "Id": found,
            "Token": [*map(chips.label, found)],
            "Spelling": [*map(model.spell, found)],
        },
    )
    shares = RESULTS.remember(("scripts", models.key(name)), lambda: script_shares(tokens))
    tables.chart(
        charts.bars(
            list(shares), {"Share": list(shares.values())}, "Share of the vocabulary", ".1%"
        ).update_yaxes(tickformat=".0%"),
        "Share by script",
    )


TABS = {
    "history": ("Replay a model's merges", history),
    "cards": ("Facts about each model", cards),
    "why": ("Why this cut?", why),
    "tree": ("Merge tree", tree),
    "browse": ("Vocabulary", browse),
}


def ranking_button() -> bool:
    """The ranking's tab is the last one, and below the first screen. This opens it."""

    def open_tab() -> None:
        visits.put(params.MODELS_TAB, "rank")
        st.session_state[TABS_KEY] = RANKING

    return st.button("Rank on my corpus", icon=":material/leaderboard:", on_click=open_tab)


def _scroll_to_tabs() -> None:
    # A script runs only when its text is new, hence the time.
    script = f"""for (const tabs of document.querySelectorAll(".st-key-{TABS_KEY}")) {{
        tabs.style.scrollMarginTop = "4rem";  // the menu bar covers that much
        tabs.scrollIntoView();
    }} // {monotonic()}"""
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def show(loaded: Loaded, text: str, rank: Callable[[], None], *, scroll: bool) -> None:
    def ranked() -> None:
        if scroll:
            _scroll_to_tabs()  # to show the progress
        rank()
        if scroll:
            _scroll_to_tabs()  # only now is the page long enough to go all the way

    tabs = {name: (title, partial(tab, loaded, text)) for name, (title, tab) in TABS.items()}
    widgets.tabs(params.MODELS_TAB, {**tabs, "rank": (RANKING, ranked)})
