"""How BPE learns: count the pairs, and merge the most frequent."""

from bpe_core.algorithms.bpe import BPERun
from bpe_core.display.markup import h, table
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import (
    Explanation,
    Lesson,
    Playing,
    Question,
    Slide,
    SmallCorpus,
    paragraphs,
    pieces,
    render_sentence,
    slides,
    titled,
)
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached

TEXT = "bugs hugs puns"
REMARKS = {
    "h ug": "That is close, but one pair occurs more often.",
    "p u": "The `u` of “pug” is now inside `ug`, so only “pun” still has this pair.",
    "u n": "No pair occurs more often, so `un` is the second new token.",
    "ug s": "Only “hugs” has this pair. Look for one in more frequent words.",
}


def _start(run: BPERun) -> Explanation:
    corpus = SmallCorpus(run, 0)
    letters = sorted(set("".join(run.words)))
    whole = table([], ([f"{n} ×", h("span.raw", word)] for word, n in run.words.items()), "given")
    return Explanation(
        "Let the text choose the pieces",
        paragraphs(
            "Nobody wants to choose thousands of subwords by hand. **Byte Pair Encoding**, or"
            " **BPE**, finds them by counting. (Chapter 6 explains the name.)",
            "It learns from a sample of text, called the **corpus**. This learning is called"
            " **training**. Our corpus has {words} different words. At first, the only tokens are"
            " their {letters} letters. These starting tokens are the **alphabet**.",
            words=len(run.words),
            letters=len(letters),
        ),
        slides(
            [
                Slide(f"List the words. “hug” occurs {run.words['hug']} times.", whole),
                Slide("Spell each word, one token for each letter.", corpus.picture()),
                Slide("The different letters are the alphabet.", pieces(letters)),
            ]
        ),
    )


def _first_merge(run: BPERun) -> Explanation:
    corpus, best, new = SmallCorpus(run, 0), run.pairs[0], run.alphabet_size
    merged = render_sentence("The highest count wins, and makes {new}.", new=corpus.chips.chip(new))
    return Explanation(
        "Make one merge by hand",
        paragraphs(
            "A **pair** is two tokens that stand side by side in a word. Order matters: `u`"
            " + `g` is not `g` + `u`. To count a pair, find every"
            " place where it stands, and add how often that word occurs. {pair} is in “hug”,"
            " “pug” and “hugs”, so its count is {working}. If a word has the pair twice, add"
            " that word twice.",
            "No pair has a higher count. So BPE makes a **merge**: it joins that pair everywhere,"
            " and adds the new token {new} to the vocabulary.",
            pair=corpus.chips.pair(best),
            working=corpus.working(*best),
            new=corpus.chips.chip(new),
        ),
        slides(
            [
                *map(corpus.counting, (best, corpus.pair("p u"), corpus.pair("h u"))),
                Slide(merged, SmallCorpus(run, 1).picture(new=new)),
            ]
        ),
    )


def _question(run: BPERun) -> Question:
    corpus = SmallCorpus(run, 1)

    return Question(
        "Find the second merge",
        paragraphs(
            "Now BPE counts again, because the merge has changed the pairs. `ug` is one token, and"
            " its letters no longer count by themselves.",
            "Which pair does BPE merge next?",
        ),
        titled("The corpus after one merge", corpus.picture()),
        corpus.options(REMARKS, run.pairs[1]),
    )


def lesson() -> Lesson:
    run = cached.run_as(BPERun, examples.HUG_BPE)
    playing = Playing(
        "Watch the rest",
        paragraphs(
            "The blue button below makes one merge at a time. Type your own words in the box, and"
            " watch them join up. A letter that is not in this small alphabet becomes `[UNK]`,"
            " which also has a place in the vocabulary."
        ),
        MergeTimeline(run, examples.HUG_BPE, with_curves=False),
        TEXT,
        lambda step, text: examples.link("", corpus="hug", step=step, text=text),
    )
    return Lesson(
        [_start(run), _first_merge(run), _question(run), playing],
        "Count every pair, merge the most frequent one, and repeat. Each merge adds one token."
        " Stop when the vocabulary is as large as you want.",
    )
