import psutil

from bpe_ui.compute import processes
from bpe_ui.compute.pool import Pool, Task
from tests.ui.compute.tasks import has_imported, process_id, until


def workers():
    children = psutil.Process().children()
    alive = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
    return {each.pid for each in alive if processes.WORKER[-1] in each.cmdline()}


def run(*call):
    return Pool(1).run(Task(*call)).value


def test_quick_tasks_share_a_worker_that_was_started_before_them():
    with processes.kept_warm():
        until(workers)
        spare = workers()
        assert run(has_imported, "bpe_ui.player.reels.merges")
        assert {run(process_id) for _ in range(5)} == spare
        assert len(workers()) == processes.SPARES
    assert not workers()


def test_no_worker_is_kept_unless_a_server_asks():
    assert not run(has_imported, "bpe_ui.player.reels.merges")
    assert not workers()


def test_a_worn_worker_is_replaced(monkeypatch):
    monkeypatch.setattr(processes, "WORN_OUT", 0)
    with processes.kept_warm():
        assert not psutil.pid_exists(run(process_id))
        assert len(workers()) == 1


def test_a_spare_that_was_killed_fails_no_task():
    with processes.kept_warm():
        until(workers)
        (spare,) = workers()
        psutil.Process(spare).kill()
        until(lambda: psutil.Process(spare).status() == psutil.STATUS_ZOMBIE)
        assert run(process_id) != spare


def test_cancelling_a_finished_task_spares_its_worker():
    with processes.kept_warm():
        task = Task(process_id)
        worker = Pool(1).run(task).value
        task.cancel()
        assert run(process_id) == worker
