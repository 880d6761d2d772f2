"""What commands print. The result goes to stdout; notes, progress and errors go to stderr."""

import io
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from tqdm import tqdm
from tqdm.utils import disp_len

from bpe_core import InputError
from bpe_core.progress import Progress

DONE, DIFFERENT, BAD_INPUT = 0, 1, 2  # exit codes, as diff has them
CLOSED_PIPE = 141  # how a shell reports that the reader has left


def exit_code(run: Callable[[Namespace], int], flags: Namespace) -> int:
    """Run a command. No input ends in a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an old code page has no ␣
    try:
        code = run(flags)
        sys.stdout.flush()
    except InputError as error:
        note(str(error))
        return BAD_INPUT
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return CLOSED_PIPE
    return code


def note(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """`disable=None` draws it only on a terminal, so a log stays clean."""
    shape = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(desc=label, total=100, bar_format=shape, leave=False, disable=None) as bar:

        def update(share: float) -> None:
            bar.update(min(int(100 * share), 100) - bar.n)

        yield update


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, indent=2))


def print_table(columns: Mapping[str, Sequence[object]], *, left: Sequence[str] = ()) -> None:
    """Columns line up on the right, as figures do, but for those named in `left`."""

    def padded(name: str) -> list[str]:
        cells = [name, *map(str, columns[name])]
        widths = [disp_len(cell) for cell in cells]  # a Han character takes two places
        widest = max(widths)
        gaps = [" " * (widest - width) for width in widths]
        return [c + gap if name in left else gap + c for c, gap in zip(cells, gaps, strict=True)]

    for row in zip(*map(padded, columns), strict=True):
        print("  ".join(row).rstrip())
