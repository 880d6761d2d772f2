"""Which tokenizer suits my corpus? Each is measured on all of it."""

from dataclasses import asdict
from typing import NamedTuple

from markupsafe import Markup

from bpe_core import InputError
from bpe_core.analysis.ranking import CutWord, Ranking, Row, assess
from bpe_core.base.run import Training
from bpe_core.base.tokenizer import Tokenizer
from bpe_core.text.corpus import Corpus
from bpe_ui.compute import cached
from bpe_ui.elements import tables
from bpe_ui.elements.messages import aside, draw, explained, finding, note
from bpe_ui.render.chips import Chips
from bpe_ui.render.csv_file import Columns
from bpe_ui.render.markup import h, plural, table
from bpe_ui.render.prose import verdicts

HEAVY = 1_500_000  # bytes; a larger corpus is worth starting a process for


class Entrant(NamedTuple):
    title: str
    key: object  # for the cache; one trained here has `(training, size)`
    tokenizer: Tokenizer


def show(rows: list[Entrant], corpus: Corpus) -> None:
    if not rows:
        raise InputError("There is no tokenizer to measure. Choose a model above.")
    measured = []
    for place, (title, key, tokenizer) in enumerate(rows, 1):
        with explained():  # one that fails leaves the others
            measured.append(_row(title, key, tokenizer, corpus, f"{place} of {len(rows)}"))
    if not measured:
        return
    ranking = Ranking(measured)
    finding(verdicts.best_suited(ranking, corpus))
    columns = verdicts.ranking_columns(ranking)
    draw(table(list(columns), zip(*columns.values(), strict=True), "ranking"))
    aside(
        f"Measured on the whole corpus ({plural(corpus.size, 'byte')}), and not on the text above."
        " To measure your own, open “Own corpus”. A word is what stands between spaces. Round"
        " trips are the"
        f" {verdicts.line_or_word(corpus)}s that decode to exactly themselves.",
        f" {verdicts.LOST_KEY}" if ranking.contest.left_out else "",
    )
    for caution in verdicts.cautions(ranking, corpus):
        note(caution)
    draw(table(["Tokenizer", "The words that it cuts worst"], map(_worst, ranking.rows), "worst"))
    aside(
        "These words cost the most extra tokens: a word in 3 pieces that occurs 10 times (×10)"
        " costs 20 extra. If some words have an unknown token, the commonest of them come first."
    )
    tables.download("ranking", lambda: csv_columns(ranking))


def _row(title: str, key: object, tokenizer: Tokenizer, corpus: Corpus, which: str) -> Row:
    try:
        assessed = cached.compute(
            f"Measuring tokenizer {which}…",  # a title can be a file's name, and this is Markdown
            ("assessed", key, corpus),
            assess,
            tokenizer,
            corpus,
            heavy=corpus.stored > HEAVY,
        )
    except InputError as error:
        raise type(error)(f"{title} could not be measured. {error}") from None
    training = key[0] if isinstance(key, tuple) else None
    is_own = isinstance(training, Training) and training.corpus.digest == corpus.digest
    return Row(title, tokenizer, *assessed, was_trained_on_it=is_own)


def _worst(row: Row) -> list[str | Markup]:
    chips = Chips.of(row.tokenizer)

    def drawn(cut: CutWord) -> Markup:
        word = h("small", h("bdi", cut.word), f" ×{cut.times:,}")
        return h("div", word, chips.text(cut.ids))

    words = h("div.worst-words", map(drawn, row.worst)) if row.worst else "It cuts no word."
    return [verdicts.marked(row.name, row.entry), words]


def csv_columns(ranking: Ranking) -> Columns:
    """The figures unrounded, under their names in the Python API."""
    records = [
        {"tokenizer": row.name, "rank": ranking.place(row)}
        | asdict(row.measures)
        | {
            "loses_text": row.entry.lost_text,
            "trained_on_this_corpus": row.was_trained_on_it or None,  # a file does not say
            "worst_words": " ".join(cut.word for cut in row.worst),
        }
        for row in ranking.rows
    ]
    return {name: [record[name] for record in records] for name in records[0]}
