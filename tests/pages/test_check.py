from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_core import check_trainer
from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.display.links import pack
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.textbook import bpe as textbook
from bpe_ui import samples
from tests.conftest import TEXTS
from tests.core.checker.fast_student import with_bug
from tests.core.checker.test_causes import corpus
from tests.visiting import Visit, plain


@pytest.mark.parametrize("cause", CAUSE_NAMES)
def test_each_example_is_found_to_have_its_own_mistake(cause):
    causes = list(CAUSE_NAMES)
    is_a_bug_of_speed = causes.index(cause) >= causes.index("stale-counts")
    given = {"corpus": "traps"} if is_a_bug_of_speed else {"data": pack(Corpus(corpus("german")))}
    visit = Visit("check", slip=cause, specials="<|endoftext|>", **given)
    assert f" cause: {CAUSE_NAMES[cause]}".lower() in visit.text.lower()
    assert "you took" in visit.playing


def test_an_example_that_changes_nothing_says_so():
    assert "changes none of these merges" in Visit("check", slip="specials").text


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("text", ["\n".join(TEXTS.values()) * 3, "ab"], ids=["awkward", "bare"])
def test_any_corpus_has_an_example(convention, text):
    visit = Visit("check", convention=convention, data=pack(Corpus(text)))
    assert visit.problems == []
    assert "<b>x" not in visit.html


def test_both_pairs_have_their_bars():
    visit = Visit("check", corpus="sennrich", mine="e s\nl o\nw q")
    bars = [(bar["label"], bar["note"]) for bar in visit.frames[1]["bars"][:2]]
    assert bars == [("es + t", "9  ★ wins"), ("l + o", "7  ◆ yours")]
    assert "Yours occurs 7 times, and the other 9 times." in plain(visit.playing)
    assert "Give yours under “Own corpus”" in visit.text


def test_a_visitors_tokens_stay_text():
    visit = Visit("check", data=pack(Corpus("<imgsrc=x>")), mine="[('<img', 'src=x>')]")
    assert "<img" not in visit.html
    assert "<img" in plain(visit.playing)


def test_a_list_that_reaches_the_target_size_is_complete():
    link = {"corpus": "sennrich", "convention": "cs336", "mine": "s t\ne st"}
    assert "shorter than a full run" in Visit("check", **link).text
    assert "They make a vocabulary of 258." in Visit("check", **link, target=258).text
    assert "1 shorter than the 3 merges asked for" in Visit("check", **link, target=259).text


def test_the_link_of_a_search_opens_at_its_difference():
    found = check_trainer(with_bug("left"), convention="cs336", specials=["<|endoftext|>"])
    visit = Visit("check", **dict(parse_qsl(urlsplit(found.link).query)))
    assert f"At merge {found.check.first_difference} you took" in plain(visit.playing)


def test_the_encoder_opens_on_a_mistake_and_takes_ones_own():
    assert "The cause: longest match" in Visit("check", what="encoder").text
    link = {"what": "encoder", "mine": "b c\na b", "input": "abc<i>"}
    assert "They agree" in Visit("check", **link, output="[97, 256, 60, 105, 62]").text
    wrong = Visit("check", **link, output="[97, 256, 60, 105]")
    assert "First difference: token 5." in wrong.text and "<i>'" not in wrong.html
    assert "is empty" in Visit("check", **link, output="[]").problems[0]


def test_right_work_agrees_under_its_own_convention_or_is_offered_it():
    merges = repr(textbook.train(textbook.count_words(samples.load("story").text), 30))
    assert "Yours is the paper's code" in Visit("check", mine=merges).text
    named = Visit("check", mine=merges, convention="cs336")
    assert "First difference" in named.text
    next(b for b in named.app.button if b.label == "Check against sennrich").click().run()
    assert any("They agree" in each.proto.body for each in named.app.get("html"))


def test_a_list_that_is_short_of_its_target_gets_no_tick():
    visit = Visit("check", corpus="sennrich", convention="cs336", mine="s t", target=300)
    assert "too short" in visit.text and "diagnosis agreed" not in visit.html


def test_an_encoder_gets_no_verdict_before_its_ids():
    visit = Visit("check", what="encoder", mine="b c\na b", input="abc")
    assert "Paste the ids" in visit.text and 'class="diagnosis' not in visit.html
