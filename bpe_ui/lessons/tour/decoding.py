"""From tokens to ids, and back to text."""

from collections.abc import Sequence

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import Explanation, Option, OwnText, Parts, Question, tokens_of
from bpe_ui.lessons.tour.pictures import encoded, numbered, numbers, raw, titled, with_commas

TITLE = "Ids and decoding"
REMEMBER = """Encoding turns text into ids, and decoding turns ids into text. An id is only a place
    in one vocabulary, so a model must always use the tokenizer that it learned with."""
MERGES = 3
ENCODED, DECODED, LOST, ASKED = "bugs", "hugs", "mug", "puns"
OPTIONS = "buns", "pugs", "puns", "spun"


def parts() -> Parts:
    tokenizer = examples.after(examples.HUG_BPE, MERGES)
    chips, ids = Chips.of(tokenizer), tokenizer.encode(ENCODED)

    def looked_up(shown: Child, marked: Sequence[int] = ()) -> Child:
        every = numbered(chips, range(tokenizer.vocab_size), marked)
        return h("div.subject", shown), titled("The vocabulary, with each token's id", every)

    yield Explanation(
        "From text to numbers",
        f"""We have tokens, but the model needs numbers. A token's **id** is its place in the
        vocabulary, counted from 0. Here is the vocabulary of chapter 2, after {MERGES}
        merges. Each merge took the next free id.

        **Encoding** means cutting a text and looking up the ids. “{ENCODED}” is cut into
        {tokens_of(tokenizer, ENCODED)}, so it is encoded as {with_commas(ids)}.""",
        [
            (f"Start with “{ENCODED}”.", looked_up(raw(ENCODED))),
            ("Cut it by replaying the merges.", looked_up(chips.text(ids), ids)),
            (f"Look up each token: {with_commas(ids)}.", looked_up(numbers(ids), ids)),
        ],
    )
    ids, lost, asked = map(tokenizer.encode, (DECODED, LOST, ASKED))
    yield Explanation(
        "From numbers back to text",
        f"""A model also answers in ids. **Decoding** turns them back into text: look up each id,
        and join the tokens. It needs no merges.

        If decoding gives back exactly the text that was encoded, we have a **round trip**.
        That can fail. This alphabet has no “m”, so “{LOST}” is encoded as {with_commas(lost)} and
        comes back as “{tokenizer.decode(lost)}”.""",
        [
            (f"The model answers {with_commas(ids)}.", looked_up(numbers(ids))),
            (f"Look up each id: {tokens_of(tokenizer, DECODED)}", looked_up(chips.text(ids), ids)),
            (f"Join the tokens: “{tokenizer.decode(ids)}”.", looked_up(raw(tokenizer.decode(ids)))),
        ],
    )

    def option(word: str) -> Option:
        ids = tokenizer.encode(word)
        reason = f"“{word}” is {tokens_of(tokenizer, word)}, which has the ids {with_commas(ids)}"
        ending = "." if ids == asked else f", and not {with_commas(asked)}."
        return Option(word, ids == asked, reason + ending)

    yield Question(
        "Decode an answer",
        f"The model answers with the ids {with_commas(asked)}.\n\nWhat has it written?",
        looked_up(numbers(asked)),
        list(map(option, OPTIONS)),
    )
    yield OwnText(
        "Make a round trip",
        """This is the tokenizer from the speeches again. Change a small letter to a capital,
        and watch the ids. Nothing in the numbers says that “nation” and “Nation” are
        related. The model has to learn that.""",
        "the nation and the Nation",
        _round_trip,
        lambda text: examples.english_link(text, "decode"),
    )


def _round_trip(text: str) -> Child:
    english = examples.english()
    ids = english.encode(text)
    back = english.decode(ids)
    return [
        encoded("Cut", english, text),
        titled("Encoded", numbers(ids)),
        titled("Decoded" + ": exactly your text" * (back == text), raw(back)),
    ]
