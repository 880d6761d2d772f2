"""Word counts as people write them: a word and its count on each line, or a dictionary."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import NamedTuple

from bpe_core.corpus_files import tables
from bpe_core.corpus_files.decoding import TextFile
from bpe_core.corpus_files.tables import NUMBER, SAMPLE_ROWS, TITLE_LINES, Table
from bpe_core.display.readings import RowNotes
from bpe_core.errors import ColumnError, InputError, NoTextError
from bpe_core.limits import Limits

IF_COUNTS = "If they are counts, read the file as word counts."
Entry = tuple[str, str, str]  # where it is, such as "line 7", the word, and the number as written


class NotAListError(InputError):
    """A line of a list of counts is something else."""


def add_up(entries: Iterable[Entry], notes: RowNotes, name: str, limits: Limits) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for rows, (where, word, number) in enumerate(entries, 1):
        tables.check_rows(name, rows, limits.rows)
        tables.check_characters(word, name, where)
        try:
            count = tables.read_count(number)
        except ValueError as fault:
            said = f"the count {number[:30]} of {word[:40]!r} {fault}"
            said = said if number else f"{word[:40]!r} has no count. Add one"
            raise InputError(f"{name}, {where}: {said}.") from None
        if word and count:
            counts[word] += count
        else:
            notes.add(f"Skipped {{rows}} with {'a count of 0' if word else 'no word'}", where)
    if len(counts) > 2 and word.lower() == "total" and 2 * count == counts.total():
        counts[word] -= count
        notes.add("Skipped {rows} with the total of the others", where)
    if not counts:
        raise InputError(f"{name} has no word with a count above 0. Give at least one.")
    if all(map(tables.is_spelled_out, counts)):  # the paper writes `low` as `l o w </w>`
        spelled, counts = counts, Counter()
        for word, count in spelled.items():
            counts[word.removesuffix("</w>").replace(" ", "")] += count
    return dict(+counts)


def names_counts(table: Table) -> bool:
    """Beside any column but `word`, a `word_count` is the length of a text."""
    word, count = (tables.find_name(table.columns, each) for each in (tables.WORD, tables.COUNT))
    if not (word and count):
        return False
    is_length = tables.plain_name(count).startswith("wordcount")
    return not is_length or tables.plain_name(word).startswith("word")


def of_table(table: Table, column: str | None, notes: RowNotes, name: str) -> Iterator[Entry]:
    """`column` names the words, if that is not clear."""
    numbers = [c for c in table.columns if c != column and tables.mostly_numbers(table.sample[c])]
    words = [column] if column else [each for each in table.columns if each not in numbers]
    word = words[0] if len(words) == 1 else tables.find_name(words, tables.WORD)
    count = tables.find_name(table.columns, tables.COUNT) or (len(numbers) == 1 and numbers[0])
    if not count:
        cure = "Name that column “count” in the file, or read the file as text."
        raise InputError(f"{name} has no clear column of counts. {cure}")
    if not word:
        raise ColumnError(f"{name} has no clear column of words. Choose one.", table.columns)
    return ((at, row.get(word, ""), row.get(count, "").strip()) for at, row in table.rows(notes))


def why_not_counts(entries: Sequence[Entry], name: str, phrase: int) -> str | None:
    """Why numbers with no header may be no counts. A phrase has `phrase` words or more."""
    _, words, numbers = zip(*entries[:SAMPLE_ROWS], strict=True)
    if 3 * sum(tables.word_count(word[:500]) >= phrase for word in words) > len(words):
        return "the numbers stand beside phrases"
    if set(numbers) == {"0", "1"} and min(Counter(numbers).values()) > 1:
        return "the numbers 0 and 1 look like labels"
    # Ids are all different, and leave almost no gap. Real counts do neither.
    ids = {int(number) for _, _, number in entries if number.isdecimal() and len(number) < 9}
    is_dense = len(ids) == len(entries) > 2 and max(ids) - min(ids) < 1.1 * len(ids)
    if is_dense and min(ids) <= (len(ids) >= 50) and 2 * len(set(words)) > len(words):
        raise NoTextError(
            f"{name} looks like a tokenizer's vocabulary: its numbers are ids, and not counts."
            f" Open it with its merges.txt on the Tokenize or the Real models page. {IF_COUNTS}"
        )
    return None


def _forms(separator: str) -> list[re.Pattern[str]]:
    """Of a line: the word and then its count, the count first, and a ranking."""
    s = re.escape(separator)
    gap = r"[ \t]++" if separator == " " else rf" *+{s} *+"
    bare = r"\S+" if separator == " " else r".+?" if separator == ":" else rf"[^{s}]+?|{s}"
    word, count = rf'(?P<word>"(?:[^"]|"")+"|{bare})', rf'"?(?P<count>{NUMBER})"?'
    forms = (
        word + gap + count,
        rf" *+{count}{gap}{word}",
        rf" *+(?P<rank>\d+)\.?{gap}{word}{gap}{count}",
    )
    return [re.compile(rf"(?:{gap})*?{form}(?:{gap})*\s*") for form in forms]


_FORMS = [form for separator in "\t;,|: " for form in _forms(separator)]
_EMPTY = re.compile(r"(?:[\s,;|]|```\w*)*")


class CountList(NamedTuple):
    """How the first lines of a file fit one form of a list."""

    form: re.Pattern[str]
    above: list[tuple[int, str]]  # the title and the header, with their line numbers
    entries: list[Entry]
    misfits: list[tuple[int, str]]

    def read(self, lines: Iterable[str], notes: RowNotes, name: str) -> Iterator[Entry]:
        above = [text for _, text in self.above]
        for number, line in enumerate(lines, 1):
            if entry := _entry(self.form, number, line):
                yield entry
            elif line in above or line.startswith("# "):
                notes.add("Skipped {rows} as a title, a header or a comment", f"line {number:,}")
            elif not _EMPTY.fullmatch(line):
                is_bare = _is_bare_word(line)
                raise (InputError if is_bare else NotAListError)(
                    f"{name}, line {number:,}: {line.rstrip()[:40]!r} "
                    f"{'has no count' if is_bare else 'is not one word and one count'}. "
                    "Write it like the other lines, or read the file as text."
                )

    def doubt(self, name: str, *, expected: bool) -> str | None:
        """Why it may be text. In a CSV file, a list is `expected`."""
        form, above, entries, misfits = self
        is_bare = (_is_bare_word(line) for _, line in misfits)
        lacks_counts = len(entries) >= 3 * len(misfits) and all(is_bare)
        if not expected and (not lacks_counts or len(entries) == len(above)):
            return f"line {(misfits or above)[0][0]:,} has no count"
        line_numbers = [str(number) for number in range(1, max(len(entries), 4) + 1)]
        if form.groupindex["count"] == 1 and [each[2] for each in entries] == line_numbers:
            return "1, 2, 3, … look like line numbers"
        return why_not_counts(entries, name, phrase=2)


def _entry(form: re.Pattern[str], number: int, line: str) -> Entry | None:
    if len(line) > 1_000 or not (found := form.fullmatch(line)):
        return None
    word = found["word"]
    is_quoted = len(word) > 2 and word[0] == word[-1] == '"'
    return f"line {number:,}", word[1:-1].replace('""', '"') if is_quoted else word, found["count"]


def _is_bare_word(line: str) -> bool:
    return re.fullmatch(r"\s*[^\s\d]+\s*", line) is not None


def _is_ranking(form: re.Pattern[str], lines: list[tuple[int, str]]) -> bool:
    """`1 the 500`: the ranks start at the top, and the counts fall."""
    found = filter(None, (form.fullmatch(text[:999]) for _, text in lines))
    rows = [(int(each["rank"]), int(re.sub(r"\.0$|\D", "", each["count"]))) for each in found]
    return len(rows) > 1 and rows[0][0] <= 1 and all(a[1] >= b[1] for a, b in pairwise(rows))


def find_list(file: TextFile) -> CountList | None:
    """None if it has few counts, or sentences, or a header such as `text,label`."""
    lines = [each for each in enumerate(file.first_lines, 1) if not _EMPTY.fullmatch(each[1])]
    lines = lines[:SAMPLE_ROWS]
    form = max(_FORMS, key=lambda form: sum(bool(_entry(form, *line)) for line in lines))
    entries = [entry for line in lines if (entry := _entry(form, *line))]
    above = list(takewhile(lambda line: not _entry(form, *line), lines))
    rest = lines[len(above) :]
    misfits = [each for each in rest if not (_entry(form, *each) or each[1].startswith("# "))]
    tops = [re.findall(r"\w+", text.lower()) for _, text in above] or [[]]
    names = next((top for top in tops if top and all(map(tables.is_known_name, top))), tops[-1])
    is_other = (
        len(above) > TITLE_LINES
        or len(entries) < max(len(above), len(misfits), 1)
        or not {*names}.difference(["rank"]).isdisjoint(tables.NOT_COUNT)
        or ("rank" in form.groupindex and not _is_ranking(form, rest))
        or all(tables.word_count(word) >= tables.SENTENCE for _, word, _ in entries)
    )
    return None if is_other else CountList(form, above, entries, misfits)


_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_FILLER = r"(?:[\s{}\[\](),;]|(?:#|//|```).*|\w+\s*=|Counter|dict)*+"
_ITEM = re.compile(
    rf"{_FILLER}({_STRING})\s*[:,]\s*(\"?[-+.\d][-+.\w]*\"?|null|None)\s*?(?=[,;)}}\]\n]|\Z)"
)
_ONE_LINE = re.compile(r"[\s,;]*([^\s,;]+?)(?:: ?| )(-?[0-9](?:[0-9.]|,[0-9])*)(?=[,;]|\s*\Z)")


def find_dictionary(file: TextFile) -> list[Entry] | None:
    """`{"low": 5}`, `vocab = Counter({'l o w </w>': 5})` or `low: 5, new: 2`."""
    start = file.head.strip()
    is_dictionary = _ITEM.match(start) and re.match(rf"{_FILLER}(?:{_STRING})\s*:|[^'\"]", start)
    if not (is_dictionary or ("\n" not in start and _ONE_LINE.match(start))):
        return None
    text, end, line = "".join(file.pieces()), 0, 1
    entries: list[Entry] = []
    while found := (_ITEM if is_dictionary else _ONE_LINE).match(text, end):
        line, end = line + text.count("\n", end, found.end()), found.end()
        word = _unquoted(found[1]) if is_dictionary else found[1]
        entries.append((f"line {line:,}", word, found[2].strip('"')))
    is_whole = re.fullmatch(_FILLER, text[end:]) and (is_dictionary or entries[1:])
    return entries if is_whole else None


def _unquoted(string: str) -> str:
    for parse in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return str(parse(string)) if "\\" in string else string[1:-1]
    return string[1:-1]
