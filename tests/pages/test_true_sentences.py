"""Each sentence is true of its picture, away from the defaults too."""

import re
from dataclasses import replace

import pytest

from bpe_core import InputError, train_bpe
from bpe_core.algorithms.run import Training
from bpe_core.metrics.sweep import hold_out
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui import samples
from bpe_ui.lessons import vocabulary_size
from bpe_ui.samples import SAMPLES
from bpe_ui.server.limits import LIMITS
from tests.conftest import BERT, T5
from tests.visiting import Visit, plain

NONSENSE = re.compile(
    r"\bnan\b|\binf\b|\bNone\b(?!:)|(?<![\d,.])1 (tokens|words|merges|times)\b|-0\.0+\b"
)
MANY_WORDS = " ".join(f"w{n}x" for n in range(300))


@pytest.mark.parametrize(
    ("page", "params", "said", "unsaid"),
    [
        ("compare", {}, "WordPiece (3.48) and Unigram (3.44) are too close to call", "handicap"),
        ("compare", {"size": 1000}, "BPE has the most bytes per token (2.93)", "too close"),
        ("compare", {"size": 1000}, "Measured at a vocabulary of 1,000,", "Bytes can spell"),
        ("compare", {"corpus": "japanese"}, "Tokens per character", "Tokens per word"),
        ("tokenize", {"corpus": "story", "text": "海の海"}, "per character3.00", "per word"),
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
        (
            "vocabulary",
            {"corpus": "story", "alphabet": "bytes", "closer": "wordpiece"},
            "WordPiece has a handicap",
            "†",
        ),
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
    visit = Visit(page, **params)
    text = visit.text + plain(visit.playing) * (page == "vocabulary")
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    "corpus", [name for name, s in SAMPLES.items() if not (s.speeches or s.modules or s.language)]
)
@pytest.mark.parametrize("size", [0, 65_536])
def test_compare_at_both_ends_of_its_size_on_every_small_sample(corpus, size):
    visit = Visit("compare", corpus=corpus, size=size)
    assert visit.problems == [] and not NONSENSE.search(visit.text)
    measured = visit.text.partition("Measured")[2]  # the rows above have marks of their own
    assert ("†" in measured) == ("is left out" in measured)


def test_a_lab_file_is_not_called_broken():
    with pytest.raises(InputError, match=r"is a BPE Lab file.*Tokenize page"):
        LibraryTokenizer(train_bpe("ab").tokenizer().to_lab_json().encode(), "t.json")


@pytest.mark.parametrize(
    ("page", "params"),
    [
        ("compare", {"corpus": "japanese"}),
        ("compare", {"corpus": "japanese", "usual": 1}),
        ("compare", {"corpus": "chat"}),
        ("vocabulary", {"corpus": "japanese"}),
    ],
)
def test_one_click_cures_unknown_characters(page, params):
    app = Visit(page, **params).app
    [button] = (each for each in app.button if each.label == "Use the byte alphabet")
    button.click().run()
    text = "".join(each.proto.body for each in app.get("html"))
    assert "Use the byte alphabet" not in [each.label for each in app.button]
    assert "no fair winner" not in text and not app.exception


def test_where_the_model_gets_a_sample_its_tokenizer_sees_no_more(monkeypatch):
    monkeypatch.setattr(vocabulary_size, "LIMITS", replace(LIMITS, model_text=20_000))
    train, held = hold_out(samples.load("speeches-100k"))
    study = vocabulary_size.Study([Training("bpe", train, CONVENTIONS["gpt2"])], held, {})
    assert study.model.is_sampled and study.model.fitted_bytes < 25_000
    assert study.model.sizes[-1] < 0.6 * study.sizes[-1]
