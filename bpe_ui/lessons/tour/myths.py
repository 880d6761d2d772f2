"""Claims that are often repeated and wrong, each refuted by running something."""

from collections import Counter
from dataclasses import replace
from itertools import chain

from bpe_core import train_bpe, train_unigram, train_wordpiece
from bpe_core.algorithms.steps import token_counts
from bpe_core.display.chips import Chips, visible
from bpe_core.display.markup import Child, plural
from bpe_core.metrics.measures import entropy
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.drawing.text import segmented
from bpe_ui.lessons.experiments.languages import sharing, split_parallel
from bpe_ui.lessons.experiments.morphemes import morpheme_score
from bpe_ui.lessons.tour.examples import HUG, PAPER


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


def refutations() -> dict[str, Child]:
    story, found = samples.load("story"), dict[str, Child]()
    english = train_bpe(samples.load("speeches-100k"), 4_000, convention="gpt2")
    found["BPE never needs an unknown token."] = (
        "BPE on characters needs one for any character that it has not seen. Bytes or byte"
        " fallback remove that need. Trained on characters with no m, it cuts “mug” into",
        segmented(train_bpe(HUG.corpus, 3).tokenizer(), "mug"),
    )

    text, pipeline = "ﬁ  x²", replace(CONVENTIONS["sentencepiece"].pipeline, normalise="nfkc")
    lossy = train_bpe(text, 1, pipeline=pipeline).tokenizer()
    found["Tokenization is lossless."] = (
        "A normaliser, dropped spaces and unknown tokens can each lose text. With NFKC and"
        " SentencePiece's split, ",
        [visible(text), " comes back as ", visible(lossy.decode(lossy.encode(text)))],
    )

    score = morpheme_score(english.tokenizer(), samples.morphemes())
    found["Tokens are morphemes."] = (
        "Only some are. BPE counts pairs and knows no meanings, but common morphemes are"
        f" common strings. Take BPE with {english.last_step:,} merges from 100 kB of"
        f" speeches. On a model-labelled list, {score.precision:.0%} of its"
        f" cuts fall between morphemes, against {score.chance:.0%} for random"
        f" cuts. It finds {score.recall:.0%} of the boundaries. Here is un-happi-ness:",
        segmented(english.tokenizer(), " unhappiness"),
    )

    both = train_bpe(story, vocab_size=200, convention="sentencepiece"), train_unigram(story, 200)
    found["SentencePiece is a third algorithm."] = (
        "It is a library with BPE and Unigram inside. Here is each, with its pipeline:",
        (segmented(run.tokenizer(), "the smallest") for run in both),
    )

    pieces = train_wordpiece(HUG.corpus, 11)
    found["WordPiece is trained with EM."] = (
        "Unigram is. WordPiece makes greedy merges, such as ",
        Chips(pieces.tokens).pair(pieces.pairs[0]),
        ", and fits no probabilities.",
    )

    paper = train_bpe(PAPER.corpus, 1, convention="sennrich")
    before, after = (entropy(token_counts(paper, step).tolist()) for step in (0, 1))
    found["Each merge lowers entropy."] = (
        f"Each merge shortens the corpus. The paper's first takes it from {paper.lengths[0]} to"
        f" {paper.lengths[1]} tokens, while entropy per token goes from {before:.3f} to"
        f" {after:.3f} bits."
    )

    pipelines = (replace(CONVENTIONS["gpt2"].pipeline, split=split) for split in ("gpt2", "none"))
    runs = (train_bpe(story, 300, pipeline=pipeline) for pipeline in pipelines)
    found["Byte-level BPE has no pre-tokenizer."] = (
        "GPT-2 splits with a regex first. Both rows have 300 merges from one story. The"
        " second has no split, so its tokens can cross from one word into the next:",
        (segmented(run.tokenizer(), "she was in the middle of the road") for run in runs),
    )

    found["Small vocabularies suit multilingual models."] = _multilingual()

    factors = ((english.lengths[step], english.size_at(step)) for step in (244, 3_744))
    products = (f"{n:,} × {size:,} = {n * size / 1e6:.0f} million" for n, size in factors)
    found["Length × vocabulary size is constant."] = (
        f"Returns diminish fast. On 100 kB of speeches: {', but '.join(products)}."
    )

    trap, spaced = train_bpe(samples.load("token-boundaries"), 2), " ".join("thin")
    for merge in trap.merges:
        spaced = spaced.replace(f"{merge.left} {merge.right}", merge.left + merge.right)
    found["You can merge with str.replace on space-joined symbols."] = (
        f"That merges across token boundaries. After {plural(trap.last_step, 'merge')}, i +"
        f" n and h + i, it cuts “thin” as “{spaced}”, where BPE gives",
        segmented(trap.tokenizer(), "thin"),
    )
    return found
