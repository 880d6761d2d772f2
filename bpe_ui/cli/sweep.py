"""What does a larger vocabulary buy? Train once, and measure held-out text at many sizes."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.display.markup import document, h, plural
from bpe_core.errors import check_whole
from bpe_core.limits import LIBRARY
from bpe_core.metrics.modelling import LONG, model_sizes
from bpe_core.metrics.ngram import ORDERS
from bpe_core.metrics.sweep import MIN_TEXT, Point, hold_out, log_sizes, measure_sizes
from bpe_core.metrics.verdicts import MOST_LOST
from bpe_core.progress import progress_bar, stage
from bpe_core.text.sampling import EvenSample, Pieces
from bpe_ui.cli import files, options, reading, terminal
from bpe_ui.cli.training import add_base, add_training_flags, train_with_progress, training_from
from bpe_ui.drawing.table_files import to_csv
from bpe_ui.drawing.verdicts import best_sizes, how_fitted, percent

HELD_OUT = 10_000_000  # characters, at most
SIZES = 16
_STYLE = "body { margin: 1.5rem auto; max-width: 62rem; padding: 0 1rem; font-family: sans-serif }"


def add_flags(parser: ArgumentParser) -> None:
    add_training_flags(parser)
    add_base(parser)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", metavar="N", help=f"default: {SIZES}, on a log scale")
    add("--held-out", nargs="+", metavar="PATH", help="measure on these, and not on a tenth")
    add(
        "--order",
        type=int,
        choices=ORDERS,
        default=LONG,
        help=f"of the n-gram model (default: {LONG})",
    )
    add("--output", metavar="FILE", help="a .csv table, or an .html chart that needs no server")
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    output = Path(flags.output) if flags.output else None
    reader = reading.reader_for(flags.corpus, flags)
    held_reader = flags.held_out and reading.reader_for(files.expanded(flags.held_out), flags)
    if output:
        files.check_suffix(flags.output, ".csv", ".html")
        files.check_outputs([output])
    for size in flags.sizes or ():
        check_whole("--sizes", size, 1, LIBRARY.vocab_size)
    if flags.sizes and options.size_from(flags) == (None, None):
        flags.vocab_size = max(flags.sizes)

    test, parts = None, {}
    if held_reader:
        theirs = {Path(source.name).resolve() for source in held_reader.sources}
        if both := [each.name for each in reader.sources if Path(each.name).resolve() in theirs]:
            raise InputError(f"{both[0]} is both trained on and held out. Keep it in one place.")
        test, parts = reading.corpus_from(held_reader), reading.parts_of(held_reader)
    # A large text is only counted, so its samples are taken as it is read.
    tenth, fitted = EvenSample(HELD_OUT, every=10), EvenSample(LIBRARY.model_text)

    def sampled(pieces: Pieces, pipeline: Pipeline) -> Pieces:
        return fitted.rest(pieces if test else tenth.rest(pieces, pipeline), pipeline, copies=True)

    training = training_from(flags, reader, needs_size=False, sampled=sampled)
    train = corpus = training.corpus
    if not test:
        train, test = (corpus, tenth.corpus) if tenth.blocks else hold_out(corpus)
    if not test:
        raise InputError(
            f"{corpus.name} is too small to hold a part out. Give {MIN_TEXT:,} characters or more."
        )
    training = replace(training, corpus=train)
    if "merges" in ALGORITHMS[flags.algorithm].ignores:  # it prunes, so it passes every size
        training = replace(training, size=None)
    trained = train_with_progress(training, flags)
    held = range(trained.sizes[0], trained.nearest(flags.vocab_size or trained.sizes[-1]) + 1)
    sizes, text = flags.sizes or log_sizes(held, SIZES), train.text or fitted.corpus.text
    with progress_bar("Measuring") as progress:
        points = measure_sizes(trained, train, test, sizes, True, stage(progress, 0, 0.4))
        by_part = {name: measure_sizes(trained, each, None, sizes) for name, each in parts.items()}
        texts = [test, *parts.values()]
        model = model_sizes(
            trained, text, texts, sizes, [flags.order], False, stage(progress, 0.4, 1)
        )
    whole, *of_parts = model.bits_per_byte[flags.order]
    rows = _rows(points, whole)
    part_rows = {name: _rows(by_part[name], of_parts[n]) for n, name in enumerate(parts)}
    for n, row in enumerate(rows):
        row["rare"] = points[n].train.rare
        row["parts"] = [{"name": name} | each[n] for name, each in part_rows.items()]
    finding = "There is no running text to fit a language model on, or to measure it on."
    if whole:
        is_sampled = model.is_sampled or bool(fitted.blocks)
        how = how_fitted(model.fitted_bytes, is_sampled)
        if is_sampled:
            how += " The vocabulary saw all of it, which favours larger sizes."
        finding = f"{how} {best_sizes(model.sizes, whole, flags.order)}"

    about = (
        f"{trained.algorithm}, trained on {plural(train.size, 'byte')} of {corpus.name}, and"
        f" measured on {plural(test.size, 'byte')} that were held out."
    )
    if (lost := points[0].fairest.lost) > MOST_LOST:
        about += f" It loses or changes {percent(lost)} of that text, so it looks too good."
    if output and output.suffix.lower() == ".csv":
        files.write_files({output: to_csv(_columns(rows) | _part_columns(rows))})
    elif output:
        files.write_files({output: _page(points, rows, about, finding)})
    if flags.json:
        terminal.print_json(
            {
                "corpus": reading.about_corpus(corpus),
                "held_out_bytes": test.size,
                "files": [str(output)] if output else [],
                "sizes": rows,
                "finding": finding,
            }
        )
        return terminal.DONE
    print(about, end="\n\n")
    _print_figures(_columns(rows))
    if part_columns := _part_columns(rows):
        _print_figures({"Size": model.sizes} | part_columns)
    if output:
        print(f"Wrote {output}.")
    print(finding)
    return terminal.DONE


Row = dict[str, Any]
_FIGURES = {
    "Size": ("vocab_size", ","),
    "Tokens": ("tokens", ","),
    "Bytes per token": ("bytes_per_token", ".3f"),
    "Tokens per word": ("tokens_per_word", ".3f"),
    "Words kept whole": ("whole_words", ".1%"),
    "Vocabulary used": ("used", ".1%"),
    "Rare in training": ("rare", ".1%"),
    "Unknown": ("unknown_rate", ".2%"),
    "Bits per byte": ("bits_per_byte", ".3f"),
}
_FORMATS = {title: style for title, (_, style) in _FIGURES.items()}


def _rows(points: Sequence[Point], bits: Sequence[float] | None) -> list[Row]:
    return [
        asdict(point.fairest) | {"bits_per_byte": bits[n] if bits else None}
        for n, point in enumerate(points)
    ]


def _print_figures(columns: dict[str, list[Any]]) -> None:
    cells = {
        title: [format(value, _FORMATS.get(title, ".3f")) for value in values]
        for title, values in columns.items()
    }
    terminal.print_table(cells)
    print()


def _columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    columns = {title: [row[key] or 0 for row in rows] for title, (key, _) in _FIGURES.items()}
    if not any(columns["Bits per byte"]):
        del columns["Bits per byte"]
    return columns


def _by_part(rows: Sequence[Row], key: str) -> dict[str, list[Any]]:
    parts = rows[0]["parts"]
    if len(parts) < 2:  # a lone part is the whole
        return {}
    columns = {part["name"]: [row["parts"][n][key] for row in rows] for n, part in enumerate(parts)}
    return {name: values for name, values in columns.items() if values[0] is not None}


def _part_columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    titles = {"bytes_per_token": "bytes/token", "bits_per_byte": "bits/byte"}
    return {f"{name} {titles[k]}": each for k in titles for name, each in _by_part(rows, k).items()}


def _page(points: Sequence[Point], rows: Sequence[Row], about: str, finding: str) -> str:
    from markupsafe import Markup

    from bpe_ui.drawing import charts  # Plotly is slow to import, and only this needs it
    from bpe_ui.drawing.size_charts import REAL_SIZES, bits_chart, size_chart

    def curves(key: str) -> dict[str, list[Any]]:
        return {"Held-out text": [row[key] for row in rows]} | _by_part(rows, key)

    def drawn(chart: Any, id: str) -> Markup:
        config = {"displayModeBar": False, "responsive": True}
        chart.update_layout(height=480)
        return Markup(
            chart.to_html(config, include_plotlyjs=id == "chart", full_html=False, div_id=id)
        )

    sizes = [point.size for point in points]
    # The axis reaches the nearest real model, even if the run does not.
    lengths = size_chart("Bytes per token", max(sizes[-1], min(REAL_SIZES.values())))
    for series, (name, values) in enumerate(curves("bytes_per_token").items()):
        charts.line(lengths, sizes, values, name, series)
    charts.line(
        lengths, sizes, [p.train.bytes_per_token for p in points], "Training text", dash="dot"
    )
    key = " More bytes per token means shorter texts. The upright lines are real models' sizes."
    body = [h("p", about, key), drawn(lengths, "chart"), h("p", finding)]
    if rows[0]["bits_per_byte"]:
        body.append(drawn(bits_chart(sizes, curves("bits_per_byte")), "bits"))
    return document("What does a larger vocabulary buy?", _STYLE, body)
