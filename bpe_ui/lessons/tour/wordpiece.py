"""WordPiece: another score for pairs, and another way to encode."""

from collections.abc import Iterator

from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.algorithms.wordpiece_encoding import WordPieceTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, listed
from bpe_ui.lessons.tour import examples
from bpe_ui.lessons.tour.parts import Explanation, Parts, Playing, Question, Slide
from bpe_ui.lessons.tour.pictures import raw, titled
from bpe_ui.lessons.tour.small_corpus import SmallCorpus
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.server import cached

TITLE = "WordPiece"
REMEMBER = """WordPiece divides a pair's count by the product of its parts' counts, and merges the
    pair with the highest score. It cuts new words by taking the longest token first."""
WORKED, ENCODED, MERGES = "##u ##n", "hugs", 2
REMARKS = {
    "##g ##s": "The pair is rare, but it is the only one without the very common `##u`, so its"
    " count is divided by little.",
    "##u ##g": "It is the most frequent pair, but both of its parts are common too, and that"
    " lowers the score.",
    "h ##u": "`h` is always followed by `##u`, but `##u` also follows other letters. Another pair"
    " scores higher.",
    "b ##u": "It is the rarest pair, but that is not enough: dividing by the count of `##u` keeps"
    " its score low.",
}
FORMULA = (
    h("span", "count of the pair"),
    h("span.unseen", " divided by "),
    h("span", "count of its left part × count of its right part"),
)


def parts() -> Parts:
    run = cached.run_as(WordPieceRun, examples.HUG)
    corpus = SmallCorpus(run, 0)
    chips, pair = corpus.chips, corpus.pair(WORKED)
    yield Explanation(
        "Frequent, or made for each other?",
        """Some pairs are frequent just because their parts are common. **WordPiece** looks
        for parts that belong together. It is the tokenizer of **BERT**, a language model
        that Google released in 2018. It writes **`##`** before a token that continues a
        word, so `g` and `##g` are different tokens.

        Google has not published its training program. As it is usually taught, it merges the
        pair with the highest **score**:""",
        [
            *map(corpus.counting, [pair, pair[:1], pair[1:]]),
            (f"The score is {corpus.score(pair)}.", corpus.picture(*pair)),
        ],
        below=h("p", h("span.formula", FORMULA)),
    )
    used = dict.fromkeys(id for ids, _ in corpus.words for id in ids)
    counts = (h("span.with-id", chips.chip(id), h("small", str(corpus.count(id)))) for id in used)
    yield Question(
        "Score the pairs",
        """The single tokens are counted for you. Count each pair, and divide. Remember that
        1/10 is larger than 1/30.

        Which of these pairs has the highest score?""",
        [
            titled("The corpus", corpus.picture()),
            titled("How often each token occurs", h("div.chips", counts)),
        ],
        corpus.options(REMARKS, run.pairs[0], scored=True),
    )
    yield Explanation(
        "Take the longest token that fits",
        """WordPiece does not replay its merges. To cut a word, it starts at the left and takes
        the longest token in the vocabulary that fits. Then it does the same with the rest.
        If at some point nothing fits, the whole word becomes `[UNK]`.""",
        [*_longest_matches(run)],
    )
    yield Playing(
        "Watch WordPiece learn",
        """Make the merges with the blue button, and type your own words in the box. Try “mug”:
        one unknown letter loses the whole word.""",
        MergeTimeline(run, examples.HUG, with_curves=False),
        "bugs hugs puns",
        lambda step, text: examples.link("wordpiece", corpus="hug", step=step, text=text),
    )


def _longest_matches(run: WordPieceRun) -> Iterator[Slide]:
    tokenizer = run.tokenizer(MERGES)
    assert isinstance(tokenizer, WordPieceTokenizer)
    chips, taken = Chips.of(tokenizer), []
    every = [id for id, token in enumerate(tokenizer.tokens) if token.kind == "text"]
    vocabulary = titled(f"The vocabulary after {MERGES} merges", chips.text(every))
    yield f"Start at the left of “{ENCODED}”.", [h("div.subject", raw(ENCODED)), vocabulary]
    for rejected, found in tokenizer.trace(ENCODED):
        assert found is not None
        taken.append(found)
        tried: Child = "All the rest is in the vocabulary"
        if rejected:
            tried = "Not in the vocabulary: ", listed([chips.chip(t, "gone") for t in rejected])
        caption = tried, ". Take ", chips.chip(found), "."
        yield caption, [h("div.subject", chips.text(taken)), vocabulary]
