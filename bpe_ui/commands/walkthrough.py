"""Train on a corpus, and write one HTML file that plays the run with no server."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bpe_core import InputError
from bpe_core.errors import utf8
from bpe_core.pictures.markup import plural
from bpe_core.text.corpus import Corpus
from bpe_ui.commands import files, options, terminal, training

FIRST_WORDS = 8


def add_flags(parser: ArgumentParser) -> None:
    training.add_flags(parser)
    add = parser.add_argument
    add("--output", metavar="PATH", default="walkthrough.html", help="default: walkthrough.html")
    add("--title", help="the file's heading; default: the algorithm and the corpus")
    add("--text", help="the text to cut, until the reader types; default: the corpus's first words")
    add("--step", type=int, default=0, metavar="N", help="the step to open at; default: 0")
    terminal.add_json_flag(parser)
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    from bpe_ui.player import (  # they import Plotly, which no other command needs
        cutting,
        walkthrough,
    )

    if flags.output in ("", files.STDIN):
        raise InputError("--output needs the name of a file, such as demo.html.")
    output = Path(flags.output)
    files.check_outputs([output], flags.corpus)
    for given in flags.title, flags.text:
        utf8(given or "")
    asked = training.asked_for(flags, needs_size=False)
    trained = training.carry_out(asked, flags)
    if not 0 <= flags.step <= trained.last_step:
        raise InputError(
            f"This run has no step {flags.step:,}. Give --step from 0 to {trained.last_step:,}."
        )

    reel = walkthrough.reel_of(trained, asked)
    title = flags.title or f"{trained.algorithm} on {Path(asked.corpus.name).name}"
    text = _first_words(asked.corpus) if flags.text is None else flags.text
    with terminal.progress_bar("Drawing") as progress:
        page = walkthrough.build(reel, title, flags.step, text, progress)
    files.write({output: page})

    steps, size = walkthrough.steps_kept(reel, flags.step), len(page.encode())
    if len(steps) <= reel.last:
        terminal.note(
            f"The file holds only steps {steps[0]:,} to {steps[-1]:,} of {reel.last:,}."
            " Give --step to choose another part."
        )
    if reason := cutting.why_fixed(trained):
        terminal.note(f"The file's text is fixed, because {reason}. Choose it with --text.")
    if flags.json:
        terminal.print_json(
            {
                "corpus": options.about_corpus(asked.corpus),
                "algorithm": flags.algorithm,
                "files": [str(output)],
                "bytes": size,
                "first_step": steps[0],
                "last_step": steps[-1],
                "text_is_fixed": bool(reason),
            }
        )
    else:
        print(
            f"Wrote {output}: {title}, in {plural(steps[-1] - steps[0], 'step')}, {size / 1e6:.1f} "
            "MB."
        )
    return terminal.DONE


def _first_words(corpus: Corpus) -> str:
    start = " ".join(corpus.parts).lstrip()[:80]
    return " ".join(start.split()[:FIRST_WORDS])
