"""The field's words, each in a sentence or two."""

from collections.abc import Iterable

import regex
from markupsafe import Markup

from bpe_ui.render.markup import h

TERMS = {
    "[UNK]": "The unknown token. It stands for text that the vocabulary cannot spell.",
    "␣": "A space, drawn so that you can see it.",
    "▁": "SentencePiece's way to write a space. It also puts one at the start of a text.",
    "</w>": "A mark for the end of a word.",
    "##": "WordPiece's mark on a token that continues a word.",
    "‹F0›": "One byte, in hex, that is only a part of a character.",
    "Alphabet": "The tokens that training starts from: characters or bytes.",
    "BERT": "A language model that Google released in 2018. Its tokenizer is WordPiece.",
    "BPE": (
        "Byte Pair Encoding. It builds a vocabulary by merging the most frequent pair of tokens,"
        " again and again. It began as a way to make files smaller by replacing pairs of bytes."
    ),
    "Byte": "A number from 0 to 255. Computers store text as bytes.",
    "Byte fallback": "Spelling an unseen character in bytes, in place of [UNK].",
    "Character": "One letter, digit, space or other sign.",
    "Context window": "The largest number of tokens that a model can read at once.",
    "Corpus": "The text that a tokenizer is trained on.",
    "CS336": "A Stanford University course on language models, whose students write BPE.",
    "Decoding": "Turning ids back into text.",
    "EM": (
        "Expectation-maximisation: count how often each piece is expected to be used, refit the"
        " probabilities, and repeat."
    ),
    "Embedding": "The list of numbers that a model learns and stores for one token.",
    "Encoding": "Cutting a text into tokens, and looking up their ids.",
    "GPT-2": "A language model that OpenAI released in 2019. Its tokenizer is BPE on bytes.",
    "Held-out text": "Text that is kept out of training, to measure on.",
    "Hex": "Writing numbers with sixteen digits, 0 to 9 and A to F. F0 is 15 × 16 + 0 = 240.",
    "Id": "A token's place in the vocabulary, counted from 0.",
    "Language model": "A program that predicts text from the tokens that it is given.",
    "Lattice": "Every way to cut a word, drawn as one graph. Each path through it is one cut.",
    "Merge": "Joining two neighbouring tokens into a new one.",
    "Nat": "A unit of information, like the bit but with natural logarithms.",
    "Normalising": "Changing text before it is cut, for example to small letters.",
    "Pair": "Two tokens that stand side by side in a word.",
    "Pruning": "Removing the tokens that would be missed least, as Unigram does.",
    "Rank": "A merge's place in the order of learning.",
    "Round trip": "Encoding a text and decoding it, and getting exactly the same text back.",
    "Segmentation": "One way to cut a word into tokens.",
    "SentencePiece": "A program that runs Unigram or BPE, and writes each space as ▁.",
    "Special token": "A token with a job, such as ending a document. It is never split.",
    "Split": "Cutting text into words before any merge. It is also called pre-tokenization.",
    "Subword": "A token that can be a part of a word.",
    "The 2016 paper": (
        "“Neural Machine Translation of Rare Words with Subword Units”, by Sennrich, Haddow and"
        " Birch, which first used BPE to cut words for translation."
    ),
    "Tie rule": "How a program chooses among pairs that share the highest count.",
    "Token": "One piece of text, with an id.",
    "Tokenizer": "A program that cuts text into tokens and gives their ids.",
    "Training": "Learning a vocabulary from a corpus.",
    "Unigram": "A method that gives each token a probability, and takes the most probable cut.",
    "UTF-8": "The usual rule for storing each character as one to four bytes.",
    "Viterbi": "The way to find a lattice's best path without trying them all.",
    "Vocabulary": "The numbered list of all of a tokenizer's tokens.",
    "WordPiece": "A method that merges pairs by a score, and cuts by the longest token that fits.",
}


def used_in(text: str) -> list[str]:
    def occurs(term: str) -> bool:
        whole = rf"\b{regex.escape(term)}s?\b" if term[0].isalpha() else regex.escape(term)
        return bool(regex.search(whole, text, regex.IGNORECASE))

    return list(filter(occurs, TERMS))


def entries(terms: Iterable[str] = TERMS) -> Markup:
    return h("dl.glossary", (h("div", h("dt", term), h("dd", TERMS[term])) for term in terms))
