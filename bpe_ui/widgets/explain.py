"""The tabs “Why this cut?” and “Random cuts”: choosing a word, and its explainer."""

from collections.abc import Callable
from typing import Any

from bpe_core import InputError
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.token import Token
from bpe_ui.state import params, session
from bpe_ui.widgets import controls
from bpe_ui.widgets.file_words import compare_ids, show_words
from bpe_ui.widgets.messages import aside, finding
from bpe_ui.widgets.word_workings import (
    explain_bpe,
    explain_unigram,
    explain_wordpiece,
    vary_bpe,
    vary_unigram,
)

MAX_MENU_WORDS = 200

# An algorithm that is missing here still shows its tokens, with no explanation.
Explainer = Callable[[Any, str], None]


WHY: dict[str, Explainer] = {
    "BPE": explain_bpe,
    "WordPiece": explain_wordpiece,
    "Unigram": explain_unigram,
}
VARY: dict[str, Explainer] = {"BPE": vary_bpe, "Unigram": vary_unigram}


@shared_regex_budget()
def choose_word(tokenizer: WordTokenizer, text: str) -> str:
    """A menu of the text's words. The default is a long word that takes several tokens."""
    pipeline, chips = tokenizer.pipeline, Chips.of(tokenizer)
    parts = (part for part, is_special in pipeline.segments(text) if not is_special)
    words = list(dict.fromkeys(word for part in parts for word in pipeline.words(part)))
    if not words:
        raise InputError("There is no word to explain. Type some text above.")
    if len(words) > MAX_MENU_WORDS:
        label = (
            f"Your text has {len(words):,} different words, and the menu holds"
            f" {MAX_MENU_WORDS}. Find one"
        )
        query = controls.search(label, params.FIND)
        words = [word for word in words if query.strip().lower() in word.lower()]
        words = sorted(words, key=len)[:MAX_MENU_WORDS] if query else words[:MAX_MENU_WORDS]
        if not words:
            raise InputError("No word of your text holds that. Try a shorter part of it.")

    def interest(word: str) -> tuple[bool, bool, int, int]:
        pieces = len(tokenizer.encode_word(word))
        return word.strip().isalpha(), len(word) < 14, min(pieces, 2), len(word)

    hardest = max(words, key=interest)
    options = {word: chips.label(Token(word.encode())) for word in words}
    if session.raw(params.WORD) not in options:
        session.edit(params.WORD, None)  # the text has changed since it was picked
    return controls.select("A word of your text", params.WORD, options, hardest, width=320)


def why(tokenizer: Tokenizer, text: str) -> None:
    """The tab that explains how one word of the text is encoded."""
    if (encoder := tokenizer.replay_encoder) is None:
        return _cannot_replay(tokenizer)
    show_words(encoder, text)
    compare_ids(tokenizer, text)
    word = choose_word(encoder, text)
    if explainer := WHY.get(encoder.algorithm):
        return explainer(encoder, word)
    return finding(
        f"{encoder.algorithm} cuts it into ", Chips.of(encoder).row(encoder.encode_word(word))
    )


def vary(tokenizer: Tokenizer, text: str) -> None:
    """The tab that samples random segmentations of one word of the text."""
    if (encoder := tokenizer.replay_encoder) is None:
        return _cannot_replay(tokenizer)
    compare_ids(tokenizer, text)
    word = choose_word(encoder, text)
    if explainer := VARY.get(encoder.algorithm):
        return explainer(encoder, word)
    return aside(
        f"{encoder.algorithm} always cuts a word the same way. BPE has dropout, and Unigram can"
        " sample."
    )


def _cannot_replay(tokenizer: Tokenizer) -> None:
    aside(
        f"BPE Lab cannot replay this {tokenizer.algorithm} tokenizer step by step. The"
        " tokens that are shown for your text are its real ones."
    )
