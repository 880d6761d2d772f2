"""What happens when several pairs share the highest count."""

from dataclasses import replace

from bpe_core import train_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.steps import Step
from bpe_core.display.links import pack
from bpe_core.display.markup import Child, listed
from bpe_core.text.corpus import Corpus
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.examples import PAPER
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    OwnText,
    Question,
    Slide,
    SmallCorpus,
    encoded,
    paragraphs,
    slides,
    titled,
)
from bpe_ui.server import cached

RULES = {"first": "First seen", "greatest": "Greatest pair"}
MERGES = 3  # made before the question, and on the reader's text
REMARKS = {
    "l o": "It ties for the highest count, but “l” comes before “o”. It wins under “first seen”.",
    "n e": "That is not the highest count, so this pair is not in the tie.",
    "o w": "It ties with `l` + `o`, and “o” comes later from A to Z than “l”.",
    "w est</w>": "“w” comes late from A to Z, but the rule only chooses among the pairs"
    " with the highest count.",
}


def _run(rule: str) -> BPERun:
    return cached.run_as(BPERun, replace(PAPER, convention=replace(PAPER.convention, ties=rule)))


def _tie() -> Explanation:
    run = _run("first")
    corpus, tied = SmallCorpus(run, 0), Step(run, 0).tied()
    return Explanation(
        "Several pairs can be the most frequent",
        paragraphs(
            "These words come from **the 2016 paper** by Sennrich, Haddow and Birch, which first"
            " used BPE to cut words for translation. It puts an extra token, **`</w>`**, at the end"
            " of each word. So the “est” that ends “widest” can differ from the “est” in “estate”.",
            "Count the pairs, and you meet a problem. {tied} all occur {count} times. This is a"
            " **tie**.",
            tied=listed([corpus.chips.pair(pair) for pair in tied]),
            count=run.counts[0],
        ),
        slides(map(corpus.counting, tied)),
    )


def _rules() -> Explanation:
    def outcome(rule: str) -> Slide:
        run = _run(rule)
        corpus = SmallCorpus(run, 1)
        caption = f"“{RULES[rule]}” merges ", corpus.chips.pair(run.pairs[0]), "."
        return Slide(caption, corpus.picture(new=run.alphabet_size))

    return Explanation(
        "A rule picks the winner",
        paragraphs(
            "BPE does not say which pair wins, so each program has its own **tie rule**.",
            "The paper's code takes the pair that is seen first, reading from the top. **CS336**, a"
            " Stanford University course on language models, takes the “greatest” pair. That is"
            " not about counts: it is the last in A to Z order. Compare the left tokens, and if"
            " they are equal, the right ones. Of `e`, `s` and `t`, the last is `t`. Both rules are"
            " correct BPE.",
        ),
        slides(map(outcome, RULES)),
    )


def _question() -> Question:
    run = _run("greatest")
    corpus = SmallCorpus(run, MERGES)

    return Question(
        "Break a tie",
        paragraphs(
            "After {merges} merges, both rules have built `est</w>`, and there is a new tie. First"
            " find the pairs with the highest count.",
            "Which pair does the “greatest pair” rule merge?",
            merges=MERGES,
        ),
        titled(f"The corpus after {MERGES} merges", corpus.picture()),
        corpus.options(REMARKS, run.pairs[MERGES]),
    )


def _both_rules(text: str) -> Child:
    runs = {
        name: train_bpe(text, MERGES, convention="sennrich", ties=rule)
        for rule, name in RULES.items()
    }
    return [encoded(name, run.tokenizer(), text) for name, run in runs.items()]


def _link(text: str) -> str:
    data = pack(Corpus(text))
    return examples.link("", data=data, convention="sennrich", step=MERGES, text=text)


def lesson() -> Lesson:
    own = OwnText(
        "Train on your own words",
        paragraphs(
            "This time your text is the corpus. BPE makes up to {merges} merges under each rule. Do"
            " the two results agree? Repeat a word, and see what changes.",
            merges=MERGES,
        ),
        "red fish blue fish",
        _both_rules,
        _link,
    )
    return Lesson(
        [_tie(), _rules(), _question(), own],
        "Ties are common, and different programs break them differently. If your merges differ"
        " from a book's, check the tie rule before you look for a mistake.",
    )
