"""Unigram: the most probable cut, and pruning. SentencePiece: the space as a character."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from bpe_core.base.run import Training
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.learn import examples
from bpe_ui.learn.lesson import Explanation, Lesson, Option, OwnText, Question
from bpe_ui.learn.pictures import Slide, cut, pieces, slides, titled, why_unknown
from bpe_ui.learn.prose import chip, label, paragraphs, say
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import Child, h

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
    return factors + f" = {_probability(tokens).normalize():f}" * (len(tokens) > 1)


def _cuts(word: str) -> Iterator[list[str]]:
    if not word:
        yield []
    for end in range(len(word), 0, -1):
        if word[:end] in PERCENT:
            yield from ([word[:end], *rest] for rest in _cuts(word[end:]))


def _probabilities(word: str) -> Child:
    shown = (
        h("span.with-id", chip(token), h("small", _product([token])))
        for token in PERCENT
        if token in word
    )
    return titled("Some tokens, with made-up probabilities", h("div.chips", shown))


def _multiplying() -> Explanation:
    best = max(_cuts(WORKED), key=_probability)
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
        slides(
            Slide(
                [
                    map(chip, way),
                    f" {_product(way)}",
                    h("b", ", the highest") if way == best else None,
                ],
                [h("div.subject", pieces(way)), _probabilities(WORKED)],
            )
            for way in _cuts(WORKED)
        ),
    )


def _question() -> Question:
    best = max(_cuts(ASKED), key=_probability)

    def option(way: list[str], remark: str) -> Option:
        reason = say("{way} has {product}. " + remark, way=map(chip, way), product=_product(way))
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
        if step:
            (gone,) = set(run.rounds[step - 1].ids.tolist()) - set(run.rounds[step].ids.tolist())
            before = run.tokenizer(step - 1)
            is_used = before.ids[run.tokens[gone]] in before.encode(words)
            caption = say(
                "Prune {gone}: {why}. That leaves {n} tokens.",
                gone=chips.chip(gone),
                why="no other would be missed less" if is_used else "no best cut uses it",
                n=len(kept),
            )
        else:
            caption = say("Start with {n} tokens.", n=len(kept))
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
                Slide(say("Take the best cut: {cut}", cut=map(chips.chip, ids)), chips.text(ids)),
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
    own = OwnText(
        "Compare Unigram with BPE",
        paragraphs(
            "Both learned from the speeches, with SentencePiece's ▁. Type some long words, and see"
            " where they disagree."
        ),
        "Unhelpful astronauts rebuilt the nation",
        lambda text: [
            cut(f"Unigram, vocabulary of {SIZE:,}", tokenizer, text),
            why_unknown(tokenizer, text),
            cut(
                f"BPE, vocabulary of {SIZE:,}",
                cached.sized(replace(training, algorithm="bpe"), SIZE),
                text,
            ),
        ],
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
        say("Unigram prunes a large vocabulary, and takes the cut with the highest product."),
    )
