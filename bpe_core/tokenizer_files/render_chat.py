"""The child of chat_template.py. It renders a template as transformers does.

A template is a stranger's code. Jinja's sandbox keeps it from files and from Python's insides, and
this process limits its time, memory and output. It imports nothing from BPE Lab, to start quickly.
"""

import contextlib
import json
import re
import sys
from collections.abc import Callable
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


class PlainDict:
    def __call__(self, *args: Any, **kwargs: Any) -> dict[Any, Any]:
        return dict(*args, **kwargs)

    def fromkeys(self, *args: Any) -> dict[Any, Any]:
        return dict.fromkeys(*args)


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
        # No classes, since a class would bring its methods along.
        "namespace": lambda *args, **kwargs: PlainNamespace(*args, **kwargs),
        "dict": PlainDict(),
    }
    return sandbox.from_string(source)


def render(source: str, variables: dict[str, Any], most: int) -> str:
    parts, length = [], 0
    for part in compiled(source).generate(variables):
        if (length := length + len(part)) > most:
            raise MemoryError
        parts.append(part)
    return "".join(parts)


def marker(
    source: str, added: dict[str, bool], listed: list[str] | None, opening: str, closing: str
) -> Callable[[Any], Any]:
    """Marks each control token in a message: special ones, and those that the template writes."""
    tree = compiled(source).environment.parse(source)
    written = [node.data for node in tree.find_all(nodes.TemplateData)]
    written += [node.value for node in tree.find_all(nodes.Const) if isinstance(node.value, str)]
    if listed is None:
        listed = [name for name in added if name.strip() and name in "\0".join(written)]
    controls = sorted((name for name in added if added[name] or name in listed), key=len)[::-1]
    control = re.compile("|".join(map(re.escape, controls)) or "(?!)")

    def marked(value: Any) -> Any:
        if isinstance(value, str):
            unmarked = value.replace(opening, "").replace(closing, "")
            return control.sub(f"{opening}\\g<0>{closing}", unmarked)
        if isinstance(value, dict):
            return {key: marked(each) for key, each in value.items()}
        return [*map(marked, value)] if isinstance(value, list) else value

    return marked


def answer(
    _: object, source: str, variables: dict[str, Any], chats: list[str], most: int, controls: Any
) -> tuple[str, object]:
    try:
        given = map(json.loads, chats)
        given = map(marker(source, *controls), given) if controls else given
        return "texts", [render(source, variables | chat, most) for chat in given]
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
