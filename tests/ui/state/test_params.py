from collections import Counter

import pytest

from bpe_ui.state import params, session
from bpe_ui.state.contents import Session


@pytest.fixture
def visit(monkeypatch):
    visit = Session()
    monkeypatch.setattr(session, "current", lambda: visit)
    return visit


def test_a_page_has_one_meaning_for_a_name():
    declared = Counter((p.name, page) for p in params.ALL for page in p.pages or ["shared"])
    assert [key for key, times in declared.items() if times > 1] == []
    hiding = [p for p in params.ALL if p.pages and (p.name, "shared") in declared]
    assert hiding == [params.ADDED, params.LAB_TIES]
    assert {name for p in params.ALL for name in p.resets} <= {p.name for p in params.ALL}


def test_a_shared_change_resets_every_page_and_a_pages_own_only_that_page(visit):
    visit.open("learn", {"step": "2", "answer": "1", "picks": "0:1-2"}, None)
    visit.pages[""] = {"step": "5", "tab": "tree"}
    session.put(params.CHAPTER, 3)
    assert visit.pages == {"learn": {"chapter": "3"}, "": {"step": "5", "tab": "tree"}}
    visit.corpus_shown = "hug"
    session.put(params.DIGITS, True)
    assert (visit.shared, visit.pages[""]) == ({"digits": "1", "corpus": "hug"}, {"tab": "tree"})


def test_reading_checks_against_the_declaration(visit):
    link = {"layers": "0", "width": "wide", "closer": "gpt"}
    visit.open("vocabulary", link, None)
    visit.arrived_with = link
    read = (
        session.number(params.LAYERS),
        session.number(params.WIDTH),
        session.choice(params.CLOSER),
    )
    assert (*read, session.flag(params.TIED)) == (1, 768, "bpe", True)
    assert len(visit.notices) == 2
