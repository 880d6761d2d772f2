"""How BPE encodes a word that it has never seen."""

from collections.abc import Iterator

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    OwnText,
    Question,
    Slide,
    chip,
    encoded,
    marked,
    merge_list,
    paragraphs,
    render_sentence,
    slides,
    titled,
    tokens_of,
    unknown_characters,
    ways_to_cut,
)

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


def _replay(tokenizer: BPETokenizer, text: str) -> Iterator[tuple[int, Slide]]:
    """The text spelled out, and then after each merge that changes it, with that merge's rank."""
    chips = Chips.of(tokenizer)
    yield -1, Slide("Spell it out.", marked(chips, tokenizer.until(0).encode(text)))
    moves = (move for word in tokenizer.pipeline.words(text) for move in tokenizer.replay(word))
    for rank in sorted({move.candidates[0][0] for move in moves if move.candidates}):
        new = tokenizer.made[rank]
        caption = render_sentence(
            "Merge {rank} joins {pair} into {new}.",
            rank=rank + 1,
            pair=chips.pair(tokenizer.pairs[rank]),
            new=chips.chip(new),
        )
        yield rank, Slide(caption, marked(chips, tokenizer.until(rank + 1).encode(text), new=new))


def _the_list(paper: BPETokenizer) -> Explanation:
    chips = Chips.of(paper)

    def slide(rank: int, new: int) -> Slide:
        picture = titled(f"The first {MERGES} merges", merge_list(chips, paper.pairs, rank))
        return Slide([f"Rank {rank + 1} makes ", chips.chip(new), "."], picture)

    return Explanation(
        "Training leaves a list",
        paragraphs(
            "The corpus of chapter 3 had “low” and “newest”, but never “{word}”. How can the"
            " tokenizer cut a word that it has not seen?",
            "After training, we throw away the corpus and the counts. We keep the merges, in the"
            " order in which they were learned. A merge's place in this list is its **rank**.",
            word=WORKED,
        ),
        slides((slide(rank, new) for rank, new in enumerate(paper.made)), listed=False),
    )


def _by_hand(paper: BPETokenizer) -> Explanation:
    chips = Chips.of(paper)
    return Explanation(
        "Replay the list from the top",
        paragraphs(
            "Spell the new word in single letters. Then go down the list, one merge at a time. If"
            " that pair stands in the word, join it. If it does not, go on to the next merge."
            " Nothing is counted.",
            "At the end of the list, “{word}” is {tokens}. The tokenizer has built a new word from"
            " parts of words that it knows.",
            word=WORKED,
            tokens=tokens_of(paper, WORKED),
        ),
        slides(
            Slide(slide.caption, [slide.picture, merge_list(chips, paper.pairs, rank)])
            for rank, slide in _replay(paper, WORKED)
        ),
    )


def _question(paper: BPETokenizer) -> Question:
    chips = Chips.of(paper)
    return Question(
        "Cut a word yourself",
        paragraphs(
            "The order of the list matters. A letter that is already inside a token cannot be"
            " taken out again.",
            "How do these merges cut “{word}”?",
            word=ASKED,
        ),
        [
            titled("The word, spelled out", chips.text(paper.until(0).encode(ASKED))),
            titled("The merges, in order", merge_list(chips, paper.pairs)),
        ],
        ways_to_cut(REASONS, paper.tokenize(ASKED)),
    )


def _own(text: str) -> Child:
    english, paper = examples.english(), examples.after(examples.PAPER, MERGES)
    if unknown_characters(paper, text):
        letters = sorted(set("".join(examples.PAPER.corpus.parts)))
        small = h(
            "p.aside",
            "The short list at the top of this chapter cannot spell your text. It knows only"
            " these letters: ",
            map(chip, letters),
        )
    else:
        small = encoded(f"With the {MERGES} merges above", paper, text)
    return [
        encoded("With the merges from the speeches", english, text),
        titled(
            "Step by step", slides((slide for _, slide in _replay(english, text)), listed=False)
        ),
        small,
    ]


def lesson() -> Lesson:
    paper = examples.after(examples.PAPER, MERGES)
    own = OwnText(
        "Replay a longer list",
        paragraphs(
            "Real lists have thousands of merges. This one has {merges}, learned from the"
            " speeches. It keeps the spaces, and does not use `</w>`. Type a few words, and step"
            " through the merges that fit them.",
            merges=examples.MERGES,
        ),
        "the slowest winter",
        _own,
        examples.english_link,
    )
    return Lesson(
        [_the_list(paper), _by_hand(paper), _question(paper), own],
        "To cut new text, spell it out and apply the merges in the order of their ranks. The"
        " same text always gives the same tokens.",
    )
