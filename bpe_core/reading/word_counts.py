"""Word counts, as a table or as a dictionary."""

import ast
import csv
import json
import warnings
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

import regex

from bpe_core.errors import InputError
from bpe_core.limits import MAX_COUNT
from bpe_core.text.corpus import Corpus

_GROUPED = regex.compile(
    r"[1-9][0-9]{0,2}(?:[,'’_ \xa0\u202f][0-9]{2,3})*[,'’_ \xa0\u202f][0-9]{3}(?:\.0+)?"
)
_NUMBER = regex.compile(
    r"[-−+(]?\.?[0-9](?:[0-9,.'’_ \xa0\u202f]*[0-9])?(?:[eE][-+]?[0-9]{1,2})?[-)]?"
)
_WORD_COLUMN = regex.compile(r"(?i)(word|token|term|type|text|lemma)s?")
_COUNT_COLUMN = regex.compile(r"(?i)(word[ _]?)?(counts?|freq(uency|uencies)?|n|occurrences)")
_SPACED_CELL = regex.compile(r'"([^"]+)"(?!\S)|([^ \t]+)')
_SOURCE_FILE = regex.compile(r"(?i).*\.(c|h|cpp|css|go|java|js|ts|rs|html)")
_DELIMITERS = ("\t", ";", ",", ":", "|", " ")
_TITLE_LINES = 6  # the most that may stand above a table


class Row(NamedTuple):
    where: str
    word: str
    number: str


class Table(NamedTuple):
    rows: list[Row]
    above: list[str]  # the title and the header
    misfits: list[tuple[int, str]]  # lines among the rows that hold no word and count
    has_header: bool = False


def read_counts(text: str, name: str, *, insist: bool) -> Corpus | None:
    """The counts, or None when this is running text and the caller does not insist."""
    if not insist and _SOURCE_FILE.fullmatch(name):
        return None
    text = regex.sub(r"(?m)^```\w*$", "", text)  # the fence of a pasted answer
    table = _dictionary(text) or _table(text, insist or name.lower().endswith((".csv", ".tsv")))
    if table is None:
        if insist:
            raise InputError(
                f"{name} holds no word counts. Put a word and its count on each line, "
                "such as low,5, or read it as text."
            )
        return None
    for number, line in table.misfits:
        raise InputError(
            f"{name}, line {number:,}: {line[:40]!r} is not one word and one count. "
            "Write it like low,5, or read the file as text."
        )
    pairs = [(row.word, _count(row, name)) for row in table.rows]
    notes = [f"Skipped {line[:40]!r} as a title or header." for line in table.above]
    if (
        len(pairs) > 2
        and pairs[-1][0].lower() == "total"
        and 2 * pairs[-1][1] == sum(n for _, n in pairs)
    ):
        notes.append(
            f"Skipped the last row, which is the total of the others ({pairs.pop()[1]:,})."
        )
    spelled_out = all(regex.fullmatch(r"\S( \S)*( ?</w>)?", word) for word, _ in pairs)
    counts: Counter[str] = Counter()
    for word, count in pairs:
        if spelled_out:  # the paper's form: l o w </w>
            word = word.removesuffix("</w>").replace(" ", "")
        if count and word:
            counts[word] += count
    if not counts:
        raise InputError(f"{name} has no word with a count above 0. Give at least one.")
    return Corpus(counts=dict(counts), notes=tuple(notes))


def _count(row: Row, name: str) -> int:
    number = row.number
    if _GROUPED.fullmatch(number) or regex.fullmatch(r"[0-9]{1,3}(\.[0-9]{3}){2,}", number):
        number = regex.sub(r"\.0{1,2}$|[^0-9]", "", number)
    if number.startswith(("-", "−", "(")) or number.endswith("-"):
        fault = "is negative. Use a whole number of 0 or more"
    elif regex.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", number):
        fault = "could be a fraction or thousands. Write a whole number with no point"
    elif not regex.fullmatch(r"\+?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?", number):
        fault = "is not a number. Use a whole number, such as 1200"
    elif (value := Decimal(number.replace(",", "."))) > MAX_COUNT:
        fault = f"is too large. Use at most {MAX_COUNT:,}"
    elif value % 1:
        fault = "is fractional. Use a whole number: multiply frequencies by the size of the corpus"
    else:
        return int(value)
    raise InputError(
        f"{name}, {row.where}: the count {row.number[:30]} of {row.word[:40]!r} {fault}."
    )


