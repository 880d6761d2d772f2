"""What a larger vocabulary saves, and what it costs."""

from bpe_core.algorithms.run import Training
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.display.markup import Child
from bpe_core.metrics.measures import measure_corpus
from bpe_core.metrics.modelling import LONG, SHORT, Modelled
from bpe_ui.drawing import verdicts
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Option,
    OwnText,
    Question,
    Slide,
    bars,
    paragraphs,
    render_sentence,
    slides,
    titled,
)
from bpe_ui.lessons.vocabulary_size import PROMPT, Study
from bpe_ui.player.sizes import writing
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS

SIZES = 500, 1_000, 2_000, 4_000
WRITING = 256, 512, 2_000  # about the sizes at which the model writes
WIDTH = 768  # numbers in an embedding of the smallest GPT-2
SENTENCE = "Our economy is growing stronger"
REASONS = {
    "Half or more": "To save half, the text would have to fall to about {half} tokens. It falls"
    " only to {after}.",
    "A quarter to a half": "A quarter of {before} is about {quarter}, but only {before} − {after} ="
    " {saved} tokens are saved.",
    "Less than a quarter": "It saves {before} − {after} = {saved} tokens, or {share}, for twice as"
    " many embeddings. The frequent pairs were merged long ago.",
}
Tokenizers = dict[int, WordTokenizer]  # by vocabulary size


def _shorter(tokenizers: Tokenizers) -> Explanation:
    return Explanation(
        "More merges, fewer tokens",
        paragraphs(
            "BPE can go on merging until every word of the corpus is one token. When should it"
            " stop? A larger vocabulary has longer tokens, so a text usually needs fewer of them."
            " Fewer tokens mean less work for the model."
        ),
        slides(
            Slide(
                f"With a vocabulary of {size:,}, this is {len(tokenizer.encode(SENTENCE))} tokens.",
                segmented(tokenizer, SENTENCE),
            )
            for size, tokenizer in tokenizers.items()
        ),
    )


def _cost() -> Explanation:
    stored = {f"Vocabulary of {size:,}": size * WIDTH for size in SIZES}

    def slide(name: str) -> Slide:
        caption = f"{name}: {stored[name] // WIDTH:,} × {WIDTH} = {stored[name]:,} numbers."
        return Slide(caption, titled("Numbers to store", bars(stored, "", name)))

    return Explanation(
        "Every token has a cost",
        paragraphs(
            "For each token, the model stores an **embedding**: a list of numbers that it learns,"
            " to describe how the token is used. In the smallest GPT-2, each list has {width}"
            " numbers. So {size} tokens need {size} × {width} = {total} numbers.",
            "Twice the vocabulary needs twice as many. And the last tokens to be added are rare, so"
            " the model has few examples to learn them from.",
            width=WIDTH,
            size=SIZES[0],
            total=SIZES[0] * WIDTH,
        ),
        slides(map(slide, stored), listed=False),
    )


def _question(lengths: dict[int, int]) -> Question:
    small, doubled, large, largest = SIZES
    first, last = lengths[small] - lengths[doubled], lengths[large] - lengths[largest]
    share = last / lengths[large]
    values = {
        "before": lengths[large],
        "after": lengths[largest],
        "saved": last,
        "half": lengths[large] // 2,
        "quarter": lengths[large] // 4,
    }
    are_right = share >= 1 / 2, 1 / 4 <= share < 1 / 2, share < 1 / 4  # in the order of REASONS
    return Question(
        "Is it worth doubling?",
        paragraphs(
            "A fair test uses **held-out text**, which was kept out of training. We held out a"
            " tenth of the speeches. Doubling the vocabulary from {small} to {doubled} saves"
            " {before} − {after} = {saved} tokens. That is {saved} ÷ {before} = {share} of the"
            " length.",
            "How much of the length is saved by doubling from {large} to {largest}?",
            small=small,
            doubled=doubled,
            before=lengths[small],
            after=lengths[doubled],
            saved=first,
            share=f"{first / lengths[small]:.0%}",
            large=large,
            largest=largest,
        ),
        titled(
            "The length of the held-out text, for each vocabulary size",
            bars({f"{size:,}": length for size, length in lengths.items()}, "tokens"),
        ),
        [
            Option(name, is_right, render_sentence(why, share=f"{share:.0%}", **values))
            for (name, why), is_right in zip(REASONS.items(), are_right, strict=True)
        ],
    )


def _better(model: Modelled) -> Explanation:
    def slide(order: int) -> Slide:
        curve = model.bits_per_byte[order][0] or []
        shown = {f"{model.sizes[n]:,}": round(curve[n], 2) for n in (0, 7, 15, 23, 31)}
        picture = titled("Bits per byte, for each vocabulary size", bars(shown, ""))
        return Slide(verdicts.best_sizes(model.sizes, curve, order), picture)

    return Explanation(
        "Does the model get better?",
        paragraphs(
            "An **n-gram model** is a small language model. It guesses the next token by counting"
            " what followed the last few tokens in the corpus. We score it in **bits per byte** of"
            " held-out text: the better it guesses, the fewer bits it needs.",
            "A model that sees one token back needs long tokens. One that sees four hardly cares.",
        ),
        slides(map(slide, (SHORT, LONG))),
    )


def lesson() -> Lesson:
    speeches = examples.speeches()
    train, test = cached.held_out(speeches.corpus)
    assert test is not None
    training = Training("bpe", train, speeches.convention)
    tokenizers = {size: cached.sized(training, size) for size in SIZES}
    lengths = RESULTS.remember(
        ("tour", training),
        lambda: {size: measure_corpus(each, test).tokens for size, each in tokenizers.items()},
    )
    study = Study([training], test, {})
    model = study.model
    assert model
    steps = [min(range(len(model.sizes)), key=lambda n: abs(model.sizes[n] - s)) for s in WRITING]

    def written(text: str) -> Child:
        return [
            titled(
                f"Vocabulary of {model.sizes[step]:,}",
                writing(cached.sized(training, model.sizes[step]), model.writers[step], text, 0),
            )
            for step in steps
        ]

    own = OwnText(
        "Watch a model learn to write",
        paragraphs(
            "This model guesses each token from the one before it, and goes on from your text. With"
            " single letters it babbles. With longer tokens it sees further, and finds words."
        ),
        PROMPT,
        written,
        lambda text: examples.link(
            "vocabulary",
            corpus=examples.SPEECHES,
            convention="gpt2",
            tab="better",
            step=steps[-1],
            text=text,
        ),
    )
    return Lesson(
        [_shorter(tokenizers), _cost(), _question(lengths), _better(model), own],
        "Each doubling of the vocabulary costs more and saves less. The size is a compromise."
        " A model that sees several tokens back does about as well over a wide range of sizes."
        " GPT-2, with a far larger corpus than ours, stopped at 50,257 tokens.",
    )
