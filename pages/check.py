"""Why do my merges, or my ids, differ?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.checker.check import run_check
from bpe_core.checker.encoders import read_vocabulary, run_ids_check
from bpe_core.checker.traps import EOT, TRAP_CORPUS_SIZE, trap_corpus
from bpe_core.display.markup import h
from bpe_core.errors import check_size
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files.merge_lists import read_merges
from bpe_ui.drawing import captions
from bpe_ui.lessons.known_mistakes import example_ids, example_list
from bpe_ui.player.check import CAUSE_NAMES, CheckedTimeline, ids_verdict, side_by_side, verdict
from bpe_ui.server import cached
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.limits import MAX_TEXT_BYTES, for_training
from bpe_ui.state import params, session
from bpe_ui.widgets import controls, downloads, player, presenting, text_boxes, toolbar, uploads
from bpe_ui.widgets.messages import aside, draw, explained, note

SLOW = 30_000  # bytes of corpus, or of a text and its merges; a check of more goes to a worker
MISTAKES = {title: cause for cause, title in CAUSE_NAMES.items()}
EXAMPLE_TEXT = "The other stones sat in their sister's otherwise restless hands."

is_encoder = session.choice(params.CHECKED) == "encoder"
current = toolbar.show(
    "Why do my ids differ?" if is_encoder else "Why do my merges differ?",
    "story",
    unused=[params.MERGES.name],
    with_caption=False,
    convention="cs336",
)
training = current.training("bpe").with_options(picks=None)
corpus, convention = training.corpus, training.convention
is_slow = corpus.stored > SLOW


def show_example() -> None:
    session.push(params.MISTAKE, MISTAKES[session.widget_value("mistakes")])


def use_traps() -> None:
    session.put(params.CORPUS, "traps")
    session.put(params.SPECIALS, EOT)
    session.push(params.TARGET, TRAP_CORPUS_SIZE)


def offer_traps() -> None:
    draw(
        h(
            "p",
            "A trainer can pass on one corpus and still be wrong. This small text is full of"
            " ties, overlaps and special tokens, so most bugs show on it.",
        ),
        h(
            "ol",
            h("li", "Download it."),
            h(
                "li",
                f"Train on it, to {TRAP_CORPUS_SIZE} tokens, with the special token ",
                h("code", EOT),
                ".",
            ),
            h("li", "Choose “Check against it”, and paste your merges."),
        ),
    )
    with st.container(horizontal=True):
        downloads.button("Download traps.txt", "traps.txt", trap_corpus)
        st.button("Check against it", on_click=use_traps, type="primary")
    aside(
        "This page never runs your code. On your own machine, ",
        h("code", "bpe-lab check --trainer my_bpe.py:train_bpe"),
        " finds the smallest text on which it is wrong.",
    )


def merges_box(cause: str | None, rows: int) -> str | bytes:
    """The visitor's merges, or else an example with that kind of mistake."""
    if file:
        name = h("b", file.name)
        note("Your merges are those in ", name, ". Close it under “Upload” to type.")
        return file.data
    if typed is not None:
        return text_boxes.text_box(
            typed, rows, params.MINE, "Your merges, typed or printed by Python"
        )
    made_of = corpus, convention, cause
    text = cached.compute(
        "Making an example…", ("example", made_of), example_list, *made_of, heavy=is_slow
    )
    return text_boxes.text_box(text, rows, params.MINE, "An example: paste your own merges over it")


