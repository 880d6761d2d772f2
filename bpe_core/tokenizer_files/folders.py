"""A folder that `AutoTokenizer.from_pretrained` loads, for a tokenizer that is new or extended.

An extended one must load as its base does, in all but the new tokens. So it keeps the base's files
and its class, and is refused where that cannot be promised.
"""

import csv
import io
import json
from collections.abc import Mapping, Sequence

from bpe_core.algorithms.extending import ExtendedRun, bpe_of
from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.errors import InputError
from bpe_core.text.pipeline import SPLITS
from bpe_core.tokenizer_files import model_settings
from bpe_core.tokenizer_files.exports import lab_file
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.model_classes import CLASS_OF, CLASSES, INSISTING, PLAIN, ROLES
from bpe_core.tokenizer_files.model_settings import Settings, read_json
from bpe_core.tokenizer_files.sentencepiece_model import SentencePieceTokenizer
from bpe_core.tokenizer_files.sources import MODEL_SETTINGS, NAMED_TEMPLATES, ROLE_MAP, SETTINGS
from bpe_core.tokenizer_files.tekken import TekkenTokenizer
from bpe_core.tokenizer_files.tokenizer_json import obstacle

TABLE = "new_tokens.csv"
# The base's vocab.json, merges.txt and tokenizer.model are left out: they lack the new tokens.
COMPANIONS = (*model_settings.FILES[:-1], "chat_template.json", NAMED_TEMPLATES)
NEEDS_TRAINING = "The model needs further training before it can use the new tokens."
_ALONE = "To get the tokenizer alone, write it to a .json file, or give the base with no settings."
# The usual names, less their brackets and underscores. The first that a tokenizer has is taken.
_USUAL = {
    "bos_token": "bos s beginoftext startoftext",
    "eos_token": "eos /s endoftext imend end",
    "unk_token": "unk",
    "sep_token": "sep",
    "pad_token": "pad padding",
    "cls_token": "cls",
    "mask_token": "mask",
}


def checked_roles(given: Sequence[str], specials: Sequence[str]) -> dict[str, str]:
    """From `eos=<|end|>` and the like."""
    roles = {f"{role}_token": name for role, _, name in (each.partition("=") for each in given)}
    for role, name in roles.items():
        if role not in ROLES or name not in specials:
            raise InputError(
                f"{role.removesuffix('_token')}={name} gives no role to a special token. Write"
                " it as eos=NAME, where NAME is a special token. The roles are"
                f" {', '.join(each.removesuffix('_token') for each in ROLES)}."
            )
    return roles


def settings_for(specials: Sequence[str], roles: Mapping[str, str] | None = None) -> bytes:
    """The tokenizer_config.json of a tokenizer that was trained here."""
    bare = {name.lower().strip("<|>[]").replace("_", ""): name for name in reversed(specials)}
    usual = {
        role: bare[n] for role, names in _USUAL.items() for n in names.split()[::-1] if n in bare
    }
    roles = usual | dict(roles or {})
    others = [name for name in specials if name not in roles.values()]
    return _written({"tokenizer_class": PLAIN, **roles, "additional_special_tokens": others})


def _written(settings: Json) -> bytes:
    return json.dumps(settings, indent=2).encode()


def as_base(tokenizer: Tokenizer, files: Mapping[str, bytes]) -> Tokenizer:
    """With every token that its settings add, so that no new token takes one of their ids."""
    if isinstance(tokenizer, TekkenTokenizer):  # transformers finds its special tokens in a text
        tokenizer = LibraryTokenizer(tokenizer.text.encode(), "The tekken file")
    return model_settings.with_settings(tokenizer, files)


def check_takes_tokens(base: Tokenizer) -> None:
    if any(token.content == b"<|notimestamps|>" for token in base.tokens):
        raise InputError(
            "Whisper reads every id above its own as a timestamp, so it cannot take new tokens."
            " Choose another base."
        )


def kept_files(
    base: Tokenizer, others: Mapping[str, bytes], *, crosses_spaces: bool, roles: Json | None = None
) -> dict[str, bytes]:
    """What goes beside the extended tokenizer. `others` are the base's own files."""
    check_takes_tokens(base)
    settings, written = Settings(base, others), read_json(others, SETTINGS)
    name = settings.class_name
    if name not in CLASSES or "auto_map" in written:
        raise InputError(
            f"transformers builds this base with the class {name[:60]}, or with the model's own"
            f" code, and BPE Lab cannot tell what that does to new tokens. {_ALONE}"
        )
    if crosses_spaces:
        _check_keeps_its_split(base, settings)
    if crosses_spaces and name != PLAIN:  # the class would put its own split back
        row, name = CLASSES[name], PLAIN
        written = {**row.defaults, "padding_side": row.padding_side, **written}
    files = {file: data for file, data in others.items() if file != MODEL_SETTINGS}
    if roles and ROLE_MAP in files:
        files[ROLE_MAP] = _written(read_json(files, ROLE_MAP) | roles)
    return files | {SETTINGS: _written(written | (roles or {}) | {"tokenizer_class": name})}


def _check_keeps_its_split(base: Tokenizer, settings: Settings) -> None:
    if settings.model_type:
        insists = settings.model_type in INSISTING and CLASS_OF[settings.model_type] in CLASSES
    else:
        splits = base.file.splits if isinstance(base, LibraryTokenizer) else []
        has_its_split = any(s.get("pattern") == {"Regex": SPLITS["qwen"].word} for s in splits)
        insists = has_its_split or "Qwen" in settings.class_name
    if insists:
        raise InputError(
            "Once a Qwen model is saved into the folder, transformers puts Qwen's own split in"
            " place of SuperBPE's. Keep the base's split, or write the tokenizer to a .json file"
            " and load that with PreTrainedTokenizerFast."
        )
    if settings.values.get("add_prefix_space") and bpe_of(base).pipeline.alphabet == "bytes":
        raise InputError(
            f"The base's settings ask for add_prefix_space, which SuperBPE's split lacks. {_ALONE}"
        )


def extended(run: ExtendedRun, kept: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each file's content by its name."""
    return {**main_file(run.tokenizer()), **kept, TABLE: _table(run)}


def main_file(tokenizer: Tokenizer) -> dict[str, bytes]:
    if isinstance(tokenizer, SentencePieceTokenizer):
        return {"tokenizer.model": tokenizer.data}
    if isinstance(tokenizer, WordTokenizer) and obstacle(tokenizer):
        return {name: text.encode() for name, text in lab_file(tokenizer).files.items()}
    return {"tokenizer.json": tokenizer.to_json().encode()}


def _table(run: ExtendedRun) -> bytes:
    """Tokens are written in JSON's quotes, so that a spreadsheet takes none for a formula."""
    encoder, file = run.encoder(run.last_step), io.StringIO()
    table = csv.writer(file, lineterminator="\n")
    table.writerow(["id", "token", "base_ids"])
    for id, olds in run.replaced().items():
        token = json.dumps(encoder.spell(id), ensure_ascii=False)
        table.writerow([id, token, " ".join(map(str, olds))])
    return file.getvalue().encode()
