import pytest

from bpe_ui.compute import screens
from bpe_ui.compute.screens import Screen
from bpe_ui.compute.shared import SharedWork


@pytest.fixture
def jobs():
    return SharedWork(10_000, ceiling=30_000)


def draw(jobs, screen, names, size=6_000):
    """Returns what had to be made."""
    made = []
    with screen.drawing():
        for name in names:
            jobs.remember(name, lambda name=name: made.append(name), lambda _: size)
    return "".join(made)


def test_what_is_shown_stays_until_its_tab_closes(jobs):
    screen = Screen()
    assert draw(jobs, screen, "abcd") == "abcd"
    draw(jobs, Screen(), "wxyz")
    assert draw(jobs, screen, "abcd") == ""
    screen.is_open = lambda: False
    jobs.keeps_all_of(Screen())
    assert sum(map(jobs.holds, "abcd")) <= 1


def test_one_value_larger_than_the_budget_stays_beside_the_others(jobs):
    screen = Screen()
    assert draw(jobs, screen, "ab", size=12_000) == "ab"
    assert draw(jobs, screen, "ab", size=12_000) == ""


def test_a_new_page_takes_the_room_of_the_old(jobs):
    screen = Screen()
    draw(jobs, screen, "abcd")
    draw(jobs, screen, "wxyz")
    assert draw(jobs, screen, "wxyz") == ""


def test_a_run_cut_short_lets_go_of_nothing(jobs):
    screen = Screen()
    draw(jobs, screen, "abcd")
    with pytest.raises(InterruptedError), screen.drawing():
        raise InterruptedError
    jobs.keeps_all_of(screen)
    assert draw(jobs, screen, "abcd") == ""


def test_the_last_to_come_has_no_room_until_a_tab_is_idle(jobs, monkeypatch):
    first, last = Screen(), Screen()
    draw(jobs, first, "abcd")
    draw(jobs, last, "wxyz")
    assert [jobs.keeps_all_of(each) for each in (first, last)] == [True, False]
    monkeypatch.setattr(screens, "IDLE", -1)
    draw(jobs, last, "wxyz")
    assert draw(jobs, last, "wxyz") == ""
