"""The program inside the sandbox, where a learner's code can change it. So it knows no answers.

Only the modules that are imported when it is built exist there.
"""

import ast
import importlib
import io
import json
import linecache
import os
import sys
import time
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NoReturn

MODULES = str.split(
    "abc array bisect collections copy dataclasses decimal doctest enum fractions functools heapq"
    " io itertools json math operator os pathlib pprint random re statistics string sys textwrap"
    " time typing unicodedata"
)
# What those import only when they need it.
_HELPERS = (
    "__future__ _ast_unparse _pylong _suggestions annotationlib collections.abc warnings"
    " encodings.ascii encodings.latin_1 encodings.unicode_escape encodings.utf_16"
)
MAX_PRINTED = 4_000  # characters for each call; more than the host shows

names: dict[str, Any] = {"__name__": "my_bpe"}
their_files: set[str] = set()
asked_for: set[str] = set()  # the functions of all steps


class Printer(io.TextIOBase):
    """Writes at once, so that the host has what an endless loop printed."""

    room = MAX_PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0:
            os.write(1, text[: self.room + 1].encode(errors="backslashreplace"))
        self.room -= len(text)
        return len(text)


def _absent(what: str) -> Any:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise RuntimeError(f"The lab has no {what}. Your function needs only its arguments.")

    return refuse


def _error(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in their_files]
    last = traceback.format_exception_only(error)
    if isinstance(error, ModuleNotFoundError):
        last.append(f"These modules are here: {', '.join(MODULES)}.")
    if isinstance(error, MemoryError):
        last.append("Your code used up its memory. Does a list keep growing?")
    if isinstance(error, TypeError) and "unhashable type: 'list'" in str(error):
        last.append("A key must be a tuple. If your `merge` returns a list, use tuple(...) there.")
    if isinstance(error, RecursionError):
        last.append("Does a function call itself without end?")
    return "".join([*traceback.format_list(frames[-4:]), *last])[-3_000:]


def _is_unwritten(statement: ast.stmt) -> bool:
    def does_nothing(line: ast.stmt) -> bool:
        is_text = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
        is_refusal = isinstance(line, ast.Raise) and "NotImplemented" in ast.dump(line)
        return is_text or is_refusal or isinstance(line, ast.Pass)

    is_asked_for = isinstance(statement, ast.FunctionDef) and statement.name in asked_for
    return is_asked_for and all(map(does_nothing, getattr(statement, "body", [])))


def begin(given: str, ours: str, functions: list[str]) -> None:
    asked_for.update(functions)
    sys.setrecursionlimit(300)
    time.sleep = _absent("time.sleep")
    exec(given, names)
    exec(ours, private := dict(names))
    stand_ins = {name: private[name] for name in private.keys() - names.keys()}
    names.update(stand_ins, open=_absent("files"), input=_absent("keyboard input"))
    sys.modules["my_bpe"] = sys.modules[__name__]  # dataclasses look their module up


def load(title: str, first_line: int, source: str) -> str:
    """One statement at a time, so that one that fails leaves the functions. Gives its error."""
    padded, errors = "\n" * (first_line - 1) + source, []
    their_files.add(title)
    before = linecache.cache.get(title, (0, None, [], ""))[-2]  # type: ignore[misc]
    lines = [*before[: first_line - 1], *padded.splitlines(True)[len(before[: first_line - 1]) :]]
    linecache.cache[title] = len(padded), None, lines, title
    for statement in ast.parse(padded, title).body:
        try:
            if not _is_unwritten(statement):
                exec(compile(ast.Module([statement], []), title, "exec"), names)
        except BaseException as error:
            errors.append(_error(error))
    return errors[0] if errors else ""


def lacking(functions: list[str]) -> list[str]:
    return [name for name in functions if not callable(names.get(name))]


def call(function: str, arguments: tuple[Any, ...]) -> object:
    return _plain(names[function](*arguments))


def _plain(value: Any, depth: int = 0) -> object:
    if isinstance(value, str) or type(value) in (int, float):
        return value
    if depth < 4 and isinstance(value, Mapping):
        return {"items": [_plain(item, depth) for item in value.items()]}
    if depth < 4 and isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [_plain(each, depth + 1) for each in value]
    return {"repr": repr(value)[:300]}


class WitWorld:
    def run(self, request: str) -> str:
        sys.stdout = sys.stderr = Printer()
        try:
            action, *arguments = eval(request, {})
            return json.dumps({"value": globals()[action](*arguments)})
        except BaseException as error:
            return json.dumps({"error": _error(error)})


for name in [*MODULES, *_HELPERS.split()]:
    with suppress(ImportError):
        importlib.import_module(name)
