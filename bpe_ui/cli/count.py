"""Count the words of files and folders of any size, and save the counts to train on."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from bpe_core import InputError
from bpe_core.display.markup import plural
from bpe_core.text.counts_record import to_parquet
from bpe_ui.cli import files, options, reading, terminal


def add_flags(parser: ArgumentParser) -> None:
    reading.add_corpus(parser, nargs="+")
    parser.add_argument(
        "--output", default="counts.parquet", metavar="FILE", help="default: counts.parquet"
    )
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    output = Path(flags.output)
    if output.suffix.lower() != ".parquet":
        raise InputError("Counts are saved as Parquet. Give --output a name that ends in .parquet.")
    options.convention_from(flags)  # bad flags are refused before any reading
    reader = reading.reader_for(flags.corpus, flags)
    files.check_outputs([output])
    corpus = reading.corpus_from(reader, partial(options.convention_from, flags))
    convention = options.convention_from(flags, corpus)
    pipeline = corpus.fitted(convention.pipeline)
    if not (counts := corpus.counted(pipeline)):
        raise InputError(f"{corpus.name} has no words to count. Give some text.")
    counts = replace(counts, convention=replace(convention, pipeline=pipeline))
    files.write_files({output: to_parquet(counts)})
    words = sum(counts.parts.values())
    if flags.json:
        about = {"corpus": reading.about_corpus(corpus), "files": [str(output)]}
        terminal.print_json(about | {"words": words, "distinct_words": len(counts)})
    else:
        print(
            f"Counted {plural(words, 'word')} in {corpus.name} ({plural(corpus.size, 'byte')}),"
            f" of which {len(counts):,} are different.\nWrote {output}."
        )
    return terminal.DONE
