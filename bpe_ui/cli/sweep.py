"""What does a larger vocabulary buy? Train once, and measure held-out text at many sizes."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from bpe_core import InputError
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.markup import document, h, plural
from bpe_core.errors import check_whole
from bpe_core.limits import LIBRARY
from bpe_core.metrics.sweep import MIN_TEXT, Point, hold_out, log_sizes, measure_sizes
from bpe_core.metrics.verdicts import MOST_LOST
from bpe_core.progress import progress_bar
from bpe_core.text.sampling import EvenSample
from bpe_ui.cli import files, options, reading, terminal
from bpe_ui.cli.training import add_base, add_training_flags, train_with_progress, training_from
from bpe_ui.drawing.table_files import to_csv
from bpe_ui.drawing.verdicts import percent

HELD_OUT = 10_000_000  # characters, at most
SIZES = 16
_STYLE = "body { margin: 1.5rem auto; max-width: 62rem; padding: 0 1rem; font-family: sans-serif }"


def add_flags(parser: ArgumentParser) -> None:
    add_training_flags(parser)
    add_base(parser)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", metavar="N", help=f"default: {SIZES}, on a log scale")
    add("--output", metavar="FILE", help="a .csv table, or an .html chart that needs no server")
    terminal.add_json_flag(parser)
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    output = Path(flags.output) if flags.output else None
    reader = reading.reader_for(flags.corpus, flags)
    if output:
        if output.suffix.lower() not in (".csv", ".html"):
            raise InputError(f"{output} is neither .csv nor .html. Give --output one of those.")
        files.check_outputs([output])
    for size in flags.sizes or ():
        check_whole("--sizes", size, 1, LIBRARY.vocab_size)
    if flags.sizes and options.size_from(flags) == (None, None):
        flags.vocab_size = max(flags.sizes)

    # A large text gives its held-out part as it is read, and any other corpus afterwards.
    sample = EvenSample(HELD_OUT, every=10)
    training = training_from(flags, reader, needs_size=False, held_out=sample)
    corpus = training.corpus
    train, test = (corpus, sample.corpus) if sample.blocks else hold_out(corpus)
    if not test:
        raise InputError(
            f"{corpus.name} is too small to hold a part out. Give {MIN_TEXT:,} characters or more."
        )
    training = replace(training, corpus=train)
    if "merges" in ALGORITHMS[flags.algorithm].ignores:  # it prunes, so it passes every size
        training = replace(training, size=None)
    trained = train_with_progress(training, flags)
    held = range(trained.sizes[0], trained.nearest(flags.vocab_size or trained.sizes[-1]) + 1)
    with progress_bar("Measuring") as progress:
        points = measure_sizes(
            trained, train, test, flags.sizes or log_sizes(held, SIZES), progress
        )

    about = (
        f"{trained.algorithm}, trained on {plural(train.size, 'byte')} of {corpus.name}, and"
        f" measured on {plural(test.size, 'byte')} that were held out."
    )
    if (lost := points[0].fairest.lost) > MOST_LOST:
        about += f" It loses or changes {percent(lost)} of that text, so it looks too good."
    if output and output.suffix.lower() == ".csv":
        files.write_files({output: to_csv(_columns(points))})
    elif output:
        files.write_files({output: _page(points, about)})
    if flags.json:
        terminal.print_json(
            {
                "corpus": reading.about_corpus(corpus),
                "held_out_bytes": test.size,
                "files": [str(output)] * bool(output),
                "sizes": [asdict(point.fairest) | {"rare": point.train.rare} for point in points],
            }
        )
        return terminal.DONE
    print(about, end="\n\n")
    columns = _columns(points).items()
    terminal.print_table({n: [format(v, _FORMATS[n]) for v in values] for n, values in columns})
    if output:
        print(f"\nWrote {output}.")
    return terminal.DONE


_FORMATS = {
    "Size": ",",
    "Tokens": ",",
    "Bytes per token": ".3f",
    "Tokens per word": ".3f",
    "Words kept whole": ".1%",
    "Vocabulary used": ".1%",
    "Rare in training": ".1%",
    "Unknown": ".2%",
}


def _columns(points: Sequence[Point]) -> dict[str, list[float]]:
    def row(point: Point) -> list[float]:
        held, whole = point.fairest, point.fairest.whole_words or 0
        ratios = held.bytes_per_token, held.tokens_per_word, whole, held.used
        return [point.size, held.tokens, *ratios, point.train.rare or 0, held.unknown_rate]

    return dict(zip(_FORMATS, map(list, zip(*map(row, points), strict=True)), strict=True))


def _page(points: Sequence[Point], about: str) -> str:
    from markupsafe import Markup

    from bpe_ui.drawing import charts  # Plotly is slow to import, and only this needs it
    from bpe_ui.player.sizes import REAL_SIZES, size_chart

    sizes = [point.size for point in points]
    # The axis reaches the nearest real model, even if the run does not.
    chart = size_chart("Bytes per token", max(sizes[-1], min(REAL_SIZES.values())), showlegend=True)
    hover = "%{x:,} tokens: %{y:.3f}"
    held_out = [point.fairest.bytes_per_token for point in points]
    charts.line(chart, sizes, held_out, "Held-out text", hovertemplate=hover)
    trained_on = [point.train.bytes_per_token for point in points]
    charts.line(chart, sizes, trained_on, "Training text", 1, dash="dot", hovertemplate=hover)
    chart.update_layout(height=520)
    config = {"displayModeBar": False, "responsive": True}
    drawn = chart.to_html(config, include_plotlyjs=True, full_html=False, div_id="chart")
    key = " More bytes per token means shorter texts. The upright lines are real models' sizes."
    return document("What does a larger vocabulary buy?", _STYLE, h("p", about, key), Markup(drawn))
