"""Links into the app, for a report to print. docs/links.md describes their parameters."""

import base64
import json
import zlib
from typing import Any
from urllib.parse import urlencode

from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_core.text.counts_record import about

VERSION = 2  # the newest that can be read
MAX_QUERY = 16_000  # longer than any link that we make or a person types
MAX_UNPACKED = 200_000
LOCAL = "http://127.0.0.1:8501/"  # where `bpe-lab` opens


Record = str | list[tuple[str, int]] | dict[str, Any]  # a text, a table, or words already split


def version_for(corpus: Corpus | None) -> int:
    """The oldest that can hold it, so that an older BPE Lab opens all that it understands."""
    return 2 if isinstance(corpus, WordCounts) else 1


def corpus_record(corpus: Corpus) -> Record:
    if isinstance(corpus, WordCounts):
        return about(corpus) | {"notes": corpus.notes, "words": list(corpus.parts.items())}
    return corpus.text if corpus.counts is None else list(corpus.counts.items())


def pack(corpus: Corpus) -> str | None:
    """The `data` parameter, or None for a corpus that no link could hold."""
    if corpus.stored > MAX_UNPACKED:
        return None
    data = json.dumps(corpus_record(corpus), ensure_ascii=False, separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    return f"{version_for(corpus)}.{packed}" if len(data) <= MAX_UNPACKED else None


def link(page: str, corpus: Corpus, convention: Convention, **params: object) -> str | None:
    """To a page of the app on this machine, or None if the link would be too long."""
    data = pack(corpus)
    query = urlencode(settings_params(convention) | {"data": data} | params)
    return f"{LOCAL}{page}?{query}" if data and len(query) <= MAX_QUERY else None


def settings_params(convention: Convention) -> dict[str, str]:
    """The nearest named convention, and the settings in which this one differs from it."""

    def changes(name: str) -> dict[str, str]:
        usual = _settings(CONVENTIONS[name])
        return {key: value for key, value in _settings(convention).items() if value != usual[key]}

    order = convention.pipeline.byte_order  # which no parameter sets
    names = [name for name, row in CONVENTIONS.items() if row.pipeline.byte_order == order]
    nearest = min(names, key=lambda name: len(changes(name)))
    return {"convention": nearest} | changes(nearest)


def _settings(convention: Convention) -> dict[str, str]:
    pipeline = convention.pipeline
    return {
        "normalise": pipeline.normalise,
        "split": pipeline.split,
        "pattern": pipeline.pattern,
        "digits": str(int(pipeline.digits)),
        "alphabet": pipeline.alphabet,
        "fallback": str(int(pipeline.byte_fallback)),
        "boundary": pipeline.boundary,
        "marker": pipeline.end_marker,
        "specials": " ".join(pipeline.specials),
        "ties": convention.ties,
        "min": str(convention.min_count),
    }
