"""Train on a corpus, and write one HTML file that plays the run with no server."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bpe_core import InputError
from bpe_core.display.markup import plural
from bpe_core.errors import utf8
from bpe_core.progress import progress_bar
from bpe_core.text.corpus import Corpus
from bpe_ui.cli import files, options, reading, terminal
from bpe_ui.cli.training import add_training_flags, train_with_progress, training_from
from bpe_ui.player import encoder_data

FIRST_WORDS = 8


def add_flags(parser: ArgumentParser) -> None:
    add_training_flags(parser)
    add = parser.add_argument
    add("--output", metavar="PATH", default="walkthrough.html", help="default: walkthrough.html")
    add("--title", help="the file's heading; default: the algorithm and the corpus")
    add("--text", help="the text to cut, until the reader types; default: the corpus's first words")
    add("--step", type=int, default=0, metavar="N", help="the step to open at; default: 0")
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    from bpe_ui.player import walkthrough

    if flags.output in ("", files.STDIN):
        raise InputError("--output needs the name of a file, such as demo.html.")
    output, reader = Path(flags.output), reading.reader_for(flags.corpus, flags)
    files.check_outputs([output])
    for given in flags.title, flags.text:
        utf8(given or "")
    training = training_from(flags, reader, needs_size=False)
    trained = train_with_progress(training, flags)
    if not 0 <= flags.step <= trained.last_step:
        raise InputError(
            f"This run has no step {flags.step:,}. Give --step from 0 to {trained.last_step:,}."
        )

    timeline = walkthrough.timeline_of(trained, training)
    title = flags.title or f"{trained.algorithm} on {Path(training.corpus.name).name}"
    text = _first_words(training.corpus) if flags.text is None else flags.text
    with progress_bar("Drawing") as progress:
        page = walkthrough.build(timeline, title, flags.step, text, progress)
    files.write_files({output: page})

    steps, size = walkthrough.steps_kept(timeline, flags.step), len(page.encode())
    if len(steps) <= timeline.last:
        terminal.note(
            f"The file holds only steps {steps[0]:,} to {steps[-1]:,} of {timeline.last:,}."
            " Give --step to choose another part."
        )
    if reason := encoder_data.why_text_is_fixed(trained):
        terminal.note(f"The file's text is fixed, because {reason}. Choose it with --text.")
    if flags.json:
        terminal.print_json(
            {
                "corpus": reading.about_corpus(training.corpus),
                "algorithm": flags.algorithm,
                "files": [str(output)],
                "bytes": size,
                "first_step": steps[0],
                "last_step": steps[-1],
                "text_is_fixed": bool(reason),
            }
        )
    else:
        length = plural(steps[-1] - steps[0], "step")
        print(f"Wrote {output}: {title}, in {length}, {size / 1e6:.1f} MB.")
    return terminal.DONE


def _first_words(corpus: Corpus) -> str:
    start = " ".join(corpus.parts).lstrip()[:80]
    return " ".join(start.split()[:FIRST_WORDS])
