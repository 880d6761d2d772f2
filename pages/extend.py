"""How can a trained tokenizer learn a new language?"""

import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.extending import bpe_of, with_specials
from bpe_core.algorithms.run import Training
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, plural, table
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.tokenizer_files import folders
from bpe_ui import samples
from bpe_ui.drawing import captions
from bpe_ui.lessons import appending, extending
from bpe_ui.player.extending import ExtendTimeline
from bpe_ui.player.merge_narration import ending
from bpe_ui.server import cached, hub, waiting
from bpe_ui.state import models, params, session
from bpe_ui.widgets import controls, downloads, own_tokenizers, player, toolbar
from bpe_ui.widgets.messages import aside, draw, explained, finding, note

OWN_CORPUS, OWN_MERGES = "speeches-1m", 8_000  # of the base that is trained here
HEAVY = 150_000  # bytes; a larger corpus is worth starting a process for


def counting() -> Convention | None:
    """How a large text must be counted for the chosen model. None leaves it to the settings."""
    with suppress(InputError):
        if (chosen := session.raw(params.BASE) or hub.GPT2) != "own":
            words = bpe_of(models.load(chosen)).pipeline.splitting
            if type(words) is Pipeline:  # or else no flag can describe the model's own steps
                gpt2 = CONVENTIONS["gpt2"]
                changes = {name: getattr(words, name) for name in ("split", "pattern", "digits")}
                pipeline = replace(gpt2.pipeline, specials=words.specials, **changes)
                return replace(gpt2, pipeline=pipeline)
    return None


current = toolbar.show(
    "Can a tokenizer learn a new language?",
    "declaration-finnish",
    unused=[params.MERGES.name],
    with_caption=False,
    convention="gpt2",
    counting=counting,
)
about = st.container()
above, stage = st.container(key="above-player"), st.container(key="extend")
results = st.container()

with above, st.container(horizontal=True, vertical_alignment="bottom"):
    options = {"own": "Trained here, on English"} | models.menu(params.BASE)
    name = controls.select("Start from (the base)", params.BASE, options, width=240)
    own_tokenizers.upload_popover(
        "Your own tokenizer",
        "Only a BPE tokenizer can be extended.",
        lambda slot: session.put(params.BASE, models.upload_name(slot)),
    )
    merges = controls.number("Merges to add", params.ADDED, current.merges, step=100, width=160)
    is_crossing = controls.toggle("Let tokens cross spaces (SuperBPE)", params.SUPERWORDS)


def trained_here(convention: Convention) -> models.Subject:
    training = Training("bpe", samples.load(OWN_CORPUS), convention)
    size = cached.run(training).smallest_size + OWN_MERGES
    return models.trained("The tokenizer trained here", training, size)


def chosen_base() -> models.Subject:
    counted_by = current.corpus.split_by
    if name == "own":
        return trained_here(current.convention())
    try:
        model = models.named(name)
    except InputError as error:
        note(f"{error} Until then, this page starts from the tokenizer trained here.")
        # On bytes, so that it can spell any text. Counts must keep their own split.
        return trained_here(current.convention() if counted_by else CONVENTIONS["gpt2"])
    encoder = model.tokenizer.replay_encoder if counted_by else None
    if encoder and with_specials(current.corpus, encoder.pipeline).split_by != (
        encoder.pipeline.splitting
    ):
        note(
            f"These counts are not split as {model.title} splits text, so this page starts from"
            " the tokenizer trained here. To extend the model, "
            + ("count with the line under “Own corpus”." if counting() else "give the text itself.")
        )
        return trained_here(current.convention())
    return model


with above:
    if name in models.uploaded():
        slot = models.UPLOADS[name]
        own_tokenizers.file_row(slot, models.title(name), lambda _: session.put(params.BASE, None))
    base, others = models.as_base(chosen_base())
train, held = cached.held_out(with_specials(current.corpus, bpe_of(base.tokenizer).pipeline))
if is_crossing and current.corpus.split_by:
    is_crossing = False
    with above:
        note(
            "SuperBPE needs the text itself, since counts do not tell which words stood together."
            " So this is ordinary BPE. Choose a text as the corpus to let tokens cross spaces."
        )
