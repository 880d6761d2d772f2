"""What the choice of tokens does to a model."""

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural, table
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
    numbered,
    numbers,
    paragraphs,
    render_sentence,
    slides,
    titled,
    tokens_of,
    with_commas,
)

PROMPT, WORD = "Spell government", " government"
YEARS = " 1962", " 1950", " 1984", " 2026"  # as they stand in a sentence, after a space
SENTENCES = {
    "English": "We want peace.",
    "German": "Wir wollen Frieden.",
    "Greek": "Θέλουμε ειρήνη.",
}
WINDOW = 120  # tokens
YEAR = "1962"
COMPARED = f"Since {YEAR} the United States has been part of the plan."


def _letters() -> Explanation:
    english = examples.english()
    chips, ids = Chips.of(english), english.encode(PROMPT)
    return Explanation(
        "The model does not see letters",
        paragraphs(
            "Why can a model write an essay, and still miscount the letters in a word? You see"
            " {letters} letters in “{word}”. Our tokenizer turns that word, with the space before"
            " it, into {token}, and the model receives only the id {id}. It can spell the word only"
            " if it has learned which letters that id stands for.",
            letters=len(WORD.strip()),
            word=WORD.strip(),
            token=tokens_of(english, WORD),
            id=with_commas(english.encode(WORD)),
        ),
        slides(
            [
                Slide(f"You write “{PROMPT}”.", h("p.raw", PROMPT)),
                Slide(["The tokenizer cuts it: ", map(chips.chip, ids)], numbered(chips, ids)),
                Slide(f"The model receives {with_commas(ids)}.", numbers(ids)),
            ]
        ),
    )


def _digits() -> Explanation:
    english = examples.english()
    return Explanation(
        "Numbers are cut unevenly",
        paragraphs(
            "BPE merges digits that were frequent together, and knows nothing about tens and"
            " hundreds. So numbers of the same length can be cut in different places. That makes"
            " arithmetic harder to learn."
        ),
        slides(
            Slide([f"{year.strip()} becomes ", tokens_of(english, year)], segmented(english, year))
            for year in YEARS
        ),
    )


def _question() -> Question:
    english, greek = examples.english(), SENTENCES["Greek"]
    tokens = {name: len(english.encode(text)) for name, text in SENTENCES.items()}
    words = len(greek.split())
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
        words: "You divided by the {size} words. A model counts tokens, and not words.",
    }
    options = [
        Option(
            str(WINDOW // size),
            size == tokens["Greek"],
            render_sentence(reason, size=size, window=WINDOW, fits=WINDOW // size),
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


def _today() -> Explanation:
    english, threes, superbpe = examples.english(), examples.with_gpt4_split(), examples.superbpe()
    crossing = [id for id in superbpe.encode(COMPARED) if " " in superbpe.decode([id]).strip()]
    bare = examples.after(examples.speeches(), 0)

    def way(name: str, tokenizer: BPETokenizer, *caption: Child) -> Slide:
        count = plural(len(tokenizer.encode(COMPARED)), "token")
        picture = titled(f"Our tokenizer, {name}: {count}", segmented(tokenizer, COMPARED))
        return Slide(caption, picture)

    year, groups = tokens_of(english, f" {YEAR}"), tokens_of(threes, YEAR)
    phrases = map(Chips.of(superbpe).chip, crossing)
    ways = [
        way("with GPT-2's split", english, f"GPT-2's split keeps {YEAR} whole: ", year),
        way("with GPT-4's split", threes, "GPT-4's split cuts after three digits: ", groups),
        way("trained as SuperBPE", superbpe, "SuperBPE also joins words: ", phrases),
        way("with no merges", bare, "With bytes alone, the model has much more to read."),
    ]
    return Explanation(
        "What had changed by 2025",
        paragraphs(
            "Vocabularies have grown, which leaves room for more languages. GPT-2 knows 50,257"
            " tokens, GPT-4 about 100,000, and Gemma 3 about 262,000.",
            "GPT-4 splits numbers into groups of up to three digits. Gemma 3 keeps every digit"
            " apart. **SuperBPE** lets its later merges cross spaces. Some research models, such as"
            " the Byte Latent Transformer, read bytes directly.",
        )
        + h(
            "p.aside.sources",
            "Sources: OpenAI's tiktoken, Gemma Team (2025), Liu and others (2025), Pagnoni and"
            " others (2024). See the History tab.",
        ),
        slides(ways),
    )


def _both_views(text: str) -> Child:
    english = examples.english()
    return [
        encoded("Your text", english, text),
        titled("The model receives", numbers(english.encode(text))),
    ]


def lesson() -> Lesson:
    own = OwnText(
        "See what the model sees",
        paragraphs(
            "Type a question in English, and then in another language that you know. Which is"
            " longer for the model? The gap is smaller if a tokenizer learns from many languages."
        ),
        "Did the government spend 48291 dollars?",
        _both_views,
        examples.english_link,
    )
    return Lesson(
        [_letters(), _digits(), _question(), _today(), own],
        "A model sees only ids. The tokenizer's corpus and split decide which words, numbers"
        " and languages are short and cheap. You now know enough to train a tokenizer by hand,"
        " so try the exercises.",
    )
