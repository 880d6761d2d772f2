"""Why BPE starts from bytes, and how it got its name."""

from dataclasses import replace

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural, table
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Option,
    OwnText,
    Parts,
    Question,
    Slide,
    tokens_of,
)
from bpe_ui.lessons.tour.pictures import encoded, merge_list, raw, titled, why_unknown

TITLE = "Bytes"
REMEMBER = """With bytes as the alphabet, no text is unknown. The price is length: a character that
    the corpus lacked can take up to four tokens."""
FOX = "🦊"
CHARACTERS = "a", "é", "海", FOX
WORKED, ASKED = "hugé", f"bun{FOX}"
MERGES = 3


def parts() -> Parts:
    fox = FOX.encode()
    yield Explanation(
        "There are too many characters",
        f"""The world's writing has over 150,000 characters. Any that the corpus lacks becomes
        `[UNK]`. Can we do better?

        A computer stores all text as bytes. A **byte** is a number from 0 to 255. **UTF-8**
        is the usual rule for storing a character as one to four bytes. We write a byte in
        **hex**, which counts with the sixteen digits 0 to 9 and A to F. F means 15, so
        **`‹{fox[0]:X}›`** is the byte 15 × 16 + 0 = {fox[0]}.""",
        [*map(_stored, CHARACTERS)],
    )
    small = examples.after(replace(examples.HUG_BPE, convention=CONVENTIONS["gpt2"]), MERGES)
    spelled = f"Spell it in {len(WORKED.encode())} bytes. The é takes {len('é'.encode())} of them."
    merged = f"Replay the merges: {len(small.encode(WORKED))} tokens, {tokens_of(small, WORKED)}"
    yield Explanation(
        "Make the bytes the alphabet",
        """Start from all 256 bytes, and every text can be spelled. Then merge as before.
        **GPT-2**, a language model that OpenAI released in 2019, made this method popular.

        Bytes also gave BPE its name. In 1994, Philip Gage made files smaller by replacing
        the most frequent pair of bytes with one unused byte, again and again. He called
        that Byte Pair Encoding.""",
        [
            (f"“{WORKED}” has {len(WORKED)} characters. Chapter 2's corpus had no é.", raw(WORKED)),
            (spelled, segmented(small.until(0), WORKED)),
            (merged, segmented(small, WORKED)),
        ],
    )
    letters = len(small.encode(ASKED.removesuffix(FOX)))
    reasons = {
        letters + 1: f"You counted the fox as one token. It is {len(fox)} bytes, and no merge"
        " joins them.",
        letters + len(fox): f"The letters make {letters} tokens, and the fox stays as {len(fox)}"
        f" bytes: {tokens_of(small, ASKED)}",
        len(ASKED.encode()): "That is the number of bytes. One of the merges joins two of them.",
        "The fox is unknown": "Every byte is in the alphabet, so this tokenizer never needs"
        " `[UNK]`.",
    }
    stored = table([], ([c, h("span.raw", c.encode().hex(" ").upper())] for c in ASKED), "given")
    yield Question(
        "Count the tokens",
        f"""This tokenizer starts from bytes, and has learned only {MERGES} merges. It has never
        seen the fox emoji.

        How many tokens is “{ASKED}”?""",
        [
            titled("Each character's bytes, in hex", stored),
            titled("The merges", merge_list(Chips.of(small), small.pairs)),
        ],
        [Option(str(n), n == len(small.encode(ASKED)), reason) for n, reason in reasons.items()],
    )
    yield OwnText(
        "Try any language",
        """Both of these tokenizers learned from the English speeches. Type an emoji, or a word
        in another script. One of them loses it, and the other spells it in bytes.""",
        f"a {FOX} in a café",
        _both_alphabets,
        examples.english_link,
    )


def _stored(character: str) -> Slide:
    data = character.encode()
    rows = [["Byte values", *map(str, data)], ["In hex", *(f"{byte:02X}" for byte in data)]]
    caption = f"“{character}” is {plural(len(data), 'byte')}: {data.hex(' ').upper()} in hex."
    return caption, [h("p.huge", character), table([], rows, "given")]


def _both_alphabets(text: str) -> Child:
    letters = examples.english(alphabet="characters")
    return [
        encoded("Starting from bytes", examples.english(), text),
        encoded("Starting from characters", letters, text),
        why_unknown(letters, text),
    ]
