"""What an experiment is run on, and the caption that says so."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_core.analysis.held_out import MIN_TEXT
from bpe_core.base.run import Training
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.elements.messages import aside, draw
from bpe_ui.render.markup import h, plural
from bpe_ui.render.prose import captions
from bpe_ui.server import hub
from bpe_ui.session import models, own_files, params, visits
from bpe_ui.session.bound import widgets
from bpe_ui.session.settings import Settings
from bpe_ui.toolbar import toolbar

STAND_IN = "speeches-1m"
NO_SETTINGS = "This experiment does not use Settings. "
NO_TOOLBAR = "This experiment does not use the Corpus menu or Settings. "


class Subject(NamedTuple):
    title: str
    tokenizer: Tokenizer
    key: object
    training: Training | None = None  # if it was trained here


def ask(question: str) -> DeltaGenerator:
    """Returns the place for the caption, which is written once the run is known."""
    st.header(question, anchor=False)
    return st.container()


def about(text: str) -> None:
    draw(h("p.about", text))


def caption(settings: Settings, training: Training, lead: str, part: str = "") -> None:
    if settings.name == "custom":
        about(f"{lead}Trained on {part}{corpus_title(settings)}, {captions.how(training)}.")
    else:
        toolbar.caption(settings, captions.how(training), lead=lead, part=part)


def how_it_was_read(settings: Settings) -> None:
    """A visitor's own corpus is confirmed even where the open experiment does not use it."""
    if settings.name == "custom":
        about(" ".join([captions.reading(settings.corpus), *settings.corpus.notes[:6]]))


def introduce(subject: Subject, settings: Settings) -> None:
    tokenizer = subject.tokenizer
    kind = f"{tokenizer.algorithm} with {plural(tokenizer.vocab_size, 'token')}"
    if subject.training:
        caption(settings, subject.training, f"{kind}. ")
    else:
        about(f"{subject.title}: {kind}. It was read from a file, so Settings do not change it.")


def corpus_title(settings: Settings) -> str:
    return f"“{settings.corpus.name}”" if settings.name == "custom" else settings.sample.title


def start_of(corpus: Corpus, most: int) -> tuple[Corpus, str]:
    """At most that many characters, and the words that say so if any were left out."""
    if len(corpus.text) <= most:
        return corpus, ""
    return Corpus(corpus.text[:most]), f"the first {most:,} characters of "


def prose(settings: Settings) -> Settings:
    """The visitor's corpus, unless it is too small to show an effect."""
    if len(settings.corpus.text) >= MIN_TEXT:
        return settings
    sample = samples.SAMPLES[STAND_IN]
    aside(
        f"This experiment needs {MIN_TEXT:,} characters or more of running text, so it uses"
        f" {sample.title} in place of your corpus."
    )
    return replace(settings, name=STAND_IN, sample=sample, corpus=samples.load(STAND_IN))


def real_model(own: str = "") -> Subject | None:
    """A menu of real models. Nothing is downloaded until one is chosen."""
    names = [*hub.OFFERED, *models.uploaded()]
    names += filter(None, visits.visit().pages.get("models", {}).get("model", "").split(","))
    names += filter(None, [(visits.raw(params.SUBJECT) or "").removeprefix("own")])
    own = own or ("Your file" if opened() else "Trained here")
    options = {"own": own} | {name: models.title(name) for name in names}
    name = widgets.select("Tokenizer", params.SUBJECT, options, width=240)
    return (
        None if name == "own" else Subject(models.title(name), models.load(name), models.key(name))
    )


def opened() -> Subject | None:
    """The file that is open on the Tokenize page, if that is the current tokenizer."""
    own = own_files.kept(*own_files.TOKENIZE)
    if not own or visits.raw(params.ALGORITHM) != "file":
        return None
    return Subject(own.title, own.open().tokenizer, own.key)


def trained(title: str, training: Training, size: int) -> Subject:
    """At the nearest size that the run holds."""
    size = cached.run(training).nearest(size)
    return Subject(title, cached.sized(training, size), (training, size), training)


def own(settings: Settings) -> Subject:
    return opened() or trained("Your tokenizer", *settings.own())
