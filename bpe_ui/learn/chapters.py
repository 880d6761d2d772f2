"""The tour's chapters. Their text is Markdown."""

from collections.abc import Callable
from typing import NamedTuple

from bpe_ui.learn import pictures


class Chapter(NamedTuple):
    title: str
    text: str
    lesson: Callable[[], pictures.Lesson]
    link: str  # to the full page, in this state


CHAPTERS = [
    Chapter(
        "Why not words, or characters?",
        "A language model reads numbers. A **tokenizer** cuts text into pieces, called **tokens**, "
        "and numbers them from a fixed list, its **vocabulary**. With one token per word, any new "
        "word is unknown. With one per character, every text is very long. Subwords sit between.",
        pictures.words_or_characters,
        "tokenize?corpus=speeches-100k&text=Unhelpful+astronauts+rebuilt+the+nation",
    ),
    Chapter(
        "Count, then merge",
        "**Byte Pair Encoding** (BPE) learns its vocabulary from a **corpus** of text. Start from "
        "single characters. Count every pair of neighbours. **Merge** the most frequent pair into "
        "one new token. Repeat until the vocabulary is as large as you want. That is all of it.",
        pictures.counting,
        "./?corpus=hug&step=0",
    ),
    Chapter(
        "Ties",
        "Often several pairs share the top count, and BPE does not say which wins. Each tool has "
        "its own **tie rule**. This is the corpus of the 2016 paper, where `</w>` is an extra "
        "symbol that marks the end of a word.",
        pictures.ties,
        "./?corpus=sennrich&step=0",
    ),
    Chapter(
        "Cutting new text",
        "Training leaves an ordered list of merges. To cut a new word, spell it out and **replay** "
        "the list from the top. A merge's place in the list is its **rank**.",
        pictures.replaying,
        "tokenize?corpus=sennrich&merges=10&text=lowest",
    ),
    Chapter(
        "Ids and decoding",
        "A token's **id** is its place in the vocabulary. **Encoding** turns text into ids. "
        "**Decoding** looks them up and joins the pieces. If that gives back exactly the same "
        "text, it is a **round trip**.",
        pictures.ids,
        "tokenize?corpus=speeches-100k&text=The+Nation&tab=decode",
    ),
    Chapter(
        "Bytes",
        "Unicode has over 150,000 characters, and one that training never saw becomes the unknown "
        "token, `[UNK]`. But every text is stored as **bytes**, and there are only 256 of those. "
        "GPT-2 starts from them.",
        pictures.by_bytes,
        "tokenize?corpus=speeches-100k&text=a+%F0%9F%A6%8A+in+a+caf%C3%A9",
    ),
    Chapter(
        "Spaces and splitting",
        "Before any merge, the text is **split** into words, and no token crosses a split. The "
        "spaces must go somewhere, or decoding could not put them back. The paper marks each "
        "word's end. GPT-2 keeps each space, shown here as ␣, on the front of the next word.",
        pictures.spaces,
        "tokenize?corpus=speeches-100k&text=people+and+people++and+PEOPLE&tab=stages",
    ),
    Chapter(
        "How large a vocabulary?",
        "Each merge makes texts shorter, and gives the model one more row to store and learn. "
        "To judge that fairly, measure on **held-out** text, which training never saw.",
        pictures.vocabulary_size,
        "vocabulary?corpus=speeches-100k",
    ),
    Chapter(
        "WordPiece",
        "BERT's **WordPiece** merges too, and writes `##` on a piece that continues a word. As it "
        "is usually taught, it prefers pairs whose parts seldom occur apart: "
        r"$\text{score}(a, b) = \dfrac{\text{count}(ab)}{\text{count}(a) \times \text{count}(b)}$. "
        "It cuts new words by taking the longest piece that fits.",
        pictures.wordpiece,
        "wordpiece?corpus=hug&step=0",
    ),
    Chapter(
        "Unigram and SentencePiece",
        "**Unigram** works backwards: it starts with too many pieces, gives each a probability, "
        "and prunes those that it misses least. A cut's probability is the product of its pieces', "
        r"$P(x_1 \ldots x_n) = \prod_i p(x_i)$, and the best cut wins. **SentencePiece** is a "
        "library that runs Unigram or BPE on raw text, with the space as the symbol ▁.",
        pictures.unigram,
        "unigram?corpus=hug&text=unhug",
    ),
    Chapter(
        "What it means for language models",
        "A model never sees text, only ids. Its price, its speed and its context window are all "
        "counted in tokens. So the tokenizer decides which languages are cheap, and helps to "
        "explain why spelling and arithmetic are hard.",
        pictures.language_models,
        "experiments?corpus=speeches-1m&tab=numbers",
    ),
]
