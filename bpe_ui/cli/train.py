"""Train a tokenizer on a corpus, and save it or print what it learned."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterable
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import cast

from bpe_core import InputError
from bpe_core.algorithms.extending import ExtendedRun
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Run, Training
from bpe_core.algorithms.training import train
from bpe_core.display.chips import Chips
from bpe_core.display.markup import listed_text, plural
from bpe_core.limits import MAX_COUNT
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files import folders
from bpe_core.tokenizer_files.exports import EXPORTS
from bpe_core.tokenizer_files.sources import MODEL_SETTINGS, NAMED_TEMPLATES, SETTINGS
from bpe_ui.cli import files, options, reading, terminal
from bpe_ui.cli.named_tokenizers import open_base
from bpe_ui.cli.training import add_base, add_training_flags, train_with_progress, training_from
from bpe_ui.drawing import captions, run_tables

# The format that a file's name implies. The first pattern that matches wins.
FORMAT_OF_NAME = {
    "*bpe-lab.json": "lab",
    "*vocab.json": "vocab-merges",
    "*merges.txt": "vocab-merges",
    "*codes*.txt": "subword-nmt",
    "*.codes": "subword-nmt",
    "*.tiktoken": "tiktoken",
    "*.json": "hugging-face",
}


_ROLES_NEED_A_FOLDER = "--roles is written into tokenizer_config.json. Give --output a folder."


def add_flags(parser: ArgumentParser) -> None:
    add_training_flags(parser)
    add_base(parser)
    add = parser.add_argument
    add("--output", metavar="PATH", help="the file to write, or a folder to write into")
    add("--format", choices=EXPORTS, help="default: the one that the name of --output implies")
    about = "for a folder: special tokens' roles besides the usual ones, such as eos='<|end|>'"
    add("--roles", nargs="+", default=[], metavar="ROLE=TOKEN", help=about)
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    if flags.base is not None:
        return _extend(flags)
    training = training_from(flags, reading.reader_for(flags.corpus, flags))
    specials = training.convention.pipeline.specials
    roles = folders.checked_roles(flags.roles, specials)
    format, paths = _outputs(flags, training)
    if roles and SETTINGS not in paths:
        raise InputError(_ROLES_NEED_A_FOLDER)
    trained = train_with_progress(training, flags)
    tokenizer = trained.tokenizer()
    if paths:
        contents: dict[str, str | bytes] = {SETTINGS: folders.settings_for(specials, roles)}
        contents |= EXPORTS[format].export(tokenizer).files
        files.make_folder(next(iter(paths.values())).parent)
        files.write_files({path: contents[name] for name, path in paths.items()})

    learned = f" and {plural(trained.last_step, 'merge')}" if isinstance(trained, MergeRun) else ""
    summary = (
        f"Trained {tokenizer.algorithm} with {plural(tokenizer.vocab_size, 'token')}{learned}"
        f" on {training.corpus.name},"
        f" {captions.how_trained(training, CONVENTIONS.get(flags.convention))}."
    )
    _report(flags, training, trained, summary, paths.values())
    return terminal.DONE


def _extend(flags: Namespace) -> int:
    if flags.format or flags.output in ("", files.STDIN):
        raise InputError("--from writes the base's own format. Give only --output, with a folder.")
    output = Path(flags.output or "")
    is_one_file = output.suffix.lower() in (".json", ".model") and not output.is_dir()
    reader = reading.reader_for(flags.corpus, flags)
    if flags.output:
        source = Path(flags.base).resolve()
        if output.resolve() in (source, source.parent if source.is_file() else source):
            raise InputError(
                f"{output} holds the base, which would be lost. Choose another --output."
            )
        if output.is_file() and not is_one_file:
            raise InputError(f"{output} is a file. Give --output a folder, or a .json file.")
    base, others = open_base(flags.base)
    specials = [token.content.decode() for token in base.tokens if token.kind == "special"]
    roles, kept = folders.checked_roles(flags.roles, specials), {}
    if flags.output and not is_one_file:
        crosses_spaces = flags.split == "superwords"
        kept = folders.kept_files(base, others, crosses_spaces=crosses_spaces, roles=roles)
    elif roles:
        raise InputError(_ROLES_NEED_A_FOLDER)
    if flags.output:
        folders.check_takes_tokens(base)
        files.check_outputs([output / folders.TABLE if output.is_dir() else output])
    training = training_from(flags, reader, base=base)
    trained = cast(ExtendedRun, train_with_progress(training, flags))
    if not (trained.last_step or trained.characters or flags.merges == 0):
        raise InputError(f"{flags.base} has nothing to learn from this corpus. Give it more text.")

    contents: dict[Path, bytes] = {}
    if is_one_file:
        [contents[output]] = folders.main_file(trained.tokenizer()).values()
    elif flags.output:
        made = folders.extended(trained, kept)
        _refuse_leftovers(output, made)
        contents = {output / name: content for name, content in made.items()}
        for folder in sorted({path.parent for path in contents}):
            files.make_folder(folder)
    files.write_files(contents)

    summary = (
        f"Went on from {flags.base} with {plural(trained.last_step, 'merge')}: its"
        f" {plural(base.vocab_size, 'token')} are now {trained.sizes[-1]:,}. {training.corpus.name}"
        f" takes {trained.lengths[-1]:,} tokens, and took {trained.base_length:,}."
    )
    _report(flags, training, trained, summary, contents)
    if not flags.json:
        print(folders.NEEDS_TRAINING)
    return terminal.DONE


def _report(
    flags: Namespace, training: Training, trained: Run, summary: str, paths: Iterable[Path]
) -> None:
    written = [str(path) for path in paths]
    if flags.json:
        terminal.print_json(_as_json(training, trained, written))
        return
    print(summary)
    if written:
        print(f"Wrote {listed_text(written)}.")
    elif isinstance(trained, MergeRun):
        history = run_tables.history_columns(trained, trained.last_step)
        terminal.print_table(history, left=["Pair", "New token"])
    else:
        chips = Chips.of(trained.tokenizer())
        ids = range(len(chips.tokens))
        terminal.print_table({"Id": ids, "Token": [*map(chips.label, ids)]}, left=["Token"])


def _as_json(training: Training, trained: Run, written: list[str]) -> dict[str, object]:
    tokenizer = trained.tokenizer()
    merges = trained.merges if isinstance(trained, MergeRun) else None
    return {
        "corpus": reading.about_corpus(training.corpus),
        "algorithm": training.algorithm,
        "vocab_size": tokenizer.vocab_size,
        "files": written,
        "merges": merges and [{"left": m.left, "right": m.right, "count": m.count} for m in merges],
        "vocabulary": [*map(tokenizer.spell, range(tokenizer.vocab_size))],
    }


def _outputs(flags: Namespace, training: Training) -> tuple[str, dict[str, Path]]:
    """The format, and where each of its files goes. What cannot be saved is refused here."""
    if flags.output is None:
        if flags.format:
            raise InputError("--format needs a place to write to. Give --output too.")
        return "", {}
    if flags.output in ("", files.STDIN):
        raise InputError("--output needs the name of a file or a folder, such as tokenizer.json.")
    output = Path(flags.output)
    is_folder = os.path.isdir(output) or flags.output.endswith(("/", os.sep))  # noqa: PTH112
    format = flags.format or ("hugging-face" if is_folder else _format_of(output))

    # A dry run on one word shows whether the format can hold these settings.
    dry_run = replace(training, corpus=Corpus(counts={"ab": MAX_COUNT}), merges=1, size=None)
    names = list(EXPORTS[format].export(train(dry_run).tokenizer()).files)
    has_settings = is_folder and format == "hugging-face"
    if has_settings:
        names.append(SETTINGS)
    paths = {name: output / name for name in names} if is_folder else _output_paths(output, names)
    files.check_outputs([output] if is_folder and not output.exists() else paths.values())
    if has_settings:
        _refuse_leftovers(output, names)
    return format, paths


def _refuse_leftovers(folder: Path, written: Collection[str]) -> None:
    """transformers would load another tokenizer's files together with ours."""
    theirs = {"tokenizer.json", *folders.COMPANIONS} - {MODEL_SETTINGS, NAMED_TEMPLATES}
    theirs |= {f"{NAMED_TEMPLATES}/{each.name}" for each in folder.glob(f"{NAMED_TEMPLATES}/*")}
    if left := [name for name in sorted(theirs - {*written}) if (folder / name).exists()]:
        raise InputError(
            f"{folder} holds another tokenizer's {listed_text(left)}, which would be loaded with"
            " this one. Give --output an empty folder, or move those files away."
        )


def _output_paths(output: Path, names: list[str]) -> dict[str, Path]:
    """A second file is named after the first: my-vocab.json goes beside my-merges.txt."""
    if len(names) == 1:
        return {names[0]: output}
    own = next((name for name in names if Path(name).suffix == output.suffix), None)
    if own is None:
        raise InputError(
            f"This format is {listed_text(names)}. Give --output one of them, or a folder."
        )
    start = output.name.removesuffix(own) if output.name.endswith(own) else f"{output.stem}."
    return {name: output if name == own else output.with_name(start + name) for name in names}


def _format_of(output: Path) -> str:
    for pattern, format in FORMAT_OF_NAME.items():
        if fnmatch(output.name.lower(), pattern):
            return format
    raise InputError(
        f"The name {output.name} does not say which format to write. Use a name such as"
        f" tokenizer.json, or give --format with one of: {', '.join(EXPORTS)}."
    )
