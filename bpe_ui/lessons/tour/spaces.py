"""The split into words, and where the spaces go."""

from bpe_core import train_bpe
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, plural
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    OwnText,
    Parts,
    Question,
    Slide,
    tokens_of,
    ways_to_cut,
)
from bpe_ui.lessons.tour.pictures import encoded, pieces, raw, titled

TITLE = "Spaces and splitting"
REMEMBER = """First split, then merge inside each part. In GPT-2, a space belongs to the word after
    it, so a word with a space and the same word without one have different ids."""
DOGS = "my dog. my dog! my dog. my dog!"
MERGES = 8
SPACED, WORD = "we can go", "people"
EXAMPLES = "Yes, we can.", "Who won in 1962?"
ASKED = "go on, go"
REASONS = {
    "go on , go": "The spaces are gone, so decoding would give “goon,go”.",
    "go ␣on , ␣go": "Each space joins the next word, and the comma stands alone. So `go` and `␣go`"
    " are different, although you read the same word.",
    "go ␣on, ␣go": "The spaces are right, but a comma is split from the letters before it.",
    "go␣ on ,␣ go": "You put each space after a word. GPT-2 puts it in front of the next word.",
}


def parts() -> Parts:
    yield Explanation(
        "Merges need limits",
        """To BPE, a space or a full stop is just another byte. With no limit, it joins
        “dog” to whatever stands near it, and wastes the vocabulary on many copies.

        So most tokenizers first **split** the text into words, numbers and punctuation. Pairs
        are counted and merged only inside each part. No token can cross a split.""",
        [
            _dogs("With no split, “dog” is learned in all of these: ", "gage"),
            _dogs("With a split, it is learned once: ", "gpt2"),
        ],
    )
    english = examples.english()
    yield Explanation(
        "The spaces must go somewhere",
        f"""If the split throws the spaces away, decoding cannot put them back. The 2016 paper
        marks the end of each word with `</w>`. GPT-2 keeps each space on the front of the
        next word.

        This has a surprising effect. In the speeches, “{WORD}” nearly always follows a space,
        so BPE learned {tokens_of(english, " " + WORD)}. At the very start of a text there is no
        space, and the same word becomes {tokens_of(english, WORD)}.""",
        [
            _decoded("Drop the spaces", "plain"),
            _decoded("Mark each word's end", "sennrich"),
            _decoded("Keep each space in front", "gpt2"),
        ],
    )
    split = english.pipeline.words
    yield Question(
        "Split a text",
        f"""These examples show GPT-2's split, before any merge. Look at where the spaces and the
        punctuation go.

        How does it split “{ASKED}”?""",
        [titled(f"“{text}”", pieces(split(text), "part")) for text in EXAMPLES],
        ways_to_cut(REASONS, [word.replace(" ", "␣") for word in split(ASKED)]),
    )
    yield OwnText(
        "Move a space",
        """Put a space before the first word, or two spaces between words. A change that you can
        hardly see gives the model different tokens.""",
        "people and people, and PEOPLE",
        _stages,
        lambda text: examples.english_link(text, "stages"),
    )


def _dogs(caption: str, convention: str) -> Slide:
    tokenizer = train_bpe(DOGS, MERGES, convention=convention).tokenizer()
    dogs = (Chips.of(tokenizer).chip(t) for t in tokenizer.tokens if b"dog" in t.content)
    return [caption, *dogs], titled(f"Trained on “{DOGS}”", segmented(tokenizer, DOGS))


def _decoded(name: str, convention: str) -> Slide:
    tokenizer = train_bpe(SPACED, convention=convention).tokenizer()
    back = tokenizer.decode(tokenizer.encode(SPACED))
    picture = titled("Tokens", segmented(tokenizer, SPACED)), titled("Decoded", raw(back))
    return f"{name}: decoding gives “{back}”.", picture


def _stages(text: str) -> Child:
    words = examples.english().pipeline.words(text)
    split = titled(f"After the split: {plural(len(words), 'part')}", pieces(words, "part"))
    return split, encoded("After the merges", examples.english(), text)
