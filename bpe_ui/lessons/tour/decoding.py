"""From tokens to ids, and back to text."""

from collections.abc import Sequence

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Option,
    OwnText,
    Question,
    Slide,
    encoded,
    numbered,
    numbers,
    paragraphs,
    slides,
    titled,
    tokens_of,
    with_commas,
)

MERGES = 3
ENCODED, DECODED, LOST, ASKED = "bugs", "hugs", "mug", "puns"
OPTIONS = "buns", "pugs", "puns", "spun"


def _beside_vocabulary(tokenizer: BPETokenizer, shown: Child, marked: Sequence[int] = ()) -> Child:
    every = numbered(Chips.of(tokenizer), range(tokenizer.vocab_size), marked)
    return [h("div.subject", shown), titled("The vocabulary, with each token's id", every)]


def _sequence(tokenizer: BPETokenizer, *steps: tuple[Child, Child, Sequence[int]]) -> Child:
    return slides(
        Slide(caption, _beside_vocabulary(tokenizer, shown, marked))
        for caption, shown, marked in steps
    )


def _encoding(tokenizer: BPETokenizer) -> Explanation:
    chips, ids = Chips.of(tokenizer), tokenizer.encode(ENCODED)
    return Explanation(
        "From text to numbers",
        paragraphs(
            "We have tokens, but the model needs numbers. A token's **id** is its place in the"
            " vocabulary, counted from 0. Here is the vocabulary of chapter 2, after {merges}"
            " merges. Each merge took the next free id.",
            "**Encoding** means cutting a text and looking up the ids. “{word}” is cut into"
            " {tokens}, so it is encoded as {ids}.",
            merges=MERGES,
            word=ENCODED,
            tokens=tokens_of(tokenizer, ENCODED),
            ids=with_commas(ids),
        ),
        _sequence(
            tokenizer,
            (f"Start with “{ENCODED}”.", h("p.raw", ENCODED), []),
            ("Cut it by replaying the merges.", chips.text(ids), ids),
            (f"Look up each token: {with_commas(ids)}.", numbers(ids), ids),
        ),
    )


def _decoding(tokenizer: BPETokenizer) -> Explanation:
    chips, ids, lost = Chips.of(tokenizer), tokenizer.encode(DECODED), tokenizer.encode(LOST)
    return Explanation(
        "From numbers back to text",
        paragraphs(
            "A model also answers in ids. **Decoding** turns them back into text: look up each id,"
            " and join the tokens. It needs no merges.",
            "If decoding gives back exactly the text that was encoded, we have a **round trip**."
            " That can fail. This alphabet has no “m”, so “{lost}” is encoded as {ids} and comes"
            " back as “{back}”.",
            lost=LOST,
            ids=with_commas(lost),
            back=tokenizer.decode(lost),
        ),
        _sequence(
            tokenizer,
            (f"The model answers {with_commas(ids)}.", numbers(ids), []),
            (["Look up each id: ", tokens_of(tokenizer, DECODED)], chips.text(ids), ids),
            (f"Join the tokens: “{tokenizer.decode(ids)}”.", h("p.raw", tokenizer.decode(ids)), []),
        ),
    )


def _question(tokenizer: BPETokenizer) -> Question:
    asked = tokenizer.encode(ASKED)

    def option(word: str) -> Option:
        ids = tokenizer.encode(word)
        ending = "." if ids == asked else f", and not {with_commas(asked)}."
        has_ids = f", which has the ids {with_commas(ids)}{ending}"
        reason = joined(f"“{word}” is ", tokens_of(tokenizer, word), has_ids)
        return Option(word, ids == asked, reason)

    return Question(
        "Decode an answer",
        paragraphs(
            "The model answers with the ids {ids}.", "What has it written?", ids=with_commas(asked)
        ),
        _beside_vocabulary(tokenizer, numbers(asked)),
        list(map(option, OPTIONS)),
    )


def _round_trip(text: str) -> Child:
    english = examples.english()
    ids = english.encode(text)
    back = english.decode(ids)
    return [
        encoded("Cut", english, text),
        titled("Encoded", numbers(ids)),
        titled("Decoded" + ": exactly your text" * (back == text), h("p.raw", back)),
    ]


def lesson() -> Lesson:
    tokenizer = examples.after(examples.HUG_BPE, MERGES)
    own = OwnText(
        "Make a round trip",
        paragraphs(
            "This is the tokenizer from the speeches again. Change a small letter to a capital,"
            " and watch the ids. Nothing in the numbers says that “nation” and “Nation” are"
            " related. The model has to learn that."
        ),
        "the nation and the Nation",
        _round_trip,
        lambda text: examples.english_link(text, "decode"),
    )
    return Lesson(
        [_encoding(tokenizer), _decoding(tokenizer), _question(tokenizer), own],
        "Encoding turns text into ids, and decoding turns ids into text. An id is only a place"
        " in one vocabulary, so a model must always use the tokenizer that it learned with.",
    )
