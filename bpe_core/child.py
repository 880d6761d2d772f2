"""A child process that answers requests over a pipe, and can be stopped. This file is both ends.

It is given a script, which defines `answer(tell, *request)` and may define `start(*arguments)`.
A student's own Python runs this too, so it needs only the standard library, of Python 3.9.

No library serves: multiprocessing and Pebble run Streamlit's page again in the child, loky cannot
kill one task of several, and none of them starts another Python.
"""

from __future__ import annotations

import atexit
import faulthandler
import os
import pickle
import runpy
import subprocess
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

Tell = Callable[[Any], None]  # sends news, such as progress, before the answer

# Ctrl-C goes to a whole group of processes, and a child that got it would print a traceback.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"process_group": 0}


def kill(process: subprocess.Popen[bytes]) -> None:
    """With the processes that it has started."""
    import psutil

    family = []
    with suppress(psutil.Error):
        family = psutil.Process(process.pid).children(True) if process.poll() is None else []
    process.kill()
    for each in family:
        with suppress(psutil.Error):
            each.kill()


class Child:
    def __init__(
        self,
        script: Path,
        *arguments: str,
        python: str = "",
        stderr: int | None = subprocess.DEVNULL,
    ) -> None:
        """With no other `python` named, it finds the same modules as we do."""
        paths = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, sys.path)])
        env = os.environ | ({} if python else {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"})
        command = [python or sys.executable, __file__, str(script), *arguments]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=stderr, env=env, **_OWN_GROUP
        )
        self._document = ""

    def ask(
        self,
        *request: object,
        seconds: float | None = None,
        told: Tell = lambda _: None,
        pickler: type[pickle.Pickler] = pickle.Pickler,
    ) -> Any:
        """Raises TimeoutError, or EOFError if the process has ended. After any error it is dead.

        A first item that is text may be a large document, so it is sent only when it changes.
        """
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        if isinstance(first := request[0], str):
            request = (... if first == self._document else first, *request[1:])
            self._document = first
        is_late = threading.Event()

        def stop() -> None:
            is_late.set()
            kill(self.process)

        timer = threading.Timer(seconds or 0, stop)
        try:
            pickler(requests, 4).dump((seconds, request))
            requests.flush()
            while (message := pickle.load(answers))[0] != "answer":
                if message[0] == "news":
                    told(message[1])
                elif seconds:  # it has begun, so the time that it took to start does not count
                    timer.start()
            return message[1]
        except BaseException as error:
            if isinstance(error, EOFError):
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(1)  # for its own exit code
            self.close()
            if isinstance(error, (OSError, EOFError, pickle.UnpicklingError)):
                raise (TimeoutError if is_late.is_set() else EOFError) from None
            raise
        finally:
            timer.cancel()

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        with suppress(OSError), self.process:  # closing flushes, and the reader is gone
            kill(self.process)


# Each thread takes a child for itself, so that no user waits for another. They are listed by our
# process id too, because a forked process must not use its parent's.
_idle: defaultdict[tuple[int, Path], list[Child]] = defaultdict(list)


def ask(script: Path, *request: object, seconds: float) -> Any:
    """`Child.ask`, of an idle child with that script, or else of a new one."""
    idle = _idle[os.getpid(), script]
    try:
        while not (child := idle.pop()).is_alive:
            child.close()
    except IndexError:
        child = Child(script)
    answer = child.ask(*request, seconds=seconds)
    idle.append(child)
    return answer


@atexit.register
def _close_idle() -> None:
    for (owner, _), children in list(_idle.items()):
        while children and owner == os.getpid():
            children.pop().close()


def _serve(script: str, *arguments: str) -> None:
    # The pipes move aside, so that what the script prints or reads cannot get into them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    waiting: SimpleQueue[tuple[float | None, tuple[Any, ...]]] = SimpleQueue()
    sending = threading.Lock()

    def send(kind: str, value: object = None) -> None:
        with sending:
            answers.write(pickle.dumps((kind, value), 4))
            answers.flush()

    def listen() -> None:
        """The pipe closes when the parent dies, and then even unfinished work must end."""
        while True:
            waiting.put(pickle.load(requests))

    def work() -> None:
        document = ""
        while True:
            seconds, (first, *rest) = waiting.get()
            first = document if first is ... else first
            document = first if isinstance(first, str) else document
            send("begun")
            if seconds:  # for an orphan that is stuck in C or Rust, where `listen` cannot run
                faulthandler.dump_traceback_later(seconds + 5, exit=True)
            value = names["answer"](lambda news: send("news", news), first, *rest)
            faulthandler.cancel_dump_traceback_later()
            send("answer", value)

    def then_exit(loop: Callable[[], None]) -> None:
        try:
            loop()
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            pass
        except BaseException:
            traceback.print_exc()
        os._exit(1)  # a normal exit would wait for the other thread

    names = runpy.run_path(script)
    if "start" in names:
        names["start"](*arguments)
    threading.Thread(target=then_exit, args=(listen,), daemon=True).start()
    then_exit(work)


if __name__ == "__main__":
    sys.path[:] = [each for each in sys.path if each != str(Path(__file__).resolve().parent)]
    _serve(*sys.argv[1:])
