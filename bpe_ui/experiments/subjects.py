"""What an experiment is run on: the visitor's corpus and tokenizer, or a real model's."""

from typing import NamedTuple

import streamlit as st

from bpe_core.base.tokenizer import Tokenizer
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements.messages import aside
from bpe_ui.server import hub
from bpe_ui.session import models, params, visits
from bpe_ui.session.bound import uploads, widgets
from bpe_ui.session.settings import Settings

STAND_IN = "speeches-1m"


class Subject(NamedTuple):
    title: str
    tokenizer: Tokenizer
    key: object


def ask(question: str) -> None:
    st.header(question, anchor=False)


def prose(settings: Settings) -> Settings:
    """The visitor's corpus, unless it is too small to show an effect."""
    if len(settings.corpus.text) >= 2_000:
        return settings
    aside(
        f"This needs 2 kB or more of running text, so it uses {STAND_IN} in place of your corpus."
    )
    return Settings(STAND_IN, samples.SAMPLES[STAND_IN], samples.load(STAND_IN))


def real_model(own: str = "Trained here") -> Subject | None:
    """A menu of real models. Nothing is downloaded until one is chosen."""
    names = [*hub.OFFERED, *[models.UPLOAD] * ("model" in visits.visit().files)]
    names += filter(None, visits.visit().pages.get("models", {}).get("model", "").split(","))
    names += filter(None, [(visits.raw(params.SUBJECT) or "").removeprefix("own")])
    options = {"own": own} | {name: models.title(name) for name in names}
    name = widgets.select("Tokenizer", params.SUBJECT, options, width=240)
    return (
        None if name == "own" else Subject(models.title(name), models.load(name), models.key(name))
    )


def opened() -> Subject | None:
    """The saved file that is open on the Tokenize page, if that is the current tokenizer."""
    file = uploads.kept("tokenizer")
    if not file or visits.raw(params.ALGORITHM) != "file":
        return None
    return Subject(file.name, cached.opened(file.data, file.name), file.digest)


def own(settings: Settings) -> Subject:
    if subject := opened():
        return subject
    training, size = settings.own()
    tokenizer = cached.sized(training, size)
    return Subject(f"Your {tokenizer.algorithm} tokenizer", tokenizer, (training, size))
