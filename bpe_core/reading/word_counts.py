"""Whether words beside numbers are word counts, and if so, adding them up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bpe_core.errors import ColumnError, InputError
from bpe_core.limits import MAX_SYMBOLS
from bpe_core.reading import cells
from bpe_core.reading.tables import Rows, Table, check_characters
from bpe_core.text.corpus import Corpus

IF_COUNTS = "If they are counts, read the file as word counts."


class Entry(NamedTuple):
    where: str  # "line 7", for messages
    word: str
    number: str


def named_columns(header: list[str]) -> tuple[int, int] | None:
    """The places of the word and of its count, if `header` names both."""
    word, count = cells.find_name(header, cells.WORD), cells.find_name(header, cells.COUNT)
    if word is None or count is None:
        return None
    word_name, count_name = cells.plain_name(header[word]), cells.plain_name(header[count])
    is_length = word_name in cells.TEXT and count_name.startswith("wordcount")  # text,word_count
    is_category = word_name.startswith("type") and cells.find_name(header, cells.TEXT) is not None
    return None if is_length or is_category else (word, count)


def mostly_longer(entries: Sequence[Entry], words: int) -> bool:
    """Whether over a third of the "words" hold `words` words or more."""
    return 3 * sum(cells.word_count(entry.word) >= words for entry in entries) > len(entries)


def are_labels(entries: Sequence[Entry]) -> bool:
    """Only 0 and 1, and each more than once."""
    times = Counter(entry.number for entry in entries)
    return set(times) == {"0", "1"} and min(times.values()) > 1


def refuse_vocabulary(entries: Sequence[Entry], name: str) -> None:
    """Ids are all different, and leave almost no gap. Real counts do neither."""
    ids = {int(number) for _, _, number in entries if number.isdecimal() and len(number) < 9}
    if len(ids) < max(len(entries), 3):
        return
    starts_like_ids = min(ids) == 0 or (min(ids) == 1 and len(ids) >= 50)
    if starts_like_ids and max(ids) - min(ids) < 1.1 * len(ids):
        raise InputError(
            f"{name} looks like a tokenizer's vocabulary: its numbers are ids "
            f"({min(ids)}, {min(ids) + 1}, {min(ids) + 2}, …), not counts. "
            f"Open it with its merges.txt on the Tokenize or the Real models page. {IF_COUNTS}"
        )


def table_entries(table: Table, column: str | None, name: str) -> Iterator[Entry]:
    """A dataset's rows as words and counts. `column` holds the words."""
    header = list(table.columns)
    numbers = [each for each in header if each != column and table.holds_numbers(each)]
    words = [column] if column else [each for each in header if each not in numbers]
    named_word = cells.find_name(words, cells.WORD)
    named_count = cells.find_name(header, cells.COUNT)
    if named_count is None and len(numbers) != 1:
        raise InputError(
            f"{name} has no clear column of counts. Name that column “count” in the file, "
            "or read the file as text."
        )
    if named_word is None and len(words) != 1:
        raise ColumnError(
            f"{name} has no clear column of words. Choose the column that holds them.", header
        )
    word = words[named_word or 0]
    count = numbers[0] if named_count is None else header[named_count]
    for row in table.rows():
        yield Entry(row.where, row.cells.get(word, ""), row.cells.get(count, "").strip())


def add_up(entries: Iterable[Entry], name: str) -> Corpus:
    counts: dict[str, int] = {}
    zeros, wordless, budget = Rows(), Rows(), _SymbolBudget(name)
    rows, last_word, last_count = 0, "", 0
    for entry in entries:
        count = _count(entry, name)
        if not entry.word:
            wordless.add(entry.where)
        elif not count:
            zeros.add(entry.where)
        else:
            if entry.word not in counts:
                check_characters(entry.word, name, entry.where)
                budget.spend(entry)
            counts[entry.word] = counts.get(entry.word, 0) + count
            rows, last_word, last_count = rows + 1, entry.word, count
    notes = zeros.note("Skipped {rows} with a count of 0")
    notes += wordless.note("Skipped {rows} with no word")
    if rows > 2 and last_word.lower() == "total" and 2 * last_count == sum(counts.values()):
        counts[last_word] -= last_count
        notes.append(f"Skipped the last row, which is the total of the others ({last_count:,}).")
    counts = _joined_up({word: count for word, count in counts.items() if count})
    if not counts:
        raise InputError(f"{name} has no word with a count above 0. Give at least one.")
    return Corpus(counts=counts, notes=tuple(notes))


def _count(entry: Entry, name: str) -> int:
    try:
        return cells.read_count(entry.number)
    except ValueError as fault:
        word = repr(entry.word[:40])
        said = f"the count {entry.number[:30]} of {word} {fault}"
        raise InputError(
            f"{name}, {entry.where}: {said if entry.number else f'{word} has no count. Add one'}."
        ) from None


def _joined_up(counts: dict[str, int]) -> dict[str, int]:
    """The paper writes `low` as `l o w </w>`."""
    if not all(map(cells.is_spelled_out, counts)):
        return counts
    joined: Counter[str] = Counter()
    for word, count in counts.items():
        joined[word.removesuffix("</w>").replace(" ", "")] += count
    return dict(joined)


class _SymbolBudget:
    """Stops the reading of a table at the row where it grows too large to train on."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.words: set[str] = set()
        self.symbols = 0

    def spend(self, entry: Entry) -> None:
        for word in entry.word.lower().split():  # a pipeline may lowercase, and split phrases
            if word not in self.words:
                self.words.add(word)
                self.symbols += len(word) + 1  # training counts the gap after each word
        if self.symbols > MAX_SYMBOLS:
            raise InputError(
                f"{self.name} has too many words: by {entry.where} they hold more than "
                f"{MAX_SYMBOLS:,} symbols, which is the limit. Keep only the most common words."
            )
