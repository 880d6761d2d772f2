"""From files, as people really save them, to a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bpe_core.errors import InputError, check_size, check_type
from bpe_core.limits import MAX_CORPUS_BYTES
from bpe_core.reading.decoding import decode
from bpe_core.reading.word_counts import read_counts
from bpe_core.text.corpus import Corpus, as_corpus


def read_corpus(
    data: bytes, name: str = "corpus.txt", *, encoding: str | None = None, kind: str | None = None
) -> Corpus:
    """Read a file's bytes as running text or as word counts.

    `encoding` and `kind` ("text" or "counts") overrule what is detected.
    """
    if not isinstance(data, bytes | bytearray):
        raise InputError(
            f"data is a {type(data).__name__}. Give the file's bytes: open it with 'rb'."
        )
    check_type("name", name, str)
    check_type("encoding", encoding or "", str)
    if kind not in (None, "text", "counts"):
        raise InputError(f"There is no kind {kind!r}. Choose text or counts.")
    check_size(name, len(data), MAX_CORPUS_BYTES, "Use a part of it.")
    text, encoding = decode(bytes(data), name, encoding)
    if not text.strip():
        raise InputError(f"{name} is empty. Give some text, or words with their counts.")
    table = None if kind == "text" else read_counts(text, name, insist=kind == "counts")
    return as_corpus(replace(table or Corpus(text), name=name, encoding=encoding))


def read_corpora(
    files: Sequence[tuple[bytes, str]], *, encoding: str | None = None, kind: str | None = None
) -> Corpus:
    """Several files as one corpus: texts one after another, or counts added up."""
    check_size("The upload", sum(len(data) for data, _ in files), MAX_CORPUS_BYTES, "Use less.")
    corpora = [read_corpus(data, name, encoding=encoding, kind=kind) for data, name in files]
    if len(corpora) == 1:
        return corpora[0]
    tables = [corpus for corpus in corpora if corpus.counts is not None]
    if 0 < len(tables) < len(corpora):
        raise InputError(
            f"{tables[0].name} holds word counts, but other files hold text. "
            "Upload one kind at a time, or read them all as text."
        )
    counts: Counter[str] = Counter()
    for table in tables:
        counts.update(table.parts)
    texts = [corpus.text.removesuffix("\n") + "\n" for corpus in corpora if corpus.text]
    encodings = ", ".join(dict.fromkeys(corpus.encoding for corpus in corpora))
    notes = tuple(f"{corpus.name}: {note}" for corpus in corpora for note in corpus.notes)
    name = f"{len(corpora)} files"
    return as_corpus(Corpus("".join(texts), dict(counts) or None, name, encodings, notes))
