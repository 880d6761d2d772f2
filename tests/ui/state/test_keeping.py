import json

import pytest

from bpe_core.text.corpus import Corpus
from bpe_ui.state import restoring
from bpe_ui.state.contents import File, Session
from bpe_ui.widgets import undo


@pytest.fixture
def old():
    visit = Session()
    corpus = Corpus(counts={"b": 2, " a": 1}, name="c.csv", encoding="cp1250", notes=("Skipped.",))
    visit.open("compare", {"corpus": "custom", "picks": "0:1-2", "size": "9", "text": "a"}, corpus)
    visit.files["model"] = [File(b"\xff{}", "m.json")]
    visit.memory["first tries"] = {"count-1": True}
    return visit


def handed_back(old, *, with_files=True, **changes):
    copy = restoring.copy_of(old) | {"edits": {"text": "ab", "step": "4"}} | changes
    new = Session(inbox={restoring.COPY: json.dumps(copy).encode()})
    if with_files:
        digests = old.custom.digest, old.files["model"][0].digest
        new.inbox |= {digest: restoring.kept_content(old, digest) for digest in digests}
    restoring._take_back(new)
    return new


def test_a_visit_comes_back_whole_with_what_was_not_yet_reported(old):
    new = handed_back(old)
    assert (new.id, new.custom, new.files, new.memory) == (
        old.id,
        old.custom,
        old.files,
        old.memory,
    )
    assert new.shared == old.shared | {"text": "ab"}
    assert (new.pages, new.notices, new.inbox) == ({"compare": {"size": "9", "step": "4"}}, [], {})


def test_missing_files_are_named_and_the_rest_comes_back(old):
    new = handed_back(old, with_files=False)
    assert (new.shared, new.custom, new.files) == ({"text": "ab"}, None, {})
    assert new.notices == ["This browser no longer had m.json, c.csv. Please add it again."]


@pytest.mark.parametrize("damage", [{"shared": {"text": 1}}, {"pages": []}, {"custom": 7}])
def test_a_damaged_copy_changes_nothing(old, damage):
    new = handed_back(old, **damage)
    assert (new.shared, new.files, new.id) == ({}, {}, old.id)
    assert "could not be read" in new.notices[0]


def test_the_first_click_after_it_is_back_can_be_undone(old):
    new = handed_back(old)
    del new.shared["picks"]
    undo.track_changes(new)
    assert new.undos[-1].restores == {("shared", "picks"): "0:1-2"}
    new.shared["ties"] = "greatest"  # the choices do not belong to this run
    undo.track_changes(new)
    assert new.undos == []
