"""The tabs of the Real models page, which look closely at one of the chosen models."""

from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic

import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural
from bpe_core.metrics.vocabularies import script_shares, search
from bpe_ui.drawing import charts, data_formats
from bpe_ui.drawing.model_card import model_card
from bpe_ui.player.replays import HistoryTimeline
from bpe_ui.player.timeline import OWN_TEXT
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import models, params, session
from bpe_ui.widgets import controls, downloads, explain, file_words, merge_tabs, player, presenting
from bpe_ui.widgets.messages import aside, draw

Loaded = Mapping[str, Tokenizer]
RANKING = "Which suits my corpus?"


def cards(loaded: Loaded, text: str) -> None:
    drawn = []
    for name, model in loaded.items():
        unreachable = cached.unreachable(models.key(name), model)
        drawn.append(model_card(models.title(name), model, text, len(unreachable)))
    draw(h("div.cards", drawn))


def choose_model(loaded: Loaded, if_none: str = "Choose a model above.") -> tuple[str, Tokenizer]:
    if not loaded:
        raise InputError(if_none)
    titles = {name: models.title(name) for name in loaded}
    name = controls.select("Model", params.INSPECT, titles, width=320)
    return name, loaded[name]


def choose_bpe_model(loaded: Loaded) -> tuple[str, Tokenizer, BPETokenizer]:
    # A large model's replay encoder takes seconds to build, so only the chosen one is asked for it.
    options = {name: model for name, model in loaded.items() if model.algorithm == "BPE"}
    name, model = choose_model(options, "This needs a BPE model. Add GPT-2 above.")
    if not isinstance(model.replay_encoder, BPETokenizer):
        raise InputError("BPE Lab cannot read this model's merges. Choose another model.")
    return name, model, model.replay_encoder


def merges_origin(replay_encoder: BPETokenizer) -> str:
    """Where a list of merges comes from."""
    if not replay_encoder.listed_merges:
        return "These are the model's real merges, in the order in which it learned them."
    return (
        f"This file lists {replay_encoder.listed_merges:,} merges, and several of them make the"
        " same token, so the list is no history. BPE Lab encoded each token to find the merge that"
        f" really makes it. These are those {len(replay_encoder.pairs):,}, in the file's order."
    )


def history(loaded: Loaded, text: str) -> None:
    name, model, replay_encoder = choose_bpe_model(loaded)
    if not replay_encoder.pairs:
        raise InputError("This model has no merges to replay. Choose another model.")
    with st.container(key="replay"):  # app.css hides the player's text box: the page has its own
        timeline = HistoryTimeline(replay_encoder, models.key(name))
        player.play(timeline, text, start=min(300, timeline.last))
    shown = text[:OWN_TEXT]
    file_words.compare_ids(model, shown)
    aside(merges_origin(replay_encoder), " The file keeps no counts.")
    if replay_encoder.takes_whole_words:
        words = dict.fromkeys(
            word.content.decode() for word in replay_encoder.words_as_tokens(shown)
        )
        unreached = [
            id
            for word in words
            if (id := replay_encoder.whole(word)) is not None
            and replay_encoder.merged(replay_encoder.alphabet.symbols(word)) != [id]
        ]
        outcome: Child = "For this text, both ways end with the same tokens."
        if unreached:
            row = Chips.of(model).row(unreached)
            outcome = ["So it also gives these, which the merges do not reach: ", row]
        aside(
            "The player uses the merges alone. The model itself takes a word whole if it is in the"
            " vocabulary. ",
            outcome,
        )


def why(loaded: Loaded, text: str) -> None:
    _, model = choose_model(loaded, "Add GPT-2, BERT or T5 above.")
    explain.why(model, text)


def tree(loaded: Loaded, text: str) -> None:
    _, model, replay_encoder = choose_bpe_model(loaded)
    longest = max(
        model.encode(text[:OWN_TEXT]), key=lambda id: len(model.tokens[id].content), default=0
    )
    merge_tabs.merge_tree(Chips.of(model), replay_encoder.parts, longest)


def browse(loaded: Loaded, text: str) -> None:
    name, model = choose_model(loaded)
    query = controls.search("Search by text or id", params.SEARCH)
    tokens, chips = model.tokens, Chips.of(model)
    if query:
        found, most = search(tokens, query), 100
        aside(
            f"{plural(len(found), 'token')} found, the closest first.",
            " The first 100 are shown, and the download has all." if len(found) > most else "",
        )
    else:
        found, most = sorted(range(len(tokens)), key=lambda id: -len(tokens[id].content)), 24
        aside("The longest tokens, in bytes.")
    shown = h("div.chips", (chips.with_id(id) for id in found[:most]))
    draw(h("div.scroll", shown, tabindex=0))
    downloads.csv_button(
        "model-vocabulary",
        lambda: {
            "Id": found,
            "Token": [*map(chips.label, found)],
            "Spelling": [*map(model.spell, found)],
        },
    )
    shares = RESULTS.remember(("scripts", models.key(name)), lambda: script_shares(tokens))
    bars = charts.bars(
        list(shares), {"Share": list(shares.values())}, "Share of the vocabulary", ".1%"
    )
    downloads.chart(bars.update_yaxes(tickformat=".0%"), "Share by script")


def formats(loaded: Loaded, text: str) -> None:
    with presenting.stage():
        name, model = choose_model(loaded)
        if presenting.hides_answer(
            "These are the same records. Which form takes the fewest tokens?"
        ):
            draw(data_formats.as_written())
        else:
            draw(data_formats.picture(models.title(name), model))


TABS = {
    "history": ("Replay a model's merges", history),
    "cards": ("Facts about each model", cards),
    "why": ("Why this cut?", why),
    "tree": ("Merge tree", tree),
    "browse": ("Vocabulary", browse),
    "formats": ("JSON, YAML or CSV?", formats),
}


def ranking_button() -> bool:
    """The ranking's tab is the last one, and below the first screen. This opens it."""
    open_tab = partial(session.put, params.MODELS_TAB, "rank")
    return st.button("Rank on my corpus", icon=":material/leaderboard:", on_click=open_tab)


def _scroll_to_tabs() -> None:
    # Streamlit runs a script again only if its text has changed, so put the time in it.
    script = f"dispatchEvent(new Event('lab-show-tabs')) // {monotonic()}"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def show(loaded: Loaded, text: str, rank: Callable[[], None], *, scroll: bool) -> None:
    def ranked() -> None:
        if scroll:
            _scroll_to_tabs()  # to show the progress
        rank()
        if scroll:
            _scroll_to_tabs()  # only now is the page long enough to go all the way

    tabs = {name: (title, partial(tab, loaded, text)) for name, (title, tab) in TABS.items()}
    controls.tabs(params.MODELS_TAB, {**tabs, "rank": (RANKING, ranked)})
