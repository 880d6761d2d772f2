"""The tour's live pictures. Each asks for a prediction and works out the answer by running."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bpe_core.analysis.measures import measure
from bpe_core.base.run import Training
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.bpe.trainer import BPERun
from bpe_core.merging.steps import Step
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.unigram.trainer import UnigramRun
from bpe_core.wordpiece.trainer import WordPieceRun
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.compute.shared import RESULTS
from bpe_ui.elements import tables
from bpe_ui.elements.messages import draw
from bpe_ui.panels import explain
from bpe_ui.player import mount
from bpe_ui.player.reels.merges import MergeReel
from bpe_ui.render import charts, inspector
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import Child, h, plural, table
from bpe_ui.render.workings import replay_table
from bpe_ui.session import params
from bpe_ui.session.bound import widgets

PAPER = Training("bpe", samples.load("sennrich"), CONVENTIONS["sennrich"])
HUG = Training("wordpiece", samples.load("hug"), CONVENTIONS["plain"])


@dataclass(frozen=True)
class Lesson:
    given: Child
    question: str
    options: list[str]
    answer: str
    because: str
    picture: Callable[[], object]


def speeches() -> Training:
    return Training("bpe", samples.load("speeches-100k"), CONVENTIONS["gpt2"], 2_000)


def english() -> WordTokenizer:
    return cached.sized(speeches(), cached.run(speeches()).sizes[-1])


def _corpus(training: Training, step: int = 0) -> Child:
    run = cached.run(training)
    tokenizer = run.tokenizer(step)
    return table(
        [],
        (
            [f"{n} ×", Chips.of(tokenizer).text(tokenizer.cut(word))]
            for word, n in run.words.items()
        ),
        "given",
    )


def _large(text: str) -> Child:
    return h("p.large", text)


def _typed(default: str) -> str:
    return widgets.line("Now try your own", params.WORD, default, live=True, max_chars=120)


def words_or_characters() -> Lesson:
    sentence, corpus = "Unhelpful astronauts rebuilt the nation", speeches().corpus
    known = cached.known_words(corpus)
    missing = [word for word in sentence.split() if word not in known]

    def picture() -> None:
        text = _typed(sentence)
        ids = english().encode(text)
        draw(
            inspector.extremes(text, known, len(ids)),
            h("p.aside.spaced", h("b", f"As subwords: {len(ids)}"), ", and none unknown"),
            segmented(english(), text),
        )

    return Lesson(
        _large(sentence),
        f"100 kB of speeches hold {len(known):,} different words. How many of these five are not"
        " among them?",
        [str(n) for n in range(6)],
        str(len(missing)),
        f"The speeches never say {', '.join(missing)}. A vocabulary of words would lose them;"
        " subwords spell them from parts.",
        picture,
    )


def counting() -> Lesson:
    training = replace(PAPER, corpus=HUG.corpus, convention=HUG.convention)
    run = cached.run_as(BPERun, training)
    chips, first = Chips(run.tokens), Step(run, 0)
    return Lesson(
        _corpus(training),
        "Which pair of neighbours occurs most often? Count each word as many times as it occurs.",
        sorted(chips.pair_label(pair) for pair in first.top(4)),
        chips.pair_label(run.pairs[0]),
        f"It occurs {run.counts[0]} times, so it becomes the first new token. Press → to merge it,"
        " and again to go on.",
        lambda: mount.play(MergeReel(run, training, with_curves=False), "hugs"),
    )


def ties() -> Lesson:
    paper = cached.run_as(BPERun, PAPER)
    tied = [*map(Chips(paper.tokens).pair_label, Step(paper, 0).tied())]

    def picture() -> None:
        rules = {
            "first": "Seen first (the paper)",
            "greatest": "Greatest (CS336)",
            "smallest": "Smallest",
        }
        rows = []
        for rule, label in rules.items():
            run = cached.run_as(
                BPERun, replace(PAPER, convention=replace(PAPER.convention, ties=rule))
            )
            chips = Chips(run.tokens, run.pipeline)
            rows.append(
                [
                    label,
                    h(
                        "div.chips",
                        map(chips.chip, range(run.alphabet_size, run.alphabet_size + 8)),
                    ),
                ]
            )
        draw(table(["A tie goes to", "The first eight new tokens"], rows))

    return Lesson(
        _corpus(PAPER),
        "e + s occurs as often as any pair does. How many pairs share that top count, e + s"
        " included?",
        ["1", "2", "3", "4"],
        str(len(tied)),
        f"They are {', '.join(tied)}, and each would be a correct merge. If your answer differs"
        " from a book's, look at the tie rule first.",
        picture,
    )


def replaying() -> Lesson:
    run = cached.run_as(BPERun, PAPER)
    tokenizer, chips = run.tokenizer(10), Chips(run.tokens, run.pipeline)
    assert isinstance(tokenizer, BPETokenizer)
    answer = " · ".join(tokenizer.tokenize("lowest"))
    return Lesson(
        h(
            "div.chips",
            (
                h("span.option", f"{rank}. ", chips.pair(pair))
                for rank, pair in enumerate(tokenizer.pairs, 1)
            ),
        ),
        "The corpus never had “lowest”. How do these ten merges cut it?",
        sorted({answer, "lowest</w>", "lo · west</w>", "low · e · s · t · </w>"}),
        answer,
        "Nothing is counted any more. The merges are applied in their order, wherever they fit.",
        lambda: draw(replay_table(tokenizer, w) for w in _typed("lowest").split()[:1]),
    )


def ids() -> Lesson:
    tokenizer, text = english(), "the nation"
    return Lesson(
        _large("“the nation” and “The Nation”"),
        "Do the two get the same ids?",
        ["Yes", "No"],
        "Yes" if tokenizer.encode(text) == tokenizer.encode(text.title()) else "No",
        f"They are {tokenizer.encode(text)} and {tokenizer.encode(text.title())}. Nothing in the"
        " numbers says that they are related: a model has to learn that.",
        lambda: draw(
            inspector.linked(
                tokenizer,
                Chips.of(tokenizer),
                tokenizer.encode(_typed("The Nation")),
                None,
            )
        ),
    )


def by_bytes() -> Lesson:
    count = len(english().encode("🦊"))

    def picture() -> None:
        text = _typed("a 🦊 in a café")
        letters = cached.run(
            replace(speeches(), convention=CONVENTIONS["sentencepiece"])
        ).tokenizer()
        draw(
            table(
                [],
                [
                    ["From characters", segmented(letters, text)],
                    ["From bytes", segmented(english(), text)],
                ],
            )
        )

    return Lesson(
        _large("🦊"),
        "A byte-level tokenizer was trained on speeches with no emoji. How many tokens is this"
        " fox?",
        ["1", "2", "4", "It is unknown"],
        str(count),
        f"The fox is {len('🦊'.encode())} bytes in UTF-8. No merge joins them, but all are in the"
        " alphabet, so nothing is lost.",
        picture,
    )


def spaces() -> Lesson:
    tokenizer = english()
    alone, spaced = tokenizer.encode("people"), tokenizer.encode(" people")
    return Lesson(
        _large("“people” at the very start of a text, and “ people” after a space"),
        "Which takes more tokens?",
        ["At the start", "After a space", "The same"],
        (
            "The same"
            if len(alone) == len(spaced)
            else "At the start"
            if len(alone) > len(spaced)
            else "After a space"
        ),
        f"It takes {len(alone)} at the start and {len(spaced)} after a space. Nearly every word in"
        " the corpus follows a space, so that is the form that was learned.",
        lambda: draw(h("div.large", segmented(tokenizer, _typed("people and people  and PEOPLE")))),
    )


def vocabulary_size() -> Lesson:
    train, test = cached.held_out(speeches().corpus)
    training = Training("bpe", train, CONVENTIONS["gpt2"])
    run, sizes = cached.run(training), [300, 500, 1_000, 2_000, 4_000]
    lengths = RESULTS.remember(
        ("tour", training),
        lambda: {size: measure(run.sized(size), test or train).tokens for size in sizes},
    )
    saving = 1 - lengths[4_000] / lengths[2_000]
    floors = {"Half or more": 0.5, "A quarter to a half": 0.25, "Less than a quarter": -1}
    chart = charts.bars(
        [f"{size:,}" for size in sizes],
        {"Tokens": list(lengths.values())},
        "Tokens in the held-out text",
        ",",
    )
    return Lesson(
        _large(f"With a vocabulary of 2,000, a held-out text is {lengths[2_000]:,} tokens long."),
        "Double the vocabulary to 4,000. How much of that length is saved?",
        list(floors),
        next(option for option, floor in floors.items() if saving >= floor),
        f"It saves {saving:.0%}, and doubles the embedding table. The frequent pairs were merged"
        " long ago.",
        lambda: tables.chart(
            chart.update_xaxes(title_text="Vocabulary size"), "Length against vocabulary size"
        ),
    )


def wordpiece() -> Lesson:
    run = cached.run_as(WordPieceRun, HUG)
    chips, first = Chips(run.tokens), Step(run, 0)
    return Lesson(
        _corpus(HUG),
        "Which pair has the highest score?",
        sorted(chips.pair_label(pair) for pair in first.top(4)),
        chips.pair_label(run.pairs[0]),
        f"It occurs only {plural(run.counts[0], 'time')}, but its second part never occurs without"
        " its first.",
        lambda: mount.play(MergeReel(run, HUG, with_curves=False), "hugs"),
    )


def unigram() -> Lesson:
    run = cached.run_as(
        UnigramRun,
        replace(HUG, algorithm="unigram").with_options(
            em="none", seeds=samples.SAMPLES["hug"].seeds
        ),
    )
    tokenizer = run.sized(run.size_at(0), rounded=False)
    counts = {
        token: int(n)
        for token, n in zip(run.tokens, run.seed_counts, strict=True)
        if n and token.content in b"unhug"
    }
    cuts = [
        " · ".join(tokenizer.spell(edge.id) for edge in path)
        for _, path in tokenizer.n_best("unhug", 4)
    ]
    return Lesson(
        h(
            "div.chips",
            (
                h("span.option", Chips([]).chip(token), f" {n}/{run.seed_counts.sum():.0f}")
                for token, n in counts.items()
            ),
        ),
        "With these probabilities, which cut of “unhug” is the most probable?",
        sorted(cuts),
        cuts[0],
        "Each further piece multiplies in a number far below 1, so few and common pieces win.",
        lambda: explain.why(tokenizer, "unhug"),
    )


def language_models() -> Lesson:
    tokenizer, word = english(), " government"
    count = len(tokenizer.encode(word))

    def picture() -> None:
        found = tokenizer.encode(" " + _typed("government in 1962 cost 48291"))
        draw(
            table(
                [],
                [
                    ["You see", Chips.of(tokenizer).text(found)],
                    ["The model sees", h("span.raw.large", " ".join(map(str, found)))],
                ],
            )
        )

    return Lesson(
        _large("“How many n's are there in government?”"),
        f"“government” has {len(word.strip())} letters. How many numbers does the model receive"
        " for it?",
        sorted({"1", "3", "10", str(count)}, key=int),
        str(count),
        "The letters are not in the input. A model can count them only if it has learned how that"
        " token is spelled.",
        picture,
    )
