"""Why a tokenizer uses neither whole words nor single characters."""

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, plural
from bpe_core.metrics.whole_words import whole_words
from bpe_core.text.token import UNKNOWN, Token
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Option,
    OwnText,
    Question,
    Slide,
    chip,
    encoded,
    numbered,
    numbers,
    paragraphs,
    pieces,
    render_sentence,
    slides,
    titled,
    with_commas,
)
from bpe_ui.server import cached

WORDS = ["a", "and", "cat", "dog", "plays", "the", "walks", "with"]
CHIPS = Chips([UNKNOWN, *(Token(word.encode()) for word in WORDS)])
KNOWN, NEW, ASKED = "the dog walks", "the fox walks", "a dogsitter walks with the cat"
LONG_WORD = "reforming"


def _ids(text: str) -> list[int]:
    return [WORDS.index(word) + 1 if word in WORDS else 0 for word in text.split()]


def _vocabulary(marked: list[int], first: int = 0) -> Child:
    return titled("The vocabulary", numbered(CHIPS, range(first, len(CHIPS.tokens)), marked))


def _numbers() -> Explanation:
    ids = _ids(KNOWN)
    steps: list[tuple[str, list[int], Child]] = [
        (f"Start with a text: “{KNOWN}”.", [], h("p.raw", KNOWN)),
        ("Cut it into tokens.", [], CHIPS.text(ids)),
        ("Find each token in the vocabulary.", ids, numbered(CHIPS, ids)),
        (f"The model receives only {with_commas(ids)}.", ids, numbers(ids)),
    ]
    return Explanation(
        "A model cannot read",
        paragraphs(
            "A **language model** is a program that predicts how a text goes on. A chatbot is"
            " built on one. But it can only calculate with numbers.",
            "So a **tokenizer** first cuts the text into pieces, called **tokens**. It finds each"
            " token in a fixed, numbered list, called the **vocabulary**, and gives the model the"
            " numbers. What should the pieces be?",
        ),
        slides(
            Slide(caption, [titled("The text", text), _vocabulary(marked, 1)])
            for caption, marked, text in steps
        ),
    )


def _question() -> Question:
    def option(word: str, id: int) -> Option:
        if id:
            reason = joined(chip(word), f" is in the vocabulary, at number {id}.")
        else:
            reason = render_sentence(
                "The vocabulary has `dog`, but only whole words can match. The model never learns"
                " that “{word}” has anything to do with dogs.",
                word=word,
            )
        return Option(word, not id, reason)

    return Question(
        "Whole words get lost",
        paragraphs(
            "We could make every word a token. But people keep inventing words, so no list has"
            " them all. A missing word becomes **`[UNK]`**, the unknown token. “{new}” becomes"
            " {tokens}, and the fox is lost.",
            "Which word of “{asked}” is lost in this way?",
            new=NEW,
            tokens=map(CHIPS.chip, _ids(NEW)),
            asked=ASKED,
        ),
        _vocabulary([]),
        list(map(option, ASKED.split(), _ids(ASKED))),
    )


def _between() -> Explanation:
    parts = examples.english().tokenize(LONG_WORD)
    ways = [
        Slide("As a whole word it is 1 token, if the vocabulary has it.", pieces([LONG_WORD])),
        Slide(f"As characters it is {len(LONG_WORD)} tokens.", pieces(LONG_WORD)),
        Slide([f"As subwords it is {len(parts)}: ", map(chip, parts)], pieces(parts, "new")),
    ]
    return Explanation(
        "Characters make texts long",
        paragraphs(
            "We could make every **character** a token: each letter, digit or other sign. Then a"
            " new word is no problem. But texts become very long, and the model must work on"
            " every token.",
            "The answer lies between. A **subword** is a piece of a word. Common words stay whole,"
            " and rare words are built from pieces.",
        ),
        slides(ways),
    )


def _three_ways(text: str) -> Child:
    known, words = cached.known_words(examples.speeches().corpus), whole_words(text)
    chips = Chips([Token(word.encode()) if word in known else UNKNOWN for word in words])
    lost = sum(word not in known for word in words)
    return joined(
        titled(
            f"Words: {plural(len(words), 'token')}, {lost} unknown", chips.text(range(len(words)))
        ),
        titled(f"Characters: {plural(len(text), 'token')}", pieces(text)),
        encoded("Subwords", examples.english(), text),
    )


def lesson() -> Lesson:
    own = OwnText(
        "Cut a sentence in three ways",
        paragraphs(
            "These words and subwords were collected from speeches by American presidents. Type"
            " your name, or a word that no president would say. The mark **`␣`** stands for a"
            " space."
        ),
        "We are rethinking the unfairness",
        _three_ways,
        examples.english_link,
    )
    return Lesson(
        [_numbers(), _question(), _between(), own],
        "A model reads numbered tokens. Whole words lose what is new, and characters make"
        " texts long. Subwords avoid both problems. Next, you will see how they are chosen.",
    )
