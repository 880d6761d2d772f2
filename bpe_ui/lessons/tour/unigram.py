"""Unigram: the most probable segmentation, and pruning. SentencePiece: spaces as characters."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from bpe_core.algorithms.run import Training
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    OwnText,
    Parts,
    Question,
    Slide,
    chip,
    label,
    ways_to_cut,
)
from bpe_ui.lessons.tour.pictures import encoded, pieces, raw, titled, why_unknown
from bpe_ui.server import cached

TITLE = "Unigram and SentencePiece"
REMEMBER = "Unigram prunes a large vocabulary, and takes the cut with the highest product."
# Made up, so that the products are easy and the fewest tokens do not always win.
PERCENT = {"n": 10, "r": 10, "s": 10, "u": 5, "ns": 3, "ru": 2, "su": 4, "un": 20}
PERCENT |= {"run": 1, "sun": 1, "uns": 4}
WORKED, ASKED = "sun", "runs"
REMARKS = {
    "run s": (
        "It starts with the longest token, as WordPiece would. But Unigram compares whole cuts."
    ),
    "ru ns": "It has only two tokens, but both are rare.",
    "r un s": "All three tokens are common, but each extra token makes the product smaller.",
    "r uns": "No other cut has a higher product.",
}
SENTENCE = "We rebuilt the schools"
SIZE = 2_000  # of the vocabulary that is learned from the speeches


def parts() -> Parts:
    best = max(_segmentations(WORKED), key=_probability)

    def multiplied(way: list[str]) -> Slide:
        caption = *map(chip, way), f" {_product(way)}", h("b", ", the highest") * (way == best)
        return caption, [h("div.subject", pieces(way)), _probabilities(WORKED)]

    yield Explanation(
        "A word has many cuts",
        f"""Which cut is the best? **Unigram** gives each token a **probability**: how common it
        is. If 20 of every 100 tokens are `un`, its probability is 0.20. To judge a cut,
        multiply the probabilities of its tokens. The highest product wins.

        For “{WORKED}”, {label(*best)} wins with {_product(best)}. It even beats the single token
        `{WORKED}`.""",
        [*map(multiplied, _segmentations(WORKED))],
    )
    reasons = {
        way: f"{label(*way.split())} has {_product(way.split())}. {remark}"
        for way, remark in REMARKS.items()
    }
    yield Question(
        "Find the best cut",
        f"""Multiply the probabilities for each cut.

        Which cut of “{ASKED}” is the most probable?""",
        _probabilities(ASKED),
        ways_to_cut(reasons, max(_segmentations(ASKED), key=_probability)),
    )
    yield Explanation(
        "Start large, and remove tokens",
        """BPE builds its vocabulary up. Unigram works down. It starts with far too many tokens,
        and guesses their probabilities by counting. Then it tries taking each token away. A
        word that used that token must take its second-best cut, which has a lower product.

        It removes the tokens that the words need least. This is called **pruning**. It repeats
        until the vocabulary is small enough. Single characters always stay.""",
        [*_pruning()],
        lists_captions=False,
    )
    training = Training("unigram", examples.speeches().corpus, CONVENTIONS["sentencepiece"])
    tokenizer = cached.sized(training, SIZE)
    chips, ids = Chips.of(tokenizer), tokenizer.encode(SENTENCE)
    spaced = f" {SENTENCE}".replace(" ", "▁")
    yield Explanation(
        "SentencePiece keeps the spaces",
        """**SentencePiece** is not another method. It is a program that can run Unigram or BPE.
        It writes each space as the character **`▁`**, and adds one at the start. So the
        first word looks like any other, and decoding can put the spaces back. Usually,
        repeated spaces become one.""",
        [
            (f"Mark the spaces: {spaced}", raw(spaced)),
            (["Take the best cut: ", *map(chips.chip, ids)], chips.text(ids)),
            ("To decode, join the tokens and restore the spaces.", raw(tokenizer.decode(ids))),
        ],
    )

    def both(text: str) -> Child:
        bpe = cached.sized(replace(training, algorithm="bpe"), SIZE)
        return [
            encoded(f"Unigram, vocabulary of {SIZE:,}", tokenizer, text),
            why_unknown(tokenizer, text),
            encoded(f"BPE, vocabulary of {SIZE:,}", bpe, text),
        ]

    view = {"corpus": examples.SPEECHES, "algorithm": "unigram", "convention": "sentencepiece"}
    yield OwnText(
        "Compare Unigram with BPE",
        """Both learned from the speeches, with SentencePiece's ▁. Type some long words, and see
        where they disagree.""",
        "Unhelpful astronauts rebuilt the nation",
        both,
        lambda text: examples.link("tokenize", **view, vocab=SIZE, text=text),
    )


def _probability(tokens: Sequence[str]) -> Decimal:
    return math.prod((Decimal(PERCENT[token]) / 100 for token in tokens), start=Decimal(1))


def _product(tokens: Sequence[str]) -> str:
    factors = " × ".join(f"{_probability([token]):.2f}" for token in tokens)
    return f"{factors} = {_probability(tokens).normalize():f}" if len(tokens) > 1 else factors


def _segmentations(word: str) -> Iterator[list[str]]:
    if not word:
        yield []
    for end in range(len(word), 0, -1):
        if word[:end] in PERCENT:
            yield from ([word[:end], *rest] for rest in _segmentations(word[end:]))


def _probabilities(word: str) -> Child:
    shown = (
        h("span.with-id", chip(token), h("small", _product([token])))
        for token in PERCENT
        if token in word
    )
    return titled("Some tokens, with made-up probabilities", h("div.chips", shown))


def _pruning() -> Iterator[Slide]:
    training = Training("unigram", examples.HUG.corpus, examples.HUG.convention)
    run = cached.run_as(UnigramRun, training.with_options(seeds=samples.SAMPLES["hug"].seeds))
    chips, words = Chips(run.tokens), " ".join(run.words)
    every = [id for id, token in enumerate(run.tokens) if token.kind == "text"]
    for step, now in enumerate(run.rounds):
        kept = set(every).intersection(now.ids.tolist())
        caption = f"Start with {len(kept)} tokens."
        if step:
            gone, before = int(run.rounds[step - 1].ids[-1]), run.tokenizer(step - 1)
            is_used = before.ids[run.tokens[gone]] in before.encode(words)
            why = "no other would be missed less" if is_used else "no best cut uses it"
            caption = f"Prune `{chips.label(gone)}`: {why}. That leaves {len(kept)} tokens."
        vocabulary = h("div.chips", (chips.chip(id, "gone" * (id not in kept)) for id in every))
        cuts = titled("The best cuts of chapter 2's words", segmented(run.tokenizer(step), words))
        yield caption, [titled("The vocabulary", vocabulary), cuts]
