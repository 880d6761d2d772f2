"""The guided tour, with no browser."""

import re
from functools import cache, partial
from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_core.display.markup import joined
from bpe_ui.lessons.tour import CHAPTERS, examples, reference
from bpe_ui.lessons.tour.parts import Explanation, OwnText, Playing, Question, sentence
from bpe_ui.lessons.tour.pictures import slides
from tests.conftest import TEXTS
from tests.visiting import Visit, plain

NUMBERS = range(1, len(CHAPTERS) + 1)
every_chapter = pytest.mark.parametrize("number", NUMBERS)
RELEASED_OPTIONS = [6, 4, 4, 4, 2, 4, 3, 3, 4, 4, 3]  # links name an option by its place
TERMS = [
    *("language model", "tokenizer", "vocabulary", "subword", "corpus", "alphabet", "merge"),
    *("BPE", "rank", "id", "decoding", "UTF-8", "hex", "split", "embedding", "held-out text"),
    *("context window", "GPT-2", "BERT", "the 2016 paper", "CS336", "WordPiece", "Unigram"),
    *("SentencePiece", "[UNK]", "␣", "▁", "</w>", "##", "‹F0›", "SuperBPE"),
]


@cache
def opened(number):
    return Visit("learn", chapter=number)


@cache
def lesson(number):
    return list(CHAPTERS[number - 1].parts())


def parts(number, kind):
    return [part for part in lesson(number) if isinstance(part, kind)]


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
    prose = [part.words for part in lesson(number)] + [CHAPTERS[number - 1].REMEMBER]
    assert 150 <= len(plain(" ".join(prose).replace("</p>", " ")).split()) <= 300
    assert isinstance(lesson(number)[0], Explanation)
    assert len(parts(number, Question)) == len(parts(number, OwnText | Playing)) == 1
    assert all(len(part.slides) > 1 for part in parts(number, Explanation))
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
    assert any(map(used.fullmatch, reference.TERMS))


@every_chapter
def test_one_option_is_right_and_each_has_its_own_reason(number):
    (question,) = parts(number, Question)
    labels, are_right, reasons = zip(*question.options, strict=True)
    assert sum(are_right) == 1
    assert len(set(labels)) == len(set(reasons)) == len(labels) >= RELEASED_OPTIONS[number - 1]


@every_chapter
def test_the_data_stays_after_each_answer(number):
    (question,) = parts(number, Question)
    assert not any(sentence(option.reason) in opened(number).html for option in question.options)
    for place, option in enumerate(question.options):
        visit = Visit("learn", chapter=number, answer=place)
        assert joined(question.data) in visit.html and sentence(option.reason) in visit.html
        assert ("✓ Right." in visit.text) == option.is_right


OWN_TEXT = [number for number in NUMBERS if number not in (2, 9)]  # those two use the player


@pytest.mark.parametrize("number", [number for number in OWN_TEXT if number != 8])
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


def test_a_sentence_marks_terms_and_tokens_and_escapes_the_rest():
    drawn = sentence("**a**\n  `e + s</w>` <b>")
    assert drawn.startswith("<dfn>a</dfn> ") and drawn.endswith(" &lt;b&gt;")
    assert chips(drawn) == "|e|s</w>"


@pytest.mark.parametrize("number", [number for number in OWN_TEXT if number != 8])
def test_the_link_opens_the_same_tokens(number):
    visit = Visit("learn", chapter=number, word="government hugs the people")
    shown = chips(re.search(r'class="result">(.*?)</div>', visit.html)[1])
    page = follow(visit)
    cuts = re.findall(r'<div class="chips.*?</div>', page.html + page.playing)
    assert shown in map(chips, cuts)


def test_the_link_about_sizes_opens_the_same_writing():
    visit = Visit("learn", chapter=8, word="Our nation")
    written = re.compile(r'class="written">(.*?)</div>')
    assert written.findall(visit.html)[-1] == written.findall(follow(visit).playing)[0]


@pytest.mark.parametrize("number", [1, 5])
def test_a_chapter_keeps_its_own_text(number):
    app = Visit("learn", chapter=number, word="from a link").app
    away, back = ("Next chapter", "Previous") if number == 1 else ("Previous", "Next chapter")
    for text in "from a link", "typed here":
        if text == "typed here":
            app.text_input[0].set_value(text).run()
        next(each for each in app.button if each.label == away).click().run()
        assert text not in [box.value for box in app.text_input]
        next(each for each in app.button if each.label == back).click().run()
        assert app.text_input[0].value == text


