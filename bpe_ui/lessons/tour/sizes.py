"""What a larger vocabulary saves, and what it costs."""

from collections.abc import Iterator

from bpe_core.algorithms.run import Training
from bpe_core.display.markup import Child
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.modelling import LONG, SHORT, Modelled
from bpe_ui.drawing import verdicts
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import Explanation, Option, OwnText, Parts, Question, Slide
from bpe_ui.lessons.tour.pictures import bars, titled
from bpe_ui.lessons.vocabulary_size import PROMPT, Study
from bpe_ui.player.sizes import writing
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS

TITLE = "How large a vocabulary?"
REMEMBER = """Each doubling of the vocabulary costs more and saves less. The size is a compromise.
    A model that sees several tokens back does about as well over a wide range of sizes.
    GPT-2, with a far larger corpus than ours, stopped at 50,257 tokens."""
SIZES = 500, 1_000, 2_000, 4_000
WRITING = 256, 512, 2_000  # about the sizes at which the model writes
WIDTH = 768  # numbers in an embedding of the smallest GPT-2
SENTENCE = "Our economy is growing stronger"


def parts() -> Parts:
    train, test = cached.held_out(examples.speeches().corpus)
    assert test is not None
    training = Training("bpe", train, examples.speeches().convention)
    tokenizers = {size: cached.sized(training, size) for size in SIZES}

    def shorter(size: int) -> Slide:
        length = len(tokenizers[size].encode(SENTENCE))
        caption = f"With a vocabulary of {size:,}, this is {length} tokens."
        return caption, segmented(tokenizers[size], SENTENCE)

    yield Explanation(
        "More merges, fewer tokens",
        """BPE can go on merging until every word of the corpus is one token. When should it
        stop? A larger vocabulary has longer tokens, so a text usually needs fewer of them.
        Fewer tokens mean less work for the model.""",
        [*map(shorter, SIZES)],
    )
    yield Explanation(
        "Every token has a cost",
        f"""For each token, the model stores an **embedding**: a list of numbers that it learns,
        to describe how the token is used. In the smallest GPT-2, each list has {WIDTH}
        numbers. So {SIZES[0]} tokens need {SIZES[0]} × {WIDTH} = {SIZES[0] * WIDTH:,} numbers.

        Twice the vocabulary needs twice as many. And the last tokens to be added are rare, so
        the model has few examples to learn them from.""",
        [*map(_cost, SIZES)],
        lists_captions=False,
    )
    lengths = RESULTS.remember(
        ("tour", training),
        lambda: {size: measure_corpus(each, test).tokens for size, each in tokenizers.items()},
    )
    yield _question(lengths)
    model = Study([training], test, {}).model
    assert model
    yield Explanation(
        "Does the model get better?",
        """An **n-gram model** is a small language model. It guesses the next token by counting
        what followed the last few tokens in the corpus. We score it in **bits per byte** of
        held-out text: the better it guesses, the fewer bits it needs.

        A model that sees one token back needs long tokens. One that sees four hardly cares.""",
        [_bits(model, SHORT), _bits(model, LONG)],
    )
    steps = [min(range(len(model.sizes)), key=lambda n: abs(model.sizes[n] - s)) for s in WRITING]

    def written(text: str) -> Iterator[Child]:
        for size, writer in ((model.sizes[step], model.writers[step]) for step in steps):
            picture = writing(cached.sized(training, size), writer, text, 0)
            yield titled(f"Vocabulary of {size:,}", picture)

    view = {"corpus": examples.SPEECHES, "convention": "gpt2", "tab": "better", "step": steps[-1]}
    yield OwnText(
        "Watch a model learn to write",
        """This model guesses each token from the one before it, and goes on from your text. With
        single letters it babbles. With longer tokens it sees further, and finds words.""",
        PROMPT,
        written,
        lambda text: examples.link("vocabulary", **view, text=text),
    )


def _cost(size: int) -> Slide:
    stored = {f"Vocabulary of {each:,}": each * WIDTH for each in SIZES}
    name = f"Vocabulary of {size:,}"
    caption = f"{name}: {size:,} × {WIDTH} = {size * WIDTH:,} numbers."
    return caption, titled("Numbers to store", bars(stored, "", name))


def _question(lengths: dict[int, int]) -> Question:
    small, doubled, before, after = lengths.values()
    first, share = small - doubled, (before - after) / before
    saving = f"{before:,} − {after:,} = {before - after:,}"
    half = f"""To save half, the text would have to fall to about {before // 2:,} tokens. It falls
        only to {after:,}."""
    quarter = (
        f"A quarter of {before:,} is about {before // 4:,}, but only {saving} tokens are saved."
    )
    less = f"""It saves {saving} tokens, or {share:.0%}, for twice as many embeddings. The frequent
        pairs were merged long ago."""
    return Question(
        "Is it worth doubling?",
        f"""A fair test uses **held-out text**, which was kept out of training. We held out a
        tenth of the speeches. Doubling the vocabulary from {SIZES[0]:,} to {SIZES[1]:,} saves
        {small:,} − {doubled:,} = {first:,} tokens. That is {first:,} ÷ {small:,} =
        {first / small:.0%} of the length.

        How much of the length is saved by doubling from {SIZES[2]:,} to {SIZES[3]:,}?""",
        titled(
            "The length of the held-out text, for each vocabulary size",
            bars({f"{size:,}": length for size, length in lengths.items()}, "tokens"),
        ),
        [
            Option("Half or more", share >= 1 / 2, half),
            Option("A quarter to a half", 1 / 4 <= share < 1 / 2, quarter),
            Option("Less than a quarter", share < 1 / 4, less),
        ],
    )


def _bits(model: Modelled, order: int) -> Slide:
    curve = model.bits_per_byte[order][0] or []
    shown = {f"{model.sizes[n]:,}": round(curve[n], 2) for n in (0, 7, 15, 23, 31)}
    picture = titled("Bits per byte, for each vocabulary size", bars(shown, ""))
    return verdicts.best_sizes(model.sizes, curve, order), picture
