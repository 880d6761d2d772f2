"""Rank tokenizers on all of a corpus: which needs the fewest tokens, and which loses text?"""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from bpe_core import InputError, load_tokenizer
from bpe_core.analysis.ranking import CutWord, Ranking, Row, assess
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.limits import MAX_FILE_BYTES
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
        help="a tokenizer's file, a folder with a tokenizer.json, or a hub name such as"
        " openai-community/gpt2",
    )
    terminal.add_json_flag(parser)


def run(flags: Namespace) -> int:
    """One that cannot be opened or measured leaves the others, but the exit code says so."""
    corpus, rows, failures = options.corpus(flags), [], {}
    for name in dict.fromkeys(flags.tokenizers):
        try:
            rows.append(_row(name, _open(name), corpus))
        except InputError as error:
            failures[name] = str(error)
            terminal.note(str(error) if name in str(error) else f"{name}: {error}")
    if rows and flags.json:
        terminal.print_json(_as_json(Ranking(rows), corpus) | {"failures": failures})
    elif rows:
        _print(Ranking(rows), corpus)
    return terminal.BAD_INPUT if failures else terminal.DONE


def _is_path(name: str) -> bool:
    """A mistyped file's name must not be sent to the hub."""
    return os.path.lexists(name) or name.lower().endswith(FILE_ENDINGS) or name[:1] in "./~"


def _open(name: str) -> Tokenizer:
    if _is_path(name):
        path = str(Path(name, "tokenizer.json")) if os.path.isdir(name) else name  # noqa: PTH112
        return load_tokenizer(files.read(path, MAX_FILE_BYTES), name)
    with terminal.progress_bar(f"Fetching {name}") as progress:
        return load_tokenizer(hub.fetch(name, progress), name)


def _row(name: str, tokenizer: Tokenizer, corpus: Corpus) -> Row:
    with terminal.progress_bar(f"Measuring {name}") as progress:
        return Row(name, tokenizer, *assess(tokenizer, corpus, progress))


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
