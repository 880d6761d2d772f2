"""What the readers of merges.txt, tiktoken ranks, vocab.txt and SentencePiece models share.

Each reader converts its format to a tokenizer.json, which the `tokenizers` library can use.
Most of these formats do not say how text is split into words, so the split is guessed here.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache

import regex

from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.text.pipeline import SPLITS
from bpe_core.tokenizer_files.tokenizer_json import added, byte_level, split_by

Merge = tuple[str, str]

# The splits that a user can choose for a file that does not name one.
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

# The splits for a byte-level vocabulary, each as the regex of one word. They keep all the text.
PATTERNS = {
    name: SPLITS[name].word for name in ("gpt2", "gpt4", "gpt4o", "qwen", "before-space", "none")
}
# Tokens that were added after training may cross the edge of a word. A split is likely right if
# at most the first share of the tokens do, and may be right up to the second. Qwen has 1.1%.
MISFIT_SHARES = 0.001, 0.02


def with_notes(
    tokenizer: Tokenizer, split: str, splits: Iterable[str], *notes: str, is_assumed: bool
) -> Tokenizer:
    """Put `notes` before the tokenizer's own notes, leaving out the empty ones."""
    tokenizer.notes = (*filter(None, notes), *tokenizer.notes)
    tokenizer.assumed_split = TITLES[split] if is_assumed else ""
    tokenizer.chosen_split, tokenizer.split_choices = split, tuple(splits)
    return tokenizer


def choose_split(
    asked: str | None, guess: str, splits: Iterable[str], name: str
) -> tuple[str, str]:
    """The split that the user asked for, or else the guess, with a note that says which."""
    if asked is not None and asked not in tuple(splits):
        raise InputError(
            f"{name} cannot have the split {asked!r}. Choose from {', '.join(splits)}."
        )
    how = "Assumed" if asked is None else "Chosen"
    split = asked or guess
    note = f"The file does not say how text is split into words. {how}: {TITLES[split]}."
    if asked is None and split == "none":
        note += (
            " Its tokens fit no split that BPE Lab knows. If the model does split its text, these"
            " ids are wrong and too few: choose its split, or open its tokenizer.json."
        )
    return split, note


def guess_split(tokens: Iterable[bytes]) -> str:
    """Merges stay inside words, so take the first split for which the tokens fit inside words."""
    texts = [text for token in tokens if "\ufffd" not in (text := token.decode(errors="replace"))]
    sample = texts[:: len(texts) // 20_000 + 1]

    @cache
    def misfits(split: str) -> int:
        word = regex.compile(PATTERNS[split])
        return sum(not word.fullmatch(text, partial=True) for text in sample)

    for share in MISFIT_SHARES:
        for split in PATTERNS:
            if split != "none" and misfits(split) <= share * len(sample):
                return split
    return "none"


def document(model: Json, **parts: object) -> bytes:
    """A tokenizer.json with this model. `parts` are its other keys, such as `normalizer`."""
    file = {"version": "1.0", **parts, "model": model}
    return utf8(json.dumps(file, ensure_ascii=False, separators=(",", ":")))


def every_merge(ranked: Sequence[str], name: str) -> list[Merge]:
    """Every way to make each token from two others, in the order of the tokens.

    tiktoken and SentencePiece rank tokens, not pairs, so their files list no merges.

    >>> every_merge(["a", "b", "ab", "ba", "aba"], "ranks")
    [('a', 'b'), ('b', 'a'), ('a', 'ba'), ('ab', 'a')]
    """
    starts, ends = _prefix_lengths(ranked), _prefix_lengths(token[::-1] for token in ranked)
    merges, size = [], 0
    for token in ranked:
        places = {len(token) - end for end in ends[token[::-1]]}.intersection(starts[token])
        if (size := size + len(places) * len(token)) > MAX_FILE_BYTES:
            raise InputError(
                f"{name} has so many long tokens inside each other that its merges would pass"
                f" {MAX_FILE_BYTES / 1e6:g} MB. Use the model's tokenizer.json."
            )
        merges += [(token[:place], token[place:]) for place in sorted(places)]
    return merges


def _prefix_lengths(tokens: Iterable[str]) -> dict[str, list[int]]:
    """For each token, the lengths of the other tokens that it starts with."""
    # In sorted order a token's prefixes come before it, so a stack can hold them.
    found, stack = {}, list[str]()
    for token in sorted(tokens):
        while stack and not token.startswith(stack[-1]):
            stack.pop()
        found[token] = list(map(len, stack))
        stack.append(token)
    return found


def byte_bpe(
    vocab: dict[str, int],
    merges: Sequence[Merge],
    specials: dict[str, int],
    pattern: str,
    *,
    whole_words_first: bool = False,
    nfc: bool = False,
) -> bytes:
    """A tokenizer.json. With `whole_words_first`, a word that is a token skips the merges."""
    steps = [] if pattern in (PATTERNS["gpt2"], PATTERNS["none"]) else [split_by(pattern)]
    steps.append(byte_level(use_regex=pattern == PATTERNS["gpt2"]))
    # The library gives added tokens the next free ids. To have other ids, they must be in `vocab`.
    has_next_ids = list(specials.values()) == list(range(len(vocab), len(vocab) + len(specials)))
    model = {
        "type": "BPE",
        "ignore_merges": whole_words_first,
        "vocab": vocab if has_next_ids else vocab | specials,
        "merges": merges,
    }
    return document(
        model,
        added_tokens=added(specials),
        normalizer={"type": "NFC"} if nfc else None,
        pre_tokenizer={"type": "Sequence", "pretokenizers": steps},
        decoder=byte_level(use_regex=False),
    )
