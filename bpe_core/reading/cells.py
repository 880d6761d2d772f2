"""What a cell of a table holds: a number, a phrase, or a column's name."""

import re  # several times quicker than `regex` on short strings, and every row comes here
from decimal import Decimal

import regex

from bpe_core.limits import MAX_COUNT

SENTENCE = 4  # words

GROUPED = re.compile(
    r"[1-9][0-9]{0,2}(?:[,'’_ \xa0\u202f][0-9]{2,3})*[,'’_ \xa0\u202f][0-9]{3}(?:\.0+)?"
)
_NUMBER = re.compile(
    r"[-−+(]?\.?[0-9](?:[0-9,.'’_ \xa0\u202f]*[0-9])?(?:[eE][-+]?[0-9]{1,2})?[-)]?"
)
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
# Scripts that put no space between words, each with about a word's worth of characters.
_UNSPACED_WORD = regex.compile(
    r"\p{Han}{4}|[\p{Han}\p{Hiragana}]{5}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{12}|.[。！？，、]"
)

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
_NAMES = frozenset([*TEXT, *WORD, *COUNT, *NOT_COUNT])


def plain_name(cell: str) -> str:
    """`Word_Count` and `word count` are one name."""
    return re.sub(r"[\s_*]", "", cell[:50].lower())


def is_known_name(cell: str) -> bool:
    return plain_name(cell) in _NAMES


def find_name(header: list[str], names: list[str]) -> int | None:
    """The place in `header` of the first of `names` that it has."""
    plain = [plain_name(cell) for cell in header]
    return next((plain.index(name) for name in names if name in plain), None)


def _narrow(number: str) -> str:
    """East Asian keyboards type wide digits."""
    return number if number.isascii() else number.translate(_WIDE_DIGITS)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(_narrow(cell.strip())) is not None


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
    number = _narrow(number)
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
