"""Real models' tokenizers, loaded once for everyone."""

import streamlit as st
from cachetools import TTLCache

from bpe_core import InputError, load_tokenizer
from bpe_core.base.tokenizer import Tokenizer
from bpe_ui.compute import cached, waiting
from bpe_ui.compute.shared import TOKENIZERS
from bpe_ui.server import hub
from bpe_ui.session import own_files

# These stand for the visitor's own files wherever a hub name can: upload, upload:2, …
UPLOADS = {slot.replace("model", "upload").replace("-", ":"): slot for slot in own_files.MODELS}


def allows_any() -> bool:
    return hub.allows_any(st.get_option("server.address"))


def uploaded() -> dict[str, own_files.OwnFiles]:
    return {name: own for name, slot in UPLOADS.items() if (own := own_files.kept(slot))}


def title(name: str) -> str:
    if name not in UPLOADS:
        return hub.OFFERED.get(name, name)
    titles = {each: own.title for each, own in uploaded().items()}
    if name not in titles:
        return "An uploaded file"
    # Most models call their file tokenizer.json.
    namesakes = [each for each in titles if titles[each] == titles[name]]
    return titles[name] + f" ({namesakes.index(name) + 1})" * (len(namesakes) > 1)


def key(name: str) -> object:
    """What identifies a model among cached results."""
    return own.key if (own := uploaded().get(name)) else name


def load(name: str) -> Tokenizer:
    if name in UPLOADS:
        if not (own := uploaded().get(name)):
            raise InputError("No tokenizer has been uploaded. Upload one on the Real models page.")
        return own.open().tokenizer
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

    def opened() -> Tokenizer:
        file = data or hub.fetch(name)
        try:
            return load_tokenizer(file, name)
        except InputError:
            hub.discard(name)  # so that the next try downloads it again
            raise

    with waiting.progress_bar(f"Fetching {hub.OFFERED.get(name, 'the tokenizer')}…") as progress:
        try:
            if not TOKENIZERS.holds(name):
                progress(0)
                data = hub.fetch(name, progress)
            return TOKENIZERS.remember(name, opened, cached.size_in_memory)
        except InputError as error:
            failures[name] = str(error)
            raise
