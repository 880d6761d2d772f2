"""A closer look at one of the chosen models."""

from functools import partial
from typing import cast

from bpe_core import InputError
from bpe_core.analysis.vocabularies import script_shares, search
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.library import LibraryTokenizer
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, note
from bpe_ui.panels import explain, merge_tabs
from bpe_ui.player import mount
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.reels.history import HistoryReel
from bpe_ui.render import charts
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.results.model_card import model_card
from bpe_ui.session import models, params
from bpe_ui.session.bound import widgets

Loaded = dict[str, LibraryTokenizer]


def cards(loaded: Loaded, text: str) -> None:
    drawn = (model_card(models.title(name), model, text) for name, model in loaded.items())
    draw(h("div.cards", drawn))


def inspected(loaded: Loaded, options: list[str], missing: str) -> tuple[str, LibraryTokenizer]:
    if not options:
        raise InputError(missing)
    name = widgets.select(
        "Model", params.INSPECT, {name: models.title(name) for name in options}, width=320
    )
    return name, loaded[name]


def byte_level(loaded: Loaded) -> tuple[str, LibraryTokenizer, BPETokenizer]:
    options = [
        name for name, each in loaded.items() if each.replica and each.replica.replays_merges
    ]
    name, model = inspected(loaded, options, "This needs a byte-level BPE model. Add GPT-2 above.")
    return name, model, cast(BPETokenizer, model.replica)


def check_against_library(model: LibraryTokenizer, ours: list[int], part: str) -> None:
    real = model.encode(part)
    if real != ours:
        note(
            "Our replay differs here, because this model's own normaliser or added tokens act"
            " first. The library's answer is the real one: ",
            Chips.of(model).row(real) or "no tokens.",
        )


def history(loaded: Loaded, text: str) -> None:
    name, model, replica = byte_level(loaded)
    mount.play(HistoryReel(replica, models.key(name)), text, start=min(300, len(replica.pairs)))
    check_against_library(model, replica.encode(text[:OWN_TEXT]), text[:OWN_TEXT])
    aside(
        "These are the model's real merges, in the order in which it learned them. Its file keeps"
        " no counts."
    )


def why(loaded: Loaded, text: str) -> None:
    _, model = inspected(
        loaded,
        [name for name, model in loaded.items() if model.replica],
        "Add GPT-2, BERT or T5 above.",
    )
    assert model.replica
    word = explain.choose_word(model.replica, model.normalised(text))
    check_against_library(model, model.replica.cut(word), word)
    explain.why(model.replica, word)


def tree(loaded: Loaded, text: str) -> None:
    _, model, replica = byte_level(loaded)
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
    draw(
        h(
            "div.chips",
            (chips.with_id(id) for id in found[: 100 if query else 24]),
        )
    )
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


def show(loaded: Loaded, text: str) -> None:
    tabs = {name: (title, partial(tab, loaded, text)) for name, (title, tab) in TABS.items()}
    widgets.tabs(params.MODELS_TAB, tabs)
