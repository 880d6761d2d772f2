"""What do GPT-2, BERT and T5 really do?"""

import streamlit as st

from bpe_core import InputError
from bpe_core.base.tokenizer import Tokenizer
from bpe_ui.compute import cached
from bpe_ui.elements.messages import aside, explained
from bpe_ui.live import picture as live
from bpe_ui.live.drawings import Models
from bpe_ui.panels import model_tabs, open_files, ranking
from bpe_ui.render.aligned import ALIGNED
from bpe_ui.render.prose import captions
from bpe_ui.server import hub
from bpe_ui.session import models, own_files, params, visits
from bpe_ui.session.bound import components, widgets
from bpe_ui.session.settings import chosen_algorithm
from bpe_ui.toolbar import toolbar

MOST = 10

current = toolbar.show(
    "How do real models cut a text?", "speeches-1m", chosen_algorithm(), with_caption=False
)


def chosen_names() -> list[str]:
    return [name for name in dict.fromkeys(visits.text(params.MODELS).split(",")) if name]


def choose_upload(slot: str) -> None:
    (new,) = (name for name in models.UPLOADS if models.UPLOADS[name] == slot)
    visits.put(params.MODELS, ",".join(list(dict.fromkeys([*chosen_names(), new]))[-MOST:]))
    visits.put(params.INSPECT, new)


def forget_upload(slot: str) -> None:
    names = [name for name in chosen_names() if models.UPLOADS.get(name) != slot]
    visits.put(params.MODELS, ",".join(names))


about = st.container()
text = components.text_box(current.text, rows=1)
with st.container(horizontal=True, vertical_alignment="bottom"):
    chooser = st.container()
    with st.popover("Upload", icon=":material/upload:"):
        open_files.box("Your own tokenizers", own_files.MODELS, choose_upload)
        open_files.refusal(own_files.MODELS)
        aside("Choose the files of one tokenizer or of several. ", open_files.FORMATS)
    wants_ranking = model_tabs.ranking_button()
# Under the upload box, which would leave the screen if a new row made the picture above it taller.
picture = st.container()
uploaded = models.uploaded()
with st.container():
    for name in uploaded:
        open_files.entry(models.UPLOADS[name], models.title(name), forget_upload)
missing = [name for name in chosen_names() if name in models.UPLOADS and name not in uploaded]
names = [name for name in chosen_names() if name not in missing][:MOST]
labels = {name: models.title(name) for name in [*hub.OFFERED, *uploaded, *names]}
with chooser:
    st.multiselect(
        "Models, or type any hub name" if models.allows_any() else "Models",
        labels,
        format_func=lambda name: labels.get(name, name),
        max_selections=MOST,
        accept_new_options=models.allows_any(),
        # With the old file's name among its labels, the menu would take that for a typed hub name.
        **widgets.bind(
            params.MODELS, names, twin=widgets.twin_for({name: labels[name] for name in uploaded})
        ),
    )
if missing:
    aside("This view had an uploaded tokenizer, which is not open now.")

loaded: dict[str, Tokenizer] = {}
with picture.container():
    for name in names:
        with explained():
            model = models.load(name)
            model.encode(text[:ALIGNED])
            loaded[name] = model
            if model.notes and name not in uploaded:
                aside(models.title(name), ": ", " ".join(model.notes))
rows = [ranking.Entrant(models.title(name), models.key(name), loaded[name]) for name in loaded]
with picture.container(), explained():
    training, size = current.own()
    own = cached.sized(training, size)
    rows.append(ranking.Entrant("Trained here", (training, size), own))
    how = captions.how(training, current.named_convention(training.algorithm))
    with about:
        lead = f"The row “Trained here” is {own.algorithm} with a vocabulary of {size:,}. "
        toolbar.caption(current, how, lead=lead)
if not rows:
    raise InputError("There is no tokenizer to show. Choose a model above.")
framed = widgets.toggle(
    "Add the tokens that a model puts round a text, such as [CLS]", params.TEMPLATE
)
titled = [(title, tokenizer) for title, _, tokenizer in rows]
live.show(Models(titled, framed=framed), text, rows=picture)

model_tabs.show(loaded, text, lambda: ranking.show(rows, current.corpus), scroll=wants_ranking)
