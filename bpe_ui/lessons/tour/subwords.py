"""Why a tokenizer uses neither whole words nor single characters."""

from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, joined, plural
from bpe_core.metrics.whole_words import whole_words
from bpe_core.text.token import UNKNOWN, Token
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import Explanation, Option, OwnText, Parts, Question, label
from bpe_ui.lessons.tour.pictures import (
    encoded,
    numbered,
    numbers,
    pieces,
    raw,
    titled,
    with_commas,
)
from bpe_ui.server import cached

TITLE = "Why not words, or characters?"
REMEMBER = """A model reads numbered tokens. Whole words lose what is new, and characters make
    texts long. Subwords avoid both problems. Next, you will see how they are chosen."""
WORDS = ["a", "and", "cat", "dog", "plays", "the", "walks", "with"]
CHIPS = Chips([UNKNOWN, *(Token(word.encode()) for word in WORDS)])
KNOWN, NEW, ASKED = "the dog walks", "the fox walks", "a dogsitter walks with the cat"
LONG_WORD = "reforming"


def parts() -> Parts:
    ids = _ids(KNOWN)
    yield Explanation(
        "A model cannot read",
        """A **language model** is a program that predicts how a text goes on. A chatbot is
        built on one. But it can only calculate with numbers.

        So a **tokenizer** first cuts the text into pieces, called **tokens**. It finds each
        token in a fixed, numbered list, called the **vocabulary**, and gives the model the
        numbers. What should the pieces be?""",
        [
            (f"Start with a text: “{KNOWN}”.", _looked_up(raw(KNOWN), [])),
            ("Cut it into tokens.", _looked_up(CHIPS.text(ids), [])),
            ("Find each token in the vocabulary.", _looked_up(numbered(CHIPS, ids), ids)),
            (f"The model receives only {with_commas(ids)}.", _looked_up(numbers(ids), ids)),
        ],
    )
    yield Question(
        "Whole words get lost",
        f"""We could make every word a token. But people keep inventing words, so no list has
        them all. A missing word becomes **`[UNK]`**, the unknown token. “{NEW}” becomes
        {label(*map(CHIPS.label, _ids(NEW)))}, and the fox is lost.

        Which word of “{ASKED}” is lost in this way?""",
        titled("The vocabulary", numbered(CHIPS, range(len(CHIPS.tokens)))),
        list(map(_option, ASKED.split(), _ids(ASKED))),
    )
    subwords = examples.english().tokenize(LONG_WORD)
    yield Explanation(
        "Characters make texts long",
        """We could make every **character** a token: each letter, digit or other sign. Then a
        new word is no problem. But texts become very long, and the model must work on
        every token.

        The answer lies between. A **subword** is a piece of a word. Common words stay whole,
        and rare words are built from pieces.""",
        [
            ("As a whole word it is 1 token, if the vocabulary has it.", pieces([LONG_WORD])),
            (f"As characters it is {len(LONG_WORD)} tokens.", pieces(LONG_WORD)),
            (f"As subwords it is {len(subwords)}: {label(*subwords)}", pieces(subwords, "new")),
        ],
    )
    yield OwnText(
        "Cut a sentence in three ways",
        """These words and subwords were collected from speeches by American presidents. Type
        your name, or a word that no president would say. The mark **`␣`** stands for a
        space.""",
        "We are rethinking the unfairness",
        _three_ways,
        examples.english_link,
    )


def _ids(text: str) -> list[int]:
    return [WORDS.index(word) + 1 if word in WORDS else 0 for word in text.split()]


def _looked_up(text: Child, marked: list[int]) -> Child:
    vocabulary = numbered(CHIPS, range(1, len(CHIPS.tokens)), marked)
    return titled("The text", text), titled("The vocabulary", vocabulary)


def _option(word: str, id: int) -> Option:
    if id:
        return Option(word, False, f"`{word}` is in the vocabulary, at number {id}.")
    reason = f"""The vocabulary has `dog`, but only whole words can match. The model never learns
        that “{word}” has anything to do with dogs."""
    return Option(word, True, reason)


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
