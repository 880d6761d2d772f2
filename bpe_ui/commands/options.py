"""Flags that several commands share. They have the names of the Python API's arguments."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from typing import Any

from bpe_core import InputError, Pipeline
from bpe_core.errors import ColumnError, check_whole
from bpe_core.limits import MAX_CORPUS_BYTES, MAX_VOCAB_SIZE
from bpe_core.reading import describe, read_corpora
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import CHOICES
from bpe_core.text.ties import TIE_RULES
from bpe_ui.commands import files, terminal

_PIPELINE_HELP = {
    "normalise": "how to change the text first",
    "split": "how to split it into words",
    "alphabet": "the symbols to start from",
    "byte_order": "the order of the first 256 ids",
    "boundary": "how words are marked",
}


def add_corpus(parser: ArgumentParser, *, several: bool = False) -> None:
    parser.add_argument(
        "corpus",
        nargs="+" if several else 1,
        help="text, word counts or a dataset (CSV, JSON Lines, Parquet); - reads standard input",
    )
    add = parser.add_argument_group("reading the corpus (detected if not given)").add_argument
    add("--encoding", help="such as utf-8 or cp1252")
    add("--kind", choices=["text", "counts"], help="running text, or words with their counts")
    add("--column", help="the column of a dataset that holds the text")


def corpus(flags: Namespace) -> Corpus:
    """Whatever the reader chose, left out or doubted is said on stderr."""
    given = [
        (files.read(name, MAX_CORPUS_BYTES), "stdin" if name == files.STDIN else name)
        for name in flags.corpus
    ]
    try:
        found = read_corpora(given, encoding=flags.encoding, kind=flags.kind, column=flags.column)
    except ColumnError as error:
        choices = ", ".join(map(repr, error.columns))
        raise InputError(f"{error} Give --column with one of: {choices}.") from None
    if found.column or found.counts is not None or found.encoding != "utf-8":
        terminal.note(f"Read {found.name} as {describe(found)}.")
    for note in found.notes:
        terminal.note(note)
    return found


def about_corpus(found: Corpus) -> dict[str, object]:
    return {
        "name": found.name,
        "kind": "text" if found.counts is None else "counts",
        "bytes": found.size,
        "encoding": found.encoding or None,
        "column": found.column or None,
        "notes": found.notes,
    }


def add_size(parser: ArgumentParser, purpose: str) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--merges", type=int, metavar="N", help=f"how many merges {purpose}")
    add("--vocab-size", type=int, metavar="N", help=f"how many tokens {purpose}")


def size(flags: Namespace) -> tuple[int | None, int | None]:
    for flag, value in ("--merges", flags.merges), ("--vocab-size", flags.vocab_size):
        check_whole(flag, value or 0, 0, MAX_VOCAB_SIZE)
    return flags.merges, flags.vocab_size


def add_convention(parser: ArgumentParser) -> None:
    about = "--convention sets all of these, and each of the others replaces one part of it."
    add = parser.add_argument_group("the convention", about).add_argument
    add("--convention", choices=CONVENTIONS, help="whose answer to give (default for BPE: plain)")
    add("--specials", nargs="+", action="extend", metavar="TOKEN", help="tokens never to split")
    add("--ties", choices=TIE_RULES, help="which of equally good pairs is merged")
    add("--min-count", type=int, metavar="N", help="never merge a pair that is rarer than this")
    for name, meaning in _PIPELINE_HELP.items():
        add(f"--{name.replace('_', '-')}", choices=CHOICES[name], help=meaning)
    add("--pattern", metavar="REGEX", help="split by this regex")
    add("--digits", action=BooleanOptionalAction, help="make each digit a word")
    add("--byte-fallback", action=BooleanOptionalAction, help="spell unseen characters in bytes")
    add("--end-marker", metavar="TEXT", help="in place of </w>")


def convention(flags: Namespace, usual: Convention = CONVENTIONS["plain"]) -> Convention:
    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(flags, name)) is not None}

    base = CONVENTIONS.get(flags.convention, usual)
    changes = given(*(field.name for field in fields(Pipeline)))
    if flags.pattern and changes.setdefault("split", "custom") != "custom":
        raise InputError("--pattern and --split both say how to split. Give only one of them.")
    return replace(base, pipeline=replace(base.pipeline, **changes), **given("ties", "min_count"))
