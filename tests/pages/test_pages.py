"""Every tab of every page, with no browser."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_core.display.links import pack
from bpe_core.text.corpus import Corpus
from bpe_ui import HOME
from bpe_ui.samples import SAMPLES
from bpe_ui.state import params, settings
from tests.conftest import TEXTS
from tests.visiting import Visit, plain

EVERY_TAB = [
    (parameter.pages[0], tab)
    for parameter in params.ALL
    if parameter.name == "tab" and parameter is not params.LEARN_TAB
    for tab in parameter.options
]
AWKWARD = "\n".join(TEXTS.values())
# Something from each tab's own result, with the default settings.
EXAMPLES = {
    ("", "history"): "3est + </w>est</w>9",
    ("", "vocabulary"): "12 tokens: 11 symbols",
    ("", "tree"): "lower</w>merge 15",
    ("", "code"): "def train(",
    ("wordpiece", "trace"): "h##u##g##s",
    ("wordpiece", "scores"): "(50 tokens), against 78",
    ("wordpiece", "history"): "3hu + ##gshugs5",
    ("wordpiece", "vocabulary"): "8 tokens: 7 symbols",
    ("wordpiece", "tree"): "punmerge 9pumerge 5",
    ("wordpiece", "code"): "def encode_text(",
    ("unigram", "lattice"): "0.0714 × 0.171 × 0.0238",
    ("unigram", "sample"): "200 draws gave 7",
    ("unigram", "pieces"): f"g,{20 / 210:.6f},,False",
    ("unigram", "code"): "def make_vocabulary(",
    ("tokenize", "why"): "7 turns",
    ("tokenize", "stages"): "Ids380 630 499 500 5308",
    ("tokenize", "decode"): "decode to The␣government's␣unhelpful",
    ("tokenize", "vary"): "200 draws gave 8",
    ("tokenize", "specials"): "the end of a document",
    ("tokenize", "export"): 'Tokenizer.from_file("tokenizer.json")',
    ("compare", "scores"): "WordPiece (3.48) and Unigram (3.44)",
    ("compare", "words"): "␣sa##c##ri##fic##e",
    ("compare", "vocabularies"): "BPE100%96%49%28",
    ("compare", "differences"): "Longest match first",
    ("compare", "sentencepiece"): "▁The▁smallest▁one",
    ("vocabulary", "ladder"): "1,11523The␣government's",
    ("vocabulary", "better"): "2.115 bits per byte",
    ("vocabulary", "cost"): "49.7 million",
    ("vocabulary", "ranks"): "7 commonest tokens make up 14%",
    ("vocabulary", "numbers"): "BPE,6564,",
    ("experiments", "languages"): "4.6× the tokens",
    ("experiments", "numbers"): "ab·c·d, for 27%",
    ("experiments", "space"): "159,048 times. It is a separate token in 3 of those places",
    ("experiments", "domain"): "159% more tokens",
    ("experiments", "tail"): "2.6 tokens per word",
    ("experiments", "morphemes"): "Unigram (34), WordPiece (33) and BPE (32)",
    ("experiments", "duplicates"): "59 of the 500 merges",
    ("experiments", "pipeline"): "150 tokens, and 55",
    ("experiments", "wrong"): "12 of these 25 ids",
    ("experiments", "compression"): "9,754 (49%)",
    ("experiments", "audit"): "Hindi 13.0×",
    ("models", "history"): "Merge 300 joined ␣u + n",
    ("models", "cards"): "50,257",
    ("models", "why"): "7 turns",
    ("models", "tree"): "␣governmentmerge 975",
    ("models", "browse"): "rawdownloadcloneembedreportprint30906",
    ("models", "formats"): "CSV has the fewest tokens (25), against 44 for YAML and 107 for JSON",
    ("models", "rank"): "19,612",
}


@pytest.mark.parametrize(("page", "tab"), EVERY_TAB)
def test_opens_on_a_finished_example(page, tab):
    visit = Visit(page, tab=tab)
    assert visit.problems == []
    assert "not valid" not in visit.text
    tables = [table.value.to_csv(float_format="%.6f") for table in visit.app.dataframe]
    code = [block.value for block in visit.app.code]
    assert EXAMPLES[page, tab] in "\n".join([visit.text, plain(visit.playing), *tables, *code])


@pytest.mark.parametrize("page", params.STEP_PAGES)
def test_a_step_through_page_shows_its_own_textbook_file(page):
    source = (HOME / "bpe_core" / "textbook" / f"{page or 'bpe'}.py").read_text(encoding="utf-8")
    assert Visit(page, tab="code").app.code[0].value == source.strip()


@pytest.mark.parametrize(("page", "tab"), EVERY_TAB)
def test_awkward_text_as_corpus_and_as_text(page, tab):
    visit = Visit(page, tab=tab, text=AWKWARD, data=pack(Corpus(AWKWARD * 12)))
    assert visit.problems == []
    assert "<b>x" not in visit.html and "<s>" not in visit.html


@pytest.mark.parametrize(("page", "tab"), EVERY_TAB)
@pytest.mark.parametrize(
    "corpus", [Corpus("a"), Corpus("1 " * 1500)], ids=["one character", "digits"]
)
def test_a_bare_corpus_and_no_text_never_crash(page, tab, corpus):
    visit = Visit(page, tab=tab, text="", data=pack(corpus))
    assert "Shared corpus: read as text" in visit.text


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_plays(name):
    visit = Visit("", corpus=name, merges=40)
    assert SAMPLES[name].source in visit.text
    assert re.search(r"occurs [\d,]+ times", plain(visit.frames[0]["say"]))


@pytest.mark.parametrize(
    ("corpus", "sentence"),
    [
        (Corpus("a"), "There is nothing to merge"),
        (
            Corpus(TEXTS["overlap"]),
            (
                "occurs 4 times (aaaaa 4). No other pair does as well. Its occurrences overlap, so"
                " it is merged only 2 times."
            ),
        ),
    ],
)
def test_plain_sentences(corpus, sentence):
    assert sentence in plain(Visit("", data=pack(corpus)).frames[0]["say"])


@pytest.mark.parametrize(
    ("page", "params", "said"),
    [
        ("", {"merges": 99}, "You asked for 99 merges. No pair is left after 15 merges"),
        ("", {"data": pack(Corpus(" "))}, "no words to learn from"),
        ("", {"data": "1.broken"}, "damaged or too large, so the defaults are shown"),
        ("", {"corpus": "nope", "step": "x"}, "corpus=nope is not valid"),
        ("", {"corpus": "custom"}, "defaults are shown"),
        ("", {"picks": "0:1-1"}, "not tied for first place"),
        ("", {"split": "custom", "pattern": "("}, "regex is not valid"),
        (
            "wordpiece",
            {},
            "hu + ##g has 10 / (15 × 15) = 2/45, and hu + ##gs has 5 / (15 × 5) = 1/15",
        ),
        ("unigram", {}, "17/210 × 20/210 = 0.00771"),
        ("unigram", {"size": 3}, "choose a size from 8 to 16"),
        ("compare", {"corpus": "story", "size": 5}, "out of reach"),
        ("vocabulary", {"corpus": "hug"}, "too small to split"),
        (
            "tokenize",
            {"corpus": "sennrich", "text": "low\nz"},
            "In looking up symbols: z became [UNK]",
        ),
        ("tokenize", {"corpus": "story", "tab": "decode", "ids": "99999"}, "An id is 99,999"),
        (
            "tokenize",
            {"corpus": "story", "tab": "export", "format": "subword-nmt"},
            "needs characters",
        ),
        ("tokenize", {"corpus": "story", "algorithm": "wordpiece"}, "longest piece that fits"),
        ("tokenize", {"corpus": "story", "algorithm": "unigram"}, "probabilities"),
        (
            "models",
            {
                "corpus": "hug",
                "model": "answerdotai/ModernBERT-base",
                "text": "a   b",
                "tab": "why",
            },
            "is found before the split",
        ),
        ("experiments", {"model": "openai-community/gpt2"}, "× the tokens of English"),
        ("experiments", {"model": "openai-community/gpt2", "tab": "audit"}, "50,257 tokens"),
        ("experiments", {"tab": "numbers", "apart": 1}, "in 1 way."),
        ("experiments", {"corpus": "sennrich", "picks": "0:8-9", "tab": "tail"}, "rarest words"),
        ("compare", {"corpus": "story", "split": "none"}, "WordPiece is left out: 100%"),
        ("compare", {"corpus": "cs336"}, "No one size suits all three"),
        (
            "vocabulary",
            {"corpus": "legal", "closer": "unigram", "tab": "cost"},
            "Unigram's tokens",
        ),
        ("learn", {"tab": "myths"}, "from 3.192 to 3.224 bits"),
    ],
)
def test_a_page_says(page, params, said):
    assert said in Visit(page, **params).text


def lesson_links():
    plan = (HOME / "docs" / "teaching.md").read_text(encoding="utf-8")
    return re.findall(r"http://localhost:8501/([^)]*)", plan)


@pytest.mark.parametrize("link", lesson_links())
def test_the_links_of_the_lesson_plan(link):
    url = urlsplit(link)
    visit = Visit(url.path.strip("./"), **dict(parse_qsl(url.query)))
    assert visit.problems == [] and "not valid" not in visit.text


@pytest.mark.parametrize(
    ("corpus", "text"),
    [
        (Corpus("x " * 600 + ". Hi there" + " " * 600), "Hi there"),
        (Corpus("x" * 999 + "." + " " * 200), "x" * 50),  # the middle's only sentence ends it
        (Corpus("low lower" + "\n" * 2_000), "low lower"),
        (Corpus(counts={" ": 9, "\n": 8, "\t": 7, "low": 5}), "low"),
    ],
)
def test_a_custom_corpus_opens_with_a_text_to_encode(corpus, text):
    visit = Visit("wordpiece", data=pack(corpus))
    assert visit.problems == []
    assert settings._excerpt(corpus) == text
