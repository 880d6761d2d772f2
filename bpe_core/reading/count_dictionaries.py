"""Word counts written as a JSON or Python dictionary, or as a list of pairs."""

import ast
import json
import warnings

import regex

from bpe_core.reading import cells
from bpe_core.reading.word_counts import Entry

_MAX_PYTHON = 2_000_000  # a syntax tree takes a hundred times the memory of its source
_OPENING = regex.compile(r"(?:\s*+(?:#|//|```).*\n)*+\s*(\w+\s*=\s*)?((Counter|dict)\(\s*)?")


def find_dictionary(text: str) -> list[Entry] | None:
    """`{"low": 5}`, `vocab = Counter({'l o w </w>': 5})` or `[["low", 5]]`."""
    body = _OPENING.sub("", text, count=1)
    lines_above = text.count("\n", 0, len(text) - len(body))
    body = body.rstrip().removesuffix("```").rstrip()
    body = regex.sub(r"(?r)(?<=[}\]])\s*\)?;?\Z", "", body)
    if regex.match(r"""(['"])[^\n]*?\1\s*:""", body[:200]):
        body = "{" + body + "\n}"
    if not regex.match(r"\{|\[\s*[\[(]", body):
        return None
    try:
        items = _items(body, lines_above)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    entries = [Entry(at, word, str(count)) for at, word, count in items if isinstance(word, str)]
    numbers = sum(cells.is_number(entry.number) for entry in entries)
    is_other_data = not entries or len(entries) < len(items) or 2 * numbers < len(items)
    return None if is_other_data else entries


def _items(body: str, lines_above: int) -> list[tuple[str, object, object]]:
    try:
        pairs = json.loads(body, object_pairs_hook=list)  # a dict would lose a repeated word
    except json.JSONDecodeError:
        return _python_items(body, lines_above)
    return [(f"entry {number:,}", word, count) for number, (word, count) in enumerate(pairs, 1)]


def _python_items(body: str, lines_above: int) -> list[tuple[str, object, object]]:
    if len(body) > _MAX_PYTHON:
        raise ValueError("too long")
    with warnings.catch_warnings(action="ignore"):
        node = ast.parse(body, mode="eval").body
    if isinstance(node, ast.Dict):
        entries = [
            ast.Tuple([key, value])
            for key, value in zip(node.keys, node.values, strict=True)
            if key
        ]
        lines = [value.lineno for value in node.values]
    else:
        entries = getattr(node, "elts", [])
        lines = [entry.lineno for entry in entries]
    return [
        (f"line {line + lines_above:,}", word, count)
        for line, (word, count) in zip(lines, map(ast.literal_eval, entries), strict=True)
    ]