def check_merges(target: int) -> None:
    with st.container(key="check"):
        left, right = st.columns([4, 9])
    stage = st.container()
    with left:
        mine = merges_box(session.choice(params.MISTAKE), 5)
    if corpus.left_out:
        with right:
            return note(
                "There is no verdict here: the right merges of the whole text may differ from those"
                " of this part. Check yours with bpe-lab check, which takes all of the counts."
            )
    size = None if is_example else target or None
    source = fingerprint(["check", corpus, len(corpus.with_crs), convention, mine, size])
    with right, explained():
        read_merges(mine)  # a half-typed list is refused at once, with no wait for a worker
        work = partial(run_check, vocab_size=size, limits=for_training())
        label = "Trying each usual mistake…"
        check = cached.compute(label, source, work, corpus, mine, convention, heavy=is_slow)
        trained_on = Corpus(corpus.with_crs) if check.keeps_crs and corpus.with_crs else corpus
        run = cached.run_as(BPERun, replace(training, corpus=trained_on, merges=len(check.merges)))
        timeline = CheckedTimeline(run, source, check)
        hint = ""
        if is_example and not check.difference:
            hint = "This mistake changes none of these merges. Try it on the trap corpus."
        elif check.verdict == "unexplained" and current.name not in ("custom", "traps"):
            hint = f"The corpus here is {current.sample.title}. Give yours under “Own corpus”."
        draw(verdict(check, timeline.chips, hint))

        # A new list opens at its own first difference.
        if st.session_state.setdefault("checked", source) != source:
            st.session_state["checked"] = source
            session.put(params.STEP, None)
        with stage:
            start = timeline.diverging_step
            step = player.play(timeline, start=len(check.merges) if start is None else start)
            draw(h("h2.minor", "The two lists, round this step"))
            draw(side_by_side(check, run, timeline.chips, step))
    return toolbar.caption(current, captions.how_trained(training, current.named_convention("bpe")))


def check_encoder() -> None:
    with presenting.stage(), st.container(key="check"):
        left, right = st.columns([4, 9])
    with left:
        mine = merges_box(None, 4)
        text = session.text(params.ENCODED_TEXT, EXAMPLE_TEXT)
        st.text_area(
            "The text that you encoded", height=68, **controls.bind(params.ENCODED_TEXT, text)
        )
    with right, explained():
        ids = session.raw(params.ENCODED)
        is_example_ids = ids is None
        with left:
            try:
                ids = example_ids(mine, text[:1_000], convention.pipeline) if ids is None else ids
            except InputError:
                ids = ""  # the check below says what is wrong
            label = (
                "An example: paste your own ids over it" if is_example_ids else "Your ids or tokens"
            )
            st.text_area(label, height=100, **controls.bind(params.ENCODED, ids))
        for name, content in ("The text", text), ("The list of ids", ids):
            check_size(name, len(content.encode()), MAX_TEXT_BYTES, "Use a shorter text.")
        given = mine, text, ids, convention.pipeline, vocab.data if vocab else None
        heavy = len(mine) + len(text) > SLOW
        check = cached.compute("Checking…", ("ids", given), run_ids_check, *given, heavy=heavy)
        draw(ids_verdict(check))


with st.container(horizontal=True, vertical_alignment="bottom", key="check-settings"):
    controls.switch("Check my", params.CHECKED, {"merges": "Merges", "encoder": "Encoder"})
    toolbar.convention_control(current.convention_name("bpe"), ALGORITHMS["bpe"], "-page")
    toolbar.specials_control("-page")
    target = 0
    if not is_encoder:
        about = "The vocabulary size that you trained to. With 0, the list may have any length."
        target = controls.number("Target size", params.TARGET, help=about, width=110)
    with st.popover("Upload", icon=":material/upload:"):
        megabytes = MAX_MERGE_LIST_BYTES // 10**6
        file = uploads.one_file("Your merges", "merges", read_merges, megabytes)
        aside(
            "The file can be merges.txt, JSON, CSV, a pickle, minbpe's model file, or what"
            " print(merges) showed. It is only read, and never run."
        )
        vocab = None
        if is_encoder:
            label = "Your vocabulary, if its numbering is unusual"
            vocab = uploads.one_file(label, "vocab", read_vocabulary, megabytes)
    typed = session.raw(params.MINE)
    is_example = not file and typed is None
    if not is_encoder:
        with st.popover("Trap corpus"):
            offer_traps()
        if not (file or typed):  # an example would replace the visitor's own
            st.menu_button("Show a mistake", list(MISTAKES), key="mistakes", on_click=show_example)

if is_encoder:
    check_encoder()
else:
    check_merges(target)
