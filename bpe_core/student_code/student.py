"""The student's side of a call. As a child, it runs in their own Python: see child.py."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import inspect
import io
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any


class _Start(io.StringIO):
    """Keeps the start of what is printed, since an endless loop can print without end."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 10_000 else len(text)


def _needed(function: Any) -> list[inspect.Parameter]:
    """Those with no default, and those for the text, the size and the special tokens."""
    try:
        every = [
            p for p in inspect.signature(function).parameters.values() if p.kind != p.VAR_KEYWORD
        ]
    except (TypeError, ValueError):
        return []
    rest = [each for each in every[1:] if "special" not in each.name]
    required = [each for each in rest if each.default is each.empty]
    sizes = [each for each in rest if re.search("vocab|merge|step|iter", each.name)] or rest
    kept = [*every[:1], *(required or sizes[:1])]
    return [each for each in every if each in kept or "special" in each.name]


def parameters(train: Any) -> list[str]:
    """Its name, and those of the arguments that it needs. A class's are those of its `train`."""
    is_class = inspect.isclass(train)
    try:
        needed = _needed(train().train if is_class else train)
    except (TypeError, ValueError, AttributeError):
        needed = []
    names = ["*" if each.kind == each.VAR_POSITIONAL else each.name for each in needed]
    return [getattr(train, "__name__", "train") + "().train" * is_class, *names]


def _called(function: Any, arguments: tuple[Any, ...]) -> object:
    """By name where that can be done, since a parameter with a default may stand between."""
    needed = _needed(function)
    if any(each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL) for each in needed):
        return function(*arguments)
    return function(**{each.name: arguments[place] for place, each in enumerate(needed)})


def call(train: Any, arguments: tuple[Any, ...]) -> tuple[str, object, str]:
    """Whether it "returned" or "raised", its result or its error, and what it printed."""
    printed, is_class = _Start(), inspect.isclass(train)
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(_Start()):
            if not is_class:
                return "returned", _plain(_called(train, arguments)), printed.getvalue()
            _called((model := train()).train, arguments)
            merges, vocab = getattr(model, "merges", None), getattr(model, "vocab", None)
            has_ids = isinstance(vocab, dict) and all(isinstance(id, int) for id in vocab)
            return "returned", _plain((vocab, merges) if has_ids else merges), ""
    except (Exception, SystemExit) as error:
        return "raised", _their_traceback(error), ""


def _their_traceback(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    last = traceback.format_exception_only(type(error), error)
    return "".join([*traceback.format_list(theirs[-3:]), *last])


def _plain(value: Any, depth: int = 0) -> object:
    """The student's own classes cannot be sent to a process that has not imported them."""
    if type(value) in (str, bytes, int, bytearray, type(None)):
        return value
    if hasattr(value, "left_bytes"):  # our own Merge
        return value.left, value.right
    if depth < 6 and isinstance(value, Mapping):
        return {_plain(k, depth + 1): _plain(v, depth + 1) for k, v in value.items()}
    for kind in tuple, list, set:
        if depth < 6 and isinstance(value, (kind, Iterator) if kind is list else kind):
            return kind(_plain(each, depth + 1) for each in value)
    return value.__index__() if hasattr(value, "__index__") else repr(value)


def _imported(file: str) -> object:
    """By its module's name where it has one, so that its own workers can import it too."""
    sys.argv[:], sys.path[:0] = [file], [str(Path.cwd())]
    sys.dont_write_bytecode = True  # a check leaves no __pycache__ in their folder
    if not file.endswith(".py"):
        return importlib.import_module(file)
    path = Path(file).resolve(strict=True)
    folder, name = path.parent, path.stem.replace(".", "_")
    while (folder / "__init__.py").exists():
        folder, name = folder.parent, f"{folder.name}.{name}"
    sys.path.insert(0, str(folder))
    name += "_" * (name in sys.modules)  # a token.py must not hide Python's own
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_modules: dict[str, object] = {}


def answer(_: object, file: str, name: str, arguments: tuple[Any, ...] | None) -> object:
    """With no arguments, the answer is the parameters."""
    try:
        if file not in _modules:
            _modules[file] = _imported(file)
        train = getattr(_modules[file], name)
    except (Exception, SystemExit) as error:
        return "raised", _their_traceback(error), ""
    return call(train, arguments) if arguments else ("returned", parameters(train), "")
