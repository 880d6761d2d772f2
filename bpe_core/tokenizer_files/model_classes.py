"""What a tokenizer class of transformers 5 supplies, and no file of the model holds.

A class takes only the vocabulary and the merges from a tokenizer.json, and puts its own steps
round them. The plain class takes the file as it is.
"""

import json
from pathlib import Path
from typing import NamedTuple

from bpe_core.algorithms.saved import Json
from bpe_core.text.pipeline import QWEN_3_5, SPLITS
from bpe_core.tokenizer_files.tokenizer_json import byte_level, replace, split_by

PLAIN, LLAMA = "PreTrainedTokenizerFast", "LlamaTokenizer"
_PLAIN_NAMES = "", "TokenizersBackend", "PreTrainedTokenizer", "PythonBackend", "BloomTokenizer"
_TYPES = json.loads(Path(__file__).with_name("model_types.json").read_bytes())
CLASS_OF = {each: name for name, types in _TYPES["classes"].items() for each in types.split()}
INSISTING = frozenset(_TYPES["insisting"].split())  # these types overrule the settings' class


class ModelClass(NamedTuple):
    roles: str  # the tokens for bos, eos, unk, sep, pad, cls and mask; - is none
    normaliser: Json | None = None
    split: Json | None = None  # before the text is turned into bytes
    padding_side: str = "right"

    @property
    def defaults(self) -> Json:
        roles = zip(ROLES, self.roles.split(), strict=False)
        return {role: name for role, name in roles if name != "-"}


ROLES = [f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
_END, _NFC = "<|endoftext|>", {"type": "NFC"}
CLASSES = {
    PLAIN: ModelClass(""),
    "GPT2Tokenizer": ModelClass(f"{_END} {_END} {_END}"),
    "RobertaTokenizer": ModelClass("<s> </s> <unk> </s> <pad> <s> <mask>"),
    "GPTNeoXTokenizer": ModelClass(f"{_END} {_END} {_END} - <|padding|>", _NFC),
    "Qwen2Tokenizer": ModelClass(f"- {_END} {_END} - {_END}", _NFC, split_by(SPLITS["qwen"].word)),
    "Qwen3_5Tokenizer": ModelClass(f"- {_END} {_END} - {_END}", _NFC, split_by(QWEN_3_5)),
    "CohereTokenizer": ModelClass(
        "<BOS_TOKEN> <|END_OF_TURN_TOKEN|> <UNK> <SEP> <PAD> <CLS> <MASK_TOKEN>",
        _NFC,
        {"type": "Digits", "individual_digits": True},
        "left",
    ),
    LLAMA: ModelClass("<s> </s> <unk>", padding_side="left"),
    "GemmaTokenizer": ModelClass(
        "<bos> <eos> <unk> - <pad> - <mask>", replace(" ", "▁", "String"), padding_side="left"
    ),
}


def class_of(named: str, model_type: str, *, by_bytes: bool) -> str:
    """The class that AutoTokenizer chooses, where the settings have `named` one."""

    def plain(name: str) -> str:
        name = name.removesuffix("Fast").replace("Bart", "Roberta")
        return PLAIN if name in _PLAIN_NAMES else name

    chosen = plain(named)
    if chosen == LLAMA and by_bytes and model_type not in INSISTING:
        return PLAIN
    if model_type not in CLASS_OF:
        return chosen
    usual = plain(CLASS_OF[model_type])
    return usual if not named or usual == PLAIN or model_type in INSISTING else chosen


def steps_of(name: str, settings: Json) -> Json:
    """The parts of a tokenizer.json that the class replaces."""
    if name == PLAIN or name not in CLASSES:
        return {}
    row, adds_space = CLASSES[name], settings.get("add_prefix_space")
    split: Json | None
    if name == LLAMA:
        scheme = "never" if adds_space is False else "always" if settings.get("legacy") else "first"
        split = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": False}
    elif name == "GemmaTokenizer":
        split = None
    else:
        split = byte_level(use_regex="Qwen" not in name) | {"add_prefix_space": bool(adds_space)}
        split = {"type": "Sequence", "pretokenizers": [row.split, split]} if row.split else split
    return {"normalizer": row.normaliser, "pre_tokenizer": split}
