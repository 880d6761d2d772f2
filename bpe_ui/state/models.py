"""The tokenizers that a page can work on: real models, the visitor's files, and our own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import streamlit as st
from cachetools import TTLCache

from bpe_core import InputError, load_tokenizer
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files import folders, model_settings
from bpe_core.tokenizer_files.load import open_sources
from bpe_core.tokenizer_files.sources import (
    CHAT_KINDS,
    GOES_WITH,
    SETTINGS,
    FileKind,
    TokenizerFile,
    grouped,
    half_of_a_pair,
    settings_among,
)
from bpe_ui.server import cached, hub, waiting
from bpe_ui.server.shared import TOKENIZERS
from bpe_ui.state import params, session
from bpe_ui.state.contents import File

T = TypeVar("T")

# Each uploaded tokenizer has a slot in the session's files: `tokenizer` on the Tokenize page, and
# `model`, `model-2`, … on Real models. A slot holds the main file, then those that go with it.
TOKENIZE = ("tokenizer",)
MODELS = ("model", *(f"model-{number}" for number in range(2, 7)))
# These stand for the visitor's own files wherever a hub name can: upload, upload:2, …
UPLOADS = {slot.replace("model", "upload").replace("-", ":"): slot for slot in MODELS}
MAX_WAITING = 3  # files that were uploaded before the main file that they go with


@dataclass(frozen=True)
class OwnFiles:
    files: Sequence[File]
    split: str | None = None  # the visitor's choice, in place of the one that is assumed

    @property
    def title(self) -> str:
        main, *others = (file.name for file in self.files)
        return f"{main} + {len(others)} files" if others[1:] else " + ".join([main, *others])

    @property
    def key(self) -> object:
        return [(file.digest, file.name) for file in self.files], self.split

    def companions(self) -> dict[str, bytes]:
        """Its chat template and settings, by their usual names: a browser may have renamed them."""
        return settings_among(TokenizerFile(file.data, file.name) for file in self.files[1:])

    def open(self) -> Tokenizer:
        def make() -> Tokenizer:
            sources = [TokenizerFile(file.data, file.name) for file in self.files]
            return open_sources(sources, self.split)

        return TOKENIZERS.remember(self.key, make, cached.size_in_memory)


def own_tokenizers(slot: str) -> OwnFiles | None:
    current = session.current()
    files = current.files.get(slot)
    return OwnFiles(files, current.memory.get(f"split of {slot}")) if files else None


def choose_split(slot: str, split: str) -> None:
    session.current().memory[f"split of {slot}"] = split


def close_own(slot: str) -> None:
    session.current().files.pop(slot, None)
    session.current().memory.pop(f"split of {slot}", None)


def add_own(files: Sequence[File], slots: Sequence[str]) -> tuple[list[str], list[str]]:
    """Open all that can be opened. Returns the slots that were filled, and what went wrong."""
    held = session.current().files
    waiting = f"{slots[0]}-half"  # the slot for half of a pair, such as a vocab.json with no merges
    sources, filled, problems = [], list[str](), []
    for file in files:
        try:
            sources.append(TokenizerFile(file.data, file.name))
        except InputError as error:
            problems.append(str(error))
    kinds = [source.kind for source in sources if source.kind not in GOES_WITH]
    if kinds and kinds.count(FileKind.DOCUMENT) != 1:
        unused = [source.name for source in sources if source.kind in CHAT_KINDS]
        problems += [
            f"{name} was not used. Upload it with its tokenizer.json alone." for name in unused
        ]
        sources = [source for source in sources if source.kind not in CHAT_KINDS]
    # If a model's whole folder was uploaded, open its tokenizer.json first: it says the most.
    for group in sorted(grouped(sources), key=lambda group: group[0].kind is not FileKind.DOCUMENT):
        own, kind, slot = [File(each.data, each.name) for each in group], group[0].kind, None
        if kind in GOES_WITH:
            newest = [each for each in reversed(held) if each in slots]
            # A template would open with any tokenizer, so it can only be meant for the last one.
            tried = newest[:1] if kind in CHAT_KINDS else newest
            mains = (each for each in tried if _go_together(held[each], own[0]))
            if (slot := next(mains, None)) is None:
                others = [file for file in held.get(waiting, []) if file.name != own[0].name]
                held[waiting] = [*others, *own][-MAX_WAITING:]
                problems.append(half_of_a_pair(group[0]))
                continue
            own = held[slot] + own
        else:
            for file in held.pop(waiting, []):
                if _go_together(own, file):
                    own.append(file)
                else:
                    held.setdefault(waiting, []).append(file)
        try:
            slot = slot or _slot_for(own, slots, filled)
            OwnFiles(own).open()
        except InputError as error:
            problems.append(str(error))
        else:
            close_own(slot)
            held[slot] = own
            filled.append(slot)
    return filled, problems


def _go_together(files: Sequence[File], other: File) -> bool:
    """The files of one tokenizer may be uploaded one after the other."""
    if not files or other.name in (file.name for file in files):
        return False
    try:
        return OwnFiles([*files, other]).open() is not None
    except InputError:
        return False


def _slot_for(files: list[File], slots: Sequence[str], filled: Sequence[str]) -> str:
    held = session.current().files
    if len(slots) == 1 and not filled:
        return slots[0]
    same = [slot for slot in slots if held.get(slot) == files]
    if usable := same or [slot for slot in slots if slot not in held]:
        return usable[0]
    if len(slots) == 1:
        reason = "this page shows one tokenizer. To compare several, use the Real models page."
    else:
        reason = f"{len(slots)} tokenizers are open already. Close one of them first."
    raise InputError(f"{files[0].name} was not opened, because {reason}")


def uploaded() -> dict[str, OwnFiles]:
    return {name: own for name, slot in UPLOADS.items() if (own := own_tokenizers(slot))}


def title(name: str) -> str:
    if name not in UPLOADS:
        return hub.OFFERED.get(name, name)
    titles = {each: own.title for each, own in uploaded().items()}
    if name not in titles:
        return "An uploaded file"
    # Most models call their file tokenizer.json.
    namesakes = [each for each in titles if titles[each] == titles[name]]
    return titles[name] + f" ({namesakes.index(name) + 1})" * (len(namesakes) > 1)


def upload_name(slot: str) -> str:
    return next(name for name in UPLOADS if UPLOADS[name] == slot)


def menu(parameter: params.Choice) -> dict[str, str]:
    """Titles by name: the offered models, the uploads, and others that the visitor has named."""
    typed = session.current().pages.get("models", {}).get(params.MODELS.name, "").split(",")
    names = [*hub.OFFERED, *uploaded(), *typed, session.raw(parameter)]
    return {name: title(name) for name in names if name and name != "own"}


def key(name: str) -> object:
    """What identifies a model among cached results."""
    return own.key if (own := uploaded().get(name)) else name


def load(name: str, *, for_chat: bool = False) -> Tokenizer:
    """A model's chat template is in other files, which are fetched only `for_chat`."""
    if name in UPLOADS:
        if not (own := uploaded().get(name)):
            raise InputError("No tokenizer has been uploaded. Upload one on the Real models page.")
        return own.open()
    if name not in hub.OFFERED and not hub.allows_any():
        raise InputError(
            f"This server fetches only the offered models, and {name[:60]} is not one. "
            "Upload its tokenizer.json, or ask the owner to start with --allow-any-model."
        )
    opened = with_chat_template if for_chat else from_hub
    return _unless_failed((name, for_chat), lambda: opened(name))


