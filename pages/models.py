"""What do real models' tokenizers do with a text, or with a conversation?"""

from functools import partial

import streamlit as st

from bpe_core import InputError
from bpe_ui.drawing import captions
from bpe_ui.drawing.text import ALIGNED
from bpe_ui.server import cached, hub
from bpe_ui.state import models, params, session
from bpe_ui.state.settings import chosen_algorithm
from bpe_ui.widgets import (
    controls,
    conversation,
    model_tabs,
    own_tokenizers,
    presenting,
    text_boxes,
    toolbar,
    typed_text,
)
from bpe_ui.widgets.messages import aside, explained
from bpe_ui.widgets.text_pictures import model_rows

OTHER_MODELS = "To type any hub name here, start with `bpe-lab --allow-any-model`."
MAX_MODELS = 10 + len(models.UPLOADS)  # so that uploads need not push chosen models out

current = toolbar.show(
    "How do real models cut a text?", "speeches-1m", chosen_algorithm(), with_caption=False
)


def chosen_names() -> list[str]:
    return [name for name in dict.fromkeys(session.text(params.MODELS).split(",")) if name]


def choose_upload(slot: str) -> None:
    new = models.upload_name(slot)
    session.put(params.MODELS, ",".join(list(dict.fromkeys([*chosen_names(), new]))[-MAX_MODELS:]))
    session.put(params.INSPECT, new)


def forget_upload(slot: str) -> None:
    names = [name for name in chosen_names() if models.UPLOADS.get(name) != slot]
    session.put(params.MODELS, ",".join(names))


about = st.container()
is_chat = session.choice(params.INPUT) == "chat"
tab = session.choice(params.MODELS_TAB)
# The example of formats does not use the page's text, so it is the main picture of its own tab.
stage = st.container() if tab == "formats" else presenting.stage(has_player=tab == "history")
with stage.container(key="models-input"):
    if is_chat:
        text = "\n".join(content for _, content in conversation.editor())
    else:
        text = text_boxes.text_box(current.text, rows=1)
with stage.container(horizontal=True, vertical_alignment="bottom", key="models-menu"):
    controls.switch("Input", params.INPUT, {"text": "A text", "chat": "A conversation"})
    chooser = st.container()
    own_tokenizers.upload_popover(
        "Your own tokenizers", "Choose the files of one tokenizer or of several.", choose_upload
    )
    wants_ranking = model_tabs.ranking_button()
# The picture goes under the upload box. Above it, a new row would push the box off the screen.
picture = stage.container()
uploaded = models.uploaded()
with st.container():
    for name in uploaded:
        own_tokenizers.file_row(models.UPLOADS[name], models.title(name), forget_upload)
missing = [name for name in chosen_names() if name in models.UPLOADS and name not in uploaded]
names = [name for name in chosen_names() if name not in missing][:MAX_MODELS]
labels = {name: models.title(name) for name in [*hub.OFFERED, *uploaded, *names]}
with chooser:
    st.multiselect(
        "Models, or type any hub name" if hub.allows_any() else "Models",
        labels,
        format_func=lambda name: labels.get(name, name),
        max_selections=MAX_MODELS,
        help=None if hub.allows_any() else OTHER_MODELS,
        accept_new_options=hub.allows_any(),
        # A new key for each set of uploads, or an old file's name would pass for a typed hub name.
        **controls.bind(
            params.MODELS, names, twin=controls.twin_for({name: labels[name] for name in uploaded})
        ),
    )
if missing:
    aside("This view had an uploaded tokenizer, which is not open now.")

rows = []
with picture.container():
    for name in names:
        with explained():
            model = models.named(name, for_chat=is_chat)
            model.tokenizer.encode(text[:ALIGNED])
            rows.append(model)
            if model.tokenizer.notes and name not in uploaded:
                aside(model.title, ": ", " ".join(model.tokenizer.notes))
loaded = {row.name: row.tokenizer for row in rows}
with picture.container(), explained():
    training, size = current.own()
    own = cached.sized(training, size)
    rows.append(models.Subject("Trained here", own, (training, size), training))
    how = captions.how_trained(training, current.named_convention(training.algorithm))
    with about:
        named = "“Trained here”" if is_chat else "The row “Trained here”"
        lead = f"{named} is {own.algorithm} with a vocabulary of {size:,}. "
        toolbar.caption(current, how, lead=lead)
if not rows:
    raise InputError("There is no tokenizer to show. Choose a model above.")
titled = [(row.title, row.tokenizer) for row in rows]
if is_chat:
    with picture.container(), explained():
        if tab == "formats" or not presenting.hides_answer(conversation.QUESTION):
            typed_text.show(conversation.chat_rows(titled), session.text(params.CHAT), rows=picture)
else:
    with_template = controls.toggle(
        "Add the tokens that a model puts round a text, such as [CLS]", params.TEMPLATE
    )
    typed_text.show(model_rows(titled, with_template=with_template), text, rows=picture)

if tab != "history" or not presenting.is_on(has_player=True):  # or the player would present too
    rank = partial(own_tokenizers.show_ranking, rows, current.corpus)
    model_tabs.show(loaded, text, rank, scroll=wants_ranking)
