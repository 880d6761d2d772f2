"""A dataset's rows in any format: what their cells hold, and which column is the text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from typing import Any

import regex

from bpe_core.display.readings import RowNotes, quoted
from bpe_core.errors import ColumnError, InputError
from bpe_core.limits import MAX_COUNT

SAMPLE_ROWS = 200  # a file's format is judged from this many rows
TITLE_LINES = 6  # the most that may stand above a table
SENTENCE = 4  # words

GROUPED = re.compile(
    r"[1-9][0-9]{0,2}(?:[,'’_ \xa0\u202f][0-9]{2,3})*[,'’_ \xa0\u202f][0-9]{3}(?:\.0+)?"
)
NUMBER = r"[-−+(]?\.?\d(?:[\d,.'’_ \xa0\u202f]*\d)?(?:[eE][-+]?\d{1,2})?[-)]?"
# Scripts that put no space between words, each with about a word's worth of characters.
_UNSPACED_WORD = regex.compile(
    r"\p{Han}{4}|[\p{Han}\p{Hiragana}]{5}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{12}|.[。！？，、]"
)
_LETTER = regex.compile(r"[\pL\p{So}]")  # emoji are text too
_HALF_PAIR = regex.compile(r"\p{Cs}")

# Names of columns, in lower case. In TEXT and WORD the likeliest comes first.
TEXT = str.split(
    "text texts texte texto testo tekst teksti metin текст 文本 sentence sentences satz phrase"
    " frase review reviews content body document article story comment comments tweet message"
    " paragraph passage abstract"
)
WORD = str.split(
    "word words token tokens term terms lemma lemmas wort wörter mot palabra parola palavra woord"
    " ord sana słowo slovo kelime слово 词 単語 단어 ngram text texts type types phrase"
)
COUNT = str.split(
    "count counts freq frequency frequencies occurrences anzahl häufigkeit fréquence frecuencia"
    " frequenza frequência aantal antal määrä liczba počet sıklık частота 频率 頻度 빈도"
    " n wordcount wordcounts wordfreq wordfrequency"
)
NOT_COUNT = str.split(
    "label labels class category target sentiment rating stars score id index idx rank line year"
)
_OTHER = str.split(
    "title headline summary description question answer prompt response instruction input output"
    " source translation name author date"
)
_NAMES = frozenset([*TEXT, *WORD, *COUNT, *NOT_COUNT, *_OTHER])


def plain_name(cell: str) -> str:
    """`Word_Count`, `word count` and the inner field `page.word_count` are one name."""
    return re.sub(r"[\s_*]|^\S*\.(?=\w)", "", cell[-50:].lower())


def is_known_name(cell: str) -> bool:
    return plain_name(cell) in _NAMES


def has_words(cell: str) -> bool:
    """The bytes of an image have letters among them too."""
    return bool(_LETTER.search(cell)) and not regex.search(r"[\udc80-\udcff]", cell[:16])


def find_name(header: Iterable[str], names: list[str]) -> str | None:
    """The column with the first of `names` that is there."""
    by_name = {plain_name(column): column for column in reversed(list(header))}
    return next((by_name[name] for name in names if name in by_name), None)


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.strip()) is not None


def word_count(cell: str) -> int:
    """About how many words a cell holds. The paper's `l o w </w>` is one."""
    if is_spelled_out(cell):
        return 1
    return len(cell.split()) + (0 if cell.isascii() else len(_UNSPACED_WORD.findall(cell)))


def is_spelled_out(cell: str) -> bool:
    return re.fullmatch(r"\S( \S)*( ?</w>)?", cell) is not None


def read_count(number: str) -> int:
    """The whole number in a cell. A ValueError says what is wrong with it, and the cure."""
    if number.isascii() and number.isdigit() and len(number) <= 12:
        return int(number)  # nearly every count
    number = unicodedata.normalize("NFKC", number)  # East Asian keyboards type wide digits
    if GROUPED.fullmatch(number) or re.fullmatch(r"[0-9]{1,3}(\.[0-9]{3}){2,}", number):
        number = re.sub(r"\.0{1,2}$|[^0-9]", "", number)
    if number.startswith(("-", "−", "(")) or number.endswith("-"):
        raise ValueError("is negative. Use a whole number of 0 or more")
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", number):
        raise ValueError("could be a fraction or thousands. Write a whole number with no point")
    if not re.fullmatch(r"\+?([0-9]*[.,])?[0-9]+([eE][-+]?[0-9]{1,3})?", number):
        raise ValueError("is not a number. Use a whole number, such as 1200")
    value = Decimal(number.replace(",", "."))
    if value > MAX_COUNT:
        raise ValueError(f"is too large. Use at most {MAX_COUNT:,}")
    if value % 1:
        raise ValueError(
            "is fractional. Use a whole number: multiply frequencies by the size of the corpus"
        )
    return int(value)


