"""What a chat really costs: the tokens of its messages, and those that its template adds."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, NamedTuple

from bpe_core.algorithms.tokenizer import Message, Tokenizer
from bpe_core.corpus_files.read import Reader
from bpe_core.errors import InputError, NoTextError
from bpe_core.metrics.round_trip import agreement
from bpe_core.progress import Progress, silent

STAND_IN = "\x7f"  # a control character: no merge joins it to its neighbours


class Chat(NamedTuple):
    messages: Sequence[Message]
    tools: Sequence[Message] | None = None


class SentChat(NamedTuple):
    ids: list[int]
    own: list[Sequence[int]]  # for each message, the places in `ids` that come from its content


def content_of(message: Message) -> str:
    """A message may have no content, or a list of parts, of which some are text."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "".join(text for text in texts if isinstance(text, str))


def content_tokens(tokenizer: Tokenizer, messages: Sequence[Message]) -> int:
    return sum(len(tokenizer.encode(content_of(message))) for message in messages)


def sent_chat(tokenizer: Tokenizer, messages: Sequence[Message]) -> SentChat:
    """A template may trim, quote or drop a message, so searching for its text would not find it.

    We replace each message's content in turn, and see which of the ids change.
    """
    assert tokenizer.chat_template
    others = [
        [*messages[:place], {**message, "content": STAND_IN}, *messages[place + 1 :]]
        for place, message in enumerate(messages)
    ]
    ids, *changed = tokenizer.chat_template(tokenizer, [messages, *others], True, None)
    own: list[Sequence[int]] = []
    for message, other in zip(messages, changed, strict=True):
        start = agreement(ids, other)
        stop = len(ids) - agreement(ids[start:][::-1], other[start:][::-1])
        alone = tokenizer.encode(content_of(message))
        if alone and stop - start <= len(alone) + 2:  # each edge may be cut in another way
            own.append(range(start, stop))
        else:  # the template's own words depend on this message, so look for its tokens
            blocks = SequenceMatcher(None, ids[start:stop], alone).get_matching_blocks()
            own.append([start + at + step for at, _, size in blocks for step in range(size)])
    return SentChat(ids, own)


def sent_tokens(tokenizer: Tokenizer, chats: Sequence[Chat], progress: Progress = silent) -> int:
    total = 0
    for number, (messages, tools) in enumerate(chats, 1):
        progress(number / len(chats))
        try:
            total += len(tokenizer.encode_chat(messages, tools=tools))
        except InputError as error:
            raise InputError(f"Chat {number:,} could not be counted. {error}") from None
    return total


def read_chats(reader: Reader, column: str) -> Iterator[Chat]:
    """The lists of messages that `column`, such as `messages.content`, is taken from."""
    if "content" not in column.split("."):
        return
    for source in reader.sources:
        reading = reader.reading(source, is_alone=False)
        with suppress(NoTextError):
            next(reading.pieces())
        if reading.table and reading.table.records:
            values = (value for _, value in reading.table.records())
            for is_message, group in groupby(values, _is_message):  # a file may be one chat
                for value in [list(group)] if is_message else group:
                    yield from _chats_in(value, "", column)


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("role"), str)


def _chats_in(value: Any, key: str, column: str, tools: Any = None) -> Iterator[Chat]:
    """`key` is the field that holds `value`. A record may have several lists of messages."""
    if isinstance(value, dict):
        tools = value.get("tools") or tools
        if isinstance(tools, str):  # a table often holds them as JSON, since their fields differ
            with suppress(ValueError):
                tools = json.loads(tools)
        for inner, each in value.items():
            yield from _chats_in(each, inner, column, tools)
    elif isinstance(value, list):
        if not (value and all(map(_is_message, value))):
            for each in value:
                yield from _chats_in(each, key, column, tools)
        elif not key or key in column.split(".") or column == "content":
            yield Chat(value, tools)
