"""How each algorithm encodes one word, and how it can vary the cut at random."""

from collections.abc import Iterable, Sequence

import streamlit as st

from bpe_core import InputError
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.algorithms.wordpiece_encoding import WordPieceTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.labels import glyph_groups
from bpe_core.display.markup import h, plural, table
from bpe_ui.drawing.workings import n_best_table, replay_table, trace_table
from bpe_ui.player import lattice
from bpe_ui.state import params
from bpe_ui.state.params import Number
from bpe_ui.widgets import controls, downloads, player
from bpe_ui.widgets.messages import aside, draw, finding

DRAWS = 200  # random segmentations of a word
MAX_SYMBOLS = 120  # in a word that is explained
DROPPED = (
    "The vocabulary has no token for any symbol of this word, and no unknown token. So the word is"
    " left out."
)


def check_fits(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"That word has {size:,} symbols, and the picture holds {limit}. Pick a shorter one."
        )


def show_samples(tokenizer: WordTokenizer, drawn: Sequence[tuple[Iterable[int], int]]) -> None:
    chips, segmentations = Chips.of(tokenizer), [(list(ids), times) for ids, times in drawn]
    finding(
        f"{DRAWS} draws gave {plural(len(segmentations), 'segmentation')}. The commonest came"
        f" {segmentations[0][1] / DRAWS:.0%} of the time."
    )
    rows = (
        [str(n), h("meter", value=n, max=DRAWS, aria_label="Share of the draws"), chips.text(ids)]
        for ids, n in segmentations[:12]
    )
    draw(table(["Times", "Share", "Segmentation"], rows))
    if len(segmentations) > 12:
        aside("The 12 commonest are shown, and the download has all.")
    labels = [" ".join(map(chips.label, ids)) for ids, _ in segmentations]
    downloads.csv_button(
        "segmentations", {"Segmentation": labels, "Times": [n for _, n in segmentations]}
    )


def sampling_controls(label: str, parameter: Number) -> tuple[float, int]:
    """A share, from a slider in per cent, and a seed."""
    with st.container(horizontal=True, gap="medium"):
        percent = controls.slider(label, parameter, format="%d%%")
        return percent / 100, controls.number("Seed", params.DRAW_SEED, width=140)


def explain_bpe(tokenizer: BPETokenizer, word: str) -> None:
    chips, symbols = Chips.of(tokenizer), tokenizer.alphabet.symbols(word)
    if not symbols:
        finding(DROPPED)
        return
    check_fits(len(symbols), MAX_SYMBOLS)
    ids = tokenizer.merged(symbols.copy())
    if (whole := tokenizer.whole(word)) is None:
        turns = len(symbols) - len(ids)
        finding(
            "BPE replays its merges in the order in which it learned them. ",
            f"Here that takes {plural(turns, 'turn')}, and leaves "
            if turns
            else "None of them applies here, so the word stays as ",
            chips.row(ids),
        )
    else:
        finding("The whole word is in the vocabulary, so no merge runs: ", chips.chip(whole))
        aside(
            "The file asks for this with its setting ignore_merges. Without it, the merges below"
            " would ",
            "reach the same token." if ids == [whole] else ["leave ", chips.row(ids)],
        )
    groups = glyph_groups(tokenizer.tokens[id] for id in ids)
    broken = next((split[0] for _, split in groups if split), "")
    if tokenizer.pipeline.alphabet == "bytes" and broken:
        aside(
            "This tokenizer starts from bytes, not from characters. ",
            h("bdi", broken),
            f" is {len(broken.encode())} bytes in UTF-8, and the merges here do not join them all,"
            " so it is spread over several tokens. That is usual for characters that were rare in"
            " the training text.",
        )
    if any(tokenizer.tokens[id].kind == "fallback" for id in symbols):
        aside("Byte fallback: a character that the vocabulary lacks is written as its bytes.")
    draw(replay_table(tokenizer, word))
    aside("The merge tree of each token:")
    forest = h("div.forest", (chips.tree(id, tokenizer.parts) for id in ids))
    draw(h("div.scroll", forest, tabindex=0, data_picture="The merge trees"))


def vary_bpe(tokenizer: BPETokenizer, word: str) -> None:
    if not (symbols := tokenizer.alphabet.symbols(word)):
        finding(DROPPED)
        return
    check_fits(len(symbols), MAX_SYMBOLS // 2)
    aside(
        "BPE-dropout overlooks each possible merge with some probability, so that a model in"
        " training sees many cuts of one word.",
        " It always uses the merges, even for a word that this file would take whole."
        if tokenizer.whole(word) is not None
        else "",
    )
    probability, seed = sampling_controls("Dropout probability", params.DROPOUT)
    show_samples(tokenizer, tokenizer.dropout(word, probability, seed, DRAWS).most_common())


def explain_wordpiece(tokenizer: WordPieceTokenizer, word: str) -> None:
    ids = tokenizer.encode_word(word)
    row = Chips.of(tokenizer).row(ids)
    if tokenizer.too_long(word):
        return finding(
            f"The word has over {tokenizer.longest_word} symbols, so WordPiece gives ",
            row,
            " without trying.",
        )
    check_fits(len(tokenizer.alphabet.symbols(word)), MAX_SYMBOLS)
    if ids == [tokenizer.unknown]:
        finding(
            "At one place not even a single symbol fits. The pieces found so far are thrown away,"
            " and the whole word becomes ",
            row,
        )
    else:
        finding("WordPiece takes the longest piece that fits, then goes on from its end: ", row)
    return draw(trace_table(tokenizer, word))


def _start_that_fits(tokenizer: UnigramTokenizer, word: str) -> str:
    """Up to a cut of the best path, since that part of the path is also the best for the part."""
    cuts = {edge.end for edge in tokenizer.best_path(word) if edge.end <= lattice.MAX_WORD}
    starts = (word[:end] for end in range(lattice.MAX_WORD, 0, -1))
    return next((start for start in starts if len(tokenizer.units(start)) in cuts), word)


def explain_unigram(tokenizer: UnigramTokenizer, whole: str) -> None:
    word = _start_that_fits(tokenizer, whole)
    check_fits(len(tokenizer.units(word)), lattice.MAX_WORD)
    if word != whole:
        aside("This word is too long for the picture. Here is its start, up to one of its cuts.")
    timeline = lattice.LatticeTimeline(tokenizer, word)
    player.play(timeline, param=params.POSITION, start=timeline.last)
    if (ids := tokenizer.encode_word(word)) != [edge.id for edge in tokenizer.best_path(word)]:
        rule = (
            "each unknown character is written as its bytes"
            if tokenizer.alphabet.fallback
            else "unknown characters that stand together become one token"
        )
        aside(f"After the search, {rule}. So the word ends as ", Chips.of(tokenizer).row(ids))
    n = controls.number("The best segmentations: how many", params.BEST, width=260)
    draw(n_best_table(tokenizer, word, n))


def vary_unigram(tokenizer: UnigramTokenizer, word: str) -> None:
    check_fits(len(tokenizer.units(word)), MAX_SYMBOLS)
    aside(
        "Subword regularisation draws a cut by its probability. Above 100%, unlikely cuts come more"
        " often; near 0, only the best."
    )
    temperature, seed = sampling_controls("Temperature", params.TEMPERATURE)
    drawn = tokenizer.sample(word, temperature, seed, DRAWS).most_common()
    show_samples(tokenizer, [([edge.id for edge in path], times) for path, times in drawn])
