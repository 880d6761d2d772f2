"""The files beside a model's tokenizer, read as transformers reads them."""

import copy
import json
from collections.abc import Iterator, Mapping

from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.corpus_files.decoding import decode
from bpe_core.errors import InputError, utf8
from bpe_core.tokenizer_files import model_classes
from bpe_core.tokenizer_files.chat_template import ChatTemplate
from bpe_core.tokenizer_files.library import LibraryTokenizer, as_library
from bpe_core.tokenizer_files.model_classes import CLASSES, LLAMA, PLAIN, ROLES
from bpe_core.tokenizer_files.sentencepiece_model import SentencePieceTokenizer
from bpe_core.tokenizer_files.sources import (
    ADDED,
    MODEL_SETTINGS,
    NAMED_TEMPLATES,
    ROLE_MAP,
    SETTINGS,
    TEMPLATE,
)

FILES = SETTINGS, ROLE_MAP, ADDED, MODEL_SETTINGS, TEMPLATE, f"{NAMED_TEMPLATES}/tool_use.jinja"
_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")  # of an added token


def read_json(files: Mapping[str, bytes], name: str) -> Json:
    try:
        return dict(json.loads(files.get(name, b"{}")))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"The model's {name} is not valid JSON. Download it again.") from None


class Settings:
    def __init__(self, tokenizer: Tokenizer, files: Mapping[str, bytes]) -> None:
        self.files, self.values = files, read_json(files, SETTINGS)
        self.is_complete = "added_tokens_decoder" in self.values  # then older files are ignored
        if not self.is_complete:
            self.values |= read_json(files, ROLE_MAP)
        model = read_json(files, MODEL_SETTINGS)
        self.model_type = str(model.get("model_type") or "")
        named = str(self.values.get("tokenizer_class") or model.get("tokenizer_class") or "")
        by_bytes = not isinstance(tokenizer, LibraryTokenizer) or tokenizer.file.by_bytes
        self.class_name = model_classes.class_of(named, self.model_type, by_bytes=by_bytes)
        self.steps = model_classes.steps_of(self.class_name, self.values)
        try:
            self.roles, self.templates = self._roles(), self._templates()
            self.added = [*self._added()]
        except (LookupError, TypeError, AttributeError, ValueError):
            raise InputError(f"The model's {SETTINGS} is damaged. Download it again.") from None

    def _roles(self) -> dict[str, Json]:
        values = CLASSES.get(self.class_name, CLASSES[PLAIN]).defaults | self.values
        if isinstance(extra := values.get("extra_special_tokens"), dict):
            values |= extra
        # add_bos_token is only a switch.
        names = [*ROLES, *(key for key in values if key.endswith("_token"))]
        found = {role: values.get(role) for role in names}
        return {role: _token(v) for role, v in found.items() if v and isinstance(v, str | dict)}

    def _templates(self) -> dict[str, str]:
        own_files = {
            "default" if name == TEMPLATE else name.split("/")[-1][:-6]: decode(data, name)
            for name, data in self.files.items()
            if name.endswith(".jinja")
        }
        found = own_files or self.values.get("chat_template") or {}
        if isinstance(found, list):
            found = {each["name"]: each["template"] for each in found}
        found = found if isinstance(found, dict) else {"default": found}
        return {name: utf8(source).decode() for name, source in found.items() if source}

    def _added(self) -> Iterator[Json]:
        """In the order in which they get ids, if the tokenizer lacks them."""
        values = self.values
        extra = values.get("extra_special_tokens") or values.get("additional_special_tokens")
        specials = [*self.roles.values(), *map(_token, extra if isinstance(extra, list) else [])]
        by_id = values.get("added_tokens_decoder") or {}
        yield from (_token(by_id[id]) for id in sorted(by_id, key=int))
        ids = {} if self.is_complete else read_json(self.files, ADDED)
        for name in sorted(ids, key=ids.__getitem__):
            is_special = any(name == token["content"] for token in specials)
            yield _token({"content": name, "special": is_special, "normalized": not is_special})
        yield from specials


def _token(value: str | Json) -> Json:
    """Settings give a token as its text, or as a dictionary with its flags."""
    token = {"content": value} if isinstance(value, str) else value
    flags = {flag: bool(token.get(flag, flag == "special")) for flag in _FLAGS}
    return {"id": 0, "content": utf8(token["content"]).decode()} | flags  # the id is chosen later


def with_settings(tokenizer: Tokenizer, files: Mapping[str, bytes]) -> Tokenizer:
    """A copy with the tokens, the prefix and the chat templates that these files give it."""
    try:
        settings = Settings(tokenizer, files)
        changed = _changed(tokenizer, settings)
    except InputError as error:
        changed = copy.copy(tokenizer)
        changed.notes += (f"Its chat template and settings were not used. {error}",)
        return changed
    if settings.templates and not isinstance(tokenizer, SentencePieceTokenizer):
        roles = {role: token["content"] for role, token in settings.roles.items()}
        changed.chat_template = ChatTemplate(
            settings.templates, roles, settings.values, settings.steps
        )
    return changed


def _changed(tokenizer: Tokenizer, settings: Settings) -> Tokenizer:
    if isinstance(tokenizer, LibraryTokenizer):
        old = {token["content"]: token | {"id": 0} for token in tokenizer.file.added.values()}
    else:
        names = (token.content.decode() for token in tokenizer.tokens if token.kind == "special")
        old = {name: _token(name) for name in names}
    added = dict(old)
    for token in settings.added:
        added.setdefault(token["content"], token)
    if isinstance(tokenizer, SentencePieceTokenizer):
        return tokenizer.with_reserved([*added])
    if isinstance(tokenizer, LibraryTokenizer):
        listed = settings.added[: len(settings.values.get("added_tokens_decoder") or ())]
        for token in listed:
            added[token["content"]] = added[token["content"]] | token  # its flags win
    # Otherwise the file keeps its own split: the model was trained with that, whatever its class.
    sets_prefix = settings.class_name == LLAMA or settings.values.get("add_prefix_space")
    parts = settings.steps if sets_prefix and tokenizer.algorithm == "BPE" else {}
    if added != old:
        parts = parts | {"added_tokens": [*added.values()]}
    return as_library(tokenizer).with_parts(parts) if parts else copy.copy(tokenizer)