@pytest.mark.parametrize("number", [2, 9])
def test_the_link_opens_the_same_step_of_the_player(number):
    visit = Visit("learn", chapter=number, step=2, text="pugs bun")
    assert "pugsbun" in chips(visit.playing).replace("|", "").replace("##", "")
    assert follow(visit).playing == visit.playing != ""


@pytest.mark.parametrize("tab", ["formulas", "glossary", "history"])
def test_a_reference_tab_mentions_bpe(tab):
    visit = Visit("learn", tab=tab)
    assert "BPE" in visit.text + "".join(each.value for each in visit.app.markdown)


def test_the_last_chapter_cuts_one_sentence_in_four_ways():
    *_, today = parts(11, Explanation)
    titles = re.findall(r'<p class="aside">(.*?)</p>', slides(today.slides))
    assert list(map(plain, titles)) == [
        "Our tokenizer, with GPT-2's split: 13 tokens",
        "Our tokenizer, with GPT-4's split: 15 tokens",
        "Our tokenizer, trained as SuperBPE: 12 tokens",
        "Our tokenizer, with no merges: 55 tokens",
    ]
    assert list(map(chips, re.findall(r'class="chips">(.*?)</div>', slides(today.slides)))) == [
        "|S|ince|␣1962|␣the|␣United|␣States|␣has|␣been|␣part|␣of|␣the|␣plan|.",
        "|S|ince|␣|196|2|␣the|␣United|␣States|␣has|␣been|␣part|␣of|␣the|␣plan|.",
        "|S|ince|␣|196|2|␣the|␣United␣States|␣has␣been|␣part|␣of␣the|␣plan|.",
        "|" + "|".join("Since␣1962␣the␣United␣States␣has␣been␣part␣of␣the␣plan."),
    ]
    captions = re.findall(r"<li.*?</li>", slides(today.slides))
    assert list(map(chips, captions)) == [
        "|␣1962",
        "|196|2",
        "|␣United␣States|␣has␣been|␣of␣the",
        "",
    ]


@pytest.mark.parametrize("train", [partial(examples.english, split="gpt4"), examples.superbpe])
def test_a_newer_tokenizer_is_as_large_as_ours_and_is_trained_once(train):
    assert train().vocab_size == examples.english().vocab_size == 2_256
    assert train() is train()


def history():
    shown = Visit("learn", tab="history").app.markdown
    rows = re.findall(r"(?m)^\| (\d{4}) \| (.*) \|$", "\n".join(each.value for each in shown))
    return [(int(year), *rest.split(" | ")) for year, rest in rows]


def test_the_history_runs_to_2025_and_each_row_names_a_source():
    years, _, sources = zip(*history(), strict=True)
    assert list(years) == sorted(years) and (years[0], years[-1]) == (1994, 2025)
    assert all(re.search("“.+”, |tiktoken", source) for source in sources)


@pytest.mark.parametrize(
    ("fact", "year", "source"),
    [
        ("50,257", 2019, "Unsupervised Multitask Learners"),
        ("100,000", 2023, "cl100k_base"),
        ("up to three digits", 2023, "cl100k_base"),
        ("Byte Latent Transformer", 2024, "arXiv 2412.09871"),
        ("262,000", 2025, "arXiv 2503.19786"),
        ("SuperBPE", 2025, "arXiv 2503.13423"),
    ],
)
def test_the_history_has_the_source_of_a_fact_in_the_last_chapter(fact, year, source):
    assert fact in opened(11).text
    (row,) = (row for row in history() if fact in row[1])
    assert row[0] == year and source in row[2]


@pytest.mark.parametrize(
    ("term", "meaning"),
    [
        ("Chat template", "writing a conversation as one text"),
        ("Glitch token", "almost never saw"),
        ("Prompt", "text that you give to a language model"),
        ("SuperBPE", "may cross spaces"),
        ("Token healing", "steps back over the prompt's last token"),
    ],
)
def test_the_glossary_explains_a_newer_term(term, meaning):
    entry = re.search(f"<dt>{term}</dt><dd>(.*?)</dd>", Visit("learn", tab="glossary").html)
    assert entry and meaning in plain(entry[1])
