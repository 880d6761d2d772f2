"""The child of chat_template.py. It renders a template as transformers does.

A template is a stranger's code. Jinja's sandbox keeps it from files and from Python's insides, and
this process limits its time, memory and output. It imports nothing from BPE Lab, to start quickly.
"""

import contextlib
import json
import sys
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateSyntaxError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

MAX_MEMORY = 500_000_000  # bytes


class RefusedError(Exception):
    """The template's own complaint about the messages."""


class GenerationTag(Extension):
    """`{% generation %}` marks the assistant's words for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012 (Jinja's own declaration)

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


class PlainNamespace(Namespace):
    """Filters call methods such as `__html__` unchecked, so a template must not supply one."""

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__") and name != "__class__":
            raise AttributeError(name)
        return super().__getattribute__(name)


def raise_exception(message: str) -> NoReturn:
    raise RefusedError(message)


def tojson(
    value: object,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter is for web pages, and escapes < and &."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


@lru_cache(maxsize=16)
def compiled(source: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, GenerationTag]
    )
    sandbox.filters["tojson"] = tojson
    sandbox.globals |= {
        "raise_exception": raise_exception,
        "strftime_now": lambda format: datetime.now().strftime(format),
        # Functions, since a class would bring its methods along.
        "namespace": lambda *args, **kwargs: PlainNamespace(*args, **kwargs),
        "dict": lambda *args, **kwargs: dict(*args, **kwargs),
    }
    return sandbox.from_string(source)


def render(source: str, variables: dict[str, Any], most: int) -> str:
    parts, length = [], 0
    for part in compiled(source).generate(variables):
        if (length := length + len(part)) > most:
            raise MemoryError
        parts.append(part)
    return "".join(parts)


def answer(
    _: object, source: str, variables: dict[str, Any], chats: list[str], most: int
) -> tuple[str, object]:
    try:
        each = (variables | {"messages": json.loads(chat)} for chat in chats)
        return "texts", [render(source, values, most) for values in each]
    except RefusedError as error:
        return "refused", str(error)[:300]
    except MemoryError:
        return "too large", ""
    except TemplateSyntaxError as error:
        return "broken", f"line {error.lineno}: {error.message}"[:200]
    except Exception as error:  # a template can raise anything that Python can
        return "broken", str(error)[:200]


def start() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
