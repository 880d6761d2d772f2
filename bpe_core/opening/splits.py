"""The splits that can be assumed for a file which does not hold its own."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from bpe_core.base.tokenizer import Tokenizer
from bpe_core.errors import InputError
from bpe_core.text.splitting import GPT4O, QWEN, SPLITS

TITLES = {
    "gpt2": "GPT-2's regex",
    "gpt4": "GPT-4's and Llama 3's regex",
    "gpt4o": "GPT-4o's regex",
    "qwen": "Qwen's regex",
    "before-space": "before each space",
    "none": "no split",
    "spaces": "at spaces and line ends",
    "whitespace": "at whitespace",
    "bert": "BERT's, keeping capitals",
    "bert-uncased": "BERT's, in lower case",
}

# For tokens of bytes: the regex of one word. None of these throws any text away.
PATTERNS = {
    "gpt2": SPLITS["gpt2"].word,
    "gpt4": SPLITS["gpt4"].word,
    "gpt4o": GPT4O,
    "qwen": QWEN,
    "before-space": SPLITS["before-space"].word,
    "none": SPLITS["none"].word,
}
STRAYS = 0.001  # the share of tokens that may break a split, since some are added after training


class Opened(NamedTuple):
    tokenizer: Tokenizer
    split: str = ""  # the one in use, if the format holds none
    splits: tuple[str, ...] = ()  # those that could be chosen for it


def settled(tokenizer: Tokenizer, split: str, splits: Iterable[str], *notes: str) -> Opened:
    tokenizer.notes = (*filter(None, notes), *tokenizer.notes)
    return Opened(tokenizer, split, tuple(splits))


def choose(asked: str | None, guess: str, splits: Iterable[str], name: str) -> tuple[str, str]:
    """The split to use, and a sentence that says so."""
    if asked is not None and asked not in tuple(splits):
        raise InputError(
            f"{name} cannot have the split {asked!r}. Choose from {', '.join(splits)}."
        )
    how = "Assumed" if asked is None else "Chosen"
    split = asked or guess
    return split, f"The file does not say how text is split into words. {how}: {TITLES[split]}."


def likeliest(tokens: Iterable[bytes]) -> str:
    """No merge crosses a split, so take the first split under which the tokens fit in words."""
    texts = [text for token in tokens if "\ufffd" not in (text := token.decode(errors="replace"))]
    sample = texts[:: len(texts) // 20_000 + 1]

    def fits(split: str) -> bool:
        word = regex.compile(PATTERNS[split])
        strays = sum(not word.fullmatch(text, partial=True) for text in sample)
        return strays <= STRAYS * len(sample)

    return next(filter(fits, PATTERNS))