def _unless_failed(key: object, fetch: Callable[[], T]) -> T:
    """A failure is remembered for a while, so that typing does not wait for the hub at each key."""
    failures = st.session_state.setdefault("model failures", TTLCache(32, ttl=30))
    if message := failures.get(repr(key)):
        raise InputError(message)
    try:
        return fetch()
    except InputError as error:
        failures[repr(key)] = str(error)
        raise


def with_chat_template(name: str) -> Tokenizer:
    model = from_hub(name)
    return TOKENIZERS.remember(
        (name, "chat"),
        lambda: model_settings.with_settings(model, hub.companions(name, model_settings.FILES)),
        lambda made: _extra_size(made, model),
    )


def _extra_size(made: Tokenizer, model: Tokenizer) -> int:
    return 1 if made.tokens is model.tokens else cached.size_in_memory(made)


def from_hub(name: str) -> Tokenizer:
    data = b""

    def opened() -> Tokenizer:
        return load_tokenizer(data or hub.fetch(name), name)

    with waiting.progress_bar(f"Fetching {hub.OFFERED.get(name, 'the tokenizer')}…") as progress:
        if not TOKENIZERS.holds(name):
            progress(0)
            data = hub.fetch(name, progress)
        return TOKENIZERS.remember(name, opened, cached.size_in_memory)


class Subject(NamedTuple):
    """A tokenizer that a page measures or extends, wherever it came from."""

    title: str
    tokenizer: Tokenizer
    key: object  # for the cache
    training: Training | None = None  # if it was trained here
    name: str = ""  # or else its name in links

    def retrained(self, corpus: Corpus) -> "Subject":
        """With the same settings, and as near the same size as the corpus can supply."""
        if self.training is None:
            return self
        training = replace(self.training, corpus=corpus).with_options(picks=None)
        return trained(self.title, training, self.tokenizer.vocab_size)


def named(name: str, *, for_chat: bool = False) -> Subject:
    return Subject(title(name), load(name, for_chat=for_chat), key(name), name=name)


def as_base(subject: Subject) -> tuple[Subject, dict[str, bytes] | InputError]:
    """With its settings, and their files or else why those cannot be had."""
    if subject.training:
        specials = subject.training.convention.pipeline.specials
        return subject, {SETTINGS: folders.settings_for(specials)}
    key = subject.key, "base"
    try:
        if own := uploaded().get(subject.name):
            files = own.companions()
        else:
            files = _unless_failed(key, lambda: hub.companions(subject.name))
    except InputError as error:
        return subject, error
    base = TOKENIZERS.remember(
        key,
        lambda: folders.as_base(subject.tokenizer, files),
        lambda made: _extra_size(made, subject.tokenizer),
    )
    is_same = base.tokens is subject.tokenizer.tokens
    return subject if is_same else subject._replace(tokenizer=base, key=key), files


def trained(title: str, training: Training, size: int) -> Subject:
    """At the nearest size that the run holds."""
    size = cached.run(training).nearest(size)
    return Subject(title, cached.sized(training, size), (training, size), training)
