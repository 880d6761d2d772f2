import os
import pickle
import subprocess
import sys
import time
import types
from concurrent.futures import CancelledError, ThreadPoolExecutor

import psutil
import pytest

from bpe_core import InputError
from bpe_core.text.custom_split import split_custom
from bpe_ui import HOME
from bpe_ui.server.shared import SharedWork
from bpe_ui.server.workers import Pool, Task, WorkerDiedError
from tests.pretend_regex import PretendRegex
from tests.ui.server.tasks import until


def zeros(count, progress):
    return bytes(count)


def niceness(progress):
    return os.nice(0)


def wait_for(file, progress):
    """Reports its process id as its progress."""
    for _ in range(400):
        progress(os.getpid())
        if file.exists():
            return "done"
        time.sleep(0.05)
    return "gave up"


def die_while_sending(progress):
    os.write(1, b"\x80\x04B\xff\xff\x00\x00")  # a pickle that promises 65,535 bytes
    os._exit(1)


def worker_of(task):
    until(lambda: task.share)
    return task.share


def test_a_large_result_comes_back_whole():
    assert pickle.loads(Pool(1).run(Task(zeros, 30_000_000))) == bytes(30_000_000)


def test_cancelling_kills_one_task_and_spares_the_other(tmp_path):
    pool = Pool(2)
    doomed, spared = Task(wait_for, tmp_path / "go"), Task(wait_for, tmp_path / "go")
    with ThreadPoolExecutor(2) as threads:
        killed, finished = threads.submit(pool.run, doomed), threads.submit(pool.run, spared)
        worker = worker_of(doomed)
        worker_of(spared)
        doomed.cancel()
        assert isinstance(killed.exception(timeout=10), WorkerDiedError)
        assert not psutil.pid_exists(worker)
        (tmp_path / "go").touch()
        assert pickle.loads(finished.result()) == "done"


def test_a_task_waits_for_a_slot_and_never_starts_if_cancelled_meanwhile(tmp_path):
    pool = Pool(1)
    first, second = Task(wait_for, tmp_path / "go"), Task(zeros, 1)
    with ThreadPoolExecutor(2) as threads:
        threads.submit(pool.run, first)
        worker_of(first)
        queued = threads.submit(pool.run, second)
        until(lambda: pool.lanes.place(second.turn) == 1)
        second.cancel()
        (tmp_path / "go").touch()
        with pytest.raises(CancelledError):
            queued.result()


def test_a_worker_that_dies_while_sending_frees_its_slot():
    pool = Pool(1)
    with pytest.raises(WorkerDiedError):
        pool.run(Task(die_while_sending))
    assert pickle.loads(pool.run(Task(zeros, 1))) == b"\0"


def test_a_worker_runs_neither_the_page_nor_files_in_the_current_folder(tmp_path, monkeypatch):
    page = types.ModuleType("__main__")
    page.__file__ = str(tmp_path / "tokenize.py")
    (tmp_path / "tokenize.py").write_text("raise SystemExit")
    monkeypatch.setitem(sys.modules, "__main__", page)
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(Pool(1).run(Task(zeros, 1))) == b"\0"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_a_worker_has_low_priority():
    assert pickle.loads(Pool(1).run(Task(niceness))) >= min(os.nice(0) + 10, 19)


@pytest.mark.parametrize("sent", [0, 20])
def test_a_worker_whose_call_breaks_off_ends_quietly(sent):
    call = pickle.dumps((zeros, (1,)))[:sent]
    env = os.environ | {"PYTHONPATH": str(HOME)}
    command = [sys.executable, HOME / "bpe_core/child.py", HOME / "bpe_ui/server/worker.py"]
    assert subprocess.run(command, input=call, env=env, capture_output=True).stderr == b""


def split_slowly(progress):
    PretendRegex(pytest.MonkeyPatch(), seconds=0.2)
    return [split_custom(".", "a") for _ in range(10)]


def test_a_task_has_one_time_limit_for_its_regex():
    with pytest.raises(InputError, match="too slow"):
        Pool(1).run(Task(split_slowly))


class Shared:
    """Gains an attribute while it is being sent, as a cached property in another thread does."""

    def __init__(self):
        self.first, self.second = Meddler(self), 2


class Meddler:
    def __init__(self, owner):
        self.owner = owner

    def __reduce__(self):
        self.owner.cached = 3
        return int, (1,)


def test_an_argument_may_be_in_use_while_it_is_sent():
    assert pickle.loads(Pool(1).run(Task(attributes, Shared()))) == {"first": 1, "second": 2}


def test_a_result_may_be_in_use_while_it_is_weighed():
    assert SharedWork(10_000).remember("key", Shared).cached == 3


def attributes(value, progress):
    return vars(value)
