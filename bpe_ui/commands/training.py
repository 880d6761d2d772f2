"""From flags to a finished run, for the commands that train."""

from argparse import ArgumentParser, Namespace

from bpe_core import InputError
from bpe_core.base.run import Run, Training
from bpe_core.limits import MAX_VOCAB_SIZE
from bpe_core.merging.run import MergeRun
from bpe_core.pictures.markup import plural
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.training import ALGORITHMS, train
from bpe_core.wordpiece.scores import SCORES
from bpe_ui.commands import options, terminal

ENDINGS = {
    "no pairs": "no pair is left to merge",
    "too rare": "the pairs that are left are rarer than the minimum count",
    "too long": "the tokens have become too long",
    "asked": f"a vocabulary holds at most {MAX_VOCAB_SIZE:,} tokens",
}


def add_flags(parser: ArgumentParser) -> None:
    options.add_corpus(parser, several=True)
    add = parser.add_argument
    add("--algorithm", choices=ALGORITHMS, default="bpe", help="default: bpe")
    options.add_size(parser, "to stop at")
    add(
        "--score",
        choices=SCORES,
        help="WordPiece's; the default is ratio, but frequency suits real text",
    )


def asked_for(flags: Namespace, *, needs_size: bool = True) -> Training:
    row = ALGORITHMS[flags.algorithm]
    unused = {
        "--merges": "merges" in row.ignores and flags.merges is not None,
        "--ties": "ties" in row.ignores and flags.ties,
        "--min-count": "min" in row.ignores and flags.min_count is not None,
        "--byte-fallback": "fallback" in row.ignores and flags.byte_fallback,
        "--score": "score" not in row.options and flags.score,
    }
    if flag := next(filter(unused.get, unused), None):
        raise InputError(f"{flag} means nothing to {row.title}. Leave it out.")
    if needs_size and "merges" in row.ignores and flags.vocab_size is None:
        raise InputError(f"{row.title} needs a size to stop at. Give --vocab-size.")
    merges, size = options.size(flags)
    usual = row.usual if row.about.usual_split else CONVENTIONS["plain"]
    convention = options.convention(flags, usual)
    merges = MAX_VOCAB_SIZE if merges is None else merges
    training = Training(flags.algorithm, options.corpus(flags), convention, merges, size)
    return training.with_options(score=flags.score)


def carry_out(training: Training, flags: Namespace) -> Run:
    with terminal.progress_bar("Training") as progress:
        trained = train(training, progress)
    _note_an_early_end(trained, flags)
    return trained


def _note_an_early_end(trained: Run, flags: Namespace) -> None:
    steps = trained.last_step
    is_short = steps < (flags.merges or 0) or trained.size_at(steps) < (flags.vocab_size or 0)
    if is_short and isinstance(trained, MergeRun):
        terminal.note(
            f"Training stopped early, after {plural(steps, 'merge')}: {ENDINGS[trained.ending]}."
        )
