"""The split into words, and where the spaces go."""

from bpe_core import train_bpe
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    OwnText,
    Question,
    Slide,
    encoded,
    paragraphs,
    pieces,
    slides,
    titled,
    tokens_of,
    ways_to_cut,
)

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


def _split() -> Explanation:
    def trained(caption: str, convention: str) -> Slide:
        tokenizer = train_bpe(DOGS, MERGES, convention=convention).tokenizer()
        chips = Chips.of(tokenizer)
        having_dog = [id for id, token in enumerate(tokenizer.tokens) if b"dog" in token.content]
        return Slide(
            [caption, map(chips.chip, having_dog)],
            titled(f"Trained on “{DOGS}”", segmented(tokenizer, DOGS)),
        )

    return Explanation(
        "Merges need limits",
        paragraphs(
            "To BPE, a space or a full stop is just another byte. With no limit, it joins"
            " “dog” to whatever stands near it, and wastes the vocabulary on many copies.",
            "So most tokenizers first **split** the text into words, numbers and punctuation. Pairs"
            " are counted and merged only inside each part. No token can cross a split.",
        ),
        slides(
            [
                trained("With no split, “dog” is learned in all of these: ", "gage"),
                trained("With a split, it is learned once: ", "gpt2"),
            ]
        ),
    )


def _spaces() -> Explanation:
    def way(name: str, convention: str) -> Slide:
        tokenizer = train_bpe(SPACED, convention=convention).tokenizer()
        back = tokenizer.decode(tokenizer.encode(SPACED))
        return Slide(
            f"{name}: decoding gives “{back}”.",
            [titled("Tokens", segmented(tokenizer, SPACED)), titled("Decoded", h("p.raw", back))],
        )

    english = examples.english()
    return Explanation(
        "The spaces must go somewhere",
        paragraphs(
            "If the split throws the spaces away, decoding cannot put them back. The 2016 paper"
            " marks the end of each word with `</w>`. GPT-2 keeps each space on the front of the"
            " next word.",
            "This has a surprising effect. In the speeches, “{word}” nearly always follows a space,"
            " so BPE learned {spaced}. At the very start of a text there is no space, and the same"
            " word becomes {alone}.",
            word=WORD,
            spaced=tokens_of(english, f" {WORD}"),
            alone=tokens_of(english, WORD),
        ),
        slides(
            [
                way("Drop the spaces", "plain"),
                way("Mark each word's end", "sennrich"),
                way("Keep each space in front", "gpt2"),
            ]
        ),
    )


def _question() -> Question:
    split = examples.english().pipeline.words
    answer = [word.replace(" ", "␣") for word in split(ASKED)]
    return Question(
        "Split a text",
        paragraphs(
            "These examples show GPT-2's split, before any merge. Look at where the spaces and the"
            " punctuation go.",
            "How does it split “{text}”?",
            text=ASKED,
        ),
        [titled(f"“{text}”", pieces(split(text), "part")) for text in EXAMPLES],
        ways_to_cut(REASONS, answer),
    )


def _stages(text: str) -> Child:
    english = examples.english()
    parts = list(english.pipeline.words(text))
    return [
        titled(f"After the split: {plural(len(parts), 'part')}", pieces(parts, "part")),
        encoded("After the merges", english, text),
    ]


def lesson() -> Lesson:
    own = OwnText(
        "Move a space",
        paragraphs(
            "Put a space before the first word, or two spaces between words. A change that you can"
            " hardly see gives the model different tokens."
        ),
        "people and people, and PEOPLE",
        _stages,
        lambda text: examples.english_link(text, "stages"),
    )
    return Lesson(
        [_split(), _spaces(), _question(), own],
        "First split, then merge inside each part. In GPT-2, a space belongs to the word after"
        " it, so a word with a space and the same word without one have different ids.",
    )
