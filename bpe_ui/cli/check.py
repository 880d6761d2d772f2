"""Find out why your BPE is wrong: from its merges, from its ids, or by calling its code."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median_high
from typing import Any

from bpe_core import InputError
from bpe_core.checker import trainers
from bpe_core.checker.check import Checkers
from bpe_core.checker.encoders import IdsCheck, run_ids_check
from bpe_core.checker.report import Check
from bpe_core.corpus_files.decoding import decode
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_core.progress import progress_bar, stage
from bpe_core.student_code.calling import FunctionInFile, Program
from bpe_core.student_lists.merges import LIST
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui.cli import files, options, reading, terminal
from bpe_ui.drawing.table_files import to_csv

_CODES = {"agrees": terminal.DONE, "differs": terminal.DIFFERENT, "cannot tell": terminal.BAD_INPUT}
_AGREES = {"agrees": "yes", "differs": "no", "cannot tell": "cannot tell"}
MAX_TEXT_BYTES = 5_000_000  # of a text that an encoder is checked on


def add_flags(parser: ArgumentParser) -> None:
    reading.add_corpus(parser, nargs="?")
    add = parser.add_argument
    add(
        "mine",
        nargs="?",
        help="your merges, in a file of nearly any form; - reads standard input, and a folder"
        " holds the lists of a class",
    )
    add("--output", metavar="FILE", help="for a class: write its table to a .csv or .json file")
    options.add_size(parser, "there should be")

    about = "Your code is called on small texts, on this machine. Give no corpus."
    group = parser.add_argument_group("searching for the smallest failing text", about)
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--trainer",
        metavar="FILE:FUNCTION",
        help="your training function, or a class like minbpe's",
    )
    add(
        "--run",
        metavar="COMMAND",
        help="a program that prints its merges, such as 'java Bpe {corpus} {vocab_size}'",
    )
    about = "that runs --trainer (default: the active environment's, or your project's .venv)"
    group.add_argument("--python", metavar="PATH", help=f"the Python {about}")
    for flag, default, purpose in (
        ("--time-limit", trainers.CALL_SECONDS, "each call"),
        ("--budget", trainers.BUDGET, "the whole search"),
    ):
        about = f"for {purpose} (default: {default})"
        group.add_argument(flag, type=float, default=default, metavar="SECONDS", help=about)

    about = "The corpus may be left out."
    add = parser.add_argument_group("checking an encoder", about).add_argument
    add("--text", metavar="FILE", help="the text that your encoder was given")
    add("--ids", metavar="FILE", help="the ids or the tokens that it gave")
    add("--vocab", metavar="FILE", help="your vocabulary, if its numbering is unusual")
    options.add_convention(parser, "any that fits")


def run(flags: Namespace) -> int:
    given = [*flags.corpus, *filter(None, [flags.mine])]
    if [*given, flags.text, flags.ids, flags.vocab].count(files.STDIN) > 1:
        raise InputError("Standard input can hold the corpus or the merges, not both. Name a file.")
    is_class = bool(flags.mine) and Path(flags.mine).is_dir()
    if flags.output and not is_class:
        raise InputError("--output writes the table of a class. Give a folder of lists, or use >.")
    if flags.trainer or flags.run:
        if given or flags.ids or options.size_from(flags) != (None, None):
            raise InputError(
                "The search makes its own texts and sizes. Give it only the convention."
            )
        result = _search(flags)
    elif given and (flags.text or flags.ids or flags.vocab):
        result = _check_encoder(flags, given[-1])
    elif not flags.mine:
        raise InputError("Give a corpus and your merges, or --trainer my_bpe.py:train_bpe.")
    elif is_class:
        result = _check_class(flags)
    else:
        result = _check_merges(flags)
    if flags.json:
        terminal.print_json(result)
    elif not is_class:
        print(result["explanation"])
    return _CODES[str(result["outcome"])]


def _overall(*outcomes: object) -> dict[str, object]:
    outcome = next((each for each in ("differs", "cannot tell") if each in outcomes), "agrees")
    return {"agrees": outcome == "agrees", "outcome": outcome}


def _findings(found: Check | IdsCheck) -> dict[str, object]:
    verdict = {"verdict": found.verdict} if isinstance(found, Check) else {}
    return {
        **_overall(found.outcome),
        **verdict,
        "first_difference": found.first_difference,
        "causes": found.causes,
        "explanation": str(found),
    }


def _checker(flags: Namespace) -> tuple[Corpus, Checkers]:
    convention = partial(options.convention_from, flags, usual=CONVENTIONS["plain"])
    convention(None)  # bad flags are refused before any reading
    reader = reading.reader_for(flags.corpus, flags)
    corpus = reading.corpus_from(reader, convention)
    with_crs = None if corpus.is_from_counts else partial(reading.count_with_crs, reader)
    is_named = options.names_a_convention(flags)
    return corpus, Checkers(corpus, convention(corpus), is_named, with_crs=with_crs)


def _check_merges(flags: Namespace, mine: bytes | None = None) -> dict[str, object]:
    size, mine = options.size_from(flags), mine or files.read_file(flags.mine, MAX_MERGE_LIST_BYTES)
    corpus, checker = _checker(flags)
    with progress_bar("Checking") as progress:
        found = checker.check(mine, LIST, progress, *size)
    return {"corpus": reading.about_corpus(corpus), **_findings(found)}


def _search(flags: Namespace) -> dict[str, object]:
    convention = options.convention_from(flags), options.names_a_convention(flags)
    code = FunctionInFile(flags.trainer, flags.python) if flags.trainer else Program(flags.run)
    with contextlib.closing(code), progress_bar("Searching") as progress:
        found = trainers.search(code, *convention, progress, flags.time_limit, flags.budget)
    return {
        **_overall(found.outcome),
        "text": found.text,
        "vocab_size": found.vocab_size,
        "first_difference": found.check and found.check.first_difference,
        "causes": found.causes,
        "link": found.link,
        "explanation": str(found),
    }


def _check_encoder(flags: Namespace, merges_file: str) -> dict[str, object]:
    """With a corpus, the merges are checked too, and both must agree."""
    if not (flags.text and flags.ids):
        raise InputError("To check an encoder, give both --text and --ids.")
    merges = files.read_file(merges_file, MAX_MERGE_LIST_BYTES)
    text = decode(files.read_file(flags.text, MAX_TEXT_BYTES), flags.text, keep_crs=True)
    ids = files.read_file(flags.ids, 10 * MAX_TEXT_BYTES)
    vocab = files.read_file(flags.vocab, MAX_MERGE_LIST_BYTES) if flags.vocab else None
    convention, is_named = options.convention_from(flags), options.names_a_convention(flags)
    found = run_ids_check(merges, text, ids, convention, vocab, is_named)
    result = _findings(found)
    if flags.mine:
        result["merges"] = trained = _check_merges(flags, merges)
        result |= _overall(found.outcome, trained["outcome"])
        result["explanation"] = f"{found}\n\n{trained['explanation']}"
    return result


def _check_class(flags: Namespace) -> dict[str, object]:
    folder = Path(flags.mine)
    paths = {path.relative_to(folder).as_posix(): path for path in files.submissions(folder)}
    if not paths:
        raise InputError(f"{folder} has no files. Put each student's list of merges in it.")
    output = Path(flags.output) if flags.output else None
    files.check_suffix(flags.output, ".csv", ".json")
    size, (corpus, checker) = options.size_from(flags), _checker(flags)
    files.protect(paths.values())
    files.check_outputs([output] if output else [])

    checks: dict[str, Check] = {}
    rows: dict[str, dict[str, object]] = {}
    with progress_bar("Checking") as progress:
        for done, (name, path) in enumerate(paths.items()):
            part = stage(progress, done / len(paths), (done + 1) / len(paths))
            try:
                data = files.read_submission(path, MAX_MERGE_LIST_BYTES)
                checks[name] = checker.check(data, files.shown(name), part, *size)
            except InputError as error:
                unread = {"verdict": "unreadable", "first_difference": None, "causes": ()}
                rows[name] = _overall("cannot tell") | unread | {"explanation": str(error)}
    rows |= {name: _findings(_in_class(check, checks.values())) for name, check in checks.items()}

    submissions = [{"file": files.shown(name), **rows[name]} for name in paths]
    result = {
        "corpus": reading.about_corpus(corpus),
        **_overall(*(row["outcome"] for row in submissions)),
        "submissions": submissions,
    }
    columns = _class_columns(submissions)
    if output:
        is_csv = output.suffix.lower() == ".csv"
        files.write_files({output: to_csv(columns) if is_csv else terminal.as_json(result)})
    if not flags.json:
        del columns["Explanation"]
        terminal.print_table(columns, left=["File", "Agrees", "Verdict", "Cause"])
        for row in submissions:
            if row["outcome"] == "cannot tell":
                terminal.note(str(row["explanation"]).partition("\n")[0])
    return result


def _in_class(check: Check, others: Collection[Check]) -> Check:
    """With no size given, the other lists show how long it should be."""
    if check.asked is not None or check.verdict != "shorter":
        return check
    longest = max(len(each.merges) for each in others if each.agrees)
    if len(check.merges) < longest:
        return replace(check, asked=longest)
    if longest < max(median_high(len(each.merges) for each in others), 2):
        return replace(check, doubt="The list may stop too early. Give --vocab-size or --merges.")
    return check


def _class_columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {
        "File": [row["file"] for row in rows],
        "Agrees": [_AGREES[row["outcome"]] for row in rows],
        "Verdict": [row["verdict"] for row in rows],
        "First difference": [row["first_difference"] or "" for row in rows],
        "Cause": [", ".join(row["causes"]) for row in rows],
        "Explanation": [row["explanation"] for row in rows],
    }
