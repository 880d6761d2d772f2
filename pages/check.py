"""Why do my merges differ?"""

from dataclasses import replace

import streamlit as st

from bpe_core import checking
from bpe_core.bpe.trainer import BPERun
from bpe_core.checking.examples import example
from bpe_core.checking.lists import read_merges
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_core.training import ALGORITHMS
from bpe_ui.compute import cached
from bpe_ui.compute.keys import fingerprint
from bpe_ui.elements.messages import aside, draw, explained, note
from bpe_ui.player import mount
from bpe_ui.player.reels.checked import CheckedReel
from bpe_ui.render.markup import h
from bpe_ui.render.prose import captions
from bpe_ui.render.results import check as pictures
from bpe_ui.session import params, visits
from bpe_ui.session.bound import components, uploads
from bpe_ui.toolbar import settings_form, toolbar

SLOW = 30_000  # bytes of corpus; a check of more goes to a worker
SLIPS = {title: cause for cause, title in pictures.CAUSE_NAMES.items()}

current = toolbar.show(
    "Why do my merges differ?",
    "story",
    unused=[params.MERGES.name],
    with_caption=False,
    convention="cs336",
)
training = current.training("bpe").with_options(picks=None)
corpus, convention = training.corpus, training.convention
is_slow = corpus.stored > SLOW


def show_example() -> None:
    visits.push(params.SLIP, SLIPS[visits.widget_value("slips")])


with st.container(horizontal=True, vertical_alignment="bottom", key="check-settings"):
    settings_form.convention(current.convention_name("bpe"), ALGORITHMS["bpe"], "-page")
    settings_form.special_tokens("-page")
    with st.popover("Upload merges", icon=":material/upload:"):
        file = uploads.one_file("Your merges", "merges", read_merges, MAX_MERGE_LIST_BYTES // 10**6)
        aside(
            "The file can be merges.txt, subword-nmt's codes, JSON, minbpe's model file, or what "
            "print(merges) showed. It is only read, and never run."
        )
    typed = visits.raw(params.MINE)
    if not (file or typed):  # an example would replace the visitor's own
        st.menu_button("Show a slip", list(SLIPS), key="slips", on_click=show_example)
with st.container(key="check"):
    left, right = st.columns([4, 9])
stage = st.container()
is_example = not file and typed is None

with left:
    if file:
        mine: str | bytes = file.data
        note(
            "Your merges are those in ",
            h("b", file.name),
            ". Close it under “Upload merges” to type.",
        )
    elif typed is None:
        made_of = corpus, convention, visits.choice(params.SLIP)
        text = cached.compute(
            "Making an example…", ("example", made_of), example, *made_of, heavy=is_slow
        )
        mine = components.text_box(
            text, 5, params.MINE, "An example: paste your own merges over it"
        )
    else:
        mine = components.text_box(typed, 5, params.MINE, "Your merges, typed or printed by Python")

source = fingerprint(["check", corpus, convention, mine])
with right, explained():
    read_merges(mine)  # a half-typed list is refused at once, with no wait for a worker
    check = cached.compute(
        "Trying each usual slip…", source, checking.check, corpus, mine, convention, heavy=is_slow
    )
    run = cached.run_as(BPERun, replace(training, merges=len(check.merges)))
    reel = CheckedReel(run, source, check)
    hint = ""
    if is_example and not check.difference:
        hint = "This slip changes none of these merges. It needs another corpus to show."
    elif check.verdict == "unexplained" and current.name != "custom":
        hint = f"The corpus here is {current.sample.title}. Give yours under “Own corpus”."
    draw(pictures.verdict(check, reel.chips, hint))

    # Another list opens at its own first difference.
    if st.session_state.setdefault("checked", source) != source:
        st.session_state["checked"] = source
        visits.put(params.STEP, None)
    with stage:
        step = mount.play(reel, start=len(check.merges) if reel.parting is None else reel.parting)
        draw(h("h2.minor", "The two lists, round this step"))
        draw(pictures.side_by_side(check, run, reel.chips, step))
toolbar.caption(current, captions.how(training, current.named_convention("bpe")))
