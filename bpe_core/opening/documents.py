"""Writing what another format says as a tokenizer.json, for the library to encode with."""

import json
from collections.abc import Iterable, Sequence

from bpe_core.errors import InputError, utf8
from bpe_core.formats.hugging_face import added, byte_level, split_by
from bpe_core.formats.model_file import Json
from bpe_core.library import LibraryTokenizer
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.opening.splits import PATTERNS

Merge = tuple[str, str]


def document(model: Json, **parts: object) -> bytes:
    file = {"version": "1.0", **parts, "model": model}
    return utf8(json.dumps(file, ensure_ascii=False, separators=(",", ":")))


def every_merge(ranked: Sequence[str], name: str) -> list[Merge]:
    """For an encoder that ranks tokens and not pairs: each way to make each token from two others.

    >>> every_merge(["a", "b", "ab", "ba", "aba"], "ranks")
    [('a', 'b'), ('b', 'a'), ('a', 'ba'), ('ab', 'a')]
    """
    starts, ends = _prefixes(ranked), _prefixes(token[::-1] for token in ranked)
    merges, size = [], 0
    for token in ranked:
        cuts = {len(token) - end for end in ends[token[::-1]]}.intersection(starts[token])
        if (size := size + len(cuts) * len(token)) > MAX_FILE_BYTES:
            raise InputError(
                f"{name} has so many long tokens inside each other that its merges would pass"
                f" {MAX_FILE_BYTES / 1e6:g} MB. Use the model's tokenizer.json."
            )
        merges += [(token[:cut], token[cut:]) for cut in sorted(cuts)]
    return merges


def _prefixes(tokens: Iterable[str]) -> dict[str, list[int]]:
    """The lengths of the other tokens that each token starts with. Sorting puts those before it."""
    found, before = {}, list[str]()
    for token in sorted(tokens):
        while before and not token.startswith(before[-1]):
            before.pop()
        found[token] = list(map(len, before))
        before.append(token)
    return found


def byte_bpe(
    name: str,
    vocab: dict[str, int],
    merges: Sequence[Merge],
    specials: dict[str, int],
    split: str,
    *,
    whole_words_first: bool = False,
) -> LibraryTokenizer:
    steps = [split_by(PATTERNS[split])] if split not in ("gpt2", "none") else []
    steps.append(byte_level(use_regex=split == "gpt2"))
    # The library numbers added tokens on from the vocabulary, unless the vocabulary holds them.
    follow_on = list(specials.values()) == list(range(len(vocab), len(vocab) + len(specials)))
    model = {
        "type": "BPE",
        "ignore_merges": whole_words_first,
        "vocab": vocab if follow_on else vocab | specials,
        "merges": merges,
    }
    data = document(
        model,
        added_tokens=added(specials),
        pre_tokenizer={"type": "Sequence", "pretokenizers": steps},
        decoder=byte_level(use_regex=False),
    )
    return LibraryTokenizer(data, name)
