"""The sentences of the three step-through pages are true of their pictures."""

import math
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import pytest

from bpe_core import Pipeline, train_bpe, train_wordpiece
from bpe_core.algorithms.steps import Step, segmented, walk
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token
from bpe_ui import samples
from bpe_ui.drawing.workings import n_best_table
from bpe_ui.player import lattice, round_narration
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.widgets import player
from bpe_ui.widgets.merge_tabs import vocabulary_sentences
from tests.visiting import Visit, plain

SMALL = [name for name, s in samples.SAMPLES.items() if not (s.speeches or s.modules or s.language)]
TWO_LINES = 230  # characters that the player's box holds at 1280 px


def frames(timeline):
    return list(timeline.frames(range(timeline.last + 1)))


def timeline_of(visit):
    return visit.app.session_state["timeline step"][2]


def test_bpe_counts_a_pair_with_and_without_hashes():
    run = train_wordpiece("th th th ath ath ehe ehe xhe yhe", 12)
    frame = frames(MergeTimeline(run, None))[0]
    assert plain(frame.say).endswith("BPE would take t + h, seen 5 times.")
    marked = {bar.label for bar in frame.bars if "BPE's choice" in bar.note}
    assert marked == {"t + ##h", "##t + ##h"}


@pytest.mark.parametrize("ties", TIE_RULES)
@pytest.mark.parametrize("name", ["plain", "gpt2"])
@pytest.mark.parametrize("text", ["zy xzy ab cab bc bc", "ba ab aa cba cab caa", "aaa"])
def test_bpes_choice_is_its_own_first_merge(text, name, ties):
    convention = replace(CONVENTIONS[name], ties=ties)
    bpe = train_bpe(text, 1, pipeline=convention.pipeline, ties=ties)
    run = WordPieceRun(Corpus(text), convention)
    run.train(1)
    choice = Step(run, 0).most_frequent
    assert choice[:3] == (*(bpe.tokens[id] for id in bpe.pairs[0]), bpe.counts[0])


@pytest.mark.parametrize("score", ["ratio", "likelihood"])
def test_bpes_choice_at_every_step(score):
    run = train_wordpiece(samples.load("story").text[:300], 135, score=score)
    for step, frame in zip(
        walk(run, 0, run.last_step), frames(MergeTimeline(run, None)), strict=False
    ):
        counts = Counter()
        for word, times in enumerate(run.words.values()):
            cut = [run.tokens[id].content for id in segmented(run, step.number, word)[0]]
            counts.update([*pairwise(cut)] * times)
        left, right, times, forms = step.most_frequent
        assert counts[left.content, right.content] == times == max(counts.values())
        assert sum("◆" in bar.note for bar in frame.bars) == len(forms)
        assert len(frame.bars) <= 8 and frame.bars[0].kind == "winner"


@pytest.mark.parametrize(
    ("page", "params", "said", "unsaid"),
    [
        (
            "wordpiece",
            {"tab": "scores"},
            "alone” tie for the shortest corpus (50 tokens), against 78",
            "close",
        ),
        ("wordpiece", {"tab": "scores", "step": 2}, "After 2 merges: “", "too close"),
        ("wordpiece", {"score": "frequency"}, "Hugging Face's trainer", "BPE's choice"),
        ("wordpiece", {"tab": "vocabulary"}, "8 tokens: 7 symbols and [UNK].", "used up"),
        ("", {"tab": "vocabulary", "step": 1}, "up 1 of them (struck through): it no", "Later"),
        ("", {"tab": "vocabulary", "step": 99}, "made by merging and [UNK]", "Later"),
        ("", {"tab": "vocabulary", "alphabet": "bytes"}, "256 tokens: 256 symbols.", "and [UNK]"),
        ("unigram", {}, "which ties with P(pu, g).", "Here in round"),
        ("unigram", {"step": 5}, "no such tie, because pu has been pruned", "broken"),
        ("unigram", {"em": "plain"}, "add up to 1.00. ", "Here in round"),
        ("unigram", {"em": "plain", "step": 1}, "broken that tie: P(pu, g) is higher", "no such"),
        ("unigram", {"step": 8}, "add up to 0.54, because with no refit", "almost 0"),
        ("unigram", {"step": 8, "tab": "pieces"}, "its probability is 0. In", "almost 0"),
        ("unigram", {"em": "bayes"}, "add up to 0.90, because SentencePiece", "no refit"),
        ("unigram", {"alphabet": "bytes"}, "add up to", "[UNK] is counted"),
    ],
)
def test_what_is_said_about_hug(page, params, said, unsaid):
    text = Visit(page, corpus="hug", **params).text
    assert said in text and unsaid not in text


