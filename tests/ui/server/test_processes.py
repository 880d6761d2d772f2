import pickle

import psutil

from bpe_ui.server import workers as processes
from bpe_ui.server.workers import Pool, Task
from tests.ui.server.tasks import has_imported, process_id, until


def workers():
    children = psutil.Process().children()
    alive = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
    return {each.pid for each in alive if "worker.py" in " ".join(each.cmdline())}


def run(*call):
    return pickle.loads(Pool(1).run(Task(*call)))


def test_quick_tasks_share_a_worker_that_was_started_before_them():
    with processes.keeping_spares():
        until(workers)
        spare = workers()
        assert run(has_imported, "bpe_ui.player.merges")
        assert {run(process_id) for _ in range(5)} == spare
        assert len(workers()) == processes.SPARES
    assert not workers()


def test_no_worker_is_kept_unless_a_server_asks():
    assert not run(has_imported, "bpe_ui.player.merges")
    assert not workers()


def test_a_worn_worker_is_replaced(monkeypatch):
    monkeypatch.setattr(processes, "MAX_WORK_TIME", 0)
    with processes.keeping_spares():
        assert not psutil.pid_exists(run(process_id))
        assert len(workers()) == 1


def test_a_spare_that_was_killed_fails_no_task():
    with processes.keeping_spares():
        until(workers)
        (spare,) = workers()
        psutil.Process(spare).kill()
        until(lambda: psutil.Process(spare).status() == psutil.STATUS_ZOMBIE)
        assert run(process_id) != spare


def test_cancelling_a_finished_task_spares_its_worker():
    with processes.keeping_spares():
        task = Task(process_id)
        worker = pickle.loads(Pool(1).run(task))
        task.cancel()
        assert run(process_id) == worker
