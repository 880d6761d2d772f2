"""WordPiece tries prefixes, longest first."""

from bpe_core.wordpiece.encoder import WordPieceTokenizer
from bpe_ui.elements.messages import draw, finding
from bpe_ui.render.chips import Chips
from bpe_ui.render.workings import trace_table


def why(tokenizer: WordPieceTokenizer, word: str) -> None:
    ids = tokenizer.cut(word)
    row = Chips.of(tokenizer).row(ids)
    if tokenizer.too_long(word):
        return finding(
            f"The word has over {tokenizer.longest_word} symbols, so WordPiece gives ",
            row,
            " without trying.",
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
