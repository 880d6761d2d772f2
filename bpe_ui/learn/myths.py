"""Things that are often repeated and wrong, each refuted by running something."""

from collections.abc import Iterator
from dataclasses import replace

from bpe_core import train_bpe, train_unigram, train_wordpiece
from bpe_core.analysis.experiments import (
    language_mix,
    language_tokens,
    morpheme_score,
    split_parallel,
)
from bpe_core.analysis.measures import entropy
from bpe_core.merging.steps import token_counts
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.learn.examples import HUG, PAPER
from bpe_ui.render.chips import Chips, segmented, visible
from bpe_ui.render.markup import Child, plural


def refutations() -> Iterator[tuple[str, Child]]:
    hug, speeches = train_bpe(HUG.corpus, 3).tokenizer(), samples.load("speeches-100k")
    english = train_bpe(speeches, 4_000, convention="gpt2")
    tokenizer = english.tokenizer()
    yield (
        "BPE never needs an unknown token.",
        [
            (
                "Only with bytes or byte fallback. Trained on characters with no m, it makes “mug”"
                " into"
            ),
            segmented(hug, "mug"),
        ],
    )

    text, pipeline = "ﬁ  x²", replace(CONVENTIONS["sentencepiece"].pipeline, normalise="nfkc")
    lossy = train_bpe(text, 1, pipeline=pipeline).tokenizer()
    yield (
        "Tokenization is lossless.",
        [
            "Only with no normaliser and no dropped spaces. With NFKC and SentencePiece's split, ",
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
                f"Sometimes, by accident. {score.precision:.0%} of this tokenizer's cuts fall"
                " between morphemes, on a model-labelled list."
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

    unsplit = train_bpe(story, 300, convention="gage").tokenizer()
    yield (
        "Byte-level BPE has no pre-tokenizer.",
        [
            "GPT-2 splits with a regex first. Without it (second row), tokens straddle words:",
            (segmented(t, "and then she said, it is in the") for t in (tokenizer, unsplit)),
        ],
    )

    train, test = split_parallel(samples.parallel())
    mixed = train_bpe(language_mix(train, "English", 8), 2_000, convention="minbpe")
    small, large = (
        sum(language_tokens(mixed.tokenizer(step), test).values())
        for step in (200, mixed.last_step)
    )
    yield (
        "Small vocabularies suit multilingual models.",
        (
            f"Every script needs its own merges. Our {len(test)} languages take {small:,} tokens"
            f" with 200 merges, and {large:,} with {mixed.last_step:,}. XLM-R has 250,002 tokens to"
            " GPT-2's 50,257."
        ),
    )

    products = (
        f"{english.lengths[step]:,} × {english.size_at(step):,} ="
        f" {english.lengths[step] * english.size_at(step) / 1e6:.0f} million"
        for step in (244, 3_744)
    )
    yield (
        "Length × vocabulary size is constant.",
        f"Returns diminish fast. On the speeches: {', but '.join(products)}.",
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
