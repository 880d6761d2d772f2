"""All that depends on the typed text at the top of Tokenize, Compare and Real models."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bpe_core.analysis.findings import Contest, Entry
from bpe_core.analysis.measures import lost_share, text_totals, words_under
from bpe_core.analysis.round_trip import Stages, stages
from bpe_core.base.layout import Ints
from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.library import LibraryTokenizer
from bpe_core.text.pipeline import Pipeline
from bpe_ui.elements.messages import keyed, note_marks
from bpe_ui.live.routes import Parts
from bpe_ui.render import inspector
from bpe_ui.render.aligned import ALIGNED, aligned
from bpe_ui.render.chips import Chips, word_starts
from bpe_ui.render.markup import h, joined
from bpe_ui.render.prose import unknown, verdicts

DISPUTED = "≠ marks a stretch that they cut differently."


def page_count(ids: Sequence[int]) -> int:
    return max(math.ceil(len(ids) / inspector.PAGE), 1)


@dataclass(frozen=True)
class Inspection:
    """One tokenizer's cut, and its totals."""

    tokenizer: Tokenizer
    chips: Chips
    specials: bool
    page: int  # of a long text's tokens, from 1
    staged: dict[str, Stages]  # the page's own text, which may be too long to cut twice
    # Of the corpus, if the tokenizer was trained here:
    counts: Ints | None
    known: Collection[str] | None
    words: int | None

    def shown(self, ids: Sequence[int]) -> Sequence[int]:
        start = (min(self.page, page_count(ids)) - 1) * inspector.PAGE
        return ids[start : start + inspector.PAGE]

    def __call__(self, text: str) -> Parts:
        staged = self.staged.get(text) or stages(self.tokenizer, text, specials=self.specials)
        return {"cut": self._cut(text, staged), "totals": self._totals(text, staged.ids)}

    def _cut(self, text: str, staged: Stages) -> Markup:
        tokenizer, start = self.tokenizer, text[:5000]
        is_whole = page_count(staged.ids) == 1
        starts = word_starts(tokenizer, start, specials=self.specials) if is_whole else ()
        why_unknown = unknown.note(tokenizer, start, self.words)
        note_marks(["unknown"] if why_unknown else [])
        card = inspector.linked(tokenizer, self.chips, self.shown(staged.ids), self.counts, starts)
        return joined(keyed(card, why_unknown), keyed(inspector.badge(staged)))

    def _totals(self, text: str, ids: Sequence[int]) -> Markup:
        tokenizer = self.tokenizer
        pipeline = tokenizer.pipeline if isinstance(tokenizer, WordTokenizer) else Pipeline()
        whole = words_under(pipeline, text, specials=self.specials)
        return joined(
            keyed(inspector.totals(text_totals(tokenizer, text, ids))),
            keyed(inspector.extremes(text, whole, self.known, len(ids))),
        )


class Rivals:
    """The three algorithms' cuts, one under another."""

    def __init__(self, tokenizers: Sequence[tuple[str, Tokenizer]]) -> None:
        self.tokenizers = tokenizers
        self.chips = [Chips.of(tokenizer) for _, tokenizer in tokenizers]

    def __call__(self, text: str) -> Parts:
        rows = aligned(self.tokenizers, text, chips=self.chips)
        rest = f" Only the first {ALIGNED} characters are shown." * (len(text) > ALIGNED)
        return {"rows": joined(keyed(rows), keyed(h("p.aside", DISPUTED, rest)))}


class Models:
    """Real models' cuts with their ids, and which needs the fewest tokens."""

    def __init__(self, tokenizers: Sequence[tuple[str, Tokenizer]], *, framed: bool) -> None:
        self.tokenizers = tokenizers
        self.shown = [
            each.with_template() if framed and isinstance(each, LibraryTokenizer) else each
            for _, each in tokenizers
        ]
        self.chips = [Chips.of(tokenizer) for tokenizer in self.shown]

    def __call__(self, text: str) -> Parts:
        entries, titled = [], []
        for (title, tokenizer), shown in zip(self.tokenizers, self.shown, strict=True):
            ids = tokenizer.encode(text)
            count = len(ids if shown is tokenizer else shown.encode(text))
            entries.append(Entry(title, count, lost_share(tokenizer, text, ids)))
            titled.append((verdicts.marked(title, entries[-1]), shown))
        aside = h(
            "p.aside",
            f"{DISPUTED} ",
            f"{verdicts.LOST_KEY} " * any(entry.lost_text for entry in entries),
            f"The rows show and count the first {ALIGNED} characters only." * (len(text) > ALIGNED),
        )
        blocks = [aligned(titled, text, ids=True, chips=self.chips), aside]
        if len(entries) > 1 and text.strip():
            contest = Contest(entries, more_is_better=False)
            verdict = verdicts.verdict(contest, "the fewest tokens for this text")
            blocks.append(h("p.finding", verdict))
        return {"rows": joined(map(keyed, blocks))}
