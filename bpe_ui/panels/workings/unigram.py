"""Unigram searches a lattice, and can draw a path from it at random."""

from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_ui.elements.messages import aside, draw
from bpe_ui.panels.workings.common import DRAWS, LONGEST, check_fits, dial, frequencies
from bpe_ui.player import mount
from bpe_ui.player.reels import lattice
from bpe_ui.render.chips import Chips
from bpe_ui.render.workings import n_best_table
from bpe_ui.session import params
from bpe_ui.session.bound import widgets


def why(tokenizer: UnigramTokenizer, word: str) -> None:
    check_fits(len(tokenizer.units(word)), lattice.MAX_WORD)
    reel = lattice.LatticeReel(tokenizer, word)
    mount.play(reel, param=params.POSITION, start=reel.last)
    if (ids := tokenizer.cut(word)) != [edge.id for edge in tokenizer.best_path(word)]:
        rule = (
            "each unknown character is written as its bytes"
            if tokenizer.alphabet.fallback
            else "unknown characters that stand together become one token"
        )
        aside(f"After the search, {rule}. So the word ends as ", Chips.of(tokenizer).row(ids))
    n = widgets.number("The best segmentations: how many", params.BEST, width=260)
    draw(n_best_table(tokenizer, word, n))


def vary(tokenizer: UnigramTokenizer, word: str) -> None:
    check_fits(len(tokenizer.units(word)), LONGEST)
    aside(
        "Subword regularisation draws a cut by its probability. Above 100%, unlikely cuts come more"
        " often; near 0, only the best."
    )
    temperature, seed = dial("Temperature", params.TEMPERATURE)
    drawn = tokenizer.sample(word, temperature, seed, DRAWS).most_common()
    frequencies(tokenizer, [([edge.id for edge in path], times) for path, times in drawn])
