"""A process that does tasks in turn: a pickled call comes in, and progress and a result go out."""

import gc
import importlib
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from queue import SimpleQueue

from bpe_core import InputError
from bpe_core.text.custom_split import one_time_limit

Call = tuple[Callable[..., object], tuple[object, ...]]
_sending = threading.Lock()


def send(kind: str, value: object) -> None:
    try:
        with _sending:
            pickle.dump((kind, value), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except BrokenPipeError:  # the server has stopped, so nobody is left to tell
        os._exit(1)


def listen(calls: SimpleQueue[Call]) -> None:
    """However the server ends, the system closes its pipe, and that ends even a busy worker."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    except (EOFError, pickle.UnpicklingError):
        pass
    except Exception:
        traceback.print_exc()
    os._exit(1)


def report_effort(done: threading.Event) -> None:
    """The processor's time, since on a busy host the clock would make any task look long."""
    start = time.process_time()
    while not done.wait(0.25):
        send("effort", time.process_time() - start)


@one_time_limit()
def answer(call: Call) -> tuple[str, object]:
    function, arguments = call
    try:
        result = function(*arguments, progress=lambda share: send("progress", share))
    except InputError as error:
        return "refused", str(error)
    return "result", pickle.dumps(result)


def serve(call: Call) -> None:
    done = threading.Event()
    reporter = threading.Thread(target=report_effort, args=(done,), daemon=True)
    reporter.start()
    outcome = answer(call)
    done.set()
    reporter.join()  # or its last report could be taken for the next task's
    send(*outcome)


def main() -> None:
    """The arguments name modules to import before the first call comes."""
    if sys.platform != "win32" and not sys.argv[1:]:  # a spare was started at low priority
        os.nice(10)  # visitors' clicks come first
    gc.disable()  # training makes no cycles
    for module in sys.argv[1:]:
        importlib.import_module(module)
    gc.freeze()
    calls: SimpleQueue[Call] = SimpleQueue()
    threading.Thread(target=listen, args=(calls,), daemon=True).start()
    try:
        while True:
            serve(calls.get())
            gc.collect()
    except Exception:
        traceback.print_exc()
        os._exit(1)  # a usual exit would wait for the listener to let go of the pipe


if __name__ == "__main__":
    main()
