"""A model's chat template: the Jinja program that turns a list of messages into one text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpe_core import child
from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Message, Tokenizer
from bpe_core.errors import InputError, check_size, utf8
from bpe_core.limits import MAX_CHAT_BYTES, MAX_TEMPLATE_BYTES, MAX_TEMPLATE_TEXT, TEMPLATE_SECONDS
from bpe_core.tokenizer_files.library import LibraryTokenizer, as_library

_SCRIPT = Path(__file__).with_name("render_chat.py")
_OTHER = "Mend the template, or choose another model."
_FAULTS = {
    "refused": "The chat template refuses these messages: “{}” Change the messages or their roles.",
    "broken": f"The chat template cannot be run on these messages ({{}}). {_OTHER}",
    "too large": f"The chat template makes far too much text, or needs too much memory. {_OTHER}",
    "stopped": f"The chat template did not finish in {TEMPLATE_SECONDS} s. {_OTHER}",
}
OPEN, CLOSE = "\U000f0000", "\U000f0001"  # round a control token that stands in a message
_REASONING = "reasoning_content", "thinking", "reasoning"


@dataclass(frozen=True)
class ChatTemplate:
    sources: Mapping[str, str]  # by name
    roles: Mapping[str, str]  # such as bos_token, which a template may write
    settings: Json
    steps: Json  # that the model's class has in place of the file's

    def __call__(
        self,
        tokenizer: Tokenizer,
        chats: Sequence[Sequence[Message]],
        add_generation_prompt: bool,
        tools: Sequence[Message] | None,
    ) -> list[list[int]]:
        """The ids of each chat. render_chat.py makes the texts, in a process of its own."""
        name = "tool_use" if tools is not None and "tool_use" in self.sources else "default"
        if not (source := self.sources.get(name)):
            raise InputError(f"None of the model's chat templates is called “default”. {_OTHER}")
        check_size("The chat template", len(source), MAX_TEMPLATE_BYTES, _OTHER)
        written = [_as_json(chat, tools) for chat in chats]
        most = MAX_TEMPLATE_TEXT + 10 * max(map(len, written))  # it may escape or repeat a message
        variables = {"documents": None, "add_generation_prompt": add_generation_prompt}
        if self.steps and tokenizer.algorithm == "BPE":
            tokenizer = as_library(tokenizer).variant(self.steps)
        guarded = as_library(tokenizer) if self.settings.get("sanitize_control_tokens") else None
        controls = None
        if guarded and guarded.file.added:
            added = {token["content"]: token["special"] for token in guarded.file.added.values()}
            controls = added, self.settings.get("chat_control_tokens"), OPEN, CLOSE
        request = source, {**variables, **self.roles}, written, most, controls
        try:
            kind, value = child.ask(_SCRIPT, *request, seconds=TEMPLATE_SECONDS)
        except (TimeoutError, EOFError):
            kind, value = "stopped", ""
        if kind != "texts":
            raise InputError(_FAULTS[kind].format(value.encode(errors="replace").decode()))
        specials = not self.settings.get("split_special_tokens")
        if guarded:
            return [[*_sanitised(guarded, text, specials)] for text in value]
        return [tokenizer.encode(text, specials=specials) for text in value]


def _sanitised(tokenizer: LibraryTokenizer, text: str, specials: bool) -> Iterator[int]:
    """A control token that stood in a message is marked, and is encoded as plain text."""
    names = "|".join(re.escape(token["content"]) for token in tokenizer.file.added.values())
    first, *rest = re.split(f"{OPEN}({names}){CLOSE}|[{OPEN}{CLOSE}]", text)
    yield from tokenizer.encode(first, specials=specials)
    line_end = tokenizer.encode("\n")
    for place, piece in enumerate(rest):
        if piece:
            encoder = tokenizer if place % 2 else tokenizer.variant({"added_tokens": []})
            ids = encoder.encode("\n" + piece, specials=specials)  # so that it gets no ▁ before it
            is_apart = ids[: len(line_end)] == line_end
            yield from (
                ids[len(line_end) :] if is_apart else encoder.encode(piece, specials=specials)
            )


def _as_json(messages: Sequence[Message], tools: Sequence[Message] | None) -> str:
    """A template gets plain data only."""
    if tools is not None and not (
        isinstance(tools, list | tuple) and all(isinstance(tool, dict) for tool in tools)
    ):
        raise InputError("tools is a list of dictionaries. Give each tool as its JSON schema.")
    try:
        plain = [*map(_as_read, messages)]
        if plain and all(isinstance(message["role"], str) for message in plain):
            written = json.dumps({"messages": plain, "tools": tools}, ensure_ascii=False)
            check_size("The chat", len(utf8(written)), MAX_CHAT_BYTES, "Give fewer messages.")
            return written
    except (TypeError, AttributeError, KeyError, RecursionError):
        pass
    raise InputError(
        'A chat is a list of one or more messages, such as [{"role": "user", "content": "Hello"}].'
        " Give each a role, and only values that JSON can hold."
    )


def _as_read(message: Message) -> Json:
    """transformers leaves out what is None, and gives the reasoning its usual names."""
    plain = {key: value for key, value in message.items() if value is not None}
    if key := next(filter(plain.__contains__, _REASONING), None):
        return {"thinking": plain[key], **plain, "reasoning_content": plain[key]}
    return plain
