"""How BPE learns: count the pairs, and merge the most frequent."""

from bpe_core.algorithms.bpe import BPERun
from bpe_core.display.markup import h, table
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import Explanation, Parts, Playing, Question
from bpe_ui.lessons.tour.pictures import pieces, titled
from bpe_ui.lessons.tour.small_corpus import SmallCorpus
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached

TITLE = "Count, then merge"
REMEMBER = """Count every pair, merge the most frequent one, and repeat. Each merge adds one token.
    Stop when the vocabulary is as large as you want."""
REMARKS = {
    "h ug": "That is close, but one pair occurs more often.",
    "p u": "The `u` of “pug” is now inside `ug`, so only “pun” still has this pair.",
    "u n": "No pair occurs more often, so `un` is the second new token.",
    "ug s": "Only “hugs” has this pair. Look for one in more frequent words.",
}


def parts() -> Parts:
    run = cached.run_as(BPERun, examples.HUG_BPE)
    corpus, merged = SmallCorpus(run, 0), SmallCorpus(run, 1)
    letters = sorted(set("".join(run.words)))
    whole = table([], ([f"{n} ×", h("span.raw", word)] for word, n in run.words.items()), "given")
    yield Explanation(
        "Let the text choose the pieces",
        f"""Nobody wants to choose thousands of subwords by hand. **Byte Pair Encoding**, or
        **BPE**, finds them by counting. (Chapter 6 explains the name.)

        It learns from a sample of text, called the **corpus**. This learning is called
        **training**. Our corpus has {len(run.words)} different words. At first, the only tokens are
        their {len(letters)} letters. These starting tokens are the **alphabet**.""",
        [
            (f"List the words. “hug” occurs {run.words['hug']} times.", whole),
            ("Spell each word, one token for each letter.", corpus.picture()),
            ("The different letters are the alphabet.", pieces(letters)),
        ],
    )
    best, new = run.pairs[0], corpus.chips.label(run.alphabet_size)
    yield Explanation(
        "Make one merge by hand",
        f"""A **pair** is two tokens that stand side by side in a word. Order matters: `u`
        + `g` is not `g` + `u`. To count a pair, find every place where it stands, and add how
        often that word occurs. `{corpus.chips.pair_label(best)}` is in “hug”, “pug” and “hugs”,
        so its count is {corpus.working(*best)}. If a word has the pair twice, add that word twice.

        No pair has a higher count. So BPE makes a **merge**: it joins that pair everywhere,
        and adds the new token `{new}` to the vocabulary.""",
        [
            *map(corpus.counting, (best, corpus.pair("p u"), corpus.pair("h u"))),
            (f"The highest count wins, and makes `{new}`.", merged.picture(new=run.alphabet_size)),
        ],
    )
    yield Question(
        "Find the second merge",
        """Now BPE counts again, because the merge has changed the pairs. `ug` is one token, and
        its letters no longer count by themselves.

        Which pair does BPE merge next?""",
        titled("The corpus after one merge", merged.picture()),
        merged.options(REMARKS, run.pairs[1]),
    )
    yield Playing(
        "Watch the rest",
        """The blue button below makes one merge at a time. Type your own words in the box, and
        watch them join up. A letter that is not in this small alphabet becomes `[UNK]`,
        which also has a place in the vocabulary.""",
        MergeTimeline(run, examples.HUG_BPE, with_curves=False),
        "bugs hugs puns",
        lambda step, text: examples.link("", corpus="hug", step=step, text=text),
    )
