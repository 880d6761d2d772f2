"""How a corpus was read, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import regex

from bpe_core.display.markup import plural
from bpe_core.text.corpus import Corpus

MOST_NOTES = 20
_SPELLINGS = {
    r"cp(125\d|874)": r"Windows-\1",
    r"iso-?8859": "ISO-8859",
    r"(cp932|shift-jis.*)": "Shift-JIS",
    r"euc-jis-2004": "EUC-JP",
    r"mac-?(\w+)": r"Mac \1",
}


def encoding_name(codec: str) -> str:
    """The name that people know.

    >>> encoding_name("cp1254"), encoding_name("utf-8")
    ('Windows-1254', 'UTF-8')
    """
    name = codec.lower().replace("_", "-")
    for pattern, spelling in _SPELLINGS.items():
        if regex.match(pattern, name):
            return regex.sub(pattern, spelling, name)
    return name.upper()


def describe_corpus(corpus: Corpus) -> str:
    """How a corpus was read, such as `text, from column “review”, Windows-1254`."""
    parts = ["word counts" if corpus.is_from_counts else "text"]
    if corpus.column:
        parts.append(f"from column “{corpus.column}”")
    if corpus.encoding:
        parts.append(" and ".join(map(encoding_name, corpus.encoding.split(", "))))
    return ", ".join(parts)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in list(names)[:12])


class RowNotes:
    """Counts the rows that were skipped or doubted, to give one note for each reason."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[str]] = {}  # the first few

    def add(self, wording: str, where: str) -> None:
        """`wording` has `{rows}` where the number of rows goes."""
        self.counts[wording] += 1
        self.places[wording] = [*self.places.get(wording, ()), where][:3]

    def __iter__(self) -> Iterator[str]:
        for wording, count in sorted(self.counts.items()):
            places = ", ".join(self.places[wording]) + " and more" * (count > 3)
            yield f"{wording.replace('{rows}', plural(count, 'row'), 1)}: {places}."


def notes_on_files(
    skipped: Mapping[str, Sequence[str]], columns: Sequence[str], notes: Sequence[str]
) -> Iterator[str]:
    """What holds for the whole corpus comes first, so that the files' notes cannot hide it."""
    for why, names in skipped.items():
        yield f"Skipped {len(names):,} as {why}: {', '.join(names[:3])}{' …' * bool(names[3:])}."
    if columns[1:]:
        yield f"Read the column “{columns[0]}” in some files, and {quoted(columns[1:])} in others."
    yield from notes[:MOST_NOTES]
    if notes[MOST_NOTES:]:
        yield f"And {len(notes) - MOST_NOTES:,} more notes."
