"""What do GPT-2, BERT and T5 really do?"""

from typing import cast

import streamlit as st

from bpe_core import InputError
from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import lost_share
from bpe_core.analysis.vocabularies import script_shares, search
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.library import LibraryTokenizer
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, explained, finding, note
from bpe_ui.panels import explain, merge_tabs
from bpe_ui.player import mount
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.reels.history import HistoryReel
from bpe_ui.render import charts
from bpe_ui.render.aligned import ALIGNED, aligned
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.prose import captions, verdicts
from bpe_ui.render.results.model_card import model_card
from bpe_ui.server import hub
from bpe_ui.session import models, params, visits
from bpe_ui.session.bound import components, uploads, widgets
from bpe_ui.session.settings import chosen_algorithm
from bpe_ui.toolbar import toolbar

MOST = 10

current = toolbar.show(
    "How do real models cut a text?", "speeches-1m", chosen_algorithm(), with_caption=False
)


def chosen_names() -> list[str]:
    return [name for name in dict.fromkeys(visits.text(params.MODELS).split(",")) if name]


def check_upload(data: bytes, name: str) -> None:
    models.from_file(data, name)
    visits.put(params.MODELS, ",".join(dict.fromkeys([*chosen_names(), models.UPLOAD])))


about = st.container()
text = components.text_box(current.text, rows=1)
picture = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    chooser = st.container()
    with st.popover("Upload", icon=":material/upload:"):
        file = uploads.one_file("Any model's tokenizer.json", "model", check_upload)
names = [name for name in chosen_names() if file or name != models.UPLOAD][:MOST]
offered = [*hub.OFFERED, models.UPLOAD] if file else list(hub.OFFERED)
labels = {name: models.title(name) for name in [*offered, *names]}
with chooser:
    st.multiselect(
        "Models, or type any hub name" if models.allows_any() else "Models",
        labels,
        format_func=lambda name: labels.get(name, name),
        max_selections=MOST,
        accept_new_options=models.allows_any(),
        # With the old file's name among its labels, the menu would take that for a typed hub name.
        **widgets.bind(params.MODELS, names, twin=f"-{file.digest}-{file.name}" if file else ""),
    )
if models.UPLOAD in chosen_names() and not file:
    aside("This view had an uploaded tokenizer.json, which is not open now.")

loaded: dict[str, LibraryTokenizer] = {}
with picture.container():
    for name in names:
        with explained():
            model = models.load(name)
            model.encode(text[:ALIGNED])
            loaded[name] = model
rows: list[tuple[str, Tokenizer]] = [(models.title(name), model) for name, model in loaded.items()]
with picture.container(), explained():
    training, size = current.own()
    rows.append(("Trained here", cached.sized(training, size)))
    how = captions.how(training, current.named_convention(training.algorithm))
    with about:
        lead = f"The row “Trained here” is {rows[-1][1].algorithm} with a vocabulary of {size:,}. "
        toolbar.caption(current, how, lead=lead)
if not rows:
    raise InputError("There is no tokenizer to show. Choose a model above.")
lost = [lost_share(tokenizer, text, tokenizer.encode(text)) for _, tokenizer in rows]
if widgets.toggle("Add the tokens that a model puts round a text, such as [CLS]", params.TEMPLATE):
    rows = [
        (title, each.with_template() if isinstance(each, LibraryTokenizer) else each)
        for title, each in rows
    ]
entries = [
    Entry(title, len(tokenizer.encode(text)), share)
    for (title, tokenizer), share in zip(rows, lost, strict=True)
]
with picture:
    titled = [
        (verdicts.marked(entry.name, entry), each)
        for entry, (_, each) in zip(entries, rows, strict=True)
    ]
    draw(aligned(titled, text, ids=True))
    aside(
        "≠ marks a stretch that they cut differently. ",
        f"{verdicts.LOST_KEY} " if any(entry.lost_text for entry in entries) else "",
        f"The rows show and count the first {ALIGNED} characters only."
        if len(text) > ALIGNED
        else "",
    )
    if len(rows) > 1 and text.strip():
        finding(
            verdicts.verdict(
                Contest(entries, more_is_better=False), "the fewest tokens for this text"
            )
        )


def cards() -> None:
    drawn = (model_card(models.title(name), model, text) for name, model in loaded.items())
    draw(h("div.cards", drawn))


def inspected(options: list[str], missing: str) -> tuple[str, LibraryTokenizer]:
    if not options:
        raise InputError(missing)
    name = widgets.select(
        "Model", params.INSPECT, {name: models.title(name) for name in options}, width=320
    )
    return name, loaded[name]


def byte_level() -> tuple[str, LibraryTokenizer, BPETokenizer]:
    options = [
        name for name, each in loaded.items() if each.replica and each.replica.replays_merges
    ]
    name, model = inspected(options, "This needs a byte-level BPE model. Add GPT-2 above.")
    return name, model, cast(BPETokenizer, model.replica)


def check_against_library(model: LibraryTokenizer, ours: list[int], part: str) -> None:
    real = model.encode(part)
    if real != ours:
        note(
            "Our replay differs here, because this model's own normaliser or added tokens act"
            " first. The library's answer is the real one: ",
            Chips.of(model).row(real) or "no tokens.",
        )


def history() -> None:
    name, model, replica = byte_level()
    mount.play(HistoryReel(replica, models.key(name)), text, start=min(300, len(replica.pairs)))
    check_against_library(model, replica.encode(text[:OWN_TEXT]), text[:OWN_TEXT])
    aside(
        "These are the model's real merges, in the order in which it learned them. Its file keeps"
        " no counts."
    )


def why() -> None:
    _, model = inspected(
        [name for name, model in loaded.items() if model.replica], "Add GPT-2, BERT or T5 above."
    )
    assert model.replica
    word = explain.choose_word(model.replica, model.normalised(text))
    check_against_library(model, model.replica.cut(word), word)
    explain.why(model.replica, word)


def tree() -> None:
    _, model, replica = byte_level()
    longest = max(
        model.encode(text[:OWN_TEXT]), key=lambda id: len(model.tokens[id].content), default=0
    )
    merge_tabs.merge_tree(Chips.of(model), replica.parts, longest)


def browse() -> None:
    name, model = inspected(list(loaded), "Choose a model above.")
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


widgets.tabs(
    params.MODELS_TAB,
    {
        "history": ("Replay a model's merges", history),
        "cards": ("Facts about each model", cards),
        "why": ("Why this cut?", why),
        "tree": ("Merge tree", tree),
        "browse": ("Vocabulary", browse),
    },
)