def mostly_numbers(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)


def check_characters(cell: str, name: str, where: str) -> None:
    """JSON can spell half of an emoji, and Parquet can hold any bytes."""
    if not cell.isascii() and (half := _HALF_PAIR.search(cell)):
        raise InputError(
            f"{name}, {where}: {half[0]!a} is only half of a character. Remove it from the file."
        )


def missing_column(name: str, column: str, columns: Iterable[str]) -> ColumnError:
    lack = f"nothing in the column “{column}”" if column in columns else f"no column “{column}”"
    return ColumnError(f"{name} has {lack}. Choose one of its columns: {quoted(columns)}.", columns)


def check_rows(name: str, rows: int, limit: int) -> None:
    if rows > limit:
        raise InputError(
            f"{name} is too long: the limit for a table is {limit:,} rows. Use a part."
        )


Record = tuple[str, Any]  # where it is, such as "line 7", and a value as JSON has them
Row = tuple[str, dict[str, str]]  # where it is, and its cells by their columns' names


def _cells(value: Any, path: str, found: dict[str, str]) -> dict[str, str]:
    """An inner field gets a name like `user.name`."""
    if isinstance(value, list) and set(map(type, value)) == {str}:
        value = ("\n" if any(" " in each for each in value) else " ").join(value)  # or words
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    if isinstance(value, dict):
        for key, each in value.items():
            _cells(each, f"{path}.{key}"[:200] if path else key, found)
    elif isinstance(value, list | tuple):
        is_row = not path and set(map(type, value)) != {dict}  # or else a chat's messages
        for number, each in enumerate(value, 1):
            _cells(each, f"column {number}" if is_row else path, found)
    elif value is not None and not isinstance(value, bool):
        path = path or "column 1"
        found[path] = f"{found[path]}\n{value}" if path in found else str(value)
    return found


@dataclass(frozen=True)
class Table:
    """How to read a file's rows, and what the first of them show."""

    rows: Callable[[RowNotes], Iterator[Row]]
    header: tuple[str, ...] = ()  # records have none: each names its own cells
    notes: tuple[str, ...] = ()
    is_certain: bool = True  # False when it may be something else that happens to line up
    records: Callable[[], Iterator[Record]] | None = None  # the rows before they are flattened

    @staticmethod
    def of_records(records: Callable[[], Iterator[Record]], notes: tuple[str, ...] = ()) -> "Table":
        def rows(_: RowNotes) -> Iterator[Row]:
            return ((where, _cells(value, "", {})) for where, value in records())

        return Table(rows, notes=notes, records=records)

    @cached_property
    def first_rows(self) -> list[dict[str, str]]:
        """Only the start of each cell."""
        rows = islice(self.rows(RowNotes()), SAMPLE_ROWS)
        return [{column: cell[:2_000] for column, cell in cells.items()} for _, cells in rows]

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """Each column's filled cells in the first rows."""
        sample: dict[str, list[str]] = {column: [] for column in self.header}
        for column, cell in chain.from_iterable(map(dict.items, self.first_rows)):
            sample.setdefault(column, []).append(cell)
        return {column: list(filter(str.strip, cells)) for column, cells in sample.items()}

    @cached_property
    def words(self) -> dict[str, int]:
        """How many words each column has in the first rows."""
        sample = self.sample.items()
        return {column: sum(map(word_count, filter(has_words, cells))) for column, cells in sample}

    @property
    def columns(self) -> tuple[str, ...]:
        return self.header or tuple(self.sample)

    @property
    def sentence_columns(self) -> list[str]:
        return [c for c, words in self.words.items() if words >= SENTENCE * len(self.sample[c]) > 0]

    def column_called(self, column: str, name: str) -> str:
        """In any letter case. Records may have it only later."""
        alike = [each for each in self.columns if each.lower() == column.strip().lower()]
        if self.header and not alike:
            raise missing_column(name, column, self.columns)
        return alike[0] if len(alike) == 1 else column

    def text_column(self) -> str | None:
        """The column named for text, or else the one with the most words."""
        # A name does not outweigh the contents: a column "comment" may be nearly empty.
        most = max(self.words.values(), default=0)
        likely = [column for column, words in self.words.items() if 10 * words >= most > 0]
        likely.sort(key=lambda column: (-self.words[column], -len(set(self.sample[column]))))
        return find_name(likely, TEXT) or next(iter(likely), None)
