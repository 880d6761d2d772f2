"""Tables that show, step by step, how each algorithm encodes one word."""

import math
from decimal import Decimal

from bpe_core.algorithms.bpe_encoding import BPETokenizer, Move
from bpe_core.algorithms.unigram_encoding import Path, UnigramTokenizer
from bpe_core.algorithms.wordpiece_encoding import PieceSearch, WordPieceTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, plain_decimal, table

MAX_CANDIDATES = 4  # merges named in one turn
MAX_ZEROS = 7  # after the decimal point; smaller numbers get a power of ten
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def replay_table(tokenizer: BPETokenizer, word: str) -> Child:
    chips = Chips.of(tokenizer)

    def state(move: Move) -> Child:
        place = move.candidates[0][1] if move.candidates else -2
        marks = {place: "left", place + 1: "right"}
        drawn = [chips.chip(id, marks.get(at, "")) for at, id in enumerate(move.ids)]
        return h("div.chips", chips.row(move.ids, drawn))

    def options(move: Move) -> Child:
        ranks = sorted({rank for rank, _ in move.candidates})
        shown = (
            h("span.option", chips.pair(tokenizer.pairs[rank]), f" merge {rank + 1:,}")
            for rank in ranks[:MAX_CANDIDATES]
        )
        more = f" and {len(ranks) - MAX_CANDIDATES} more" if len(ranks) > MAX_CANDIDATES else ""
        return joined(shown, more) or "None: the word is finished."

    moves = enumerate(tokenizer.replay(word), 1)
    turns = table(
        ["Turn", "The word", "Merges that could apply; the earliest learned goes first"],
        (
            [str(turn) if move.candidates else "Done", state(move), options(move)]
            for turn, move in moves
        ),
    )
    return h("div", turns, data_picture="The word, merge by merge")


def trace_table(tokenizer: WordPieceTokenizer, word: str) -> Child:
    chips = Chips.of(tokenizer)

    def row(number: int, attempt: PieceSearch) -> list[Child]:
        rejected = [chips.chip(piece, "gone") for piece in attempt.rejected]
        taken = "✕ nothing fits" if attempt.found is None else chips.chip(attempt.found)
        return [str(number), h("div.chips", rejected) if rejected else "None", taken]

    rows = (row(number, attempt) for number, attempt in enumerate(tokenizer.trace(word), 1))
    head = ["Piece", "Tried and not in the vocabulary, longest first", "Taken"]
    return h("div", table(head, rows), data_picture="The word, piece by piece")


def _rounded(value: Decimal) -> Decimal:
    return Decimal(f"{value:.2e}")


def chance(score: float) -> str:
    """The probability with this logarithm: 0.000036, or 3.6 × 10⁻¹⁵ if it is far smaller."""
    value = Decimal(score).exp()  # a float would reach 0 on a long word
    digits, power = f"{value:.2e}".split("e")
    if -int(power) - 1 <= MAX_ZEROS:
        return plain_decimal(float(value))
    return f"{float(digits):g}\xa0×\xa010{power.translate(_SUPERSCRIPT)}"


def multiplies_out(score: float, path: Path) -> bool:
    """Would a reader who multiplies the probabilities as they are shown get the product shown?"""
    factors = (_rounded(Decimal(edge.score).exp()) for edge in path)
    return _rounded(math.prod(factors, start=Decimal(1))) == _rounded(Decimal(score).exp())


def n_best_table(tokenizer: UnigramTokenizer, word: str, n: int) -> Child:
    chips = Chips.of(tokenizer)
    segmentations = tokenizer.n_best(word, n + 1)  # one more, to see a tie
    is_exact = [multiplies_out(*segmentation) for segmentation in segmentations[:n]]

    def row(place: int) -> list[Child]:
        score, path = segmentations[place]
        is_tied = sum(math.isclose(score, other) for other, _ in segmentations) > 1
        return [
            f"{place + 1}. (tied)" if is_tied else f"{place + 1}.",
            chips.text([edge.id for edge in path]),
            " × ".join(chance(edge.score) for edge in path),
            chance(score) if is_exact[place] else f"≈\xa0{chance(score)}",
        ]

    head = ["Place", "Way to cut it", "Its pieces' probabilities", "Product"]
    rounding = " A product with ≈ was worked out before the probabilities were rounded."
    return joined(
        h("div", table(head, map(row, range(len(is_exact)))), data_picture="The best cuts"),
        h(
            "p.aside",
            "This table multiplies the probabilities, as the tour does. The lattice adds their"
            " natural logarithms, which puts the cuts in the same order.",
            None if all(is_exact) else rounding,
        ),
    )
