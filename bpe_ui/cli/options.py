"""Flags that several commands share, named like the Python API's arguments."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from typing import Any

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.training import convention_for
from bpe_core.errors import check_whole
from bpe_core.limits import LIBRARY
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES, Convention
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_core.text.pipeline import CHOICES, SUPERWORDS

_PIPELINE_HELP = {
    "normalise": "how to change the text first",
    "split": "how to split it into words",
    "alphabet": "the symbols to start from",
    "byte_order": "the order of the first 256 ids",
    "boundary": "how words are marked",
}


def add_size(parser: ArgumentParser, purpose: str) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--merges", type=int, metavar="N", help=f"how many merges {purpose}")
    add("--vocab-size", type=int, metavar="N", help=f"how many tokens {purpose}")


def size_from(flags: Namespace) -> tuple[int | None, int | None]:
    for flag, value in ("--merges", flags.merges), ("--vocab-size", flags.vocab_size):
        check_whole(flag, value or 0, 0, LIBRARY.vocab_size)
    return flags.merges, flags.vocab_size


def add_convention(parser: ArgumentParser, usual: str = "gpt2 for text, plain for counts") -> None:
    about = "--convention sets all of these, and each of the others replaces one part of it."
    add = parser.add_argument_group("the convention", about).add_argument
    add("--convention", choices=CONVENTIONS, help=f"whose answer to give (default: {usual})")
    add("--specials", nargs="+", action="extend", metavar="TOKEN", help="tokens never to split")
    add("--ties", choices=TIE_RULES, help="which of equally good pairs is merged")
    add("--min-count", type=int, metavar="N", help="never merge a pair that is rarer than this")
    for name, meaning in _PIPELINE_HELP.items():
        choices = (*CHOICES[name], "superwords") if name == "split" else CHOICES[name]
        add(f"--{name.replace('_', '-')}", choices=choices, help=meaning)
    add("--pattern", metavar="REGEX", help="split by this regex")
    add("--digits", action=BooleanOptionalAction, help="make each digit a word")
    add("--byte-fallback", action=BooleanOptionalAction, help="spell unseen characters in bytes")
    add("--end-marker", metavar="TEXT", help="in place of </w>")


def convention_from(
    flags: Namespace, corpus: Corpus | None = None, usual: Convention | None = None
) -> Convention:
    """With no name given, a counts file brings its own. Next comes `usual`, then the corpus's."""

    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(flags, name)) is not None}

    changes = given(*(field.name for field in fields(Pipeline)))
    if flags.convention:
        base = CONVENTIONS[flags.convention]
    elif isinstance(corpus, WordCounts):
        base = corpus.convention
    elif corpus is None or changes.keys() - {"specials"}:  # as the API does with a `pipeline`
        base = usual or CONVENTIONS["plain"]
    else:
        base = usual or convention_for(corpus, None)
    if flags.pattern and changes.setdefault("split", "custom") != "custom":
        raise InputError("--pattern and --split both say how to split. Give only one of them.")
    if flags.split == "superwords":
        changes |= {"split": "custom", "pattern": SUPERWORDS}
    return replace(base, pipeline=replace(base.pipeline, **changes), **given("ties", "min_count"))


def names_a_convention(flags: Namespace) -> bool:
    """Or any part of one. Special tokens belong to the corpus."""
    parts = {"convention", "ties", "min_count", *vars(Pipeline())} - {"specials"}
    return any(getattr(flags, name) is not None for name in parts)
