"""Train a tokenizer on a corpus, and save it or print what it learned."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from bpe_core import InputError
from bpe_core.base.run import Run, Training
from bpe_core.formats.exports import EXPORTS
from bpe_core.limits import MAX_COUNT
from bpe_core.merging.run import MergeRun
from bpe_core.pictures.chips import Chips
from bpe_core.pictures.markup import listed_text, plural
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.training import train
from bpe_ui.commands import files, options, terminal, training
from bpe_ui.render.prose import captions
from bpe_ui.render.results import merge_history

# The format that a file's name implies. The first to match counts.
FORMAT_OF_NAME = {
    "*bpe-lab.json": "lab",
    "*vocab.json": "vocab-merges",
    "*merges.txt": "vocab-merges",
    "*codes*.txt": "subword-nmt",
    "*.codes": "subword-nmt",
    "*.tiktoken": "tiktoken",
    "*.json": "hugging-face",
}


def add_flags(parser: ArgumentParser) -> None:
    training.add_flags(parser)
    add = parser.add_argument
    add("--output", metavar="PATH", help="the file to write, or a folder to write into")
    add("--format", choices=EXPORTS, help="default: the one that the name of --output implies")
    terminal.add_json_flag(parser)
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    asked = training.asked_for(flags)
    format, paths = _outputs(flags, asked)
    trained = training.carry_out(asked, flags)
    tokenizer = trained.tokenizer()
    if paths:
        contents = EXPORTS[format].export(tokenizer.saved()).files
        files.write({paths[name]: content for name, content in contents.items()})

    written = [str(path) for path in paths.values()]
    merges = trained.merges if isinstance(trained, MergeRun) else None
    if flags.json:
        terminal.print_json(
            {
                "corpus": options.about_corpus(asked.corpus),
                "algorithm": flags.algorithm,
                "vocab_size": tokenizer.vocab_size,
                "files": written,
                "merges": merges
                and [{"left": m.left, "right": m.right, "count": m.count} for m in merges],
                "vocabulary": [*map(tokenizer.spell, range(tokenizer.vocab_size))],
            }
        )
        return terminal.DONE
    learned = "" if merges is None else f" and {plural(len(merges), 'merge')}"
    print(
        f"Trained {tokenizer.algorithm} with {plural(tokenizer.vocab_size, 'token')}{learned}"
        f" on {asked.corpus.name}, {captions.how(asked, CONVENTIONS.get(flags.convention))}."
    )
    if written:
        print(f"Wrote {listed_text(written)}.")
    else:
        _print_learned(trained)
    return terminal.DONE


def _outputs(flags: Namespace, asked: Training) -> tuple[str, dict[str, Path]]:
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

    # One merge of one word shows whether the format can hold these settings.
    trial = replace(asked, corpus=Corpus(counts={"ab": MAX_COUNT}), merges=1, size=None)
    names = list(EXPORTS[format].export(train(trial).tokenizer().saved()).files)
    paths = {name: output / name for name in names} if is_folder else _named(output, names)
    files.check_outputs(paths.values(), flags.corpus)
    return format, paths


def _named(output: Path, names: list[str]) -> dict[str, Path]:
    """A format's other file goes beside the one that is named: my-merges.txt has my-vocab.json."""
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


def _print_learned(trained: Run) -> None:
    chips = Chips.of(trained.tokenizer())
    if isinstance(trained, MergeRun):
        terminal.print_table(
            merge_history.columns(trained, trained.last_step), left=["Pair", "New token"]
        )
    else:
        ids = range(len(chips.tokens))
        terminal.print_table({"Id": ids, "Token": [*map(chips.label, ids)]}, left=["Token"])
