"""Each sentence is true of its picture, away from the defaults too."""

import re

import pytest

from bpe_core import InputError, train_bpe
from bpe_core.library import LibraryTokenizer
from bpe_ui.samples import SAMPLES
from tests.conftest import BERT, T5
from tests.visiting import Visit

NONSENSE = re.compile(
    r"\bnan\b|\binf\b|\bNone\b(?!:)|(?<![\d,.])1 (tokens|words|merges|times)\b|-0\.0+\b"
)
MANY_WORDS = " ".join(f"w{n}x" for n in range(300))


@pytest.mark.parametrize(
    ("page", "params", "said", "unsaid"),
    [
        ("compare", {}, "BPE has the most bytes per token (3.51)", "handicap"),
        ("compare", {"corpus": "story", "alphabet": "bytes"}, "is 513 tokens, against 256", "fair"),
        (
            "compare",
            {"corpus": "story", "score": "ratio"},
            "spends its merges on rare",
            "alphabet alone",
        ),
        ("compare", {"corpus": "japanese"}, "There is no fair winner", "has the most"),
        ("compare", {"corpus": "story", "usual": 1}, "each in its usual way", "following GPT-2"),
        ("compare", {"corpus": "hug", "tab": "sentencepiece"}, "Thesmallestone", "nothing needs"),
        ("vocabulary", {"corpus": "story", "alphabet": "bytes"}, "WordPiece has a handicap", "†"),
        ("vocabulary", {"corpus": "story", "tab": "cost"}, "least work per byte", "†"),
        ("vocabulary", {"corpus": "story", "held": "story"}, "These two texts overlap", "tenths"),
        (
            "vocabulary",
            {"corpus": "story", "step": 0, "tab": "ranks"},
            "no learned tokens",
            "% occur",
        ),
        (
            "models",
            {"corpus": "hug", "text": "今日は海を見に行きました"},
            "T5 is left out: 100%",
            "T5 has",
        ),
        ("models", {"corpus": "hug", "model": BERT, "text": "hug", "template": 1}, "[CLS]101", "†"),
        ("models", {"corpus": "hug", "model": T5, "text": "hug", "template": 1}, "</s>1", "†"),
        (
            "models",
            {"corpus": "hug", "model": BERT, "tab": "browse", "search": "##ing"},
            "##ing2075",
            "0 tokens",
        ),
        (
            "tokenize",
            {"corpus": "chat", "alphabet": "characters"},
            "the alphabet “Characters”",
            "four bytes",
        ),
        (
            "tokenize",
            {"corpus": "sennrich", "algorithm": "wordpiece"},
            "prepared as in",
            "end marker",
        ),
        (
            "tokenize",
            {"corpus": "hug", "text": "hug " * 60 + "bun", "tab": "decode"},
            "hughugbun",
            "Only the first",
        ),
        (
            "tokenize",
            {
                "corpus": "story",
                "text": MANY_WORDS,
                "digits": 0,
                "split": "whitespace",
                "find": "w299",
            },
            "w299",
            "No word",
        ),
        (
            "tokenize",
            {"corpus": "hug", "text": "hug, pug"},
            "between spaces2Tokens per word1.50",
            "As whole words:",
        ),
        (
            "unigram",
            {"corpus": "story", "boundary": "end", "marker": "_"},
            "in SentencePiece.",
            "marker",
        ),
        ("compare", {"corpus": "cs336"}, "so there is no fair winner", "tie for"),
        ("compare", {"corpus": "hug"}, "as courses teach", "Hugging Face's trainer"),
        ("vocabulary", {"corpus": "story", "tab": "cost", "width": 1}, " operations.", "0.0 "),
        (
            "tokenize",
            {"corpus": "story", "normalise": "lowercase", "specials": "<s>", "text": "THE<s>"},
            "marks: 2the",
            "out of vocabulary",
        ),
        ("wordpiece", {"corpus": "sennrich-figure-1"}, "Figure 1", "What if"),
    ],
)
def test_what_is_said_and_what_is_not(page, params, said, unsaid):
    text = Visit(page, **params).text
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    "corpus", [name for name, s in SAMPLES.items() if not (s.speeches or s.modules)]
)
@pytest.mark.parametrize("size", [0, 65_536])
def test_compare_at_both_ends_of_its_size_on_every_small_sample(corpus, size):
    visit = Visit("compare", corpus=corpus, size=size)
    assert visit.problems == [] and not NONSENSE.search(visit.text)
    assert ("†" in visit.text) == ("is left out" in visit.text)


def test_a_lab_file_is_not_called_broken():
    with pytest.raises(InputError, match=r"is a BPE Lab file.*Tokenize page"):
        LibraryTokenizer(train_bpe("ab").tokenizer().to_lab_json().encode(), "t.json")
