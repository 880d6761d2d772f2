"""The same meaning costs more tokens in some languages."""

import streamlit as st

from bpe_core.base.run import Training
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.experiments.languages import (
    Parallel,
    Parity,
    base_language,
    language_mix,
    parity,
    split_parallel,
)
from bpe_core.reading.parallel import read_parallel
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.keys import digest
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments import sentences
from bpe_ui.experiments.subjects import NO_TOOLBAR, about, ask, introduce, real_model
from bpe_ui.render import charts
from bpe_ui.render.chips import segmented
from bpe_ui.render.markup import h, plural, table
from bpe_ui.render.prose import captions
from bpe_ui.render.prose.verdicts import LOST_KEY, marked
from bpe_ui.session import params, visits
from bpe_ui.session.bound import uploads, widgets
from bpe_ui.session.file import File
from bpe_ui.session.settings import Settings

BUDGET = 400  # merges
SHOWN = 200  # characters of the example
UPLOAD = "parallel"


def _table(data: bytes, name: str) -> dict[str, list[str]]:
    return RESULTS.remember(("parallel", digest(data)), lambda: read_parallel(data, name))


def _own_file() -> File | None:
    """Above the result, so that a refusal is read before the chart that it did not change."""
    is_refused, file = UPLOAD in visits.visit().problems, uploads.kept(UPLOAD)
    with st.expander("Use your own sentences", expanded=is_refused or bool(file)):
        uploads.one_file("A CSV table with a column for each language", UPLOAD, _table, 1)
        if is_refused and not file:
            aside("Your file was not used. The result below is still for the built-in text.")
    return file


def _example(tokenizer: Tokenizer, test: Parallel, found: Parity) -> None:
    """The shortest row, in the base language and the most costly one."""
    other = (found.most_costly.leaders or found.most_costly.left_out)[0].name
    row = min(range(len(test[other])), key=lambda row: len(test[other][row]))
    texts = {name: test[name][row] for name in (found.base, other)}
    rows = ([h("bdi", name), segmented(tokenizer, text[:SHOWN])] for name, text in texts.items())
    draw(table([], rows))
    if any(len(text) > SHOWN for text in texts.values()):
        aside(f"Only the first {SHOWN} characters of this example are drawn. All were counted.")


def show(settings: Settings) -> None:
    heading = ask("Does the same meaning cost the same in every language?")
    controls = st.container(horizontal=True, gap="medium")
    file = _own_file()
    passages = _table(file.data, file.name) if file else samples.parallel()
    source = f"“{file.name}”" if file else samples.PARALLEL_TITLE
    unit = "row" if file else "paragraph"
    base = base_language(passages)
    train, test = split_parallel(passages)
    with controls:
        model = real_model("Trained on a mix")
        favoured = "English" if base == "English" else "the base language"  # a label is Markdown
        label = f"Share of {favoured} in the training mix"
        percent = widgets.slider(label, params.MIX, format="%d%%", disabled=bool(model))
    with heading:
        if model:
            tokenizer = model.tokenizer
            introduce(model, settings)
        else:
            mix = Training("bpe", language_mix(train, base, percent), CONVENTIONS["minbpe"], BUDGET)
            run = cached.run(mix)
            tokenizer = run.tokenizer()
            about(
                f"{NO_TOOLBAR}BPE with {plural(run.last_step, 'merge')}, trained on {source},"
                f" {captions.how(mix)}. In the mix, {percent}% of the {unit}s are in {base}."
            )

    found = parity(tokenizer, test)
    entries = found.entries
    finding(sentences.languages(found))
    chart = charts.bars(
        [marked(entry.name, entry) for entry in entries],
        {"Tokens": [entry.value for entry in entries]},
        charts.literal(f"Tokens, relative to {base}"),
        ".1f",
    )
    tables.chart(chart, "Tokens by language")
    if any(entry.lost_text for entry in entries):
        aside(LOST_KEY)
    aside(
        f"Measured on {plural(len(test[base]), unit)} of {source}: every third one. ",
        "" if model else "The tokenizer was trained only on the others. ",
        "" if file else samples.PARALLEL_NOTE,
    )
    _example(tokenizer, test, found)
    tables.download(
        "languages",
        {
            "Language": [entry.name for entry in entries],
            "Tokens": [found.tokens[entry.name] for entry in entries],
            "Relative": [entry.value for entry in entries],
            "Share of the text lost": [entry.lost for entry in entries],
        },
    )
