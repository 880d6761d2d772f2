"""Why do my merges, or my ids, differ?"""

from dataclasses import replace

import streamlit as st

from bpe_core.algorithms.bpe import BPERun
from bpe_core.checker.check import check_within
from bpe_core.checker.encoders import run_ids_check
from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.checker.traps import EOT, TRAP_CORPUS_SIZE, trap_corpus
from bpe_core.display.markup import h
from bpe_core.errors import check_size
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_core.student_lists.ids import read_vocabulary
from bpe_core.student_lists.merges import read_merges
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui.drawing import captions
from bpe_ui.drawing.diagnoses import ids_verdict, side_by_side, verdict
from bpe_ui.lessons.known_mistakes import example_ids, example_list
from bpe_ui.player.check import CheckedTimeline
from bpe_ui.server import cached, waiting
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
is_named = any(session.raw(each) is not None for each in (params.CONVENTION, *params.SETTINGS))
is_slow = corpus.stored > SLOW


def show_example() -> None:
    session.push(params.MISTAKE, MISTAKES[session.widget_value("mistakes")])


def use_traps() -> None:
    session.put(params.CORPUS, "traps")
    session.put(params.SPECIALS, EOT)
    session.push(params.TARGET, None)


def follow(name: str) -> None:
    session.edit(params.CONVENTION, None if name == "any" else name)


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
        label = "Your merges, typed or printed by Python"
        return text_boxes.text_box(typed, rows, params.MINE, label)
    made_of = corpus, convention, cause
    text = waiting.compute(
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
    is_strict = is_named or is_example  # an example shows a mistake, and not a convention
    size = None if is_example else target or None
    source = fingerprint(["check", corpus, len(corpus.with_crs), convention, mine, size, is_strict])
    with right, explained():
        read_merges(mine)  # a half-typed list is refused at once, with no wait for a worker
        call = check_within, for_training(), corpus, mine, convention, is_strict, size
        label = "Trying each usual mistake…"
        check = waiting.compute(label, source, *call, heavy=is_slow)
        trained_on = Corpus(corpus.with_crs) if check.keeps_crs and corpus.with_crs else corpus
        right_way = replace(training, corpus=trained_on, convention=check.convention)
        run = cached.run_as(BPERun, replace(right_way, merges=len(check.merges)))
        timeline = CheckedTimeline(run, source, check)
        hint = ""
        if is_example and not check.difference:
            hint = "This mistake changes none of these merges. Try it on the trap corpus."
        elif check.verdict == "unexplained" and current.name not in ("custom", "traps"):
            hint = f"The corpus here is {current.sample.title}. Give yours under “Own corpus”."
        draw(verdict(check, timeline.chips, hint))
        if (other := check.other_convention) and is_named and not is_example:
            st.button(f"Check against {other}", on_click=follow, args=(other,), type="primary")

        # A new list opens at its own first difference.
        if st.session_state.setdefault("checked", source) != source:
            st.session_state["checked"] = source
            session.put(params.STEP, None)
        named = next((c for c in CONVENTIONS.values() if c.called == check.convention.called), None)
        with stage:
            start = timeline.diverging_step
            step = player.play(timeline, start=len(check.merges) if start is None else start)
            draw(h("h2.minor", "The two lists, round this step"))
            draw(side_by_side(check, run, timeline.chips, step))
            toolbar.caption(current, captions.how_trained(right_way, named))
    return None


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
        # Ids that we made up must get no verdict as if they were the visitor's.
        is_example_ids = ids is None and is_example and text == EXAMPLE_TEXT
        label = "Your ids or tokens"
        if is_example_ids:
            ids = example_ids(mine, text, convention.pipeline)
            label = "An example: paste your own ids over it"
        ids = ids or ""
        with left:
            st.text_area(label, height=100, **controls.bind(params.ENCODED, ids))
        if not ids.strip():
            return note("Paste the ids or the tokens that your encoder gives for this text.")
        for name, content in ("The text", text), ("The list of ids", ids):
            check_size(name, len(content.encode()), MAX_TEXT_BYTES, "Use a shorter text.")
        given = mine, text, ids, convention, vocab.data if vocab else None, is_named or is_example
        heavy = len(mine) + len(text) > SLOW
        check = waiting.compute("Checking…", ("ids", given), run_ids_check, *given, heavy=heavy)
        if is_example_ids:
            aside("This is an example of a wrong encoder.")
        return draw(ids_verdict(check))


with st.container(horizontal=True, vertical_alignment="bottom", key="check-settings"):
    controls.switch("Check my", params.CHECKED, {"merges": "Merges", "encoder": "Encoder"})
    labels = {name: f"{rules.equals} ({name})" for name, rules in CONVENTIONS.items()}
    chosen = current.convention_name("bpe") if is_named else "any"
    labels = {"any": "any that fits", **labels}
    controls.menu("Follow the convention of", "check-convention", labels, chosen, follow)
    toolbar.specials_control("-page")
    target = 0
    if not is_encoder:
        about = "The vocabulary size that you trained to. With 0, the list may have any length."
        usual = TRAP_CORPUS_SIZE if current.name == "traps" else 0
        target = controls.number("Target size", params.TARGET, usual, help=about, width=110)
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