def _dictionary(text: str) -> Table | None:
    """`{"low": 5}`, `vocab = Counter({'l o w </w>': 5})` or `[["low", 5]]`."""
    body = regex.sub(r"\A(\s*(#|//).*\n)*\s*(\w+\s*=\s*)?((Counter|dict)\(\s*)?", "", text, count=1)
    lines_above = text.count("\n", 0, len(text) - len(body))
    body = regex.sub(r"(?r)(?<=[}\]])\s*\)?;?\Z", "", body.rstrip())
    if regex.match(r"""(['"])[^\n]*?\1\s*:""", body[:200]):
        body = "{" + body + "\n}"
    if not regex.match(r"\{|\[\s*[\[(]", body):
        return None
    items: list[tuple[str, object, object]]
    try:
        try:
            entries = json.loads(body, object_pairs_hook=list)
            items = [(f"entry {n:,}", word, count) for n, (word, count) in enumerate(entries, 1)]
        except json.JSONDecodeError:
            items = _python_items(body, lines_above)
        rows = [
            Row(where, word, str(count)) for where, word, count in items if isinstance(word, str)
        ]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    if 2 * sum(bool(_NUMBER.fullmatch(row.number)) for row in rows) < len(items) or not rows:
        return None  # some other data
    return Table(rows, [], []) if len(rows) == len(items) else None


def _python_items(body: str, lines_above: int) -> list[tuple[str, object, object]]:
    if len(body) > 2_000_000:  # a syntax tree takes a hundred times the memory of its source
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


def _table(text: str, expected: bool) -> Table | None:
    """Try each delimiter and column order on the first lines, and read all with the best."""
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;"\xa0')]
    if len(lines) == 1 and len(text) < 10_000:
        entries = regex.split(r"\s*;\s*|,\s+|,(?=\pL)", lines[0][1].strip())
        if all(regex.fullmatch(r"\S+?(: ?| )-?[0-9][0-9.,]*", entry) for entry in entries):
            lines = [(lines[0][0], entry) for entry in entries]  # low: 5, lower: 2
    layouts = [(delimiter, first) for delimiter in _DELIMITERS for first in (False, True)]
    head = [(number, line[:500]) for number, line in lines[:200]]
    trials = {layout: _rows(head, *layout) for layout in layouts}
    best = max(
        layouts,
        key=lambda layout: len(trials[layout].rows) + _TITLE_LINES * trials[layout].has_header,
    )
    trial = trials[best]
    sure = expected or trial.has_header
    if not trial.rows or len(trial.above) > _TITLE_LINES:
        return None
    if not sure and len(trial.rows) <= len(trial.above) + 4 * len(trial.misfits) - bool(
        trial.misfits
    ):
        return None
    return _rows(lines, *best)


def _rows(lines: list[tuple[int, str]], delimiter: str, count_first: bool) -> Table:
    split = [_cells(line, delimiter) for _, line in lines]
    header, columns = -1, None
    for index, cells in enumerate(split[:_TITLE_LINES]):
        words = [i for i, cell in enumerate(cells) if _WORD_COLUMN.fullmatch(cell.strip())]
        counts = [i for i, cell in enumerate(cells) if _COUNT_COLUMN.fullmatch(cell.strip())]
        if words and counts and (delimiter != " " or len(cells) == 2):
            header, count_first = index, counts[0] < words[0]
            columns = (words[0], counts[0], len(cells)) if len(cells) > 2 else None
            break
    table = Table([], [], [], header >= 0)
    for index, ((number, line), cells) in enumerate(zip(lines, split, strict=True)):
        if columns:
            word, count = (
                cells[i] if len(cells) <= columns[2] and i < len(cells) else "" for i in columns[:2]
            )
        else:
            word, count = _word_and_count(cells, delimiter, count_first)
        if index > header and word and _NUMBER.fullmatch(count.strip()):
            table.rows.append(Row(f"line {number:,}", word, count.strip()))
        elif index <= header or not (table.rows or table.has_header):
            table.above.append(line)
        elif not line.startswith("# ") and (header < 0 or cells != split[header]):
            table.misfits.append((number, line))
    return table


def _cells(line: str, delimiter: str) -> list[str]:
    line = line.strip(" ")
    if delimiter == " ":
        return [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)]
    if '"' in line:
        try:
            cells = next(
                csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
            )
            return [cell.rstrip() for cell in cells]
        except csv.Error:
            pass  # the word is a quotation mark
    return [cell.strip() for cell in line.split(delimiter)]


def _word_and_count(cells: list[str], delimiter: str, count_first: bool) -> tuple[str, str]:
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and len(cells) == 3 and cells[0 if count_first else 2]:
        return delimiter, filled[0]  # the word is the delimiter itself
    if len(filled) < 2:
        return "", ""
    word, count = (filled[-1], filled[:-1]) if count_first else (filled[0], filled[1:])
    joined = delimiter.join(count)
    # An unquoted 1,200 is cut in two by a comma; any other third cell means another layout.
    is_one = len(count) == 1 or (delimiter == "," and _GROUPED.fullmatch(joined))
    return (word, joined) if is_one else ("", "")
