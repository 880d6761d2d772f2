"""“Why this cut?”: each encoder shows its own working."""

from collections.abc import Callable
from typing import Any

from bpe_core import InputError
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.token import Token
from bpe_ui.elements.messages import aside, finding
from bpe_ui.panels.workings import bpe, real_files, unigram, wordpiece
from bpe_ui.render.chips import Chips
from bpe_ui.session import params, visits
from bpe_ui.session.bound import widgets

OFFERED = 200  # words in the menu

# An algorithm that is missing here still shows its cut, with no working.
Working = Callable[[Any, str], None]
WHY: dict[str, Working] = {"BPE": bpe.why, "WordPiece": wordpiece.why, "Unigram": unigram.why}
VARY: dict[str, Working] = {"BPE": bpe.vary, "Unigram": unigram.vary}


@one_time_limit()
def choose_word(tokenizer: WordTokenizer, text: str) -> str:
    """One of the text's words, as the pipeline splits them; at first, the one cut the most."""
    pipeline, chips = tokenizer.pipeline, Chips.of(tokenizer)
    parts = (part for part, is_special in pipeline.segments(text) if not is_special)
    words = list(dict.fromkeys(word for part in parts for word in pipeline.words(part)))
    if not words:
        raise InputError("There is no word to explain. Type some text above.")
    if len(words) > OFFERED:
        label = (
            f"Your text has {len(words):,} different words, and the menu holds {OFFERED}. Find one"
        )
        query = widgets.line(label, params.FIND, live=True, icon=":material/search:")
        words = [word for word in words if query.strip().lower() in word.lower()]
        words = sorted(words, key=len)[:OFFERED] if query else words[:OFFERED]
        if not words:
            raise InputError("No word of your text holds that. Try a shorter part of it.")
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
    if visits.raw(params.WORD) not in options:
        visits.put(params.WORD, None)  # the text has changed since it was picked
    return widgets.select("A word of your text", params.WORD, options, hardest, width=320)


def why(tokenizer: WordTokenizer, word: str) -> None:
    if working := WHY.get(tokenizer.algorithm):
        return working(tokenizer, word)
    cut = Chips.of(tokenizer).row(tokenizer.cut(word))
    return finding(f"{tokenizer.algorithm} cuts it into ", cut)


def vary(tokenizer: WordTokenizer, word: str) -> None:
    if working := VARY.get(tokenizer.algorithm):
        return working(tokenizer, word)
    return aside(
        f"{tokenizer.algorithm} always cuts a word the same way. BPE has dropout, and Unigram can"
        " sample."
    )


def panel(
    show: Callable[[WordTokenizer, str], None], tokenizer: Tokenizer, text: str
) -> Callable[[], None]:
    """A tab that shows `why` or `vary` for a word of the text, with any kind of tokenizer."""

    def tab() -> None:
        replica = tokenizer.replica
        if replica is None:
            return aside(
                f"BPE Lab cannot replay this {tokenizer.algorithm} tokenizer step by step. The"
                " tokens that are shown for your text are its real ones."
            )
        if show is why:
            real_files.show_words(replica, text)
        real_files.compare_ids(tokenizer, text)
        return show(replica, choose_word(replica, text))

    return tab
