"""The published examples, from the samples and settings that the app itself uses."""

import math
from fractions import Fraction

import pytest

from bpe_core import train_bpe, train_wordpiece
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.steps import Step, segmented, token_counts, walk
from bpe_core.algorithms.training import train
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.metrics.measures import entropy
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.state import session, settings
from bpe_ui.state.contents import Session
from tests.conftest import WORKED


@pytest.fixture
def preset(monkeypatch):
    monkeypatch.setattr(session, "current", lambda visit=Session(): visit)  # noqa: B008
    return lambda name, algorithm="bpe": settings.current_settings(name).training(algorithm)


@pytest.mark.parametrize("name", WORKED["bpe"])
def test_bpe(name, preset):
    case, training = WORKED["bpe"][name], preset(name)
    assert [list(item) for item in training.corpus.counts.items()] == case["word_counts"]
    run = train(training)
    got = [
        {
            "pair": [merge.left, merge.right],
            "count": merge.count,
            "tied": len(step.tied()),
            "corpus_tokens": run.lengths[step.number + 1],
        }
        for merge, step in zip(run.merges, walk(run, 0, len(case["merges"])), strict=False)
    ]
    assert got == case["merges"]
    for example in case["encodings"]:
        assert run.tokenizer(example["after_merges"]).tokenize(example["word"]) == example["tokens"]


def test_a_leading_space_in_a_table_is_kept():
    case = WORKED["bpe"]["slp3-recent"]
    run = train_bpe(dict(case["word_counts"]), merges=8)
    assert [[m.left, m.right] for m in run.merges] == [m["pair"] for m in case["merges"]]
    assert run.tokenizer().tokenize("set renew") == ["set", " renew"]


def test_unseen_characters():
    tokenizer = train_bpe(samples.load("hug"), 3).tokenizer()
    assert tokenizer.tokenize("mug thug") == ["[UNK]", "ug", "[UNK]", "hug"]


def test_a_step_explains_itself():
    run = train_bpe(samples.load("sennrich"), convention="sennrich")
    step, words = Step(run, 0), list(run.words)
    assert [(words[s.word], s.times) for s in step.sources(step.pair).first] == [
        ("newest", 6),
        ("widest", 3),
    ]
    spell = run.tokenizer().spell
    assert [" ".join(map(spell, pair)) for pair in step.tied()] == ["e s", "s t", "t </w>"]
    assert [*map(spell, segmented(run, 3, 2)[0])] == ["n", "e", "w", "est</w>"]
    assert [round(entropy(token_counts(run, k).tolist()), 3) for k in (0, 1)] == [3.192, 3.224]
    assert token_counts(run, 2)[run.alphabet_size] == 0  # est has used up es


def test_figure_1_follows_from_one_tie_choice():
    run = BPERun(samples.load("sennrich-figure-1"), CONVENTIONS["sennrich"])
    spelled = [run.pipeline.spell(token) for token in run.tokens]
    run.train(4, {0: (spelled.index("r"), spelled.index("</w>"))})
    assert [(m.left, m.right) for m in run.merges] == [
        ("r", "</w>"),
        ("l", "o"),
        ("lo", "w"),
        ("e", "r</w>"),
    ]


def test_wordpiece():
    case = WORKED["wordpiece"]["hug"]
    run = train_wordpiece(dict(case["word_counts"]), vocab_size=11)
    spell = run.tokenizer().spell
    for expected, merge, step in zip(case["merges"], run.merges, walk(run, 0, 3), strict=True):
        assert [merge.left, merge.right] == expected["pair"]
        scores = {" ".join(map(spell, pair)): step.ranking.score(pair) for pair in step.top(99)}
        assert scores == {pair: float(Fraction(s)) for pair, s in expected["all_scores"].items()}
    assert run.tokenizer().tokenize("hugs bugs mug bum") == [
        "hugs",
        "b",
        "##u",
        "##gs",
        "[UNK]",
        "[UNK]",
    ]


def test_unigram(preset):
    case, training = WORKED["unigram"]["hug"], preset("hug", "unigram")
    run = UnigramRun(training.corpus, training.convention.pipeline, training.options["seeds"])
    run.train(run.smallest_size, em="none")
    spelled, first = [run.pipeline.spell(token) for token in run.tokens], run.rounds[0]
    assert {p: n for p, n in zip(spelled, run.seed_counts, strict=True) if n} == case[
        "piece_counts"
    ]
    assert first.loss == pytest.approx(case["viterbi_loss_nats"], abs=1e-4)
    costs = {
        spelled[id]: cost for id, cost in zip(first.ids, first.cost, strict=True) if cost < math.inf
    }
    assert costs == pytest.approx(case["loss_added_by_removing"], abs=1e-4)
    tokenizer = run.sized(run.size_at(0), rounded=False)
    for word, best in case["best"].items():
        ways = tokenizer.n_best(word, 9)
        assert math.exp(ways[0][0]) == pytest.approx(best["probability"])
        tied = [
            [tokenizer.spell(e.id) for e in path] for s, path in ways if math.isclose(s, ways[0][0])
        ]
        assert sorted(tied) == best["tied_segmentations"]
        assert tokenizer.tokenize(word) in tied
