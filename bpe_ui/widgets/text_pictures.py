"""The pictures at the top of Tokenize, Compare and Real models, which follow the typing."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bpe_core.algorithms.run import Ints
from bpe_core.algorithms.tokenizer import Tokenizer, WordTokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined
from bpe_core.metrics.measures import lost_ignoring_case, text_totals
from bpe_core.metrics.round_trip import Stages, stages
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_core.metrics.whole_words import words_under
from bpe_core.text.pipeline import Pipeline
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_ui.drawing import inspector, legends, verdicts
from bpe_ui.drawing.text import aligned, word_starts
from bpe_ui.widgets.messages import keyed, note_marks
from bpe_ui.widgets.typed_text import Draw, Parts


def page_count(ids: Sequence[int]) -> int:
    return max(math.ceil(len(ids) / inspector.PAGE), 1)


@dataclass(frozen=True)
class TokenView:
    """One tokenizer's tokens for the text, and their totals."""

    tokenizer: Tokenizer
    chips: Chips
    specials: bool
    page: int  # of a long text's tokens, from 1
    staged: dict[str, Stages]  # the page's text, already encoded: it may be long
    # Of the corpus, if the tokenizer was trained here:
    counts: Ints | None
    known: Collection[str] | None
    words: int | None

    def shown(self, ids: Sequence[int]) -> Sequence[int]:
        start = (min(self.page, page_count(ids)) - 1) * inspector.PAGE
        return ids[start : start + inspector.PAGE]

    def __call__(self, text: str) -> Parts:
        staged = self.staged.get(text) or stages(self.tokenizer, text, specials=self.specials)
        return {"cut": self._tokens(text, staged), "totals": self._totals(text, staged.ids)}

    def _tokens(self, text: str, staged: Stages) -> Markup:
        tokenizer, start = self.tokenizer, text[:5000]
        is_whole = page_count(staged.ids) == 1
        starts = word_starts(tokenizer, start, specials=self.specials) if is_whole else ()
        why_unknown = legends.unknown_note(tokenizer, start, self.words)
        note_marks(["unknown"] if why_unknown else [])
        card = inspector.linked(tokenizer, self.chips, self.shown(staged.ids), self.counts, starts)
        badge = inspector.badge(staged, verdicts.assumed_splits([("this tokenizer", tokenizer)]))
        return joined(keyed(card, why_unknown), keyed(badge))

    def _totals(self, text: str, ids: Sequence[int]) -> Markup:
        tokenizer = self.tokenizer
        pipeline = tokenizer.pipeline if isinstance(tokenizer, WordTokenizer) else Pipeline()
        whole = words_under(pipeline, text, specials=self.specials)
        return joined(
            keyed(inspector.totals(text_totals(tokenizer, text, ids))),
            keyed(inspector.extremes(text, whole, self.known, len(ids))),
        )


def algorithm_rows(tokenizers: Sequence[tuple[str, Tokenizer]]) -> Draw:
    """The three algorithms' tokens, one under another."""
    chips = [Chips.of(tokenizer) for _, tokenizer in tokenizers]
    return lambda text: {"rows": keyed(aligned(tokenizers, text, chips=chips))}


def model_rows(tokenizers: Sequence[tuple[str, Tokenizer]], *, with_template: bool) -> Draw:
    """Real models' tokens with their ids, and which needs the fewest tokens."""
    shown = [
        (title, t.with_template() if with_template and isinstance(t, LibraryTokenizer) else t)
        for title, t in tokenizers
    ]
    chips = [Chips.of(tokenizer) for _, tokenizer in shown]

    def draw(text: str) -> Parts:
        entries = []
        for (title, tokenizer), (_, framed) in zip(tokenizers, shown, strict=True):
            ids = tokenizer.encode(text)
            count = len(ids if framed is tokenizer else framed.encode(text))
            entries.append(Contestant(title, count, lost_ignoring_case(tokenizer, text, ids)))
        blocks = [aligned(shown, text, ids=True, chips=chips)]
        if len(entries) > 1 and text.strip():
            contest = Contest(entries, more_is_better=False)
            verdict = verdicts.verdict(contest, "the fewest tokens for this text")
            blocks.append(h("p.finding", verdict, verdicts.assumed_splits(tokenizers)))
        return {"rows": joined(map(keyed, blocks))}

    return draw
