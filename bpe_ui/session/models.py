"""Real models' tokenizers, loaded once for everyone."""

import streamlit as st
from cachetools import TTLCache

from bpe_core import InputError
from bpe_core.library import LibraryTokenizer
from bpe_ui.compute import cached
from bpe_ui.compute.keys import digest
from bpe_ui.compute.shared import SharedWork
from bpe_ui.server import hub
from bpe_ui.session.bound import uploads

UPLOAD = "upload"  # stands for the visitor's own file wherever a hub name can
_MODELS = SharedWork(budget=650_000_000)
IN_MEMORY = 30  # a loaded tokenizer takes about this many times its file's bytes


def allows_any() -> bool:
    return hub.allows_any(st.get_option("server.address"))


def title(name: str) -> str:
    if name != UPLOAD:
        return hub.OFFERED.get(name, name)
    return file.name if (file := uploads.kept("model")) else "An uploaded file"


def from_file(data: bytes, name: str) -> LibraryTokenizer:
    return _MODELS.remember(
        digest(data),
        lambda: LibraryTokenizer(data, name),
        lambda _: IN_MEMORY * len(data),
    )


def key(name: str) -> object:
    """What identifies a model among cached results."""
    return file.digest if name == UPLOAD and (file := uploads.kept("model")) else name


def load(name: str) -> LibraryTokenizer:
    if name == UPLOAD:
        if not (file := uploads.kept("model")):
            raise InputError(
                "No tokenizer.json has been uploaded. Upload one on the Real models page."
            )
        return from_file(file.data, file.name)
    if name not in hub.OFFERED and not allows_any():
        raise InputError(
            f"This server fetches only the offered models, and {name[:60]} is not one. "
            "Upload its tokenizer.json, or ask the owner to start with --allow-any-model."
        )
    # A failure is remembered for a while, so that typing does not wait for the hub at every key.
    failures = st.session_state.setdefault("model failures", TTLCache(32, ttl=30))
    if message := failures.get(name):
        raise InputError(message)
    data = b""

    def opened() -> LibraryTokenizer:
        file = data or hub.fetch(name)
        try:
            return LibraryTokenizer(file, name)
        except InputError:
            hub.discard(name)  # so that the next try downloads it again
            raise

    with cached.progress_bar(f"Fetching {hub.OFFERED.get(name, 'the tokenizer')}…") as progress:
        try:
            if not _MODELS.holds(name):
                progress(0)
                data = hub.fetch(name, progress)
            return _MODELS.remember(name, opened, lambda model: IN_MEMORY * model.file_size)
        except InputError as error:
            failures[name] = str(error)
            raise
