"""Opening a visitor's tokenizer files, and ranking tokenizers on their corpus."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

import streamlit as st
from markupsafe import Markup

from bpe_core import InputError
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, plural, table
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.metrics.measures import is_unspaced, ratio
from bpe_core.metrics.suitability import EncodedWord, RankedTokenizer, TokenizerRanking, assess
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files.converting import TITLES
from bpe_ui import HOME
from bpe_ui.drawing import verdicts
from bpe_ui.drawing.table_files import Columns
from bpe_ui.server import cached, waiting
from bpe_ui.server.limits import for_training
from bpe_ui.state import models, params, session
from bpe_ui.state.contents import File
from bpe_ui.state.models import Subject
from bpe_ui.widgets import controls, downloads, uploads
from bpe_ui.widgets.messages import aside, draw, explained, finding, note

FORMATS = (
    "BPE Lab opens a tokenizer.json, a merges.txt with or without its vocab.json, subword-nmt"
    " codes, tiktoken ranks, Mistral's tekken JSON, BERT's vocab.txt, a SentencePiece .model and"
    " its own exports."
    " For a chat template, add the tokenizer_config.json and any chat_template.jinja."
)

HEAVY = 1_500_000  # bytes; a larger corpus is worth starting a process for


def upload_box(
    label: str, slots: Sequence[str], then: Callable[[str], None] = lambda slot: None
) -> None:
    """`then` is called with each slot that an upload fills."""

    def accept(files: list[File]) -> None:
        filled, problems = models.add_own(files, slots)
        for slot in filled:
            then(slot)
        if not problems:
            return
        if len(problems) > 2:
            problems[2:] = [f"{plural(len(problems) - 2, 'more file')} could not be opened either."]
        if len(slots) == 1 and not filled and (before := models.own_tokenizers(slots[0])):
            problems.append(f"{before.title} is still open.")
        raise InputError(" ".join(problems))

    uploads.uploader(label, slots[0], accept, MAX_FILE_BYTES // 1_000_000, several=True)


def upload_popover(label: str, advice: str, then: Callable[[str], None]) -> None:
    with st.popover("Upload", icon=":material/upload:"):
        upload_box(label, models.MODELS, then)
        aside(f"{advice} {FORMATS}")


def file_row(slot: str, title: str, then: Callable[[str], None] = lambda slot: None) -> None:
    """An open tokenizer, with what was assumed about it. `then` is called when it is closed."""
    own = models.own_tokenizers(slot)
    assert own

    def close() -> None:
        models.close_own(slot)
        session.current().problems.clear()
        then(slot)

    facts, menu, button = st.columns([8, 4, 2], vertical_alignment="center")
    with facts, explained():  # a file that no longer opens must still have its button
        opened = own.open()
        aside("Open now: ", h("b", title), _facts(opened))
        if opened.split_choices:
            titles = {each: TITLES[each] for each in opened.split_choices}
            split, choose = opened.chosen_split, partial(models.choose_split, slot)
            with menu:
                controls.menu("Split into words", f"split-{slot}", titles, split, choose)
    label = "Close this file" if len(own.files) == 1 else "Close these files"
    button.button(label, key=f"close-{slot}", on_click=close, type="tertiary")


def _facts(tokenizer: Tokenizer) -> list[str]:
    size = plural(tokenizer.vocab_size, "token")
    size += " and a chat template" * bool(tokenizer.chat_template)
    return [f", {tokenizer.algorithm} with {size}.", *(f" {note}" for note in tokenizer.notes)]


def extend_button(label: str, base: str, corpus: str | None) -> None:
    """Go to /extend. A plain link would start a new session, which lacks the uploads."""
    if st.button(label, icon=":material/add_circle:", key="to-extend"):
        if corpus == session.current().corpus_shown:
            session.keep_corpus()
        elif corpus:
            session.put(params.CORPUS, corpus)
        session.current().pages["extend"] = {params.BASE.name: base}
        st.switch_page(HOME / "pages" / "extend.py")


def show_ranking(rows: list[Subject], corpus: Corpus) -> None:
    """A tokenizer does best on its own training text, so none is ranked on that."""
    own = next((row.title for row in rows if row.training), None)
    train, held = cached.held_out(corpus)
    test, where, how = corpus, "this corpus", "the whole corpus"
    if own and held and held.spaced_words:
        test, where, how = held, "the held-out text", "a held-out tenth of the corpus"
    elif own:
        rows = [row for row in rows if not row.training]
        note(
            f"“{own}” is not ranked: it learned its tokens from this very corpus, which is too"
            " small to hold out a part. Choose a larger corpus to rank it too."
        )
    if not rows:
        raise InputError("There is no tokenizer to measure. Choose a model above.")

    measured = []
    for place, row in enumerate(rows, 1):
        with explained():  # if one fails, the others are still measured
            measured.append(_measure(row.retrained(train), test, f"{place} of {len(rows)}"))
    if not measured:
        return
    ranking = TokenizerRanking(measured)
    finding(verdicts.best_suited(ranking, test, where))
    columns = verdicts.ranking_columns(ranking, test)
    draw(table(list(columns), zip(*columns.values(), strict=True), "ranking"))
    aside(
        f"Measured on {how} ({plural(test.size, 'byte')}), and not on the text above.",
        f" For this table, “{own}” was trained again on the other nine tenths." * (test is held),
        " To measure your own text, open “Own corpus”.",
        "" if is_unspaced(test) else " A word is what stands between spaces.",
        f" Round trips are the {verdicts.line_or_word(test)}s that decode to exactly themselves.",
        f" {verdicts.LOST_KEY}" if ranking.contest.left_out else "",
    )
    for caution in verdicts.cautions(test):
        note(caution)
    _show_worst(ranking, test)
    downloads.csv_button("ranking", lambda: csv_columns(ranking, test))
    names = {row.title: row.name for row in rows if row.name and row.tokenizer.algorithm == "BPE"}
    if best := next((row.name for row in ranking.rows if row.name in names), None):
        aside("A BPE model can learn more tokens for this corpus. The best one here is ", best, ".")
        extend_button("Extend it on this corpus", names[best], session.current().corpus_shown)


def _show_worst(ranking: TokenizerRanking, corpus: Corpus) -> None:
    if is_unspaced(corpus):
        unit, heading = "character", "The characters that it splits most often"
        key = (
            "This script has no spaces between words, so characters are shown. ×10 means that a"
            " cut falls inside the character's bytes 10 times."
        )
    else:
        unit, heading = "word", "The words that it cuts worst"
        key = (
            "These words cost the most extra tokens: a word in 3 pieces that occurs 10 times (×10)"
            " costs 20 extra."
        )
    draw(table(["Tokenizer", heading], (_worst_row(row, unit) for row in ranking.rows), "worst"))
    aside(key, f" If some {unit}s have an unknown token, the commonest of them come first.")


def _measure(row: Subject, corpus: Corpus, which: str) -> RankedTokenizer:
    title, key, tokenizer = row.title, row.key, row.tokenizer
    try:
        assessed = waiting.compute(
            f"Measuring tokenizer {which}…",  # no title: it would be read as Markdown
            ("assessed", key, corpus),
            partial(assess, limits=for_training()),
            tokenizer,
            corpus,
            heavy=corpus.stored > HEAVY,
        )
    except InputError as error:
        raise type(error)(f"{title} could not be measured. {error}") from None
    return RankedTokenizer(title, tokenizer, *assessed)


def _worst_row(row: RankedTokenizer, unit: str) -> list[str | Markup]:
    chips = Chips.of(row.tokenizer)

    def drawn(encoded: EncodedWord) -> Markup:
        word = h("small", h("bdi", encoded.word), f" ×{encoded.times:,}")
        return h("div", word, chips.text(encoded.ids))

    words = h("div.worst-words", map(drawn, row.examples))
    return [verdicts.marked(row.name, row.entry), words if row.examples else f"It cuts no {unit}."]


def _by_character(row: RankedTokenizer, corpus: Corpus) -> dict[str, object]:
    if row.split_characters is None:
        return {}
    return {
        "tokens_per_character": ratio(row.measures.tokens, len(corpus.text)),
        "split_characters": " ".join(encoded.word for encoded in row.split_characters),
    }


def csv_columns(ranking: TokenizerRanking, corpus: Corpus) -> Columns:
    """The figures unrounded, under their names in the Python API."""
    records = [
        {"tokenizer": row.name, "rank": ranking.place(row)}
        | asdict(row.measures)
        | {
            "loses_text": row.entry.lost_text,
            "assumed_split": row.tokenizer.assumed_split,
            "worst_words": " ".join(encoded.word for encoded in row.worst),
        }
        | _by_character(row, corpus)
        for row in ranking.rows
    ]
    return {name: [record[name] for record in records] for name in records[0]}
