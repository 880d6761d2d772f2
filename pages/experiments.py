"""Where does tokenization go wrong?"""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from bpe_ui.lessons.experiments import (
    audit,
    compression,
    domains,
    glitches,
    languages,
    morphemes,
    numbers,
    pipelines,
    prompts,
    rare_words,
    subjects,
    wrong_tokenizer,
)
from bpe_ui.state import params, session
from bpe_ui.state.settings import Settings, chosen_algorithm
from bpe_ui.widgets import controls, presenting, toolbar
from bpe_ui.widgets.messages import explained

GROUPS = {
    "Who pays more?": {
        "languages": ("Languages", languages.show),
        "domain": ("Kinds of text", domains.show),
        "tail": ("Rare words", rare_words.show),
    },
    "Odd cuts": {
        "numbers": ("Numbers", numbers.show),
        "morphemes": ("Word parts", morphemes.show),
    },
    "Traps for a model": {
        "space": ("A trailing space", prompts.show),
        "duplicates": ("Glitch tokens", glitches.show),
        "wrong": ("The wrong tokenizer", wrong_tokenizer.show),
    },
    "Building a tokenizer": {
        "pipeline": ("Text preparation", pipelines.show),
        "compression": ("Compression", compression.show),
        "audit": ("Report card", audit.show),
    },
}

# Settings shows what the open experiment uses, and each experiment writes its own caption.
tab = session.choice(params.EXPERIMENT)
current = toolbar.show(
    "Where does tokenization go wrong?",
    "speeches-1m",
    chosen_algorithm() if tab in ("numbers", "space", "tail", "audit") else params.HOME_PAGE,
    with_caption=False,
    is_comparing=tab == "morphemes",
)
subjects.how_it_was_read(current)


def show_group(experiments: Mapping[str, tuple[str, Callable[[Settings], None]]]) -> None:
    titles = {name: title for name, (title, _) in experiments.items()}
    controls.switch("Experiment", params.EXPERIMENT, titles, label_visibility="collapsed")
    with st.container(key="experiments"), presenting.stage(), explained():
        experiments[tab][1](current)


# A group's tab stands for the experiment that is open in it, or else for its first.
controls.tabs(
    params.EXPERIMENT,
    {
        tab if tab in group else next(iter(group)): (title, partial(show_group, group))
        for title, group in GROUPS.items()
    },
)
