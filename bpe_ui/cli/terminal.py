"""What a command prints. Results go to stdout; notes and errors go to stderr."""

import errno
import io
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout

from bpe_core import InputError
from bpe_core.display.labels import text_table
from bpe_core.progress import harmless

DONE, DIFFERENT, BAD_INPUT = 0, 1, 2  # exit codes, the same as those of `diff`
CLOSED_PIPE = 141  # the shell's exit code for SIGPIPE


def exit_code(run: Callable[[Namespace], int], flags: Namespace) -> int:
    """Run a command. No input ends in a traceback."""
    try:
        # The result is printed in one place, so that a failure to print is told from any other.
        with redirect_stdout(io.StringIO()) as result:
            code = run(flags)
    except InputError as error:
        note(str(error))
        return BAD_INPUT
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, "standard output is closed")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # an old code page has no ␣
        print(harmless(result.getvalue()), end="", flush=True)
    except OSError as error:
        sys.stdout = None  # or Python would try again as it exits
        if error.errno in (errno.EPIPE, errno.EINVAL):  # as with `| head`; Windows says EINVAL
            return CLOSED_PIPE
        note(f"Cannot print the result: {error.strerror}. Send it to another place.")
        return BAD_INPUT
    return code


def note(text: str) -> None:
    """With nowhere to write a note, the exit code must still be the right one."""
    try:
        if sys.stderr:
            print(harmless(text), file=sys.stderr, flush=True)
    except OSError:
        sys.stderr = None


def as_json(result: Mapping[str, object]) -> str:
    return json.dumps(result, indent=2)


def print_json(result: Mapping[str, object]) -> None:
    print(as_json(result))


def print_table(columns: Mapping[str, Sequence[object]], *, left: Sequence[str] = ()) -> None:
    """Columns are aligned right, except those named in `left`."""
    rows = zip(*([name, *map(str, cells)] for name, cells in columns.items()), strict=True)
    right = {place for place, name in enumerate(columns) if name not in left}
    print(*text_table(list(rows), right), sep="\n")
