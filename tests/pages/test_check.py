import pytest

from bpe_core.checking.slips import CAUSES
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_ui.render.results.check import CAUSE_NAMES
from bpe_ui.session import links
from tests.conftest import TEXTS
from tests.core.checking.test_causes import corpus
from tests.visiting import Visit, plain


@pytest.mark.parametrize("cause", CAUSES)
def test_each_example_is_found_to_have_its_own_slip(cause):
    data = links.pack(Corpus(corpus("german")))
    visit = Visit("check", slip=cause, data=data, specials="<|endoftext|>")
    assert f"The cause: {CAUSE_NAMES[cause]}".lower() in visit.text.lower()
    assert "you took" in visit.playing


def test_an_example_that_changes_nothing_says_so():
    assert "changes none of these merges" in Visit("check", slip="specials").text


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("text", ["\n".join(TEXTS.values()) * 3, "ab"], ids=["awkward", "bare"])
def test_any_corpus_has_an_example(convention, text):
    visit = Visit("check", convention=convention, data=links.pack(Corpus(text)))
    assert visit.problems == []
    assert "<b>x" not in visit.html


def test_both_pairs_have_their_bars():
    visit = Visit("check", corpus="sennrich", mine="e s\nl o\nw q")
    bars = [(bar["label"], bar["note"]) for bar in visit.frames[1]["bars"][:2]]
    assert bars == [("es + t", "9  ★ wins"), ("l + o", "7  ◆ yours")]
    assert "Yours occurs 7 times, and the other 9 times." in plain(visit.playing)
    assert "Give yours under “Own corpus”" in visit.text


def test_a_visitors_tokens_stay_text():
    visit = Visit("check", corpus="sennrich", mine="[('<img', 'src=x>')]")
    assert "<img" not in visit.html
    assert "<img" in plain(visit.playing)
