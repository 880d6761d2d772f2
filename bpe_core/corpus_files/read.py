"""The one reader: uploads, files, folders and standard input, as one corpus."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from pathlib import Path
from typing import TypeVar

from bpe_core import results
from bpe_core.algorithms.extending import bpe_of, under_split
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.algorithms.training import convention_for
from bpe_core.corpus_files import arrow_rows
from bpe_core.corpus_files.formats import TABLES, Reading, UnnamedTableError
from bpe_core.corpus_files.sources import Paths, Source, check_unpacked, files_in, shown, unpack
from bpe_core.display.readings import notes_on_files
from bpe_core.errors import InputError, NoTextError, check_size, check_type
from bpe_core.limits import LIBRARY, Limits
from bpe_core.progress import Progress, progress_bar, silent
from bpe_core.text.conventions import Convention, named_convention
from bpe_core.text.corpus import Corpus, WordCounts, added_up, as_corpus
from bpe_core.text.counting import count_pieces
from bpe_core.text.pipeline import Pipeline

RESULT = "a tokenizer or another result, beside text"  # a reason to skip it
_ANY_SIZE = replace(LIBRARY, corpus_bytes=10**18, rows=10**18)
_ABOUT_A_DATASET = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")
_ITS_CARD = ("readme.md", "license", "license.txt", "license.md")
C = TypeVar("C", bound=Corpus)


def read_corpus(
    data: bytes,
    name: str = "corpus.txt",
    *,
    encoding: str | None = None,
    kind: str | None = None,
    column: str | None = None,
) -> Corpus:
    """Read a file's bytes as running text, as one column of a dataset, or as word counts.

    `encoding`, `kind` ("text" or "counts") and `column` overrule what is detected.

    >>> read_corpus(b"text,label\\nwarm soup,1\\nlate bus,0", "reviews.csv").text
    'warm soup\\nlate bus\\n'
    """
    if not isinstance(data, bytes | bytearray):
        raise InputError(f"data is a {type(data).__name__}. Give bytes: open the file with 'rb'.")
    check_type("name", name, str)
    return read_corpora([(bytes(data), name)], encoding=encoding, kind=kind, column=column)


def count_words(
    paths: Paths,
    *,
    convention: str | None = None,
    pipeline: Pipeline | None = None,
    specials: Sequence[str] | None = None,
    base: Tokenizer | None = None,
    split: str | None = None,
    executor: Executor | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    column: str | None = None,
) -> WordCounts:
    """The words of a file, a folder or a list of them, as if all their text were split at once.

    The result is a mapping of words to counts, and a corpus for any trainer with the same split.
    To count for `extend_bpe`, give its `base` and `split` in place of a convention.
    `executor` counts the blocks; by default, processes on this machine do.
    """
    if executor is not None:
        check_type("executor", executor, Executor)
    if base is not None or split is not None:
        if base is None or convention not in (None, "plain") or pipeline or specials:
            raise InputError("Give a convention or a base, not both. Only a base takes a split.")
        pipeline = bpe_of(under_split(base, split)).pipeline
    named_convention(convention, pipeline=pipeline, specials=specials)  # refused before reading
    reader = reader_of(paths, encoding=encoding, kind=kind, column=column)
    with progress_bar("Counting") as progress:
        pieces = reader.pieces(progress)
        first = next(pieces)
        rules = convention_for(as_corpus(first), convention, pipeline, specials=specials)
        return reader.counted(chain([first], pieces), rules, executor)


def read_corpora(
    files: Sequence[tuple[bytes, str]], *, limits: Limits = LIBRARY, **choices: str | None
) -> Corpus:
    """Files that are in memory, and within `limits` together."""
    what, room = "The upload" if files[1:] else files[0][1], limits.corpus_bytes
    check_size(what, sum(len(data) for data, _ in files), room, "Use a part of it.")
    sources = []
    for data, name in files:
        sources.append(Source(name, unpack(data, name, limits)))
        check_unpacked(what, sum(source.size for source in sources), limits)
    reader = Reader(sources, **choices, limits=limits)  # type: ignore[arg-type]
    return as_corpus(reader.joined(reader.pieces()), limits)


@dataclass
class Reader:
    """Texts one after another, or counts added up."""

    sources: list[Source]
    encoding: str | None = None
    kind: str | None = None
    column: str | None = None
    limits: Limits = _ANY_SIZE
    title: str = ""
    skipped: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason

    def __post_init__(self) -> None:
        check_type("encoding", self.encoding or "", str)
        check_type("column", "" if self.column is None else self.column, str)
        if self.kind not in (None, "text", "counts"):
            raise InputError(f"There is no kind {self.kind!r}. Choose text or counts.")
        self.has_one = len(self.sources) == 1
        usual = self.sources[0].name if self.has_one else f"{len(self.sources):,} files"
        self.title = self.title or usual
        self.notes: list[str] = []  # this and the rest is what the reading finds
        self.encodings: dict[str, None] = {}
        self.taken: dict[str, None] = {}  # columns
        self.columns: tuple[str, ...] = ()  # those that every table has
        self.has_crs = self.has_read = False

    def reading(self, source: Source, *, is_alone: bool) -> Reading:
        return Reading(source, self.encoding, self.kind, self.column, self.limits, is_alone)

    def _holds_counts(self, source: Source) -> bool:
        try:
            return isinstance(next(self.reading(source, is_alone=True).pieces()), Corpus)
        except InputError as error:  # a list with a bad row is still a list
            return not isinstance(error, UnnamedTableError)

    def pieces(
        self, progress: Progress = silent, *, keep_crs: bool = False
    ) -> Iterator[str | Corpus]:
        """Text a piece at a time, and a whole corpus for word counts."""
        is_alone = self.has_one or (not self.kind and all(map(self._holds_counts, self.sources)))
        counts: Counter[str] = Counter()
        size, done, length = sum(source.size for source in self.sources) or 1, 0, 0
        texts, last, list_name = 0, "\n", ""  # how many there were, and how the last one ended
        for source in self.sources:
            reading, is_first = self.reading(source, is_alone=is_alone), True
            try:
                for piece in reading.pieces(keep_crs=keep_crs):
                    progress((done + (0 if source.raw.closed else source.raw.tell())) / size)
                    if isinstance(piece, WordCounts):
                        yield piece
                    elif isinstance(piece, Corpus):
                        counts.update(piece.parts)
                        list_name = source.name
                    elif piece:
                        check_unpacked(self.title, length := length + len(piece), self.limits)
                        yield "\n" + piece if is_first and last != "\n" else piece
                        texts, last, is_first = texts + is_first, piece[-1], False
                    if texts and list_name:
                        raise InputError(
                            f"{list_name} holds word counts, but other files hold text. "
                            "Give one kind at a time, or read them all as text."
                        )
            except NoTextError:
                if not is_first or self.has_one or (source.is_named and source.size):
                    raise
                self.skipped.setdefault("holding no text", []).append(source.name)
            else:
                self._note(reading)
            done += source.size
        if not self.has_read:
            raise InputError(f"{self.title} holds no text. Give a file, or a folder of text files.")
        if self.column and not self.taken and not counts:
            raise InputError(f"{self.title} is not a table, so it has no column “{self.column}”.")
        if texts > 1 and last != "\n":
            yield "\n"
        if counts:
            yield Corpus(counts=dict(counts))

    def _note(self, reading: Reading) -> None:
        name = "" if self.has_one else f"{reading.source.name}: "
        self.notes += [name + note for note in reading.notes]
        self.has_read = True
        if reading.file:
            self.encodings[reading.file.encoding] = None
            self.has_crs |= reading.file.has_crs and not reading.table
        if reading.taken:
            self.taken[reading.taken] = None
        if reading.columns:
            self.columns = tuple(c for c in self.columns or reading.columns if c in reading.columns)

    def described(self, corpus: C) -> C:
        """The corpus that was made of the pieces, with how they were read."""
        notes = notes_on_files(self.skipped, list(self.taken), self.notes)
        return replace(
            corpus,
            name=self.title,
            encoding=", ".join(self.encodings),
            column="".join(self.taken) if len(self.taken) == 1 else "",
            columns=self.columns,
            notes=(*corpus.notes, *notes),
        )

    def counted(
        self, pieces: Iterable[str | Corpus], rules: Convention, executor: Executor | None = None
    ) -> WordCounts:
        total = count_pieces(pieces, rules, self.title, executor)
        return replace(self.described(total), had_crs=self.has_crs)

    def joined(self, pieces: Iterable[str | Corpus]) -> Corpus:
        parts: list[Corpus] = []
        for is_text, group in groupby(pieces, lambda piece: isinstance(piece, str)):
            parts += [Corpus("".join(map(str, group)))] if is_text else map(as_corpus, group)  # noqa: B031
        if parts[1:] and (saved := next((p for p in parts if isinstance(p, WordCounts)), None)):
            pipeline = saved.convention.pipeline
            total = added_up((part.counted(pipeline) for part in parts), pipeline)
            return self.described(replace(total, convention=saved.convention))
        if self.has_crs and parts[0].text:
            as_saved = replace(self, skipped={}).pieces(keep_crs=True)
            return self.described(replace(parts[0], with_crs="".join(map(str, as_saved))))
        return self.described(parts[0])


def reader_of(paths: Paths, *, stdin: Source | None = None, **choices: str | None) -> Reader:
    """For files and folders. `stdin` is what the name - stands for."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    try:
        named = [Path(path) for path in given]
    except TypeError:
        raise InputError("Give the path of a file or a folder, or a list of paths.") from None
    sources: list[Source] = []
    skipped: dict[str, list[str]] = {}
    for path in named:
        if stdin and str(path) == "-":
            sources.append(stdin)
        else:
            is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir can raise)
            sources += _corpus_in(path, skipped) if is_folder else [Source.at(path)]
    title = shown(named[0]) if len(named) == 1 and not stdin else ""
    return Reader(sources, **choices, title=title, skipped=skipped)  # type: ignore[arg-type]


