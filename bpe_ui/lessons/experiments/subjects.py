"""What an experiment is run on, and the caption that says so."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpe_core.algorithms.run import Training
from bpe_core.display.markup import h, plural
from bpe_core.metrics.sweep import MIN_TEXT
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.drawing import captions, verdicts
from bpe_ui.state import models, params, session
from bpe_ui.state.models import Subject, trained
from bpe_ui.state.settings import Settings
from bpe_ui.widgets import controls, toolbar
from bpe_ui.widgets.messages import aside, draw

LONGER_SAMPLE = "speeches-1m"
NO_SETTINGS = "This experiment does not use Settings. "
NO_TOOLBAR = "This experiment does not use the Corpus menu or Settings. "


def ask(question: str) -> DeltaGenerator:
    """Returns the place for the caption, which is written once the run is known."""
    st.header(question, anchor=False)
    return st.container()


def about(text: str) -> None:
    draw(h("p.about", text))


def caption(settings: Settings, training: Training, lead: str, part: str = "") -> None:
    if settings.name == "custom":
        about(f"{lead}Trained on {part}{corpus_title(settings)}, {captions.how_trained(training)}.")
    else:
        toolbar.caption(settings, captions.how_trained(training), lead=lead, part=part)


def how_it_was_read(settings: Settings) -> None:
    """A visitor's own corpus is confirmed even where the open experiment does not use it."""
    if settings.name == "custom":
        about(" ".join([captions.how_read(settings.corpus), *settings.corpus.notes[:6]]))


def introduce(subject: Subject, settings: Settings) -> None:
    tokenizer = subject.tokenizer
    kind = f"{tokenizer.algorithm} with {plural(tokenizer.vocab_size, 'token')}"
    if subject.training:
        caption(settings, subject.training, f"{kind}. ")
    else:
        about(f"{subject.title}: {kind}. It was read from a file, so Settings do not change it.")


def assumed(*subjects: Subject | None) -> str:
    """What a verdict must add if it rests on a split that was only assumed."""
    return verdicts.assumed_splits((each.title, each.tokenizer) for each in subjects if each)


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
    sample = samples.SAMPLES[LONGER_SAMPLE]
    aside(
        f"This experiment needs {MIN_TEXT:,} characters or more of running text, so it uses"
        f" {sample.title} in place of your corpus."
    )
    return replace(settings, name=LONGER_SAMPLE, sample=sample, corpus=samples.load(LONGER_SAMPLE))


def real_model(own: str = "") -> Subject | None:
    """A menu of real models. Nothing is downloaded until one is chosen."""
    own = own or ("Your file" if opened() else "Trained here")
    options = {"own": own} | models.menu(params.SUBJECT)
    name = controls.select("Tokenizer", params.SUBJECT, options, width=240)
    return None if name == "own" else models.named(name)


def opened() -> Subject | None:
    """The file that is open on the Tokenize page, if that is the current tokenizer."""
    own = models.own_tokenizers(*models.TOKENIZE)
    if not own or session.raw(params.ALGORITHM) != "file":
        return None
    return Subject(own.title, own.open().tokenizer, own.key)


def own(settings: Settings) -> Subject:
    return opened() or trained("Your tokenizer", *settings.own())


def in_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
