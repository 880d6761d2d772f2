"""What the choice of tokens does to a model."""

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, plural, table
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Option,
    OwnText,
    Parts,
    Question,
    label,
    tokens_of,
)
from bpe_ui.lessons.tour.pictures import encoded, numbered, numbers, raw, titled, with_commas

TITLE = "What it means for language models"
REMEMBER = """A model sees only ids. The tokenizer's corpus and split decide which words, numbers
    and languages are short and cheap. You now know enough to train a tokenizer by hand,
    so try the exercises."""
PROMPT, WORD = "Spell government", "government"
YEARS = " 1962", " 1950", " 1984", " 2026"  # as they stand in a sentence, after a space
SENTENCES = {
    "English": "We want peace.",
    "German": "Wir wollen Frieden.",
    "Greek": "Θέλουμε ειρήνη.",
}
WINDOW = 120  # tokens
YEAR = "1962"
COMPARED = f"Since {YEAR} the United States has been part of the plan."


def parts() -> Parts:
    english = examples.english()
    chips, ids = Chips.of(english), english.encode(PROMPT)
    yield Explanation(
        "The model does not see letters",
        f"""Why can a model write an essay, and still miscount the letters in a word? You see
        {len(WORD)} letters in “{WORD}”. Our tokenizer turns that word, with the space before
        it, into {tokens_of(english, " " + WORD)}, and the model receives only the id
        {with_commas(english.encode(" " + WORD))}. It can spell the word only if it has learned
        which letters that id stands for.""",
        [
            (f"You write “{PROMPT}”.", raw(PROMPT)),
            (f"The tokenizer cuts it: {tokens_of(english, PROMPT)}", numbered(chips, ids)),
            (f"The model receives {with_commas(ids)}.", numbers(ids)),
        ],
    )
    yield Explanation(
        "Numbers are cut unevenly",
        """BPE merges digits that were frequent together, and knows nothing about tens and
        hundreds. So numbers of the same length can be cut in different places. That makes
        arithmetic harder to learn.""",
        [(f"{y} becomes {tokens_of(english, y)}", segmented(english, y)) for y in YEARS],
    )
    yield _question(english)

    threes, superbpe = examples.english(split="gpt4"), examples.superbpe()
    crossing = [id for id in superbpe.encode(COMPARED) if " " in superbpe.decode([id]).strip()]
    year, groups = tokens_of(english, f" {YEAR}"), tokens_of(threes, YEAR)
    phrases, bare = label(*map(Chips.of(superbpe).label, crossing)), english.until(0)
    yield Explanation(
        "What had changed by 2025",
        """Vocabularies have grown, which leaves room for more languages. GPT-2 knows 50,257
        tokens, GPT-4 about 100,000, and Gemma 3 about 262,000.

        GPT-4 splits numbers into groups of up to three digits. Gemma 3 keeps every digit
        apart. **SuperBPE** lets its later merges cross spaces. Some research models, such as
        the Byte Latent Transformer, read bytes directly.""",
        [
            (f"GPT-2's split keeps {YEAR} whole: {year}", _cut("with GPT-2's split", english)),
            (
                f"GPT-4's split cuts after three digits: {groups}",
                _cut("with GPT-4's split", threes),
            ),
            (f"SuperBPE also joins words: {phrases}", _cut("trained as SuperBPE", superbpe)),
            ("With bytes alone, the model has much more to read.", _cut("with no merges", bare)),
        ],
        below=h(
            "p.aside.sources",
            "Sources: OpenAI's tiktoken, Gemma Team (2025), Liu and others (2025), Pagnoni and"
            " others (2024). See the History tab.",
        ),
    )
    yield OwnText(
        "See what the model sees",
        """Type a question in English, and then in another language that you know. Which is
        longer for the model? The gap is smaller if a tokenizer learns from many languages.""",
        "Did the government spend 48291 dollars?",
        lambda text: [
            encoded("Your text", english, text),
            titled("The model receives", numbers(english.encode(text))),
        ],
        examples.english_link,
    )


def _question(tokenizer: BPETokenizer) -> Question:
    tokens = {name: len(tokenizer.encode(text)) for name, text in SENTENCES.items()}
    greek, english = tokens["Greek"], tokens["English"]
    characters, words = len(SENTENCES["Greek"]), len(SENTENCES["Greek"].split())
    reasons = {
        greek: f"""The corpus had no Greek, so each letter stays as two bytes, and the sentence
        takes {greek} tokens. {WINDOW} ÷ {greek} leaves room for {WINDOW // greek} whole copies.""",
        characters: f"You divided by the {characters} characters. The window is measured in"
        " tokens.",
        english: f"""That is for the English sentence, with {english} tokens. The same meaning takes
        more tokens in Greek.""",
        words: f"You divided by the {words} words. A model counts tokens, and not words.",
    }
    rows = (
        [[name, h("p.aside", text)], str(len(text)), str(tokens[name])]
        for name, text in SENTENCES.items()
    )
    return Question(
        "Some languages pay more",
        f"""A model can read only a limited number of tokens at once. This limit is its
        **context window**. Companies also charge by the token. Our tokenizer learned from
        English, so other languages are cut into smaller pieces. A Greek letter is two bytes.

        Suppose that the window holds {WINDOW} tokens. The English sentence fits {WINDOW} ÷
        {english} = {WINDOW / english:.3g} times.

        How many whole copies of the Greek sentence fit?""",
        table(["The same sentence", "Characters", "Tokens"], rows, "languages"),
        [Option(str(WINDOW // size), size == greek, reason) for size, reason in reasons.items()],
    )


def _cut(name: str, tokenizer: BPETokenizer) -> Child:
    count = plural(len(tokenizer.encode(COMPARED)), "token")
    return titled(f"Our tokenizer, {name}: {count}", segmented(tokenizer, COMPARED))
