"""Changing another tool's tokenizer.json: more tokens, or a looser split."""

from collections.abc import Mapping, Sequence

from bpe_core.algorithms.saved import Json
from bpe_core.errors import InputError
from bpe_core.text.pipeline import MARKED_SUPERWORDS, SUPERWORDS
from bpe_core.text.token import Pair
from bpe_core.tokenizer_files.model_file import ModelFile
from bpe_core.tokenizer_files.tokenizer_json import byte_level, split_by


def with_merges(document: Json, file: ModelFile, merges: Mapping[Pair, int]) -> Json:
    model, names = document["model"], list(file.names)
    vocab = model["vocab"]
    # The library numbers added tokens from the end of the vocabulary, unless they are in it.
    ids = {token["content"]: id for id, token in file.added.items()}
    vocab |= ids
    for token in document.get("added_tokens") or []:
        token["id"] = ids.get(token["content"], token["id"])

    pairs = []
    for (left, right), id in merges.items():
        name = names[left] + names[right].removeprefix(file.prefix)
        if vocab.setdefault(name, id) != id:
            raise InputError(
                f"A new token would be written {name!r}, which this file keeps for a token with"
                " another meaning. Take that text out of the corpus."
            )
        if id == len(names):
            names.append(name)
        pairs.append([names[left], names[right]])
    old = model["merges"]
    is_old_form = bool(old) and isinstance(old[0], str)  # "a b", so no token can hold a space
    if is_old_form and not any(" " in left + right for left, right in pairs):
        model["merges"] = old + [" ".join(pair) for pair in pairs]
    else:
        model["merges"] = [merge.split(" ") if is_old_form else merge for merge in old] + pairs
    return document


def with_characters(document: Json, file: ModelFile, characters: Sequence[str]) -> Json:
    vocab = with_merges(document, file, {})["model"]["vocab"]
    vocab |= {character: id for id, character in enumerate(characters, len(file.names))}
    return document


def with_superwords(document: Json, file: ModelFile) -> Json:
    """Of the old split, only the steps that respell the text stay."""
    if file.maps_bytes_first:
        raise InputError(
            "This tokenizer turns text into bytes before it splits, so SuperBPE's split cannot"
            " see its letters. Choose another base, such as GPT-2."
        )
    marking = [step | {"split": False} for step in file.splits if step["type"] == "Metaspace"]
    steps = [*marking, split_by(MARKED_SUPERWORDS if file.metaspace else SUPERWORDS)]
    if any(step["type"] == "ByteLevel" for step in file.splits):
        steps.append(byte_level(use_regex=False))
    return document | {"pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}
