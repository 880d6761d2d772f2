"""The built-in samples' results, kept on disk so that a restarted server need not train again.

Nothing that comes from a visitor's own text is written: see `is_built_in`. The cache only saves
time, so if it is missing, full, read-only or damaged, the result is computed again.
"""

import dataclasses
import hashlib
import logging
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

import diskcache
from platformdirs import user_cache_path

import bpe_core
import bpe_ui
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.algorithms.wordpiece_scores import SCORES
from bpe_core.limits import Limits
from bpe_core.metrics.sweep import hold_out
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import CHOICES, Pipeline
from bpe_ui import samples
from bpe_ui.server import limits
from bpe_ui.server.cache import digest

SETTING = "BPE_LAB_CACHE_DIR"  # a folder, or "off"
SIZE_LIMIT = 500_000_000  # bytes; beyond it, the results unused for longest are deleted
LIBRARIES = "markupsafe", "numpy", "pandas", "plotly", "regex"  # their versions can change results
CHECKSUM_BYTES = 32

# The first item of a key says what kind of result it names. Never list a kind whose result holds a
# tokenizer that pages share: a tokenizer remembers the words that visitors have typed.
KINDS = (
    "compare",
    "sweep",
    "models",
    "usage",
    "known",
    "outline",
    "frames",
    "merges",
    "rounds",
    "welcome",
)

# The only strings that may be in the key of a stored result, by the field that holds them.
ALLOWED_STRINGS: Mapping[str, Collection[str]] = {
    **CHOICES,
    "kind": KINDS,
    "algorithm": ALGORITHMS,
    "score": SCORES,
    "ties": TIE_RULES,
    "pattern": [""],
    "end_marker": [convention.pipeline.end_marker for convention in CONVENTIONS.values()],
}


def is_built_in(key: object, field: str = "") -> bool:
    """Is the key made only of samples, numbers and choices from our own menus?

    This is an allow-list: a string or a type that is not named here keeps the result off the disk.
    """
    match key:
        case None | int():
            return True
        case str():
            return key in ALLOWED_STRINGS.get(field, ())
        case Corpus():
            return _is_sample(key)
        case Training() | Convention() | Pipeline() | Limits():
            names = [each.name for each in dataclasses.fields(key) if each.compare]
            return all(is_built_in(getattr(key, name), name) for name in names)
        case Mapping() if field == "options":
            return all(is_built_in(value, name) for name, value in key.items())
        case (str(kind), *parts) if not field:
            return is_built_in(kind, "kind") and all(map(is_built_in, parts))
        case tuple() | list():
            return all(is_built_in(part, field) for part in key)
    return False


def _is_sample(corpus: Corpus) -> bool:
    """An upload can have a sample's name, or its text, so both are checked."""
    has_no_notes = dataclasses.replace(corpus, text="", counts=None) == Corpus(name=corpus.name)
    return has_no_notes and corpus.name in samples.SAMPLES and corpus.digest in _parts(corpus.name)


@cache
def _parts(name: str) -> set[str]:
    """The digests of a sample, and of its training part and its held-out part."""
    sample = samples.load(name)
    return {corpus.digest for corpus in (sample, *hold_out(sample)) if corpus}


def code_version() -> str:
    """It changes whenever our source changes, or Python, a library or the limits."""
    found = hashlib.sha256(repr([sys.version, limits.LIMITS, *map(version, LIBRARIES)]).encode())
    for source in Path(bpe_core.__path__[0]), Path(bpe_ui.__path__[0]), bpe_ui.HOME / "pages":
        for file in sorted(source.rglob("*.py")):
            found.update(file.read_bytes())
    return found.hexdigest()


def chosen_folder() -> Path | None:
    """None if the cache is turned off."""
    setting = os.environ.get(SETTING, "").strip()
    if setting.lower() == "off":
        return None
    return Path(setting).expanduser() if setting else user_cache_path("bpe-lab")


class DiskCache:
    """Pickled results, by name. With no folder it keeps nothing. No method raises an error."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._store, self._has_warned = folder, None, False
        if folder is None:
            return
        with self._surviving_errors():
            self._version = code_version()
            # Loading a pickle can run code, so other users must not be able to put one here.
            (folder / "results").mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = diskcache.Cache(
                folder / "results",
                timeout=1,  # seconds to wait for another server that is writing
                size_limit=SIZE_LIMIT,
                eviction_policy="least-recently-used",
            )

    def accepts(self, key: object) -> bool:
        return self._store is not None and is_built_in(key)

    def read(self, key: object, name: str) -> bytes | None:
        with self._surviving_errors():
            if self._store is not None and self.accepts(key):
                stored: bytes = self._store.get(self._version + name, b"")
                checksum, pickled = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
                if checksum == digest(pickled):  # a damaged pickle could load, with wrong numbers
                    return pickled
        return None

    def write(self, key: object, name: str, pickled: bytes) -> None:
        with self._surviving_errors():
            if self._store is not None and self.accepts(key):
                self._store.set(self._version + name, digest(pickled) + pickled)

    @contextmanager
    def _surviving_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a damaged database can raise nearly any kind
            if not self._has_warned:
                logging.getLogger(__name__).warning(
                    f"The cache in {self._folder} cannot be used ({error}), so the examples may be"
                    f" slower. Delete its results folder, or set {SETTING} to another folder."
                )
            self._has_warned = True
