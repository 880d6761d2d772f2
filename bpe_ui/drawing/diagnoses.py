"""A checked list of merges or of ids: its verdict, and both lists side by side."""

from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.checker.encoders import IdsCheck
from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.checker.report import Check, Sentence
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, joined, table, with_code
from bpe_core.text.token import Token

_ENCODER_CAUSES = {
    "longest-match": "longest match",
    "merge-order": "merges in the wrong order",
    "specials": "special tokens",
    "split": "another split",
}
_TITLES = {
    "same": "✓ They agree",
    "shorter": "✓ They agree, as far as your list goes",
    "longer": "Your list is too long",
    "legal": "A legal run, with ties of its own",
    "unexplained": "No cause was found",
}


def draw_sentence(sentence: Sentence, chips: Chips) -> Markup:
    return joined(part if isinstance(part, str) else chips.pair(part) for part in sentence)


def _title(check: Check) -> str:
    where = f"First difference: merge {check.difference.rank:,}. " if check.difference else ""
    if check.doubt:
        return "It cannot tell"
    if check.verdict == "shorter" and not check.agrees:
        return "Your list is too short"
    if check.verdict != "explained":
        return where + _TITLES[check.verdict]
    if not check.explanations:
        return f"{where}The cause: another convention"
    names = (CAUSE_NAMES[mistake.cause] for mistake in check.explanations[0])
    causes = ", and ".join(name[0].lower() + name[1:] for name in names)
    return f"{where}{'A possible' if check.may_be_chance else 'The'} cause: {causes}"


def _diagnosis(agrees: bool, title: str, *body: Child) -> Markup:
    kind = "section.diagnosis.agreed" if agrees else "section.diagnosis"
    return h(kind, h("h2", title), body, role="status")


def verdict(check: Check, chips: Chips, hint: str = "") -> Markup:
    advice = check.advice()
    lead = h("b", "What to change: ") if check.explanations else None
    return _diagnosis(
        check.agrees,
        _title(check),
        h("p", check.doubt) if check.doubt else None,
        None if check.difference else h("p", draw_sentence(check.headline(), chips)),
        h("p", check.cause()),
        h("p", h("b", hint)) if hint else None,
        h("p", lead, with_code(" ".join(advice))) if advice else None,
        h("p.aside", with_code(" ".join(check.remarks()))) if check.remarks() else None,
    )


def ids_verdict(check: IdsCheck) -> Markup:
    """With the first word that differs, and the merges that make its right tokens."""
    chips = Chips([], check.pipeline)

    def row(tokens: Sequence[Token]) -> Markup:
        return h("div.chips", map(chips.chip, tokens))

    if check.doubt:
        return _diagnosis(False, "It cannot tell", h("p", check.doubt))
    notes = h("p.aside", " ".join(check.notes)) if check.notes else None
    if check.agrees:
        return _diagnosis(True, "✓ They agree", h("p", check.headline()), notes)
    title, advice = f"First difference: token {check.first_difference:,}.", None
    finding, *rest = check.sentences()
    if check.causes:
        title += f" The cause: {' or '.join(_ENCODER_CAUSES[cause] for cause in check.causes)}"
        advice = h("p", h("b", "What to change: "), with_code(" ".join(rest)))
    rows = [[turn.title, row(turn.tokens)] for turn in check.replay]
    return joined(
        _diagnosis(False, title, h("p", finding), advice, notes),
        table([], [["◆ Yours", row(check.yours)], ["★ Right", row(check.right)]], "plain.lists"),
        h("p", h("b", "Your own merges, replayed on that word")) if rows else None,
        table([], rows, "plain.lists") if rows else None,
    )


def side_by_side(check: Check, run: MergeRun, chips: Chips, step: int) -> Markup:
    """The visitor's merges beside the correct ones, around one step."""
    count, rows = len(check.merges), 12
    start = max(min(step - 3, count - rows), 0)

    def row(rank: int) -> list[str]:
        your_pair = check.merges[rank]
        if rank >= run.last_step:
            return [f"{rank + 1:,}", chips.pair(your_pair), "It has stopped.", "≠"]
        left, right = (run.tokens[id] for id in run.pairs[rank])
        mark = "=" if your_pair == (left, right) else "≠"
        if rank + 1 == check.first_difference:
            mark = h("b", "≠ first difference")
        return [f"{rank + 1:,}", chips.pair(your_pair), chips.pair((left, right)), mark]

    head = ["Merge", "Yours", check.reference[0].upper() + check.reference[1:], ""]
    return table(head, map(row, range(start, min(start + rows, count))), "plain.lists")
