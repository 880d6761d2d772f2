"""What the choice of tokens does to a model."""

from bpe_ui.learn import examples
from bpe_ui.learn.lesson import Explanation, Lesson, Option, OwnText, Question
from bpe_ui.learn.pictures import Slide, cut, numbered, numbers, slides, titled
from bpe_ui.learn.prose import paragraphs, say
from bpe_ui.render.chips import Chips, segmented
from bpe_ui.render.markup import Child, h, table

PROMPT, WORD = "Spell government", " government"
YEARS = " 1962", " 1950", " 1984", " 2026"  # as they stand in a sentence, after a space
SENTENCES = {
    "English": "We want peace.",
    "German": "Wir wollen Frieden.",
    "Greek": "Θέλουμε ειρήνη.",
}
WINDOW = 120  # tokens


def _letters() -> Explanation:
    english = examples.english()
    chips, ids, word = Chips.of(english), english.encode(PROMPT), english.encode(WORD)
    return Explanation(
        "The model does not see letters",
        paragraphs(
            "Why can a model write an essay, and still miscount the letters in a word? You see"
            " {letters} letters in “{word}”. Our tokenizer turns that word, with the space before"
            " it, into {token}, and the model receives only the id {id}. It can spell the word only"
            " if it has learned which letters that id stands for.",
            letters=len(WORD.strip()),
            word=WORD.strip(),
            token=map(chips.chip, word),
            id=", ".join(map(str, word)),
        ),
        slides(
            [
                Slide(f"You write “{PROMPT}”.", h("p.raw", PROMPT)),
                Slide(
                    say("The tokenizer cuts it: {cut}", cut=map(chips.chip, ids)),
                    numbered(chips, ids),
                ),
                Slide(f"The model receives {', '.join(map(str, ids))}.", numbers(ids)),
            ]
        ),
    )


def _digits() -> Explanation:
    english = examples.english()
    chips = Chips.of(english)
    return Explanation(
        "Numbers are cut unevenly",
        paragraphs(
            "BPE merges digits that were frequent together, and knows nothing about tens and"
            " hundreds. So numbers of the same length can be cut in different places. That makes"
            " arithmetic harder to learn. Some newer tokenizers keep every digit apart."
        ),
        slides(
            Slide(
                say(
                    "{year} becomes {cut}",
                    year=year.strip(),
                    cut=map(chips.chip, english.encode(year)),
                ),
                segmented(english, year),
            )
            for year in YEARS
        ),
    )


def _question() -> Question:
    english, greek = examples.english(), SENTENCES["Greek"]
    tokens = {name: len(english.encode(text)) for name, text in SENTENCES.items()}
    reasons = {
        tokens["Greek"]: (
            "The corpus had no Greek, so each letter stays as two bytes, and the sentence takes"
            " {size} tokens. {window} ÷ {size} leaves room for {fits} whole copies."
        ),
        len(greek): "You divided by the {size} characters. The window is measured in tokens.",
        tokens["English"]: (
            "That is for the English sentence, with {size} tokens. The same meaning takes more"
            " tokens in Greek."
        ),
        len(
            greek.split()
        ): "You divided by the {size} words. A model counts tokens, and not words.",
    }
    options = [
        Option(
            str(WINDOW // size),
            size == tokens["Greek"],
            say(reason, size=size, window=WINDOW, fits=WINDOW // size),
        )
        for size, reason in reasons.items()
    ]
    rows = (
        [[name, h("p.aside", text)], str(len(text)), str(tokens[name])]
        for name, text in SENTENCES.items()
    )
    return Question(
        "Some languages pay more",
        paragraphs(
            "A model can read only a limited number of tokens at once. This limit is its"
            " **context window**. Companies also charge by the token. Our tokenizer learned from"
            " English, so other languages are cut into smaller pieces. A Greek letter is two"
            " bytes.",
            "Suppose that the window holds {window} tokens. The English sentence fits {window} ÷"
            " {size} = {fits} times.",
            "How many whole copies of the Greek sentence fit?",
            window=WINDOW,
            size=tokens["English"],
            fits=f"{WINDOW / tokens['English']:.3g}",
        ),
        table(["The same sentence", "Characters", "Tokens"], rows, "languages"),
        options,
    )


def _both_views(text: str) -> Child:
    english = examples.english()
    return [
        cut("Your text", english, text),
        titled("The model receives", numbers(english.encode(text))),
    ]


def lesson() -> Lesson:
    own = OwnText(
        "See what the model sees",
        paragraphs(
            "Type a question in English, and then in another language that you know. Which is"
            " longer for the model? A tokenizer that learns from many languages has smaller gaps"
            " than ours. GPT-2's learned mostly from English, like ours."
        ),
        "Did the government spend 48291 dollars?",
        _both_views,
        examples.english_link,
    )
    return Lesson(
        [_letters(), _digits(), _question(), own],
        say(
            "A model sees only ids. The tokenizer's corpus decides which words, numbers and"
            " languages are short and cheap. You now know enough to train a tokenizer by hand, so"
            " try the exercises."
        ),
    )
