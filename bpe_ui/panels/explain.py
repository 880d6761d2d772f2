"""“Why this cut?”: each encoder shows its own working."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import singledispatch

import streamlit as st

from bpe_core import InputError
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.text.token import Token
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.wordpiece.encoder import MAX_WORD, WordPieceTokenizer
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.player import lattice, mount
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import Child, h, joined, plural, table
from bpe_ui.session import visits, widgets

DRAWS = 200
LONGEST = 120  # bytes in a word whose working is shown


def choose_word(tokenizer: WordTokenizer, text: str) -> str:
    """One of the text's words, as the pipeline splits them; at first, the one cut the most."""
    pipeline, chips = tokenizer.pipeline, Chips.of(tokenizer)
    parts = (part for part, is_special in pipeline.segments(text[:2000]) if not is_special)
    words = list(dict.fromkeys(word for part in parts for word in pipeline.words(part)))[:200]
    if not words:
        raise InputError("There is no word to explain. Type some text above.")
    hardest = max(
        words,
        key=lambda word: (
            word.strip().isalpha(),
            len(word) < 14,
            min(len(tokenizer.cut(word)), 2),
            len(word),
        ),
    )
    options = {word: chips.label(Token(word.encode())) for word in words}
    if visits.raw("word") not in options:
        visits.put("word", None)  # the text has changed since it was picked
    return widgets.select("A word of your text", "word", options, hardest, width=320)


def _short(word: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"That word has {size:,} symbols, and the picture holds {limit}. Pick a shorter one."
        )


@singledispatch
def why(tokenizer: WordTokenizer, word: str) -> None:
    raise NotImplementedError(type(tokenizer))


def replay_table(tokenizer: BPETokenizer, word: str) -> Child:
    chips, rows = Chips.of(tokenizer), []
    for turn, (ids, candidates) in enumerate(tokenizer.replay(word), 1):
        marks = (
            dict(zip((candidates[0][1], candidates[0][1] + 1), ("left", "right"), strict=True))
            if candidates
            else {}
        )
        drawn = [chips.chip(id, marks.get(place, "")) for place, id in enumerate(ids)]
        ranks = sorted({rank for rank, _ in candidates})
        options = [
            h("span.option", chips.pair(tokenizer.pairs[rank]), f" merge {rank + 1:,}")
            for rank in ranks[:4]
        ]
        more = f" and {len(ranks) - 4} more" * (len(ranks) > 4)
        rows.append(
            [
                str(turn),
                h("div.chips", chips.row(ids, drawn)),
                joined(options, more) or "None: the word is finished.",
            ]
        )
    return table(
        ["Turn", "The word", "Merges that could apply; the earliest learned goes first"], rows
    )


@why.register
def _(tokenizer: BPETokenizer, word: str) -> None:
    _short(word, len(tokenizer.alphabet.symbols(word)), LONGEST)
    chips, ids = Chips.of(tokenizer), tokenizer.cut(word)
    turns = len(tokenizer.alphabet.symbols(word)) - len(ids)
    finding(
        "BPE replays its merges in the order in which it learned them. Here that takes"
        f" {plural(turns, 'turn')}, and leaves ",
        chips.row(ids),
    )
    draw(replay_table(tokenizer, word))
    aside("The merge tree of each token:")
    draw(
        h(
            "div.scroll",
            h("div.forest", (chips.tree(id, tokenizer.parts) for id in ids)),
            tabindex=0,
        )
    )


def trace_table(tokenizer: WordPieceTokenizer, word: str) -> Child:
    chips = Chips.of(tokenizer)
    rows = (
        [
            str(number),
            (
                h("div.chips", (chips.chip(piece, "gone") for piece in attempt.rejected))
                if attempt.rejected
                else "None"
            ),
            "✕ nothing fits" if attempt.found is None else chips.chip(attempt.found),
        ]
        for number, attempt in enumerate(tokenizer.trace(word), 1)
    )
    return table(["Piece", "Tried and not in the vocabulary, longest first", "Taken"], rows)


