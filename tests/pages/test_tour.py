"""The guided tour, with no browser."""

import re
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_ui.learn import glossary
from bpe_ui.learn.chapters import CHAPTERS
from bpe_ui.learn.lesson import Explanation, OwnText, Playing, Question
from bpe_ui.learn.prose import say
from bpe_ui.render.markup import joined
from tests.conftest import TEXTS
from tests.visiting import Visit, plain

NUMBERS = range(1, len(CHAPTERS) + 1)
every_chapter = pytest.mark.parametrize("number", NUMBERS)
RELEASED_OPTIONS = [6, 4, 4, 4, 2, 4, 3, 3, 4, 4, 3]  # links name an option by its place
TERMS = [
    *("language model", "tokenizer", "vocabulary", "subword", "corpus", "alphabet", "merge"),
    *("BPE", "rank", "id", "decoding", "UTF-8", "hex", "split", "embedding", "held-out text"),
    *("context window", "GPT-2", "BERT", "the 2016 paper", "CS336", "WordPiece", "Unigram"),
    *("SentencePiece", "[UNK]", "␣", "▁", "</w>", "##", "‹F0›"),
]


@cache
def opened(number):
    return Visit("learn", chapter=number)


@cache
def lesson(number):
    return CHAPTERS[number - 1].lesson()


def parts(number, kind):
    return [part for part in lesson(number).parts if isinstance(part, kind)]


def readable(html):
    return plain(html.replace("<", " <"))


def chips(html):
    return "".join(f"|{plain(chip)}" for chip in re.findall(r'<span class="chip .*?</span>', html))


def follow(visit):
    url = urlsplit(visit.app.get("link_button")[0].proto.url)
    page = Visit(url.path.strip("./"), **dict(parse_qsl(url.query)))
    assert page.problems == [] and "not valid" not in page.text
    return page


@every_chapter
def test_a_chapter_explains_asks_and_lets_the_reader_try(number):
    prose = [part.words for part in lesson(number).parts] + [lesson(number).remember]
    assert 150 <= len(plain(" ".join(prose).replace("</p>", " ")).split()) <= 300
    assert isinstance(lesson(number).parts[0], Explanation)
    assert len(parts(number, Question)) == len(parts(number, OwnText | Playing)) == 1
    assert all("Next step" in joined(part.picture) for part in parts(number, Explanation))
    assert opened(number).problems == [] and "What to remember" in opened(number).text
    assert not re.search(r"Press|[Cc]lick|[Hh]over", readable(opened(number).html))


@pytest.mark.parametrize("term", TERMS)
def test_a_term_is_explained_where_it_first_appears(term):
    """Its first use is in the paragraph that defines it, and the glossary has it too."""
    used = re.compile(rf"\b{term}s?\b" if term[0].isalpha() else re.escape(term), re.IGNORECASE)
    pages = (re.search("(?s)<h3>.*<details", opened(number).html)[0] for number in NUMBERS)
    blocks = (b for page in pages for b in re.sub("<h3>.*?</h3>", "", page).split("</p>"))
    first = next(block for block in blocks if used.search(readable(block)))
    assert any(used.search(plain(each)) for each in re.findall("<dfn>(.*?)</dfn>", first))
    assert any(map(used.fullmatch, glossary.TERMS))


@every_chapter
def test_one_option_is_right_and_each_has_its_own_reason(number):
    (question,) = parts(number, Question)
    labels, are_right, reasons = zip(*question.options, strict=True)
    assert sum(are_right) == 1
    assert len(set(labels)) == len(set(reasons)) == len(labels) >= RELEASED_OPTIONS[number - 1]


@every_chapter
def test_the_data_stays_after_each_answer(number):
    (question,) = parts(number, Question)
    assert not any(option.reason in opened(number).html for option in question.options)
    for place, option in enumerate(question.options):
        visit = Visit("learn", chapter=number, answer=place)
        assert joined(question.data) in visit.html and option.reason in visit.html
        assert ("✓ Right." in visit.text) == option.is_right


OWN_TEXT = [number for number in NUMBERS if number not in (2, 9)]  # those two use the player


@pytest.mark.parametrize("number", OWN_TEXT)
def test_own_text_keeps_every_word_and_unknown_character(number):
    visit = Visit("learn", chapter=number, word="My pizza, Жук 🦊 Fridays")
    first = re.search(r'class="result">(.*?)</div>', visit.html)[1]
    assert re.search("My.*pizza,.*Fridays", chips(first).replace("|", ""))
    assert "[UNK]" not in first or "The corpus never had these" in visit.text


@pytest.mark.parametrize("number", OWN_TEXT)
@pytest.mark.parametrize("text", ["", " ", "a", "**b** {x} `c` <b>x", TEXTS["markup"], "🦊" * 200])
def test_awkward_own_text_stays_text(number, text):
    visit = Visit("learn", chapter=number, word=text)
    assert visit.problems == [] and "<b>x" not in visit.html


def test_a_value_is_not_read_for_marks():
    assert say("**a** {text}", text="**b** <i>") == "<dfn>a</dfn> **b** &lt;i&gt;"


@pytest.mark.parametrize("number", [number for number in OWN_TEXT if number != 8])
def test_the_link_opens_the_same_tokens(number):
    visit = Visit("learn", chapter=number, word="government hugs the people")
    shown = chips(re.search(r'class="result">(.*?)</div>', visit.html)[1])
    page = follow(visit)
    cuts = re.findall(r'<div class="chips.*?</div>', page.html + page.playing)
    assert shown in map(chips, cuts)


def test_the_link_about_sizes_opens_the_same_text_and_corpus():
    page = follow(Visit("learn", chapter=8, word="zebras hug"))
    assert "zebras␣hug" in chips(page.playing).replace("|", "")
    assert "State of the Union" in page.text


@pytest.mark.parametrize("number", [2, 9])
def test_the_link_opens_the_same_step_of_the_player(number):
    visit = Visit("learn", chapter=number, step=2)
    assert follow(visit).playing == visit.playing != ""


@pytest.mark.parametrize("tab", ["formulas", "glossary", "history"])
def test_a_reference_tab_mentions_bpe(tab):
    visit = Visit("learn", tab=tab)
    assert "BPE" in visit.text + "".join(each.value for each in visit.app.markdown)
