"""Preparing the pages' examples in the background, so that the first visitor need not wait.

Each step asks for what its page will ask for. On a first start that trains the samples and fills
the disk cache; a later start loads what that holds. A visitor who asks for the same result
meanwhile joins the job. Tiny examples are left out, because they take no time.
"""

import importlib
import logging
import pkgutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import bpe_ui
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.tokenizer_files import model_settings
from bpe_ui import samples
from bpe_ui.lessons.vocabulary_size import PROMPT, Study
from bpe_ui.player import routes
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.player.replays import HistoryTimeline, WelcomeTimeline
from bpe_ui.player.timeline import WINDOW, Timeline
from bpe_ui.server import cached, hub
from bpe_ui.state import models, params, session
from bpe_ui.state.settings import current_settings


def _player(timeline: Timeline, text: str, step: int = 0) -> None:
    """What the player first asks for."""
    routes.outline(timeline)
    routes.frames(timeline, step // WINDOW)
    routes.texts(timeline, step // WINDOW, text)


def first_screen() -> None:
    from bpe_ui.lessons.welcome import CORPUS, MERGES  # see `import_pages`

    training = Training("bpe", samples.load(CORPUS), CONVENTIONS["gpt2"], MERGES)
    timeline = WelcomeTimeline(cached.run_as(BPERun, training), training)
    _player(timeline, session.text(params.SENTENCE))


def bpe_page(corpus: str) -> None:
    settings = current_settings(corpus)
    training = replace(settings.training("bpe"), merges=settings.merges)
    run = cached.run_as(BPERun, training)
    _player(MergeTimeline(run, training, has_settings=True), settings.text)


def tokenize_page() -> None:
    """Real models and Experiments start from the same tokenizer."""
    settings = current_settings("speeches-1m")
    training, size = settings.own()
    cached.sized(training, size).encode(settings.text)
    cached.usage(training, size)
    cached.known_under(cached.run(training).pipeline, settings.corpus)


def models_page() -> None:
    """Only tokenizers that are stored already: nothing is downloaded until a visitor asks."""
    text = current_settings("speeches-1m").text
    for name in filter(hub.is_stored, hub.FIRST):
        model = models.from_hub(name)
        model.encode(text)
        if name == hub.GPT2 and isinstance(model.replay_encoder, BPETokenizer):
            _player(HistoryTimeline(model.replay_encoder, name), text, step=300)


def vocabulary_page(corpus: str, rivals: Iterable[str] = ()) -> None:
    """Compare uses the same runs."""
    session.current().page = "vocabulary"  # WordPiece's default score depends on the page
    settings = replace(current_settings(corpus), is_comparing=True)
    train, held = cached.held_out(settings.corpus)
    study = Study([settings.rival("bpe", train)], held, {})
    _player(study.lengths("bytes"), settings.text, len(study.sizes) // 2)
    assert study.model
    _player(study.modelling(study.model, 0), PROMPT, len(study.sizes) // 2)
    for algorithm in rivals:
        cached.run(settings.rival(algorithm, train))


def tour() -> None:
    from bpe_ui.lessons.tour import language_models  # see `import_pages`

    list(language_models.parts())  # the last chapter trains the most


def extend_page() -> None:
    from bpe_ui.lessons import extending  # see `import_pages`

    if hub.is_stored(hub.GPT2):
        settings, base = current_settings("declaration-finnish"), models.from_hub(hub.GPT2)
        train, held = cached.held_out(settings.corpus)
        key, arguments = extending.request(hub.GPT2, train, held, settings.merges)
        cached.compute("", key, extending.extension, base, *arguments, heavy=False)


def experiments_page() -> None:
    """The slow ones of the lesson on language models."""
    from bpe_ui.lessons.experiments import numbers, prompts  # see `import_pages`

    for name in filter(hub.is_stored, (hub.GPT2, hub.CHAT_MODEL)):
        subject = models.Subject(name, models.from_hub(name), name)
        numbers.cuts_of_numbers(subject)
        if name == hub.GPT2:
            prompts.encoded_corpus(subject, samples.load("speeches-1m"))


def chat_page() -> None:
    if hub.is_stored(hub.CHAT_MODEL) and hub.holds(hub.CHAT_MODEL, model_settings.FILES):
        models.with_chat_template(hub.CHAT_MODEL).encode_chat([{"role": "user", "content": ""}])


# Real models come early, since the disk cache does not hold them: a restart must open them again.
STEPS: list[Callable[[], object]] = [
    partial(bpe_page, "sennrich"),
    first_screen,
    chat_page,
    experiments_page,
    models_page,
    tokenize_page,
    partial(vocabulary_page, "speeches-100k", ALGORITHMS),
    partial(bpe_page, "speeches-1m"),
    tour,
    routes.compressed_plotly,
    extend_page,
    partial(vocabulary_page, "speeches-1m"),  # the first lesson's writing model
]


def import_pages() -> None:
    """Import what the pages use. A browser component is registered when its module is imported,
    so this must wait until Streamlit has started.
    """
    for module in pkgutil.walk_packages(bpe_ui.__path__, "bpe_ui."):
        if module.name.startswith(("bpe_ui.drawing.", "bpe_ui.widgets.", "bpe_ui.lessons.")):
            importlib.import_module(module.name)


def prepare_examples(stop: threading.Event) -> None:
    for step in STEPS:
        if stop.is_set():
            return
        try:
            with session.in_background():
                step()
        except Exception:  # the page will try again, and tell its visitor what is wrong
            logging.getLogger(__name__).exception("An example could not be prepared.")


@contextmanager
def in_the_background() -> Iterator[None]:
    import_pages()
    stop = threading.Event()
    threading.Thread(target=prepare_examples, args=(stop,), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
