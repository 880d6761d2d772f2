"""Writing what another format says as a tokenizer.json, for the library to encode with."""

import json
from collections.abc import Sequence

from bpe_core.formats.hugging_face import added, byte_level, split_by
from bpe_core.formats.model_file import Json
from bpe_core.library import LibraryTokenizer
from bpe_core.opening.splits import PATTERNS

Merge = tuple[str, str]


def document(model: Json, **parts: object) -> bytes:
    return json.dumps({"version": "1.0", **parts, "model": model}).encode()


def every_merge(ranked: Sequence[str]) -> list[Merge]:
    """For an encoder that ranks tokens and not pairs: each way to make each token from two others.

    >>> every_merge(["a", "b", "ab", "ba", "aba"])
    [('a', 'b'), ('b', 'a'), ('a', 'ba'), ('ab', 'a')]
    """
    known, lengths = set(ranked), sorted(set(map(len, ranked)))
    return [
        (token[:cut], token[cut:])
        for token in ranked
        for cut in lengths[: len(token)]
        if len(token) - cut > 0 and token[:cut] in known and token[cut:] in known
    ]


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
