"""Unigram: the most probable segmentation, and pruning. SentencePiece: spaces as characters."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Option,
    OwnText,
    Question,
    Slide,
    chip,
    encoded,
    label,
    paragraphs,
    pieces,
    slides,
    titled,
    why_unknown,
)
from bpe_ui.server import cached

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


def _multiplying() -> Explanation:
    best = max(_segmentations(WORKED), key=_probability)

    def slide(way: list[str]) -> Slide:
        highest = h("b", ", the highest") if way == best else None
        picture = h("div.subject", pieces(way)), _probabilities(WORKED)
        return Slide([map(chip, way), f" {_product(way)}", highest], picture)

    return Explanation(
        "A word has many cuts",
        paragraphs(
            "Which cut is the best? **Unigram** gives each token a **probability**: how common it"
            " is. If 20 of every 100 tokens are `un`, its probability is 0.20. To judge a cut,"
            " multiply the probabilities of its tokens. The highest product wins.",
            "For “{word}”, {best} wins with {product}. It even beats the single token {whole}.",
            word=WORKED,
            best=map(chip, best),
            product=_product(best),
            whole=chip(WORKED),
        ),
        slides(map(slide, _segmentations(WORKED))),
    )


def _question() -> Question:
    best = max(_segmentations(ASKED), key=_probability)

    def option(way: list[str], remark: str) -> Option:
        reason = joined(map(chip, way), f" has {_product(way)}. {remark}")
        return Option(label(*way), way == best, reason)

    return Question(
        "Find the best cut",
        paragraphs(
            "Multiply the probabilities for each cut.",
            "Which cut of “{word}” is the most probable?",
            word=ASKED,
        ),
        _probabilities(ASKED),
        [option(way.split(), remark) for way, remark in REMARKS.items()],
    )


def _pruning() -> Explanation:
    training = Training("unigram", examples.HUG.corpus, examples.HUG.convention)
    run = cached.run_as(UnigramRun, training.with_options(seeds=samples.SAMPLES["hug"].seeds))
    chips, words = Chips(run.tokens), " ".join(run.words)
    every = [id for id, token in enumerate(run.tokens) if token.kind == "text"]

    def after(step: int) -> Slide:
        kept = set(every).intersection(run.rounds[step].ids.tolist())
        tokenizer = run.tokenizer(step)
        caption: Child = f"Start with {len(kept)} tokens."
        if step:
            (gone,) = set(run.rounds[step - 1].ids.tolist()) - set(run.rounds[step].ids.tolist())
            before = run.tokenizer(step - 1)
            is_used = before.ids[run.tokens[gone]] in before.encode(words)
            why = "no other would be missed less" if is_used else "no best cut uses it"
            caption = "Prune ", chips.chip(gone), f": {why}. That leaves {len(kept)} tokens."
        drawn = (chips.chip(id, "gone" * (id not in kept)) for id in every)
        return Slide(
            caption,
            [
                titled("The vocabulary", h("div.chips", drawn)),
                titled("The best cuts of chapter 2's words", segmented(tokenizer, words)),
            ],
        )

    return Explanation(
        "Start large, and remove tokens",
        paragraphs(
            "BPE builds its vocabulary up. Unigram works down. It starts with far too many tokens,"
            " and guesses their probabilities by counting. Then it tries taking each token away. A"
            " word that used that token must take its second-best cut, which has a lower product.",
            "It removes the tokens that the words need least. This is called"
            " **pruning**. It repeats until the vocabulary is small enough. Single characters"
            " always stay.",
        ),
        slides(map(after, range(run.last_step + 1)), listed=False),
    )


def _sentencepiece(tokenizer: WordTokenizer) -> Explanation:
    chips, ids = Chips.of(tokenizer), tokenizer.encode(SENTENCE)
    marked = f" {SENTENCE}".replace(" ", "▁")
    return Explanation(
        "SentencePiece keeps the spaces",
        paragraphs(
            "**SentencePiece** is not another method. It is a program that can run Unigram or BPE."
            " It writes each space as the character **`▁`**, and adds one at the start. So the"
            " first word looks like any other, and decoding can put the spaces back. Usually,"
            " repeated spaces become one."
        ),
        slides(
            [
                Slide(f"Mark the spaces: {marked}", h("p.raw", marked)),
                Slide(["Take the best cut: ", map(chips.chip, ids)], chips.text(ids)),
                Slide(
                    "To decode, join the tokens and restore the spaces.",
                    h("p.raw", tokenizer.decode(ids)),
                ),
            ]
        ),
    )


def lesson() -> Lesson:
    training = Training("unigram", examples.speeches().corpus, CONVENTIONS["sentencepiece"])
    tokenizer = cached.sized(training, SIZE)

    def both(text: str) -> Child:
        bpe = cached.sized(replace(training, algorithm="bpe"), SIZE)
        return [
            encoded(f"Unigram, vocabulary of {SIZE:,}", tokenizer, text),
            why_unknown(tokenizer, text),
            encoded(f"BPE, vocabulary of {SIZE:,}", bpe, text),
        ]

    own = OwnText(
        "Compare Unigram with BPE",
        paragraphs(
            "Both learned from the speeches, with SentencePiece's ▁. Type some long words, and see"
            " where they disagree."
        ),
        "Unhelpful astronauts rebuilt the nation",
        both,
        lambda text: examples.link(
            "tokenize",
            corpus=examples.SPEECHES,
            algorithm="unigram",
            convention="sentencepiece",
            vocab=SIZE,
            text=text,
        ),
    )
    return Lesson(
        [_multiplying(), _question(), _pruning(), _sentencepiece(tokenizer), own],
        "Unigram prunes a large vocabulary, and takes the cut with the highest product.",
    )
