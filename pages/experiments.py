"""Where does tokenization go wrong?"""

from collections.abc import Mapping
from functools import partial
from importlib import import_module

import streamlit as st

from bpe_core.display.markup import h
from bpe_ui.drawing import captions
from bpe_ui.lessons.experiments.bench import Bench
from bpe_ui.state import params, session
from bpe_ui.state.settings import chosen_algorithm
from bpe_ui.widgets import controls, presenting, toolbar
from bpe_ui.widgets.messages import draw, explained

# Each experiment's title, and its module in lessons/experiments, by its name in links.
GROUPS = {
    "Who pays more?": {
        "languages": ("Languages", "languages"),
        "domain": ("Kinds of text", "domains"),
        "tail": ("Rare words", "rare_words"),
    },
    "Odd cuts": {"numbers": ("Numbers", "numbers"), "morphemes": ("Word parts", "morphemes")},
    "Traps for a model": {
        "space": ("A trailing space", "prompts"),
        "duplicates": ("Glitch tokens", "glitches"),
        "wrong": ("The wrong tokenizer", "wrong_tokenizer"),
    },
    "Building a tokenizer": {
        "pipeline": ("Text preparation", "pipelines"),
        "compression": ("Compression", "compression"),
        "audit": ("Report card", "audit"),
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
if current.name == "custom":  # confirmed even where the open experiment does not use it
    draw(h("p.about", " ".join([captions.how_read(current.corpus), *current.corpus.notes[:6]])))


def show_group(experiments: Mapping[str, tuple[str, str]]) -> None:
    titles = {name: title for name, (title, _) in experiments.items()}
    controls.switch("Experiment", params.EXPERIMENT, titles, label_visibility="collapsed")
    with st.container(key="experiments"), presenting.stage(), explained():
        experiment = import_module(f"bpe_ui.lessons.experiments.{experiments[tab][1]}")
        st.header(experiment.QUESTION, anchor=False)
        experiment.show(Bench(current))


# A group's tab stands for the experiment that is open in it, or else for its first.
controls.tabs(
    params.EXPERIMENT,
    {
        tab if tab in group else next(iter(group)): (title, partial(show_group, group))
        for title, group in GROUPS.items()
    },
)
