"""What happens to my text?"""

from functools import partial

import streamlit as st

from bpe_core.analysis.round_trip import Stages, read_ids, stages
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.merging.run import MergeRun
from bpe_ui.compute import cached
from bpe_ui.compute.keys import fingerprint
from bpe_ui.elements.messages import NothingYetError, aside, draw, finding
from bpe_ui.live import picture as live
from bpe_ui.live.drawings import Inspection, page_count
from bpe_ui.panels import explain, export, open_files
from bpe_ui.render import inspector
from bpe_ui.render.chips import Chips, visible_bytes
from bpe_ui.render.markup import h, listed
from bpe_ui.render.prose import captions
from bpe_ui.render.results import merge_history
from bpe_ui.session import own_files, params, visits
from bpe_ui.session.bound import components, widgets
from bpe_ui.session.settings import TITLES, chosen_algorithm
from bpe_ui.toolbar import settings_form, toolbar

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

algorithm = visits.choice(params.ALGORITHM)
current = toolbar.show(
    "How is a text cut into tokens?", "speeches-1m", chosen_algorithm(), with_caption=False
)
about = st.container()
text = components.text_box(current.text)
picture = st.container()
controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls:
    widgets.select("Tokenizer", params.ALGORITHM, TITLES | {"file": "Your own file"}, width=170)

# The tokenizer: trained here, with its counts in the corpus, or opened from a file.
counts = known = history = words = None
tokenizer: Tokenizer
if algorithm == "file":
    (slot,) = own_files.TOKENIZE
    own = own_files.kept(slot)
    with st.container():
        if own:
            open_files.entry(slot, own.title)
    with st.container():
        open_files.box("Open another tokenizer" if own else "Your tokenizer", own_files.TOKENIZE)
        open_files.refusal(own_files.TOKENIZE)
    if own is None:
        raise NothingYetError(f"No file is open yet. Upload a tokenizer. {open_files.FORMATS}")
    with about:
        draw(
            h(
                "p.about",
                "This is the tokenizer in ",
                h("b", own.title),
                ". The corpus and the settings do not change it.",
            )
        )
    source: object = own.key
    tokenizer = own.open().tokenizer
else:
    with about:
        asked = current.training(algorithm)
        toolbar.caption(current, captions.how(asked, current.named_convention(algorithm)))
    with picture:
        training, size = current.own()
    run = cached.run(training)
    with controls:
        size = widgets.size(params.VOCAB, size, run.sizes)
    source, tokenizer = (training, size), cached.sized(training, size)
    counts, words = cached.usage(training, size), len(run.words)
    known = cached.known_under(run.pipeline, current.corpus)
    if isinstance(run, MergeRun):
        history = partial(merge_history.columns, run, size - run.smallest_size)

declared = [token.content.decode() for token in tokenizer.tokens if token.kind == "special"]
specials = not visits.flag(params.LITERAL)
# A visitor's text is theirs alone and may be large, so it is kept with them, and only the last.
if st.session_state.get("staged", [None])[0] != (key := fingerprint([source, text, specials])):
    st.session_state["staged"] = key, stages(tokenizer, text, specials=specials)
staged: Stages = st.session_state["staged"][1]
ids = staged.ids
chips = Chips.of(tokenizer, spelled=visits.flag(params.SPELLING))

pages = page_count(ids)
part = visits.number(params.PART)
inspection = Inspection(tokenizer, chips, specials, part, {text: staged}, counts, known, words)
shown = inspection.shown(ids)

left, right = picture.columns([3, 2], gap="medium")
live.show(inspection, text, cut=left, totals=right)
if pages > 1:
    with left:
        widgets.number(f"Page, of {pages:,}", params.PART, within=range(1, pages + 1), width=160)


def use_example() -> None:
    visits.push(params.TEXT, EXAMPLES[visits.widget_value("examples")])


with controls, st.container(horizontal=True, width="content"):
    st.menu_button("Try a hard text", list(EXAMPLES), key="examples", on_click=use_example)
    with st.popover("More options"):
        widgets.toggle("Show tokens as tokenizer files write them (Ġ for a space)", params.SPELLING)
        if declared:
            widgets.toggle("Read special tokens as plain text", params.LITERAL)


def decode() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, usual = "Ids, with spaces or commas between", " ".join(map(str, shown))
        pasted = widgets.line(label, params.IDS, usual, live=True)
        if pasted != usual:
            st.button("Use the text's ids again", on_click=visits.put, args=(params.IDS, None))
    if pasted == usual and pages > 1:
        aside(f"These are the {len(shown)} ids on this page, of {len(ids):,} in all.")
    wanted = read_ids(pasted, tokenizer)
    decoded = tokenizer.decode_bytes(wanted)
    draw(chips.text(wanted[: inspector.PAGE]))
    if len(wanted) > inspector.PAGE or len(decoded) > DECODED:
        aside(f"Only the first {inspector.PAGE} tokens and {DECODED:,} decoded bytes are shown.")
    said = h("span.large", visible_bytes(decoded[:DECODED])) if wanted else "nothing."
    finding("It decodes to " if len(wanted) == 1 else "They decode to ", said)


def special_tokens() -> None:
    purpose = "A model uses special tokens to mark such things as the end of a document."
    if algorithm == "file":
        aside(purpose)
        names = listed(declared[:NAMED], max(len(declared) - NAMED, 0)) if declared else "none"
        finding("This file's special tokens: ", names, ".")
    else:
        aside(purpose, " Declare one, then type it in your text.")
        settings_form.special_tokens("-tab")


widgets.tabs(
    params.TOKENIZE_TAB,
    {
        "why": ("Why this cut?", explain.panel(explain.why, tokenizer, text)),
        "stages": ("Every stage", lambda: draw(inspector.stage_table(chips, text, staged))),
        "decode": ("Decode ids", decode),
        "vary": ("Random cuts", explain.panel(explain.vary, tokenizer, text)),
        "specials": ("Special tokens", special_tokens),
        "export": ("Export", lambda: export.panel(tokenizer, ids, history, specials=specials)),
    },
)
