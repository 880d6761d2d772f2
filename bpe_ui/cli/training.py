"""From flags to a finished run, for the commands that train."""

from argparse import ArgumentParser, Namespace

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.extending import TIES, ExtendedRun, bpe_of, extend, under_split
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Run, Training
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.algorithms.wordpiece_scores import SCORES
from bpe_core.corpus_files.read import Reader
from bpe_core.display.markup import plural
from bpe_core.limits import LIBRARY
from bpe_core.progress import progress_bar
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.sampling import Sampled
from bpe_ui.cli import terminal
from bpe_ui.cli.named_tokenizers import open_base
from bpe_ui.cli.options import add_size, convention_from, size_from
from bpe_ui.cli.reading import add_corpus, corpus_from

ENDINGS = {
    "no pairs": "no pair is left to merge",
    "too rare": "the pairs that are left are rarer than the minimum count",
    "too long": "the tokens have become too long",
    "asked": f"a vocabulary holds at most {LIBRARY.vocab_size:,} tokens",
}


def add_training_flags(parser: ArgumentParser) -> None:
    add_corpus(parser, nargs="+")
    add = parser.add_argument
    add("--algorithm", choices=ALGORITHMS, default="bpe", help="default: bpe")
    add_size(parser, "to stop at")
    parser.set_defaults(base=None)
    add(
        "--score",
        choices=SCORES,
        help="WordPiece's; the default is ratio, but frequency suits real text",
    )


def add_base(parser: ArgumentParser) -> None:
    about = "go on from this BPE tokenizer: a file, a folder or a hub name"
    parser.add_argument("--from", dest="base", help=about)


def training_from(
    flags: Namespace,
    reader: Reader,
    *,
    needs_size: bool = True,
    sampled: Sampled | None = None,
    base: Tokenizer | None = None,
) -> Training:
    algorithm = ALGORITHMS[flags.algorithm]
    unused = {
        "--merges": "merges" in algorithm.ignores and flags.merges is not None,
        "--ties": "ties" in algorithm.ignores and flags.ties,
        "--min-count": "min" in algorithm.ignores and flags.min_count is not None,
        "--byte-fallback": "fallback" in algorithm.ignores and flags.byte_fallback,
        "--score": "score" not in algorithm.options and flags.score,
    }
    if flag := next(filter(unused.get, unused), None):
        raise InputError(f"{flag} means nothing to {algorithm.title}. Leave it out.")
    if needs_size and "merges" in algorithm.ignores and flags.vocab_size is None:
        raise InputError(f"{algorithm.title} needs a size to stop at. Give --vocab-size.")
    merges, size = size_from(flags)
    usual = algorithm.usual if algorithm.about.usual_split else None
    base, of_base = (None, None) if flags.base is None else _base(flags, base)

    def convention(corpus: Corpus | None) -> Convention:
        return of_base or convention_from(flags, corpus, usual)

    convention(None)  # bad flags are refused before any reading
    corpus = corpus_from(reader, convention, sampled)
    merges = LIBRARY.vocab_size if merges is None else merges
    training = Training(flags.algorithm, corpus, convention(corpus), merges, size)
    return training.with_options(score=flags.score, base=base)


def _base(flags: Namespace, base: Tokenizer | None) -> tuple[Tokenizer, Convention]:
    """What --from names, and the convention that goes on from it."""
    fixed = {name: getattr(flags, name) for name in ("convention", *vars(Pipeline()))}
    if flags.algorithm != "bpe":
        fixed["algorithm"] = flags.algorithm
    if flags.split == "superwords":
        del fixed["split"]
    if name := next((name for name, value in fixed.items() if value is not None), None):
        raise InputError(
            f"--from keeps the base's own settings, so leave out --{name.replace('_', '-')}."
            " Only --split superwords changes them."
        )
    base = under_split(base or open_base(flags.base)[0], flags.split)
    min_count = 1 if flags.min_count is None else flags.min_count
    return base, Convention(bpe_of(base).pipeline, flags.ties or TIES, min_count)


def train_with_progress(training: Training, flags: Namespace) -> Run:
    with progress_bar("Training") as progress:
        if base := training.options.get("base"):
            rules = training.convention
            trained: Run = extend(
                base,
                training.corpus,
                training.merges,
                progress=progress,
                size=training.size,
                ties=rules.ties,
                min_count=rules.min_count,
            )
        else:
            trained = train(training, progress)
    if isinstance(trained, ExtendedRun) and trained.characters:
        added = plural(len(trained.characters), "character")
        terminal.note(f"The base spells {added} in bytes, so each was made a token first.")
    _warn_if_stopped_early(trained, flags)
    return trained


def _warn_if_stopped_early(trained: Run, flags: Namespace) -> None:
    steps = trained.last_step
    is_short = steps < (flags.merges or 0) or trained.size_at(steps) < (flags.vocab_size or 0)
    if is_short and isinstance(trained, MergeRun):
        terminal.note(
            f"Training stopped early, after {plural(steps, 'merge')}: {ENDINGS[trained.ending]}."
        )