def test_the_size_says_that_it_counts_the_unknown_token():
    assert Visit("", corpus="sennrich").frames[0]["status"].startswith("vocabulary 12, counting [U")
    assert "UNK" not in frames(MergeTimeline(train_bpe("ab", convention="gpt2"), None))[0].status
    run = train_bpe("ab", pipeline=Pipeline(byte_fallback=True, specials=("<s>",)))
    assert vocabulary_sentences(run, 1, 0).endswith(
        "261 tokens: 2 symbols, 1 made by merging, 256 fallback bytes, 1 special token and [UNK]."
    )


@pytest.mark.parametrize("page", ["", "wordpiece"])
def test_only_a_page_with_settings_sends_the_reader_there(page, monkeypatch):
    offered = []
    monkeypatch.setattr(player, "offer_walkthrough", lambda timeline, *_: offered.append(timeline))
    assert "in Settings" in Visit(page, corpus="hug", merges=2).frames[-1]["say"]
    assert frames(offered[0])[-1].say.endswith("Pairs are left, so it could go on.")


@pytest.mark.parametrize(
    ("em", "step", "said"),
    [
        (
            "plain",
            6,
            "fixed, losing it adds the least, 1,510.01. After the refit, the loss is 31.85",
        ),
        ("plain", 0, "After the refit, the loss is 4.48 lower."),
        ("none", 0, "the least, 0.00. It ties with 6 others, and is the rarest."),
        ("none", 1, "It ties with 4 others, and is one of the 2 rarest."),
        ("none", 8, "With 7 pieces and [UNK], the loss"),
        ("none", 8, "With no refit, the probabilities add up to only 0.54."),
    ],
)
def test_a_round_of_hug(em, step, said):
    assert said in plain(Visit("unigram", corpus="hug", em=em).frames[step]["say"])


@pytest.mark.parametrize("em", ["none", "plain", "bayes"])
@pytest.mark.parametrize("corpus", [name for name in SMALL if name not in ("legal", "german")])
def test_every_round_of_the_small_samples(corpus, em):
    said = [
        plain(frame.say) for frame in frames(timeline_of(Visit("unigram", corpus=corpus, em=em)))
    ]
    losses = [Decimal(re.search(r" is ([\d,]+\.\d\d)\.", s)[1].replace(",", "")) for s in said]
    for sentence, (now, then) in zip(said, pairwise(losses), strict=False):
        assert len(sentence) <= TWO_LINES and not re.search(r"\b(nan|inf)\b|-0\.00", sentence)
        if em != "none":
            way = f"{abs(then - now):,} {'higher' if then > now else 'lower'}"
            assert sentence.endswith(f"the loss is {'the same' if now == then else way}.")


def test_a_run_that_prunes_nothing():
    visit = Visit("unigram", corpus="hug", size=16)
    assert [plain(frame["say"])[-27:] for frame in visit.frames] == ["169.80. Training ends here."]


def test_only_no_cost_reads_as_zero():
    shown = [round_narration.cost(nats) for nats in (-1e-13, 0, 1e-6, 0.006)]
    assert shown == ["0.00", "0.00", "under 0.01", "0.01"]


def test_a_sum_has_an_equals_sign_only_if_it_adds_up():
    assert lattice.addition(-2.514, -2.351) == "−2.51 − 2.35 ≈ −4.87 (each figure is rounded)"
    assert lattice.addition(-2.511, -2.351) == "−2.51 − 2.35 = −4.86"
    assert lattice.addition(0, 0) == "0.00 − 0.00 = 0.00"


def test_a_product_says_when_it_is_not_that_of_the_figures_shown():
    def table(chance):
        tokenizer = UnigramTokenizer(Pipeline(), [Token(b"a")], [math.log(chance)])
        return plain(n_best_table(tokenizer, "aa", 1))

    assert "0.333 × 0.333" in table(0.3334) and "≈" not in table(0.3334)
    assert "0.123 × 0.123≈\xa00.0152" in table(0.1234)
    assert "multiplies" in table(0.5) and "adds their natural logarithms" in table(0.5)


def test_a_tie_is_marked_when_its_other_half_is_not_listed():
    tokenizer = UnigramTokenizer(Pipeline(), [Token(b"a"), Token(b"aa")], [-2, -1])
    assert "1. (tied)" in plain(n_best_table(tokenizer, "aaa", 1))
