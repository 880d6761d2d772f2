"""Each finding's words, for a tie, a zero, a one and a tokenizer that loses text."""

import pytest

from bpe_core.metrics.verdicts import Contestant
from bpe_core.text.token import Token
from bpe_ui.lessons import experiments
from bpe_ui.lessons.experiments import domains as domain
from bpe_ui.lessons.experiments import pipelines, wrong_tokenizer
from bpe_ui.lessons.experiments.audit import Audit, Fit
from bpe_ui.lessons.experiments.compression import Packed
from bpe_ui.lessons.experiments.glitches import Junk
from bpe_ui.lessons.experiments.languages import Parity
from bpe_ui.lessons.experiments.morphemes import MorphemeScore, WordScore, morpheme_contest
from bpe_ui.lessons.experiments.numbers import LOST, number_map


def parity(tokens, **lost):
    shares = {name: lost.get(name, 0) for name in tokens}
    return Parity("E", tokens, shares, shares)


def languages(tokens, **lost):
    return experiments.languages.sentence(parity(tokens, **lost))


def numbers(*shapes):
    return experiments.numbers.sentence("It", [*shapes] * (10_000 // len(shapes)))


def lists(*both):
    return pipelines.sentence(*([Token(c.encode()) for c in each] for each in both))


def domains(a_on_b, b_on_a, merges=50):
    found = {"A": {"A": 2, "B": a_on_b}, "B": {"A": b_on_a, "B": 2}}
    return domain.sentence(found, merges)


def misread(count, same, are_equal=False):
    return wrong_tokenizer.sentence(count, same, 300, are_equal=are_equal)


def morphemes(lost="", **hits):
    scores = {
        name: MorphemeScore([WordScore(1, n < hit, 1, 0.2) for n in range(100)], name in lost)
        for name, hit in hits.items()
    }
    return experiments.morphemes.sentence(morpheme_contest(scores), scores)


def card(found):
    fit = Fit(Contestant("", 2), 0.0001, 0.5, 1)
    return str(experiments.audit.report_card(Audit(fit, [Contestant("names", 2)], found, 1), "it"))


CASES = {
    "B needs 2.5× the tokens of E for the same meaning (25 against 10).": (
        lambda: languages({"E": 10, "A": 12, "B": 25})
    ),
    "A and B each need 2.0×": lambda: languages({"E": 100, "A": 203, "B": 201}),
    "No other language here needs more.": lambda: languages({"E": 10, "A": 8}),
    "(12 against 10). B is left out": lambda: languages({"E": 10, "A": 12, "B": 25}, B=0.5),
    "No language can be fairly compared": lambda: languages({"E": 10, "A": 2}, A=1),
    "no fair comparison: 50% of the E": lambda: languages({"E": 10, "A": 2}, E=0.5),
    "in 1 way. It is ab·cd.": lambda: numbers((2, 2)),
    "are ab·cd and abcd, each for 50%": lambda: numbers((2, 2), (4,)),
    "It is abcd. In 75% of the numbers, a digit is lost": lambda: numbers((4,), LOST, LOST, LOST),
    "cannot write any": lambda: numbers(LOST),
    "does not see its digits": lambda: experiments.numbers.addition({(4,)}),
    "could not even read": lambda: experiments.numbers.addition({LOST}),
    "do not line up": lambda: experiments.numbers.addition({(4,), (2, 2)}),
    "occurs 2 to 3 times, so none": lambda: experiments.rare_words.sentence(
        "It", {2: Contestant("", 1)}
    ),
    "1.0† tokens per word": lambda: experiments.rare_words.sentence(
        "It", {1: Contestant("", 1, 1), 4: Contestant("", 2)}
    ),
    "A (32) and B (30) are too close to call": lambda: morphemes(A=52, B=50),
    "A has the largest lead over chance (60), against 10": lambda: morphemes(A=80, B=30),
    "They find from 30% to 80%": lambda: morphemes(A=80, B=30),
    "B and C tie for": lambda: morphemes("A", A=99, B=30, C=30),
    "no fair winner. A is left out": lambda: morphemes("AB", A=99, B=30),
    "“B” needs 100% more tokens under the tokenizer trained on “A”": lambda: domains(1, 1.5),
    "It ties with 1 other pair.": lambda: domains(1, 1),
    "No text needs noticeably more": lambda: domains(1.999, 2.5),
    "With no merges": lambda: domains(2, 2, merges=0),
    "With no copies": lambda: experiments.glitches.junk_sentence(Junk([], 500, 9, 9), 0),
    "1 copy, the junk takes none of the 500 merges. Clean held-out text still": (
        lambda: experiments.glitches.junk_sentence(Junk([], 500, 9, 9), 1)
    ),
    "under 0.1% fewer": lambda: experiments.glitches.junk_sentence(
        Junk([1], 500, 9_000, 8_999), 10
    ),
    "both learn the same 2 tokens.": lambda: lists("ab", "ab"),
    "the same 2 tokens, in another order.": lambda: lists("ab", "ba"),
    "merge 2. They have 1 and 2 tokens, and 1 is in both.": lambda: lists("a", "ab"),
    "and none is in both.": lambda: lists("a", "b"),
    "Neither pipeline": lambda: lists("", ""),
    "comes back unchanged": lambda: misread(14, 14),
    "tokenizers are the same": lambda: misread(14, 14, are_equal=True),
    "only 1 of these 14 ids means": lambda: misread(14, 1),
    "none of these 14": lambda: misread(14, 0),
    "this id means something else": lambda: misread(1, 0),
    "Type some text": lambda: misread(0, 0),
    "do not shrink": lambda: experiments.compression.sentence([Packed(9, 0), Packed(6, 3)]),
    "10 bytes shrink to 8 (80%) at 1 merge.": (
        lambda: experiments.compression.sentence([Packed(10, 0), Packed(5, 3)])
    ),
    "Rights: German under 1%.": lambda: card(parity({"E": 9, "German": 9}, German=0.001)),
    "Chinese 0.2×†": lambda: card(parity({"E": 10, "Chinese": 2}, Chinese=0.9)),
    "under 1% of the tokens of it": lambda: card(parity({"E": 1})),
}


@pytest.mark.parametrize("said", CASES)
def test_what_is_said(said):
    assert said in CASES[said]()


def test_each_cell_of_the_number_map_has_the_colour_of_its_own_shape():
    [cells] = number_map([(3,)] * 1_000 + [(2, 2), (1, 3), LOST] * 3_000).data
    for colours, labels in zip(cells.z, cells.text, strict=True):
        assert [cells.colorbar.ticktext[z] for z in colours] == [t.split(": ")[1] for t in labels]
