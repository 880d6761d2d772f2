"""A text as chips. The chips themselves are the core's, because a notebook draws them too."""

from itertools import accumulate

from markupsafe import Markup

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.pictures.chips import Chips, direction_of, visible, visible_bytes
from bpe_core.pictures.markup import h
from bpe_core.text.token import Token

__all__ = ["Chips", "direction_of", "segmented", "visible", "visible_bytes", "word_starts"]


def word_starts(tokenizer: Tokenizer, text: str, *, specials: bool = True) -> set[int]:
    """Which tokens begin a word, where no token shows the space before it."""
    if not isinstance(tokenizer, WordTokenizer):
        return set()
    pipeline = tokenizer.pipeline
    if not pipeline.drops_whitespace or pipeline.leads_with_space:
        return set()
    lengths = []
    for part, is_special in pipeline.segments(text, specials=specials):
        lengths += [1] if is_special else [len(tokenizer.cut(w)) for w in pipeline.words(part)]
    return set(accumulate(lengths))


def segmented(tokenizer: Tokenizer, text: str, new: Token | None = None) -> Markup:
    chips, ids, starts = Chips.of(tokenizer), tokenizer.encode(text), word_starts(tokenizer, text)
    drawn = [
        chips.chip(id, "new" * (tokenizer.tokens[id] == new) + " starts" * (place in starts))
        for place, id in enumerate(ids)
    ]
    return h("div.chips", chips.row(ids, drawn))
