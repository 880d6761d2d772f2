"""A process that does one task: a pickled call comes in, and progress and a result go out."""

import gc
import os
import pickle
import sys

from bpe_core import InputError


def send(kind: str, value: object) -> None:
    pickle.dump((kind, value), sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # visitors' clicks come first
    gc.disable()  # training makes no cycles, and the process ends with its task
    function, arguments = pickle.load(sys.stdin.buffer)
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
