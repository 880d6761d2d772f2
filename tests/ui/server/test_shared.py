import os
import pickle
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from bpe_core import InputError, train_bpe, train_wordpiece
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import without_garbage_collection
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.player.timeline import frames_json, texts_json
from bpe_ui.player.walkthrough import timeline_of
from bpe_ui.server.cache import fingerprint
from bpe_ui.server.limits import for_training
from bpe_ui.server.shared import FRAMES, SharedWork, _estimated_size
from bpe_ui.server.workers import WorkerDiedError
from bpe_ui.widgets import merge_tabs
from tests.ui.server.tasks import hold, process_id, starts, until


def die_once(marker, progress):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return "fine"


def linger(progress):
    progress(os.getpid())
    time.sleep(120)


def refuse(progress):
    raise InputError("no")


def test_identical_requests_run_once_in_another_process(tmp_path):
    jobs, waiting = SharedWork(10_000), set()

    def ask(visitor):
        return jobs.in_worker("key", hold, tmp_path, "job", progress=lambda _: waiting.add(visitor))

    with ThreadPoolExecutor(5) as threads:
        answers = threads.map(ask, range(5))
        until(lambda: len(waiting) == 5)
        (tmp_path / "go").touch()
        assert [*answers, ask(5)] == ["job"] * 6
    assert starts(tmp_path) == ["job"]
    assert jobs.in_worker("other", process_id) != os.getpid()


def test_the_cache_is_bounded_in_bytes():
    jobs = SharedWork(10_000)
    for key in range(20):
        jobs.remember(key, lambda: "x" * 2_000, len)
    assert [key for key in range(20) if jobs.holds(key)] == [16, 17, 18, 19]


def test_a_dead_worker_gives_a_message_and_the_next_try_works(tmp_path):
    jobs = SharedWork(10_000)
    with pytest.raises(WorkerDiedError, match="Try again"):
        jobs.in_worker("key", die_once, tmp_path / "marker")
    assert jobs.in_worker("key", die_once, tmp_path / "marker") == "fine"
    with pytest.raises(InputError, match=r"^no$"):
        jobs.in_worker("other", refuse)


def test_work_that_nobody_wants_is_dropped():
    jobs = SharedWork(10_000, workers=1)

    def leave(reported):
        if reported:
            raise InterruptedError(reported)

    with pytest.raises(InterruptedError) as left:
        jobs.in_worker("key", linger, progress=leave)
    jobs.in_worker("next", process_id)  # it needs the only slot
    assert not psutil.pid_exists(left.value.args[0])
    assert not jobs.holds("key")


def test_keys_tell_corpora_apart():
    corpora = [
        Corpus("ab"),
        Corpus("ac"),
        Corpus(counts={"ab": 1}),
        Corpus(counts={"a": 1, "b": 1}),
        Corpus(counts={"b": 1, "a": 1}),
    ]
    assert len({fingerprint([corpus]) for corpus in corpora}) == 5


def test_keys_tell_mappings_apart_by_their_values_too():
    options = [{"score": "ratio"}, {"score": "frequency"}, {"em": "ratio"}]
    options += [{"picks": {0: (1, 2)}}, {"picks": {0: (1, 3)}}, {"picks": {1: (1, 2)}}]
    assert len(set(map(fingerprint, options))) == len(options)


@pytest.mark.parametrize("with_curves", [True, False])
def test_a_timeline_reaches_a_worker_whole(with_curves):
    timeline = MergeTimeline(train_wordpiece("hug pug hugs é", 12), "key", with_curves=with_curves)
    copy = pickle.loads(pickle.dumps(timeline))
    assert (copy.key, copy.outline()) == (timeline.key, timeline.outline())
    assert copy.run.merges == timeline.run.merges
    assert frames_json(copy, 0) == frames_json(timeline, 0)


def test_a_long_history_is_labelled_in_a_worker(monkeypatch):
    run = train_bpe({"low": 5, "lower": 2}, convention="sennrich")
    here = merge_tabs.history_table(run, "low")
    assert not FRAMES.holds(("history", "low"))
    monkeypatch.setattr(merge_tabs, "LONG_HISTORY", 1)
    assert merge_tabs.history_table(run, "low").equals(here)
    assert FRAMES.holds(("history", "low"))
    assert here.iloc[0].tolist() == [1, "l + o", "lo", 7]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_counts_for_the_memory_that_it_takes(algorithm):
    training = Training(algorithm, samples.load("speeches-100k"), ALGORITHMS[algorithm].usual)
    pickled = pickle.dumps(train(replace(training, limits=for_training())))
    tracemalloc.start()
    run = pickle.loads(pickled)
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert _estimated_size(run, pickled) == pytest.approx(taken, rel=0.25)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_is_freed_with_its_timeline_and_waits_for_no_collection(algorithm):
    run = train(Training(algorithm, samples.load("story"), ALGORITHMS[algorithm].usual))
    timeline, alive = timeline_of(run, None), weakref.ref(run)
    with without_garbage_collection():
        frames_json(timeline, 0)
        texts_json(timeline, 0, "lowest")
        timeline.outline()
        del run, timeline
        assert alive() is None
