"""What follows the chapters: a glossary, and common claims refuted by running something."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import regex
from markupsafe import Markup

from bpe_core import train_bpe, train_unigram, train_wordpiece
from bpe_core.algorithms.steps import token_counts
from bpe_core.display.chips import Chips, visible
from bpe_core.display.markup import Child, h, plural
from bpe_core.metrics.measures import entropy
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.experiments.languages import sharing, split_parallel
from bpe_ui.lessons.experiments.morphemes import morpheme_score
from bpe_ui.lessons.tour.examples import HUG, PAPER

TERMS = {
    "[UNK]": "The unknown token. It stands for text that the vocabulary cannot spell.",
    "␣": "A space, drawn so that you can see it.",
    "▁": "SentencePiece's way to write a space. It also puts one at the start of a text.",
    "</w>": "A mark for the end of a word.",
    "##": "WordPiece's mark on a token that continues a word.",
    "‹F0›": "One byte, in hex, that is only a part of a character.",
    "Alphabet": "The tokens that training starts from: characters or bytes.",
    "BERT": "A language model that Google released in 2018. Its tokenizer is WordPiece.",
    "Bits per byte": (
        "How many bits a model needs to write down each byte of a text. The better it guesses, the"
        " fewer it needs. It is fair between tokenizers, since the bytes stay the same."
    ),
    "BPE": (
        "Byte Pair Encoding. It builds a vocabulary by merging the most frequent pair of tokens,"
        " again and again. It began as a way to make files smaller by replacing pairs of bytes."
    ),
    "Byte": "A number from 0 to 255. Computers store text as bytes.",
    "Byte fallback": "Spelling an unseen character in bytes, in place of [UNK].",
    "Character": "One letter, digit, space or other sign.",
    "Chat template": (
        "A model's rule for writing a conversation as one text. It marks who is speaking, usually"
        " with special tokens."
    ),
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
    "Glitch token": (
        "A token that is in the vocabulary, but that the model almost never saw while it learned."
        " The model can answer strangely when a prompt contains it."
    ),
    "GPT-2": "A language model that OpenAI released in 2019. Its tokenizer is BPE on bytes.",
    "Held-out text": "Text that is kept out of training, to measure on.",
    "Hex": "Writing numbers with sixteen digits, 0 to 9 and A to F. F0 is 15 × 16 + 0 = 240.",
    "Id": "A token's place in the vocabulary, counted from 0.",
    "Language model": "A program that predicts text from the tokens that it is given.",
    "Lattice": "Every way to cut a word, drawn as one graph. Each path through it is one cut.",
    "Merge": "Joining two neighbouring tokens into a new one.",
    "N-gram model": "A language model that counts which token follows the last n − 1 tokens.",
    "Nat": "A unit of information, like the bit but with natural logarithms.",
    "Normalising": "Changing text before it is cut, for example to small letters.",
    "Pair": "Two tokens that stand side by side in a word.",
    "Prompt": "The text that you give to a language model, for it to continue or answer.",
    "Pruning": "Removing the tokens that would be missed least, as Unigram does.",
    "Rank": "A merge's place in the order of learning.",
    "Round trip": "Encoding a text and decoding it, and getting exactly the same text back.",
    "Segmentation": "One way to cut a word into tokens.",
    "SentencePiece": "A program that runs Unigram or BPE, and writes each space as ▁.",
    "Special token": "A token with a job, such as ending a document. It is never split.",
    "Split": "Cutting text into words before any merge. It is also called pre-tokenization.",
    "Subword": "A token that can be a part of a word.",
    "SuperBPE": (
        "BPE in two stages. The first merges stay inside words. The later ones may cross spaces,"
        " so “of the” can be one token."
    ),
    "The 2016 paper": (
        "“Neural Machine Translation of Rare Words with Subword Units”, by Sennrich, Haddow and"
        " Birch, which first used BPE to cut words for translation."
    ),
    "Tie rule": "How a program chooses among pairs that share the highest count.",
    "Token": "One piece of text, with an id.",
    "Token healing": (
        "A repair for a prompt that ends in the middle of a longer token. It steps back over the"
        " prompt's last token, and allows only next tokens that begin with that token's text."
    ),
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


# Claims that are often repeated and wrong, each refuted by running something.


def _multilingual() -> str:
    """The same English text and the same number of merges, without and with other languages."""
    train, test = split_parallel(samples.parallel())
    alone = train_bpe(Counter(train["English"]), 200, convention="minbpe")
    shared = train_bpe(Counter(chain(*train.values())), 4_000, convention="minbpe")
    found = sharing(alone, shared, test["English"])
    needed = found.merges_to_match
    return (
        f"They need large ones, because the languages share the merges. With {found.merges} merges"
        f" to itself, English takes {found.alone:,} tokens for a held-out part of"
        f" {samples.PARALLEL_TITLE}. When {len(train)} languages share {found.merges} merges, the"
        f" same English takes {found.shared:,}. To get back to {found.alone:,}, they need"
        f" {f'{needed:,}' if needed else f'over {shared.last_step:,}'} merges. XLM-R has 250,002"
        " tokens, and GPT-2 has 50,257."
    )


def refutations() -> Iterator[tuple[str, Child]]:
    hug, speeches = train_bpe(HUG.corpus, 3).tokenizer(), samples.load("speeches-100k")
    english = train_bpe(speeches, 4_000, convention="gpt2")
    tokenizer = english.tokenizer()
    yield (
        "BPE never needs an unknown token.",
        [
            (
                "BPE on characters needs one for any character that it has not seen. Bytes or byte"
                " fallback remove that need. Trained on characters with no m, it cuts “mug” into"
            ),
            segmented(hug, "mug"),
        ],
    )

    text, pipeline = "ﬁ  x²", replace(CONVENTIONS["sentencepiece"].pipeline, normalise="nfkc")
    lossy = train_bpe(text, 1, pipeline=pipeline).tokenizer()
    yield (
        "Tokenization is lossless.",
        [
            "A normaliser, dropped spaces and unknown tokens can each lose text. With NFKC and"
            " SentencePiece's split, ",
            visible(text),
            " comes back as ",
            visible(lossy.decode(lossy.encode(text))),
        ],
    )

    score = morpheme_score(tokenizer, samples.morphemes())
    yield (
        "Tokens are morphemes.",
        [
            (
                "Only some are. BPE counts pairs and knows no meanings, but common morphemes are"
                f" common strings. Take BPE with {english.last_step:,} merges from 100 kB of"
                f" speeches. On a model-labelled list, {score.precision:.0%} of its"
                f" cuts fall between morphemes, against {score.chance:.0%} for random"
                f" cuts. It finds {score.recall:.0%} of the boundaries. Here is un-happi-ness:"
            ),
            segmented(tokenizer, " unhappiness"),
        ],
    )

    story = samples.load("story")
    both = train_bpe(story, vocab_size=200, convention="sentencepiece"), train_unigram(story, 200)
    yield (
        "SentencePiece is a third algorithm.",
        [
            "It is a library with BPE and Unigram inside. Here is each, with its pipeline:",
            (segmented(run.tokenizer(), "the smallest") for run in both),
        ],
    )

    pieces = train_wordpiece(HUG.corpus, 11)
    yield (
        "WordPiece is trained with EM.",
        [
            "Unigram is. WordPiece makes greedy merges, such as ",
            Chips(pieces.tokens).pair(pieces.pairs[0]),
            ", and fits no probabilities.",
        ],
    )

    paper = train_bpe(PAPER.corpus, 1, convention="sennrich")
    before, after = (entropy(token_counts(paper, step).tolist()) for step in (0, 1))
    yield (
        "Each merge lowers entropy.",
        (
            f"Each merge shortens the corpus. The paper's first takes it from {paper.lengths[0]} to"
            f" {paper.lengths[1]} tokens, while entropy per token goes from {before:.3f} to"
            f" {after:.3f} bits."
        ),
    )

    gpt2 = CONVENTIONS["gpt2"].pipeline
    with_and_without = [
        train_bpe(story, 300, pipeline=replace(gpt2, split=split)).tokenizer()
        for split in ("gpt2", "none")
    ]
    yield (
        "Byte-level BPE has no pre-tokenizer.",
        [
            (
                "GPT-2 splits with a regex first. Both rows have 300 merges from one story. The"
                " second has no split, so its tokens can cross from one word into the next:"
            ),
            (segmented(t, "she was in the middle of the road") for t in with_and_without),
        ],
    )

    yield "Small vocabularies suit multilingual models.", _multilingual()

    products = (
        f"{english.lengths[step]:,} × {english.size_at(step):,} ="
        f" {english.lengths[step] * english.size_at(step) / 1e6:.0f} million"
        for step in (244, 3_744)
    )
    yield (
        "Length × vocabulary size is constant.",
        f"Returns diminish fast. On 100 kB of speeches: {', but '.join(products)}.",
    )

    trap = train_bpe(samples.load("token-boundaries"), 2)
    spaced = " ".join("thin")
    for merge in trap.merges:
        spaced = spaced.replace(f"{merge.left} {merge.right}", merge.left + merge.right)
    yield (
        "You can merge with str.replace on space-joined symbols.",
        [
            (
                f"That merges across token boundaries. After {plural(trap.last_step, 'merge')}, i +"
                f" n and h + i, it cuts “thin” as “{spaced}”, where BPE gives"
            ),
            segmented(trap.tokenizer(), "thin"),
        ],
    )