with about:
    origin = ". Settings do not change it"
    if base.training:
        how = captions.how_trained(base.training)
        origin = f" from {samples.SAMPLES[OWN_CORPUS].title}, {how}"
    lead = f"{base.title} has {plural(base.tokenizer.vocab_size, 'token')}{origin}. "
    how = "starting from those tokens" + captions.KEPT_BACK * bool(held)
    toolbar.caption(current, how, lead=lead)


def extension(split: str | None, also_at: int = 0) -> extending.Extension:
    given, heavy = (train, held, merges, split, also_at), train.stored > HEAVY
    call = extending.extension, base.tokenizer, *given
    return waiting.compute("Adding tokens…", ("extend", base.key, given), *call, heavy=heavy)


with above:
    ordinary = extension(None)
    crossing = extension("superwords", ordinary.curve[-1].added) if is_crossing else None
run = (crossing or ordinary).run
identity = base.key, train, held, merges
with stage:
    chart = extending.chart(ordinary, crossing)
    player.play(ExtendTimeline(run, chart, (identity, is_crossing)), current.text)

with results:
    finding(extending.sentence(ordinary, crossing))
    if warning := extending.overfitting(ordinary, crossing):
        note(warning)
    if base.training and samples.overlap(current.name, OWN_CORPUS):
        note("The base learned from these speeches too, so it may have seen the held-out text.")
    if run.last_step < merges:
        aside(f"You asked for {plural(merges, 'merge')}. ", ending(run, has_settings=False))
    if crossing and ordinary.run.last_step < run.last_step:
        aside("The curve of ordinary BPE ends sooner. ", ending(ordinary.run, has_settings=False))
    aside(
        "SuperBPE splits the text only at numbers, at runs of signs and at extra spaces. That"
        " alone can change a text's length, before any merge. " * is_crossing,
        f"“English” is {samples.PARALLEL_TITLE}. Each new token adds a row of {extending.WIDTH}"
        " parameters, as in GPT-2. A wider model, or one with a separate output layer, pays more.",
    )


def why_not() -> None:
    aside(
        "The obvious way is to train a second tokenizer on the corpus, and append its merges to"
        " the old ones. But the old merges run first, and they may cut a word in other places than"
        " the new merges expect. A token is unreachable if its own text is not encoded as that"
        " token."
    )
    test = held or train
    naive, continued = waiting.compute(
        "Adding tokens in the obvious way…",
        ("appended", identity),
        appending.naive_and_continued,
        ordinary.run,
        train,
        test,
        heavy=True,
    )
    ways = {
        "Add nothing": (0, ordinary.curve[0].fairest, 0),
        "Append merges": naive[:3],
        "Go on with BPE": continued[:3],
    }
    length = "Held-out tokens" if held else "Training tokens"
    rows = ([way, *(f"{count:,}" for count in counts)] for way, counts in ways.items())
    draw(table(["Method", "Tokens added", length, "Unreachable"], rows))
    if naive.examples:
        chips = Chips(naive.examples, run.pipeline)
        draw(
            h("p.aside", "The first appended tokens that are unreachable:"),
            h("div.chips", map(chips.chip, naive.examples)),
        )


def zipped(kept: dict[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
        for file, content in folders.extended(run, kept).items():
            folder.writestr(file, content)
    return archive.getvalue()


def offer_tokenizer(key: str) -> None:
    try:
        if isinstance(others, InputError):
            raise others
        kept = folders.kept_files(base.tokenizer, others, crosses_spaces=is_crossing)
    except InputError as error:
        note(f"It cannot be downloaded, since it might not load as its base does. {error}")
        return
    aside(
        f"The download has a tokenizer with the {plural(run.last_step, 'new merge')}, its base's"
        " settings, and a table of the old tokens that each new one replaces. ",
        h("b", folders.NEEDS_TRAINING),
    )
    make = partial(zipped, kept)
    downloads.button("Download the extended tokenizer", "extended-tokenizer.zip", make, key=key)


if fold_out := controls.fold_out("Why not just add tokens?", params.NAIVE):
    with fold_out, explained():
        why_not()
offer_tokenizer("extended")
downloads.csv_button(
    "tokens-added", extending.columns(ordinary, crossing), "Download the chart's numbers"
)
downloads.add_to_save_menu("The extended tokenizer", lambda: offer_tokenizer("extended-in-menu"))
