"""Why a text has unknown tokens, and a way out."""

from markupsafe import Markup

from bpe_core.analysis.round_trip import why_unknown
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_ui.render.chips import visible
from bpe_ui.render.markup import Child, h, listed, plural

FEW_WORDS = 20
NAMED = 4  # missing characters


def note(tokenizer: Tokenizer, text: str, words: int | None) -> Markup:
    """`words` is how many different ones the corpus has, or None for a tokenizer from a file."""
    if not isinstance(tokenizer, WordTokenizer):
        return Markup()  # another library's reasons are its own, and the page's key explains [UNK]
    if (unknown := why_unknown(tokenizer, text)) is None:
        return Markup()
    reason: Child
    if unknown.missing:
        kind = "letter" if all(map(str.isalpha, unknown.known)) else "character"
        user = "This tokenizer knows" if words is None else "This corpus uses"
        if words and 1 < words <= FEW_WORDS:
            user = f"The corpus's {words} words use"
        names = [h("b", visible(character)) for character in unknown.missing[:NAMED]]
        lacking = listed(names, max(len(unknown.missing) - NAMED, 0))
        reason = f"{user} only {plural(len(unknown.known), kind)}. Missing: ", lacking, "."
    elif unknown.known:
        reason = (
            "A word has a character in a place (first, or later) where the corpus never had it,"
            f" or it has over {MAX_WORDPIECE_WORD} characters."
        )
    else:
        reason = f"{tokenizer.algorithm} gives up on a word of over {MAX_WORDPIECE_WORD} bytes."
    can_mend = words is not None and unknown.known
    remedy = h("button.remedy", "Use a corpus that knows every character") if can_mend else None
    return h("p.key.unknown-note", h("b", "[UNK]"), " means unknown. ", reason, " ", remedy)
