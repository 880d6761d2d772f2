"""What an experiment is run on, and the caption that says so."""

from dataclasses import replace

import streamlit as st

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


class Bench:
    """An experiment's corpus and settings, and the place under its question for its caption."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.heading = settings, st.container()

    @property
    def corpus_title(self) -> str:
        name, sample = self.settings.name, self.settings.sample
        return f"“{sample.title}”" if name == "custom" else sample.title

    def prose(self) -> Corpus:
        """The visitor's corpus, unless it is too small to show an effect."""
        if len(self.settings.corpus.text) < MIN_TEXT:
            sample, corpus = samples.SAMPLES[LONGER_SAMPLE], samples.load(LONGER_SAMPLE)
            self.settings = replace(self.settings, name=LONGER_SAMPLE, sample=sample, corpus=corpus)
            with self.heading:
                aside(
                    f"This experiment needs {MIN_TEXT:,} characters or more of running text, so it"
                    f" uses {sample.title} in place of your corpus."
                )
        return self.settings.corpus

    def about(self, text: str) -> None:
        with self.heading:
            draw(h("p.about", text))

    def caption(self, training: Training, lead: str, part: str = "") -> None:
        how = captions.how_trained(training)
        if self.settings.name == "custom":
            return self.about(f"{lead}Trained on {part}{self.corpus_title}, {how}.")
        with self.heading:
            return toolbar.caption(self.settings, how, lead=lead, part=part)

    def introduce(self, chosen: Subject | None) -> Subject:
        """With none chosen, it is the visitor's current tokenizer."""
        with self.heading:
            subject = chosen or opened() or trained("Your tokenizer", *self.settings.own())
        kind = f"{subject.tokenizer.algorithm} with {plural(subject.tokenizer.vocab_size, 'token')}"
        if subject.training:
            self.caption(subject.training, f"{kind}. ")
        else:
            origin = "It was read from a file, so Settings do not change it."
            self.about(f"{subject.title}: {kind}. {origin}")
        return subject


def assumed(subject: Subject | None) -> str:
    """What a verdict must add if it rests on a split that was only assumed."""
    return verdicts.assumed_splits([(subject.title, subject.tokenizer)] if subject else [])


def start_of(corpus: Corpus, most: int) -> tuple[Corpus, str]:
    """At most that many characters, and the words that say so if any were left out."""
    if len(corpus.text) <= most:
        return corpus, ""
    return Corpus(corpus.text[:most]), f"the first {most:,} characters of "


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
    return Subject(own.title, own.open(), own.key)


def in_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
