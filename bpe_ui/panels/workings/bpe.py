"""BPE replays its merges, and can overlook some at random."""

from itertools import accumulate

from bpe_core.bpe.encoder import BPETokenizer
from bpe_ui.elements.messages import aside, draw, finding
from bpe_ui.panels.workings.common import DRAWS, LONGEST, check_fits, dial, frequencies
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, plural
from bpe_ui.render.workings import replay_table
from bpe_ui.session import params

DROPPED = (
    "The vocabulary has no token for any symbol of this word, and no unknown token. So the word is"
    " left out."
)


def _broken_character(tokenizer: BPETokenizer, ids: list[int]) -> str:
    """The first character that has a cut inside it, if any has."""
    contents = [tokenizer.tokens[id].content for id in ids]
    whole = b"".join(contents)
    cuts = set(accumulate(map(len, contents)))
    start = 0
    for character in whole.decode(errors="surrogateescape"):  # a file can drop some bytes
        end = start + len(character.encode(errors="surrogateescape"))
        if cuts.intersection(range(start + 1, end)):
            return character
        start = end
    return ""


def why(tokenizer: BPETokenizer, word: str) -> None:
    chips, symbols = Chips.of(tokenizer), tokenizer.alphabet.symbols(word)
    if not symbols:
        finding(DROPPED)
        return
    check_fits(len(symbols), LONGEST)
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
    if tokenizer.pipeline.alphabet == "bytes" and (broken := _broken_character(tokenizer, ids)):
        aside(
            "This tokenizer starts from bytes, not from characters. ",
            h("bdi", broken),
            f" is {len(broken.encode())} bytes in UTF-8, and the merges here do not join them all, "
            "so it"
            " is spread over several tokens. That is usual for characters that were rare in the "
            "training text.",
        )
    if any(tokenizer.tokens[id].kind == "fallback" for id in symbols):
        aside("Byte fallback: a character that the vocabulary lacks is written as its bytes.")
    draw(replay_table(tokenizer, word))
    aside("The merge tree of each token:")
    draw(
        h(
            "div.scroll",
            h("div.forest", (chips.tree(id, tokenizer.parts) for id in ids)),
            tabindex=0,
            data_picture="The merge trees",
        )
    )


def vary(tokenizer: BPETokenizer, word: str) -> None:
    if not (symbols := tokenizer.alphabet.symbols(word)):
        finding(DROPPED)
        return
    check_fits(len(symbols), LONGEST // 2)
    aside(
        "BPE-dropout overlooks each possible merge with some probability, so that a model in"
        " training sees many cuts of one word.",
        " It always uses the merges, even for a word that this file would take whole."
        if tokenizer.whole(word) is not None
        else "",
    )
    probability, seed = dial("Dropout probability", params.DROPOUT)
    frequencies(tokenizer, tokenizer.dropout(word, probability, seed, DRAWS).most_common())
