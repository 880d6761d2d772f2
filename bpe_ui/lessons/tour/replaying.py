"""How BPE encodes a word that it has never seen."""

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    OwnText,
    Parts,
    Question,
    Slide,
    chip,
    tokens_of,
    ways_to_cut,
)
from bpe_ui.lessons.tour.pictures import encoded, marked, merge_list, slides, titled, why_unknown

TITLE = "Cutting new text"
REMEMBER = """To cut new text, spell it out and apply the merges in the order of their ranks. The
    same text always gives the same tokens."""
MERGES = 10
WORKED, ASKED = "lowest", "nest"
REASONS = {
    "n es t </w>": "You stopped after merge 1. Merge 2 now fits `es` + `t`, so keep going.",
    "ne s t </w>": "You started from the left of the word. But `e` + `s` is higher in the list than"
    " `n` + `e`, so it takes the `e` first.",
    "n est</w>": "Merges 1, 2 and 3 build `est</w>`. When the turn of `n` + `e` comes, the `e` is"
    " already inside another token.",
    "nest</w>": "No merge in the list joins `n` + `est</w>`. Cutting never invents a new token.",
}


def parts() -> Parts:
    paper = examples.after(examples.PAPER, MERGES)
    chips = Chips.of(paper)

    def ranked(rank: int, new: int) -> Slide:
        picture = titled(f"The first {MERGES} merges", merge_list(chips, paper.pairs, rank))
        return f"Rank {rank + 1} makes `{chips.label(new)}`.", picture

    yield Explanation(
        "Training leaves a list",
        f"""The corpus of chapter 3 had “low” and “newest”, but never “{WORKED}”. How can the
        tokenizer cut a word that it has not seen?

        After training, we throw away the corpus and the counts. We keep the merges, in the
        order in which they were learned. A merge's place in this list is its **rank**.""",
        [ranked(rank, new) for rank, new in enumerate(paper.made)],
        lists_captions=False,
    )
    yield Explanation(
        "Replay the list from the top",
        f"""Spell the new word in single letters. Then go down the list, one merge at a time. If
        that pair stands in the word, join it. If it does not, go on to the next merge.
        Nothing is counted.

        At the end of the list, “{WORKED}” is {tokens_of(paper, WORKED)}. The tokenizer has built
        a new word from parts of words that it knows.""",
        [
            (caption, [picture, merge_list(chips, paper.pairs, rank)])
            for rank, (caption, picture) in _replay(paper, WORKED).items()
        ],
    )
    yield Question(
        "Cut a word yourself",
        f"""The order of the list matters. A letter that is already inside a token cannot be
        taken out again.

        How do these merges cut “{ASKED}”?""",
        [
            titled("The word, spelled out", chips.text(paper.until(0).encode(ASKED))),
            titled("The merges, in order", merge_list(chips, paper.pairs)),
        ],
        ways_to_cut(REASONS, paper.tokenize(ASKED)),
    )
    yield OwnText(
        "Replay a longer list",
        f"""Real lists have thousands of merges. This one has {examples.MERGES:,}, learned from the
        speeches. It keeps the spaces, and does not use `</w>`. Type a few words, and step
        through the merges that fit them.""",
        "the slowest winter",
        _own,
        examples.english_link,
    )


def _replay(tokenizer: BPETokenizer, text: str) -> dict[int, Slide]:
    """The text spelled out, and then after each merge that changes it, by that merge's rank."""
    chips = Chips.of(tokenizer)
    found: dict[int, Slide] = {
        -1: ("Spell it out.", marked(chips, tokenizer.until(0).encode(text)))
    }
    moves = (move for word in tokenizer.pipeline.words(text) for move in tokenizer.replay(word))
    for rank in sorted({move.candidates[0][0] for move in moves if move.candidates}):
        pair, new = tokenizer.pairs[rank], tokenizer.made[rank]
        caption = f"Merge {rank + 1:,} joins ", chips.pair(pair), " into ", chips.chip(new), "."
        found[rank] = caption, marked(chips, tokenizer.until(rank + 1).encode(text), new=new)
    return found


def _own(text: str) -> Child:
    english, paper = examples.english(), examples.after(examples.PAPER, MERGES)
    small = encoded(f"With the {MERGES} merges above", paper, text)
    if why_unknown(paper, text):
        small = h(
            "p.aside",
            "The short list at the top of this chapter cannot spell your text. It knows only"
            " these letters: ",
            map(chip, sorted(set("".join(examples.PAPER.corpus.parts)))),
        )
    steps = titled("Step by step", slides(_replay(english, text).values(), listed=False))
    return encoded("With the merges from the speeches", english, text), steps, small