@why.register
def _(tokenizer: WordPieceTokenizer, word: str) -> None:
    ids = tokenizer.cut(word)
    row = Chips.of(tokenizer).row(ids)
    if tokenizer.too_long(word):
        return finding(
            f"The word has over {MAX_WORD} symbols, so WordPiece gives ", row, " without trying."
        )
    if ids == [tokenizer.unknown]:
        finding(
            "At one place not even a single symbol fits. The pieces found so far are thrown away,"
            " and the whole word becomes ",
            row,
        )
    else:
        finding("WordPiece takes the longest piece that fits, then goes on from its end: ", row)
    return draw(trace_table(tokenizer, word))


def n_best_table(tokenizer: UnigramTokenizer, word: str, n: int) -> Child:
    chips, ways = Chips.of(tokenizer), tokenizer.n_best(word, n)
    rows = (
        [
            f"{place}."
            + " (tied)"
            * (
                len(ways) > 1
                and math.isclose(score, ways[0][0])
                and math.isclose(ways[1][0], ways[0][0])
            ),
            chips.text([edge.id for edge in path]),
            " × ".join(f"{math.exp(edge.score):.3g}" for edge in path),
            f"{math.exp(score):.3g}",
        ]
        for place, (score, path) in enumerate(ways, 1)
    )
    return table(["Place", "Segmentation", "Its pieces' probabilities", "Product"], rows)


@why.register
def _(tokenizer: UnigramTokenizer, word: str) -> None:
    _short(word, len(tokenizer.units(word)), lattice.MAX_WORD)
    reel = lattice.LatticeReel(tokenizer, word)
    mount.play(reel, param="position", start=reel.last)
    n = widgets.number("The best segmentations: how many", "best", 5, 1, 30, width=260)
    draw(n_best_table(tokenizer, word, n))


def _frequencies(tokenizer: WordTokenizer, drawn: Sequence[tuple[Iterable[int], int]]) -> None:
    chips, cuts = Chips.of(tokenizer), [(list(ids), times) for ids, times in drawn]
    finding(
        f"{DRAWS} draws gave {plural(len(cuts), 'segmentation')}. The commonest came"
        f" {cuts[0][1] / DRAWS:.0%} of the time."
    )
    rows = (
        [str(n), h("meter", value=n, max=DRAWS, aria_label="Share of the draws"), chips.text(ids)]
        for ids, n in cuts[:12]
    )
    draw(table(["Times", "Share", "Segmentation"], rows))
    labels = [" ".join(map(chips.label, ids)) for ids, _ in cuts]
    tables.download("segmentations", {"Segmentation": labels, "Times": [n for _, n in cuts]})


def _dial(label: str, name: str, default: int, low: int, high: int) -> tuple[float, int]:
    with st.container(horizontal=True, gap="medium"):
        value = widgets.slider(label, name, default, low, high, format="%d%%")
        return value / 100, widgets.number("Seed", "seed", 0, 0, 999_999, width=140)


@singledispatch
def vary(tokenizer: WordTokenizer, word: str) -> None:
    aside(
        f"{tokenizer.algorithm} always cuts a word the same way. BPE has dropout, and Unigram can"
        " sample."
    )


@vary.register
def _(tokenizer: BPETokenizer, word: str) -> None:
    _short(word, len(tokenizer.alphabet.symbols(word)), LONGEST // 2)
    aside(
        "BPE-dropout overlooks each possible merge with some probability, so that a model in"
        " training sees many cuts of one word."
    )
    probability, seed = _dial("Dropout probability", "dropout", 10, 0, 100)
    _frequencies(tokenizer, tokenizer.dropout(word, probability, seed, DRAWS).most_common())


@vary.register
def _(tokenizer: UnigramTokenizer, word: str) -> None:
    _short(word, len(tokenizer.units(word)), LONGEST)
    aside(
        "Subword regularisation draws a cut by its probability. Above 100%, unlikely cuts come more"
        " often; near 0, only the best."
    )
    temperature, seed = _dial("Temperature", "temperature", 200, 10, 1000)
    drawn = tokenizer.sample(word, temperature, seed, DRAWS).most_common()
    _frequencies(tokenizer, [([edge.id for edge in path], times) for path, times in drawn])


def panel(
    show: Callable[[WordTokenizer, str], None], tokenizer: WordTokenizer, text: str
) -> Callable[[], None]:
    return lambda: show(tokenizer, choose_word(tokenizer, text))
