"""What happens when several pairs share the highest count."""

from dataclasses import replace

from bpe_core import train_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.steps import Step
from bpe_core.display.links import pack
from bpe_core.display.markup import Child, listed_text
from bpe_core.text.corpus import Corpus
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.examples import PAPER
from bpe_ui.lessons.tour.parts import Explanation, OwnText, Parts, Question, Slide, label
from bpe_ui.lessons.tour.pictures import encoded, titled
from bpe_ui.lessons.tour.small_corpus import SmallCorpus
from bpe_ui.server import cached

TITLE = "Ties"
REMEMBER = """Ties are common, and different programs break them differently. If your merges differ
    from a book's, check the tie rule before you look for a mistake."""
RULES = {"first": "First seen", "greatest": "Greatest pair"}
MERGES = 3  # made before the question, and on the reader's text
REMARKS = {
    "l o": "It ties for the highest count, but “l” comes before “o”. It wins under “first seen”.",
    "n e": "That is not the highest count, so this pair is not in the tie.",
    "o w": "It ties with `l` + `o`, and “o” comes later from A to Z than “l”.",
    "w est</w>": "“w” comes late from A to Z, but the rule only chooses among the pairs"
    " with the highest count.",
}


def parts() -> Parts:
    first, greatest = map(_run, RULES)
    corpus, tied = SmallCorpus(first, 0), Step(first, 0).tied()
    named = listed_text([label(corpus.chips.pair_label(pair)) for pair in tied])
    yield Explanation(
        "Several pairs can be the most frequent",
        f"""These words come from **the 2016 paper** by Sennrich, Haddow and Birch, which first
        used BPE to cut words for translation. It puts an extra token, **`</w>`**, at the end
        of each word. So the “est” that ends “widest” can differ from the “est” in “estate”.

        Count the pairs, and you meet a problem. {named} all occur {first.counts[0]} times. This
        is a **tie**.""",
        [*map(corpus.counting, tied)],
    )
    yield Explanation(
        "A rule picks the winner",
        """BPE does not say which pair wins, so each program has its own **tie rule**.

        The paper's code takes the pair that is seen first, reading from the top. **CS336**, a
        Stanford University course on language models, takes the “greatest” pair. That is
        not about counts: it is the last in A to Z order. Compare the left tokens, and if
        they are equal, the right ones. Of `e`, `s` and `t`, the last is `t`. Both rules are
        correct BPE.""",
        [*map(_outcome, RULES)],
    )
    corpus = SmallCorpus(greatest, MERGES)
    yield Question(
        "Break a tie",
        f"""After {MERGES} merges, both rules have built `est</w>`, and there is a new tie. First
        find the pairs with the highest count.

        Which pair does the “greatest pair” rule merge?""",
        titled(f"The corpus after {MERGES} merges", corpus.picture()),
        corpus.options(REMARKS, greatest.pairs[MERGES]),
    )
    yield OwnText(
        "Train on your own words",
        f"""This time your text is the corpus. BPE makes up to {MERGES} merges under each rule. Do
        the two results agree? Repeat a word, and see what changes.""",
        "red fish blue fish",
        _both_rules,
        _link,
    )


def _run(rule: str) -> BPERun:
    return cached.run_as(BPERun, replace(PAPER, convention=replace(PAPER.convention, ties=rule)))


def _outcome(rule: str) -> Slide:
    run = _run(rule)
    corpus = SmallCorpus(run, 1)
    caption = f"“{RULES[rule]}” merges `{corpus.chips.pair_label(run.pairs[0])}`."
    return caption, corpus.picture(new=run.alphabet_size)


def _both_rules(text: str) -> Child:
    runs = {
        name: train_bpe(text, MERGES, convention="sennrich", ties=rule)
        for rule, name in RULES.items()
    }
    return [encoded(name, run.tokenizer(), text) for name, run in runs.items()]


def _link(text: str) -> str:
    data = pack(Corpus(text))
    return examples.link("", data=data, convention="sennrich", step=MERGES, text=text)
