"""A process that does one task: a pickled call comes in, and progress and a result go out."""

import gc
import os
import pickle
import sys
import threading

from bpe_core import InputError
from bpe_core.text.custom_split import one_time_limit


def send(kind: str, value: object) -> None:
    pickle.dump((kind, value), sys.stdout.buffer)
    sys.stdout.buffer.flush()


def end_with_the_server() -> None:
    """The server sends nothing after the call. However it ends, the system closes its pipe."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


@one_time_limit()
def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # visitors' clicks come first
    gc.disable()  # training makes no cycles, and the process ends with its task
    try:
        function, arguments = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):  # the server stopped while it was sending
        os._exit(1)
    threading.Thread(target=end_with_the_server, daemon=True).start()
    try:
        result = function(*arguments, progress=lambda share: send("progress", share))
    except InputError as error:
        send("refused", str(error))
    else:
        send("result", pickle.dumps(result))


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:  # the server has stopped, so nobody is left to tell
        os._exit(1)
