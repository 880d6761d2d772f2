"""Rank tokenizers on all of a corpus: which needs the fewest tokens, and which loses text?"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from bpe_core import InputError
from bpe_core.analysis.ranking import CutWord, Ranking, Row, assess
from bpe_core.analysis.round_trip import agreement
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.loading import open_sources
from bpe_core.opening import splits
from bpe_core.opening.sources import Source, grouped
from bpe_core.pictures.chips import Chips
from bpe_core.pictures.markup import plural
from bpe_core.text.corpus import Corpus
from bpe_ui.commands import files, options, terminal
from bpe_ui.render.prose import verdicts
from bpe_ui.server import hub

FILE_ENDINGS = (".json", ".txt", ".model", ".tiktoken", ".codes", ".bpe", ".gz")


def add_flags(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    parser.add_argument(
        "tokenizers",
        nargs="+",
        metavar="tokenizer",
        help="a tokenizer's file (or both of a pair), a folder with a tokenizer.json, or a"
        " hub name such as openai-community/gpt2",
    )
    parser.add_argument(
        "--split", choices=splits.TITLES, help="for files that do not hold their own split"
    )
    terminal.add_json_flag(parser)


def run(flags: Namespace) -> int:
    corpus = options.corpus(flags)
    failures: dict[str, str] = {}

    @contextmanager
    def carrying_on(name: str) -> Iterator[None]:
        """One that cannot be opened or measured leaves the others, but the exit code says so."""
        try:
            yield
        except InputError as error:
            failures[name] = str(error)
            terminal.note(_about(name, str(error)))

    sources, rows = [], []
    for name in dict.fromkeys(flags.tokenizers):
        with carrying_on(name):
            sources.append(Source(_content(name), name))
    for group in grouped(sources, _most_alike):
        with carrying_on(group[0].name):
            rows.append(_row(group, flags.split, corpus))
    if rows and flags.json:
        terminal.print_json(_as_json(Ranking(rows), corpus) | {"failures": failures})
    elif rows:
        _print(Ranking(rows), corpus)
    return terminal.BAD_INPUT if failures else terminal.DONE


def _about(name: str, message: str) -> str:
    return message if name in message else f"{name}: {message}"


def _content(name: str) -> bytes:
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises if it may not look)
        return files.read(str(Path(name, "tokenizer.json")), MAX_FILE_BYTES)
    # A mistyped file's name must not be sent to the hub.
    if os.path.lexists(name) or name.lower().endswith(FILE_ENDINGS) or name[:1] in "./~":
        return files.read(name, MAX_FILE_BYTES)
    with terminal.progress_bar(f"Fetching {name}") as progress:
        return hub.fetch(name, progress)


def _most_alike(half: Source, mains: list[Source]) -> Source:
    """A vocab.json joins the merges.txt whose path is most like its own."""

    def likeness(main: Source) -> tuple[bool, bool, int]:
        is_beside = Path(main.name).parent == Path(half.name).parent
        has_usual_name = main.name.endswith(main.kind.value)  # so merges.txt, and not codes.txt
        return is_beside, has_usual_name, agreement(half.name, main.name)

    return max(mains, key=likeness)


def _row(group: list[Source], split: str | None, corpus: Corpus) -> Row:
    name, opened = group[0].name, open_sources(group)
    if split and opened.splits:
        opened = open_sources(group, split)
    for other in group[1:]:
        terminal.note(f"{name} was opened together with {other.name}.")
    for note in opened.tokenizer.notes:
        terminal.note(_about(name, note))
    with terminal.progress_bar(f"Measuring {name}") as progress:
        return Row(name, opened.tokenizer, *assess(opened.tokenizer, corpus, progress))


def _as_json(ranking: Ranking, corpus: Corpus) -> dict[str, object]:
    def record(row: Row) -> dict[str, object]:
        worst = [
            {"word": cut.word, "count": cut.times, "tokens": [*map(row.tokenizer.spell, cut.ids)]}
            for cut in row.worst
        ]
        return (
            {"name": row.name, "rank": ranking.place(row)}
            | asdict(row.measures)
            | {"loses_text": row.entry.lost_text, "worst_words": worst}
            | {"notes": row.tokenizer.notes}
        )

    return {
        "corpus": options.about_corpus(corpus),
        "winners": [entry.name for entry in ranking.contest.leaders],
        "tokenizers": [*map(record, ranking.rows)],
    }


def _print(ranking: Ranking, corpus: Corpus) -> None:
    print(f"Measured on all of {corpus.name} ({plural(corpus.size, 'byte')}).\n")
    terminal.print_table(verdicts.ranking_columns(ranking), left=["Tokenizer"])
    if ranking.contest.left_out:
        print(verdicts.LOST_KEY)
    print("", verdicts.best_suited(ranking, corpus), *verdicts.cautions(ranking, corpus), sep="\n")
    for row in ranking.rows:
        if row.worst:
            print(f"\nThe words that {row.name} cuts worst:")
            _print_words(row.worst, Chips.of(row.tokenizer))


def _print_words(words: list[CutWord], chips: Chips) -> None:
    columns: dict[str, list[str]] = {
        "Word": [cut.word for cut in words],
        "Count": [f"{cut.times:,}" for cut in words],
        "Tokens": [" ".join(map(chips.label, cut.ids)) for cut in words],
    }
    terminal.print_table(columns, left=["Word", "Tokens"])