def _corpus_in(folder: Path, skipped: dict[str, list[str]]) -> list[Source]:
    """A folder's files, less those that only describe its data, and what BPE Lab made of them."""
    passed_over: list[Path] = []
    found = [Source(shown(path), path, is_named=False) for path in files_in(folder, passed_over)]
    reasons = {
        shown(path): "hidden" if path.name.startswith(".") else "neither a file nor a real folder"
        for path in passed_over
    }
    names = {each.name: os.path.basename(each.name).lower() for each in found}  # noqa: PTH119
    about = [each for each in found if names[each.name] in (*_ABOUT_A_DATASET, *_ITS_CARD)]
    made = [each for each in found if _is_a_result(each)]
    rest = set(found).difference(about, made)
    data = (each for each in rest if each.suffix in TABLES or each.is_packed)
    has_card = any(each.suffix == ".md" and each.start.startswith(b"---") for each in about)
    if rest and (has_card or 2 * sum(each.size for each in data) > sum(s.size for s in rest)):
        reasons |= {each.name: "describing a dataset" for each in about}
    if rest or about:
        reasons |= {each.name: RESULT for each in made}
    for name, why in reasons.items():
        skipped.setdefault(why, []).append(name)
    return [each for each in found if each.name not in reasons]


def _is_a_result(source: Source) -> bool:
    is_counts = source.suffix == ".parquet" and arrow_rows.saved_record(source)
    return bool(is_counts) or results.is_result(source.name, source.start)
