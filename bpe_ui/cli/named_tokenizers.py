"""Tokenizers that a command is given by name: a file, a folder, or a model on the hub."""

import os
from collections.abc import Sequence
from pathlib import Path

from bpe_core import InputError
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.metrics.round_trip import agreement
from bpe_core.progress import progress_bar
from bpe_core.tokenizer_files.folders import COMPANIONS, as_base
from bpe_core.tokenizer_files.load import open_sources
from bpe_core.tokenizer_files.sources import (
    CHAT_KINDS,
    CHOOSE,
    NAMED_TEMPLATES,
    FileKind,
    TokenizerFile,
    grouped,
)
from bpe_ui.cli import files, terminal
from bpe_ui.server import hub

OWN_ENDINGS = (".model", ".tiktoken", ".codes", ".bpe")  # only tokenizers have these
FILE_ENDINGS = (*OWN_ENDINGS, ".json", ".txt", ".gz")


def _is_path(name: str) -> bool:
    """A mistyped file's name must not be sent to the hub."""
    return os.path.lexists(name) or name.lower().endswith(FILE_ENDINGS) or name[:1] in "./~"


def open_base(name: str) -> tuple[Tokenizer, dict[str, bytes]]:
    """The tokenizer that --from names, with the files of its settings."""
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir can raise PermissionError)
        sources = [source for group in tokenizers_in(name).values() for source in group]
    else:
        sources = [read_tokenizer(name)]
    tokenizer = open_sources(sources)
    for note in tokenizer.notes:
        terminal.note(note)
    settings = companions(name)
    return as_base(tokenizer, settings), settings


def companions(name: str, wanted: Sequence[str] = COMPANIONS) -> dict[str, bytes]:
    """The files that go with a tokenizer, such as its chat template."""
    if not _is_path(name):
        return hub.companions(name, wanted)
    path = Path(name)
    is_main = path.name in ("tokenizer.json", "tokenizer.model", "tekken.json")
    folder = path.parent if is_main else path
    patterns = (f"{file}/*.jinja" if file == NAMED_TEMPLATES else file for file in wanted)
    found = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return {
        file.relative_to(folder).as_posix(): files.read_file(str(file), MAX_FILE_BYTES)
        for file in filter(os.path.isfile, found)
    }


def tokenizers_in(folder: str) -> dict[str, list[TokenizerFile]]:
    """The files of each tokenizer, by the name of its row. A lone one takes the folder's name."""
    try:
        paths = [path for path in sorted(Path(folder).iterdir()) if path.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    files.protect(paths)
    if (whole := Path(folder, "tokenizer.json")) in paths:
        paths = [whole]  # a model's other files say the same, less completely

    sources, passed_over = [], []
    for path in paths:
        # Companions hold no tokenizer, though one looks like a vocab.json.
        if path.name in COMPANIONS or not path.name.lower().endswith(FILE_ENDINGS):
            continue
        try:
            source = TokenizerFile(files.read_file(str(path), MAX_FILE_BYTES), str(path))
        except InputError:
            if path.name in [kind.value for kind in FileKind] or path.suffix in OWN_ENDINGS:
                raise  # its name says that it is a tokenizer's file, so it is damaged
            source = None
        if source and source.kind not in CHAT_KINDS:
            sources.append(source)
        else:
            passed_over.append(path.name)
    if not sources:
        raise InputError(f"The folder {folder} holds no tokenizer. {CHOOSE}")
    if passed_over:
        terminal.note(f"In {folder}, these were not used: {', '.join(passed_over)}.")
    groups = grouped(sources, matching_merges_file)
    return {folder: groups[0]} if len(groups) == 1 else {group[0].name: group for group in groups}


def read_tokenizer(name: str) -> TokenizerFile:
    if _is_path(name):
        return TokenizerFile(files.read_file(name, MAX_FILE_BYTES), name)
    with progress_bar(f"Fetching {name}") as progress:
        data = hub.fetch(name, progress)
    return TokenizerFile(data, name)


def matching_merges_file(
    vocab_file: TokenizerFile, merges_files: list[TokenizerFile]
) -> TokenizerFile:
    """Pair a vocab.json with the merges.txt whose path is most like its own."""

    def similarity(merges_file: TokenizerFile) -> tuple[bool, bool, int]:
        is_beside = Path(merges_file.name).parent == Path(vocab_file.name).parent
        has_usual_name = merges_file.name.endswith(merges_file.kind.value)  # so not codes.txt
        return is_beside, has_usual_name, agreement(vocab_file.name, merges_file.name)

    return max(merges_files, key=similarity)
