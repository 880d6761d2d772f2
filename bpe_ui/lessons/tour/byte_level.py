"""Why BPE starts from bytes, and how it got its name."""

from dataclasses import replace

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural, table
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.token import Token
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Option,
    OwnText,
    Question,
    Slide,
    encoded,
    merge_list,
    paragraphs,
    render_sentence,
    slides,
    titled,
    tokens_of,
    why_unknown,
)

FOX = "🦊"
CHARACTERS = "a", "é", "海", FOX
WORKED, ASKED = "hugé", f"bun{FOX}"
MERGES = 3
SMALL = replace(examples.HUG_BPE, convention=CONVENTIONS["gpt2"])


def _stored(character: str) -> Slide:
    data = character.encode()
    rows = [["Byte values", *map(str, data)], ["In hex", *(f"{byte:02X}" for byte in data)]]
    return Slide(
        f"“{character}” is {plural(len(data), 'byte')}: {data.hex(' ').upper()} in hex.",
        [h("p.huge", character), table([], rows, "given")],
    )


def _storage() -> Explanation:
    return Explanation(
        "There are too many characters",
        paragraphs(
            "The world's writing has over 150,000 characters. Any that the corpus lacks becomes"
            " `[UNK]`. Can we do better?",
            "A computer stores all text as bytes. A **byte** is a number from 0 to 255. **UTF-8**"
            " is the usual rule for storing a character as one to four bytes. We write a byte in"
            " **hex**, which counts with the sixteen digits 0 to 9 and A to F. F means 15, so"
            " {first} is the byte 15 × 16 + 0 = {number}.",
            first=h("dfn", Chips([]).chip(Token(FOX.encode()[:1]))),
            number=FOX.encode()[0],
        ),
        slides(map(_stored, CHARACTERS)),
    )


def _from_bytes() -> Explanation:
    small = examples.after(SMALL, MERGES)
    ids, size = small.encode(WORKED), len(WORKED.encode())
    return Explanation(
        "Make the bytes the alphabet",
        paragraphs(
            "Start from all 256 bytes, and every text can be spelled. Then merge as before."
            " **GPT-2**, a language model that OpenAI released in 2019, made this method popular.",
            "Bytes also gave BPE its name. In 1994, Philip Gage made files smaller by replacing"
            " the most frequent pair of bytes with one unused byte, again and again. He called"
            " that Byte Pair Encoding.",
        ),
        slides(
            [
                Slide(
                    f"“{WORKED}” has {len(WORKED)} characters. Chapter 2's corpus had no é.",
                    h("p.raw", WORKED),
                ),
                Slide(
                    f"Spell it in {size} bytes. The é takes {len('é'.encode())} of them.",
                    segmented(small.until(0), WORKED),
                ),
                Slide(
                    [f"Replay the merges: {len(ids)} tokens, ", tokens_of(small, WORKED)],
                    segmented(small, WORKED),
                ),
            ]
        ),
    )


def _question() -> Question:
    small = examples.after(SMALL, MERGES)
    chips, ids = Chips.of(small), small.encode(ASKED)
    fox, letters = len(FOX.encode()), len(small.encode(ASKED.removesuffix(FOX)))
    fox_as_one, right = letters + 1, letters + fox
    reasons = {
        fox_as_one: "You counted the fox as one token. It is {fox} bytes, and no merge joins them.",
        right: "The letters make {letters} tokens, and the fox stays as {fox} bytes: {tokens}",
        len(ASKED.encode()): "That is the number of bytes. One of the merges joins two of them.",
    }
    options = [
        Option(
            str(count),
            count == len(ids),
            render_sentence(reason, fox=fox, letters=letters, tokens=map(chips.chip, ids)),
        )
        for count, reason in reasons.items()
    ]
    unknown = render_sentence(
        "Every byte is in the alphabet, so this tokenizer never needs `[UNK]`."
    )
    stored = table([], ([c, h("span.raw", c.encode().hex(" ").upper())] for c in ASKED), "given")
    return Question(
        "Count the tokens",
        paragraphs(
            "This tokenizer starts from bytes, and has learned only {merges} merges. It has never"
            " seen the fox emoji.",
            "How many tokens is “{text}”?",
            merges=MERGES,
            text=ASKED,
        ),
        [
            titled("Each character's bytes, in hex", stored),
            titled("The merges", merge_list(chips, small.pairs)),
        ],
        [*options, Option("The fox is unknown", False, unknown)],
    )


def _both_alphabets(text: str) -> Child:
    training = examples.speeches()
    pipeline = replace(training.convention.pipeline, alphabet="characters")
    convention = replace(training.convention, pipeline=pipeline)
    letters = examples.after(replace(training, convention=convention), examples.MERGES)
    return [
        encoded("Starting from bytes", examples.english(), text),
        encoded("Starting from characters", letters, text),
        why_unknown(letters, text),
    ]


def lesson() -> Lesson:
    own = OwnText(
        "Try any language",
        paragraphs(
            "Both of these tokenizers learned from the English speeches. Type an emoji, or a word"
            " in another script. One of them loses it, and the other spells it in bytes."
        ),
        f"a {FOX} in a café",
        _both_alphabets,
        examples.english_link,
    )
    return Lesson(
        [_storage(), _from_bytes(), _question(), own],
        "With bytes as the alphabet, no text is unknown. The price is length: a character that"
        " the corpus lacked can take up to four tokens.",
    )
