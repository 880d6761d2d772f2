"""Word counts written with a word and its count on each line."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

from bpe_core.errors import InputError
from bpe_core.reading import cells, word_counts
from bpe_core.reading.delimited import TITLE_LINES, is_rule, split_line
from bpe_core.reading.tables import SAMPLE_ROWS, Rows, skipped_title
from bpe_core.reading.word_counts import IF_COUNTS, Entry
from bpe_core.text.corpus import Corpus

_SEPARATORS = ("\t", ";", ",", ":", "|", " ")
_SPACED_CELL = re.compile(r'"([^"]+)"(?!\S)|([^ \t]+)')


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Layout:
    separator: str
    word: int  # the places of the two cells
    count: int
    width: int = 2
    header: Line | None = None  # one that names both

    def cut(self, line: str) -> list[str]:
        if self.separator == " ":
            return [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)]
        return split_line(line.strip(" "), self.separator)

    def entry(self, line: Line) -> Entry | None:
        row = self.cut(line.text)
        if not (self.header and self.width > 2):
            row = self._filled(row)
        if any(row[self.width :]) or len(row) <= max(self.word, self.count):
            return None
        word, count = row[self.word], row[self.count].strip()
        is_unranked = self.width > 2 and not self.header and not cells.is_number(row[0].rstrip("."))
        if is_unranked or not word or not cells.is_number(count):
            return None
        return Entry(f"line {line.number:,}", word, count)

    def _filled(self, row: list[str]) -> list[str]:
        if len(row) == self.width and all(row):
            return row
        filled = [cell for cell in row if cell]
        if len(filled) == 1 and len(row) == 3 and row[-1 if self.count else 0]:
            filled.insert(self.word, self.separator)  # the word is the separator itself
        elif self.separator == ",":
            # An unquoted 1,200 is cut in two by its comma.
            digits = slice(self.count, self.count + len(filled) - self.width + 1)
            if cells.GROUPED.fullmatch(",".join(filled[digits])):
                filled[digits] = [",".join(filled[digits])]
        return filled


class Trial(NamedTuple):
    """How the first lines of a file fit a layout."""

    layout: Layout
    above: list[Line]  # the title and the header
    entries: list[Entry]
    misfits: list[Line]


def find_list(text: str) -> Trial | None:
    """Try each separator and order of columns on the first lines, and keep the best."""
    head = [Line(number, line[:500]) for number, line in islice(_lines(text), SAMPLE_ROWS)]
    trials = [_try(layout, head) for each in _SEPARATORS for layout in _layouts(each, head)]
    best = max(trials, key=lambda t: len(t.entries) + TITLE_LINES * bool(t.layout.header))
    return best if best.entries and len(best.above) <= TITLE_LINES else None


def why_not_counts(trial: Trial, *, expected: bool) -> list[str] | None:
    """None if the lines are plainly counts. If not, the notes for a reader who meant them to be."""
    entries, misfits = trial.entries, trial.misfits
    if trial.layout.header:
        return None
    if word_counts.mostly_longer(entries, cells.SENTENCE) or _header_denies(trial):
        return []
    if len(entries) <= len(trial.above) and _stands_under_wider_rows(trial):
        return []
    is_list = len(entries) > len(trial.above) and len(entries) >= 4 * len(misfits)
    lacks_a_count = len(entries) >= 3 * len(misfits) > 0 and all(map(_is_one_word, misfits))
    if not (is_list or lacks_a_count or (expected and len(entries) >= len(misfits))):
        if len(entries) >= max(len(misfits), 2) and misfits:
            number = misfits[0].number
            return [f"Read as text, not as word counts, because line {number:,} has no count."]
        return []
    if word_counts.mostly_longer(entries, 2):
        return [f"Read as text, because the numbers stand beside phrases. {IF_COUNTS}"]
    if word_counts.are_labels(entries):
        return [f"Read as text, because the numbers 0 and 1 look like labels. {IF_COUNTS}"]
    line_numbers = [str(number) for number in range(1, max(len(entries), 4) + 1)]
    if trial.layout.count == 0 and [entry.number for entry in entries] == line_numbers:
        return [f"Read as text, because 1, 2, 3, … look like line numbers. {IF_COUNTS}"]
    return None


def read_list(text: str, trial: Trial, name: str) -> Corpus:
    layout, remarks = trial.layout, Rows()
    start = trial.above[-1].number if trial.above else 0

    def entries() -> Iterator[Entry]:
        for line in _lines(text):
            if line.number <= start:
                continue
            if entry := layout.entry(line):
                yield entry
            elif _is_remark(line, layout):
                remarks.add(f"line {line.number:,}")
            else:
                raise _misfit(line, layout, name)

    corpus = word_counts.add_up(entries(), name)
    notes = [skipped_title(*line) for line in trial.above]
    notes += remarks.note("Skipped {rows} with a comment or a repeated header")
    return replace(corpus, notes=(*notes, *corpus.notes))


def _lines(text: str) -> Iterator[Line]:
    if len(text) < 10_000 and "\n" not in text.strip():
        parts = re.split(r"\s*;\s*|,\s+|,(?=[^\W\d_])", text.strip())
        if all(re.fullmatch(r"\S+?(: ?| )-?[0-9][0-9.,]*", part) for part in parts):
            yield from (Line(1, part) for part in parts)  # low: 5, lower: 2
            return
    for number, line in enumerate(io.StringIO(text), 1):
        if line.strip(' \t\n,;"\xa0') and not is_rule(line):
            yield Line(number, line.removesuffix("\n"))


def _layouts(separator: str, head: list[Line]) -> list[Layout]:
    word_first = Layout(separator, word=0, count=1)
    for line in head[:TITLE_LINES]:
        names = word_first.cut(line.text)
        filled = [name for name in names if name]
        is_prose = separator == " " and not all(map(cells.is_known_name, names))
        # A column with no name may be a margin, or may hold the rows' numbers.
        headers = [filled, names] if len(filled) == 2 else [names]
        named = [
            Layout(separator, *places, width=len(header), header=line)
            for header in headers
            if (places := word_counts.named_columns(header))
        ]
        if named and not is_prose:
            return named
    ranked = Layout(separator, word=1, count=2, width=3)
    layouts = [word_first, Layout(separator, word=1, count=0)]
    return [*layouts, ranked] if _is_ranking(ranked, head) else layouts


def _is_ranking(layout: Layout, head: Iterable[Line]) -> bool:
    """`1 the 500`: down the list, the first number rises and the last one falls."""
    rows = [(line, entry) for line in head if (entry := layout.entry(line))]
    ranks = [_digits(next(filter(None, layout.cut(line.text)))) for line, _ in rows]
    counts = [_digits(entry.number.removesuffix(".0")) for _, entry in rows]
    in_order = all(a <= b for a, b in pairwise(ranks)) and all(a >= b for a, b in pairwise(counts))
    return len(rows) > 1 and in_order and ranks[0] <= 1 < counts[0] and ranks[0] < ranks[-1]


def _digits(number: str) -> int:
    return int("0" + re.sub(r"[^0-9]", "", number))


def _try(layout: Layout, head: list[Line]) -> Trial:
    trial = Trial(layout, [], [], [])
    for line in head:
        if layout.header and line.number <= layout.header.number:
            trial.above.append(line)
        elif entry := layout.entry(line):
            trial.entries.append(entry)
        elif not (trial.entries or layout.header):
            trial.above.append(line)
        elif not _is_remark(line, layout):
            trial.misfits.append(line)
    return trial


def _header_denies(trial: Trial) -> bool:
    """`text,label` says that its numbers are something else."""
    layout = trial.layout
    names = [name for line in trial.above[-1:] for name in layout.cut(line.text) if name]
    return len(names) == layout.width and cells.plain_name(names[layout.count]) in cells.NOT_COUNT


def _stands_under_wider_rows(trial: Trial) -> bool:
    """A row with gaps, such as `Total,,12` under a dataset, looks like a word and its count."""
    widths = [sum(map(bool, trial.layout.cut(line.text))) for line in trial.above]
    return sum(width > trial.layout.width for width in widths) > 1


def _is_one_word(line: Line) -> bool:
    return len(line.text.split()) == 1


def _is_remark(line: Line, layout: Layout) -> bool:
    is_header = layout.header and layout.cut(line.text) == layout.cut(layout.header.text)
    return bool(is_header) or line.text.startswith("# ")


def _misfit(line: Line, layout: Layout, name: str) -> InputError:
    filled = [cell for cell in layout.cut(line.text) if cell]
    is_bare = len(filled) == 1 and re.fullmatch(r"\D+", filled[0])
    fault = "has no count" if is_bare else "is not one word and one count"
    return InputError(
        f"{name}, line {line.number:,}: {line.text[:40]!r} {fault}. "
        "Write it like the other lines, or read the file as text."
    )
