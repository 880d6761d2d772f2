"""BPE replays its merges, and can overlook some at random."""

from bpe_core.bpe.encoder import BPETokenizer
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.panels.workings.common import DRAWS, LONGEST, check_fits, dial, frequencies
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.workings import replay_table
from bpe_ui.session import params


def why(tokenizer: BPETokenizer, word: str) -> None:
    check_fits(len(tokenizer.alphabet.symbols(word)), LONGEST)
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


def vary(tokenizer: BPETokenizer, word: str) -> None:
    check_fits(len(tokenizer.alphabet.symbols(word)), LONGEST // 2)
    aside(
        "BPE-dropout overlooks each possible merge with some probability, so that a model in"
        " training sees many cuts of one word."
    )
    probability, seed = dial("Dropout probability", params.DROPOUT)
    frequencies(tokenizer, tokenizer.dropout(word, probability, seed, DRAWS).most_common())
