"""A model's chat template: the Jinja program that turns a list of messages into one text."""

import copy
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpe_core import child
from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Message, Tokenizer
from bpe_core.errors import InputError, check_size, utf8
from bpe_core.limits import MAX_CHAT_BYTES, MAX_TEMPLATE_BYTES, MAX_TEMPLATE_TEXT, TEMPLATE_SECONDS
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.sources import FileKind, TokenizerFile

FILES = ("tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja")
_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")  # of an added token
_SCRIPT = Path(__file__).with_name("render_chat.py")
_OTHER = "Mend the template, or choose another model."
_FAULTS = {
    "refused": "The chat template refuses these messages: “{}” Change the messages or their roles.",
    "broken": f"The chat template cannot be run on these messages ({{}}). {_OTHER}",
    "too large": f"The chat template makes far too much text, or needs too much memory. {_OTHER}",
    "stopped": f"The chat template did not finish in {TEMPLATE_SECONDS} s. {_OTHER}",
}


@dataclass(frozen=True)
class ChatTemplate:
    source: str
    special_tokens: Mapping[str, str]  # such as bos_token, which a template may write

    def __call__(
        self, chats: Sequence[Sequence[Message]], add_generation_prompt: bool
    ) -> list[str]:
        """The text of each chat. render_chat.py does the work, in a process of its own."""
        check_size("The chat template", len(self.source), MAX_TEMPLATE_BYTES, _OTHER)
        written = [*map(_as_json, chats)]
        most = MAX_TEMPLATE_TEXT + 10 * max(map(len, written))  # it may escape or repeat a message
        variables = {"tools": None, "documents": None, **self.special_tokens}
        request = variables | {"add_generation_prompt": add_generation_prompt}, written, most
        try:
            kind, value = child.ask(_SCRIPT, self.source, *request, seconds=TEMPLATE_SECONDS)
        except (TimeoutError, EOFError):
            kind, value = "stopped", ""
        if kind != "texts":
            raise InputError(_FAULTS[kind].format(value.encode(errors="replace").decode()))
        return list(value)


def _as_json(messages: Sequence[Message]) -> str:
    """A template gets plain data only. transformers also leaves out what is None."""
    try:
        plain = [{key: value for key, value in m.items() if value is not None} for m in messages]
        if plain and all(isinstance(message["role"], str) for message in plain):
            written = json.dumps(plain, ensure_ascii=False)
            check_size("The chat", len(utf8(written)), MAX_CHAT_BYTES, "Give fewer messages.")
            return written
    except (TypeError, AttributeError, KeyError, RecursionError):
        pass
    raise InputError(
        'A chat is a list of one or more messages, such as [{"role": "user", "content": "Hello"}].'
        " Give each a role, and only values that JSON can hold."
    )


def with_chat_template(tokenizer: Tokenizer, files: Sequence[TokenizerFile]) -> Tokenizer:
    """A copy of the tokenizer with the template of these files, if they hold one."""
    settings: Json = {}
    # Where a special_tokens_map.json disagrees with the tokenizer_config.json, the fuller one wins.
    for file in sorted(files, key=lambda file: len(file.json)):
        settings |= file.json
    own_files = [file.text() for file in files if file.kind is FileKind.TEMPLATE]
    source = own_files[-1] if own_files else settings.get("chat_template")
    if not source:
        return tokenizer
    try:
        if isinstance(source, list):
            source = {each["name"]: each["template"] for each in source}
        if isinstance(source, dict):
            source = source["default"]
        source = utf8(source).decode()
        roles = {k: v for k, v in settings.items() if k.endswith("_token") and _is_token(v)}
        if isinstance(extra := settings.get("extra_special_tokens"), dict):
            roles |= extra
        special_tokens = {role: _added_token(value)["content"] for role, value in roles.items()}
        added = [*_added_tokens(settings), *map(_added_token, roles.values())]
        changed = _with_tokens(tokenizer, added)
    except (LookupError, TypeError, AttributeError, ValueError):
        changed = copy.copy(tokenizer)
        changed.notes += (
            "Its chat template was not used: the settings beside it are damaged, or none of its"
            " named templates is called “default”.",
        )
        return changed
    changed.chat_template = ChatTemplate(source, special_tokens) if source else None
    return changed


def from_files(tokenizer: Tokenizer, files: Mapping[str, bytes]) -> Tokenizer:
    """`with_chat_template`, for a model's own files by their usual names."""
    return with_chat_template(
        tokenizer, [TokenizerFile(data, name) for name, data in files.items()]
    )


def _is_token(value: object) -> bool:
    return bool(value) and isinstance(value, str | dict)  # add_bos_token is only a switch


def _added_token(value: str | Json) -> Json:
    """Settings give a token as its text, or as a dictionary with its flags."""
    token = {"content": value} if isinstance(value, str) else value
    flags = {flag: bool(token.get(flag, flag == "special")) for flag in _FLAGS}
    return {"id": 0, "content": token["content"]} | flags  # the library chooses the id


def _added_tokens(settings: Json) -> Iterator[Json]:
    by_id = settings.get("added_tokens_decoder") or {}
    yield from (_added_token(by_id[id]) for id in sorted(by_id, key=int))
    for key in "additional_special_tokens", "extra_special_tokens":
        listed = settings.get(key) or []
        yield from map(_added_token, listed if isinstance(listed, list) else [])


def _with_tokens(tokenizer: Tokenizer, added: Sequence[Json]) -> Tokenizer:
    """transformers adds the tokens that the settings name and the tokenizer.json lacks."""
    if isinstance(tokenizer, LibraryTokenizer):
        known = {token["content"] for token in tokenizer.file.added.values()}
    else:
        known = {token.content.decode() for token in tokenizer.tokens if token.kind == "special"}
    missing: dict[str, Json] = {}
    for token in added:
        if token["content"] not in known:
            missing.setdefault(token["content"], token)
    if not missing:
        return copy.copy(tokenizer)
    document = json.loads(tokenizer.to_json())
    document["added_tokens"] = [*(document.get("added_tokens") or []), *missing.values()]
    changed = LibraryTokenizer(b"", "The tokenizer, with the tokens of its settings,", document)
    changed.notes = tokenizer.notes
    return changed
