"""What happens to my text?"""

from functools import partial

import streamlit as st

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips, visible_bytes
from bpe_core.display.markup import h, listed
from bpe_core.metrics.round_trip import Stages, stages
from bpe_ui.drawing import captions, inspector, run_tables
from bpe_ui.server import cached
from bpe_ui.server.cache import fingerprint
from bpe_ui.state import models, params, session
from bpe_ui.state.settings import TITLES, chosen_algorithm
from bpe_ui.widgets import (
    controls,
    explain,
    exports,
    own_tokenizers,
    presenting,
    text_boxes,
    toolbar,
    typed_text,
)
from bpe_ui.widgets.messages import NothingYetError, aside, draw, finding
from bpe_ui.widgets.text_pictures import TokenView, page_count

DECODED = 4_000  # bytes that are shown
NAMED = 12  # special tokens; some models have hundreds
EXAMPLES = {
    "Unseen word": "The snorkelling wombats were unflabbergastable.",
    "Typo": "The government listens. Teh govrenment lsitens.",
    "Number": "In 1961 it cost $1,234,567.89, or 31415926 cents.",
    "Code": "for i in range(10):\n    total += values[i] ** 2",
    "URL": "https://example.com/search?q=byte+pair&page=2",
    "Emoji": "Good night 🦊 from all of us 👨‍👩‍👧",
    "Hindi": "नमस्ते, आप कैसे हैं?",
    "Arabic": "مرحبا بالعالم",
}

algorithm = session.choice(params.ALGORITHM)
current = toolbar.show(
    "How is a text cut into tokens?", "speeches-1m", chosen_algorithm(), with_caption=False
)
about = st.container()
with presenting.stage():
    text = text_boxes.text_box(current.text)
    picture = st.container()
control_row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with control_row:
    controls.select("Tokenizer", params.ALGORITHM, TITLES | {"file": "Your own file"}, width=170)

# The tokenizer: trained here, with its counts in the corpus, or opened from a file.
counts = known = history = words = None
tokenizer: Tokenizer
if algorithm == "file":
    (slot,) = models.TOKENIZE
    own = models.own_tokenizers(slot)
    with st.container():
        if own:
            own_tokenizers.file_row(slot, own.title)
    with st.container():
        own_tokenizers.upload_box(
            "Open another tokenizer" if own else "Your tokenizer", models.TOKENIZE
        )
    if own is None:
        raise NothingYetError(f"No file is open yet. Upload a tokenizer. {own_tokenizers.FORMATS}")
    with about:
        remark = ". The corpus and the settings do not change it."
        draw(h("p.about", "This is the tokenizer in ", h("b", own.title), remark))
    source: object = own.key
    tokenizer = own.open()
else:
    with about:
        asked = current.training(algorithm)
        toolbar.caption(current, captions.how_trained(asked, current.named_convention(algorithm)))
    with picture:
        training, size = current.own()
    run = cached.run(training)
    with control_row:
        size = controls.size(params.VOCAB, size, run.sizes)
    source, tokenizer = (training, size), cached.sized(training, size)
    counts, words = cached.usage(training, size), len(run.words)
    known = cached.known_under(run.pipeline, current.corpus)
    if isinstance(run, MergeRun):
        history = partial(run_tables.history_columns, run, size - run.smallest_size)

declared = [token.content.decode() for token in tokenizer.tokens if token.kind == "special"]
specials = not session.flag(params.LITERAL)
# The text is private and may be large, so cache only the latest one, in the session.
if st.session_state.get("staged", [None])[0] != (key := fingerprint([source, text, specials])):
    st.session_state["staged"] = key, stages(tokenizer, text, specials=specials)
staged: Stages = st.session_state["staged"][1]
ids = staged.ids
chips = Chips.of(tokenizer, spelled=session.flag(params.SPELLING))

pages = page_count(ids)
part = session.number(params.PART)
view = TokenView(tokenizer, chips, specials, part, {text: staged}, counts, known, words)
shown = view.shown(ids)

left, right = picture.columns([3, 2], gap="medium")
typed_text.show(view, text, cut=left, totals=right)
if pages > 1:
    with left:
        controls.number(f"Page, of {pages:,}", params.PART, within=range(1, pages + 1), width=160)


def use_example() -> None:
    session.push(params.TEXT, EXAMPLES[session.widget_value("examples")])


with control_row, st.container(horizontal=True, width="content"):
    st.menu_button("Try a hard text", list(EXAMPLES), key="examples", on_click=use_example)
    with st.popover("More options"):
        controls.toggle(
            "Show tokens as tokenizer files write them (Ġ for a space)", params.SPELLING
        )
        if declared:
            controls.toggle("Read special tokens as plain text", params.LITERAL)


def decode() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, usual = "Ids, with spaces or commas between", " ".join(map(str, shown))
        pasted = controls.line(label, params.IDS, usual, live=True)
        if pasted != usual:
            st.button("Use the text's ids again", on_click=session.put, args=(params.IDS, None))
    if pasted == usual and pages > 1:
        aside(f"These are the {len(shown)} ids on this page, of {len(ids):,} in all.")
    wanted = text_boxes.read_ids(pasted, tokenizer)
    decoded = tokenizer.decode_bytes(wanted)
    draw(chips.text(wanted[: inspector.PAGE]))
    if len(wanted) > inspector.PAGE or len(decoded) > DECODED:
        aside(f"Only the first {inspector.PAGE} tokens and {DECODED:,} decoded bytes are shown.")
    result = h("span.large", visible_bytes(decoded[:DECODED])) if wanted else "nothing."
    finding("It decodes to " if len(wanted) == 1 else "They decode to ", result)


def special_tokens() -> None:
    purpose = "A model uses special tokens to mark such things as the end of a document."
    if algorithm == "file":
        aside(purpose)
        names = listed(declared[:NAMED], max(len(declared) - NAMED, 0)) if declared else "none"
        finding("This file's special tokens: ", names, ".")
    else:
        aside(purpose, " Declare one, then type it in your text.")
        toolbar.specials_control("-tab")


controls.tabs(
    params.TOKENIZE_TAB,
    {
        "why": ("Why this cut?", partial(explain.why, tokenizer, text)),
        "stages": ("Every stage", lambda: draw(inspector.stage_table(chips, text, staged))),
        "decode": ("Decode ids", decode),
        "vary": ("Random cuts", partial(explain.vary, tokenizer, text)),
        "specials": ("Special tokens", special_tokens),
        "export": (
            "Export",
            lambda: exports.export_panel(tokenizer, ids, history, specials=specials),
        ),
    },
)
