"""The same meaning costs more tokens in some languages."""

import streamlit as st

from bpe_core.analysis.experiments import language_mix, language_tokens, split_parallel
from bpe_core.analysis.measures import ratio, unknowns
from bpe_core.base.run import Training
from bpe_core.reading.parallel import read_parallel
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.keys import digest
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.experiments.subjects import ask, real_model
from bpe_ui.render import charts
from bpe_ui.render.chips import segmented
from bpe_ui.render.markup import h, table
from bpe_ui.session import params
from bpe_ui.session.bound import uploads, widgets
from bpe_ui.session.settings import Settings

BUDGET = 400  # merges


def _table(data: bytes, name: str) -> dict[str, list[str]]:
    return RESULTS.remember(("parallel", digest(data)), lambda: read_parallel(data, name))


def show(settings: Settings) -> None:
    ask("Does the same meaning cost the same in every language?")
    controls, body = st.container(horizontal=True, gap="medium"), st.container()
    file = uploads.one_file(
        "Or use your own sentences: a CSV table with a column for each language",
        "parallel",
        _table,
        1,
    )
    sentences = _table(file.data, file.name) if file else samples.parallel()
    base = next(
        (name for name in sentences if name.lower() in ("english", "en")), next(iter(sentences))
    )
    train, test = split_parallel(sentences)
    with controls:
        model = real_model("Trained on a mix")
        label = (
            "Share of English in the training mix"
            if base == "English"
            else "Share of the base language in the training mix"
        )
        percent = widgets.slider(label, params.MIX, format="%d%%", disabled=bool(model))
    with body:
        mix = Training("bpe", language_mix(train, base, percent), CONVENTIONS["minbpe"], BUDGET)
        tokenizer = model.tokenizer if model else cached.run(mix).tokenizer()
        tokens = dict(sorted(language_tokens(tokenizer, test).items(), key=lambda item: item[1]))
        relative = [ratio(count, tokens[base]) for count in tokens.values()]
        dearest = next(name for name in reversed(tokens) if name != base)
        lost = [
            name
            for name in tokens
            if any(unknowns(tokenizer, tokenizer.encode(s)) for s in test[name])
        ]
        finding(
            f"{dearest} needs {ratio(tokens[dearest], tokens[base]):.1f}× the tokens of {base} for"
            f" the same sentences ({tokens[dearest]:,} against {tokens[base]:,}).",
            (
                ""
                if model
                else (
                    f" All languages compete for {BUDGET} merges of byte-level BPE: move the"
                    " slider."
                )
            ),
            f" Some of the {', '.join(lost)} became unknown tokens, which looks cheap but loses the"
            " text." * bool(lost),
        )
        tables.chart(
            charts.bars(
                list(tokens),
                {"Tokens": relative},
                charts.literal(f"Tokens, relative to {base}"),
                ".1f",
            ),
            "Tokens by language",
        )
        draw(
            table(
                [],
                (
                    [h("bdi", name), segmented(tokenizer, test[name][0][:200])]
                    for name in (base, dearest)
                ),
            )
        )
        aside(
            f"Measured on {len(test[base])} sentences that were not trained on.",
            " The sentences and translations are model-written." * (not file),
        )
        tables.download(
            "languages",
            {"Language": list(tokens), "Tokens": list(tokens.values()), "Relative": relative},
        )
