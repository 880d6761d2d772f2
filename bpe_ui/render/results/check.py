"""A check's verdict, and the two lists side by side."""

from markupsafe import Markup

from bpe_core.checking.result import Check, Sentence
from bpe_core.merging.run import MergeRun
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import h, joined, table

CAUSE_NAMES = {
    "ties": "Another tie rule",
    "specials": "Special tokens",
    "split": "Another split",
    "normalise": "Normalising",
    "alphabet": "Characters or bytes",
    "boundary": "Another word marker",
    "word-counts": "Word counts ignored",
    "overlaps": "Overlaps counted once",
    "str-replace": "Merging by str.replace",
}
_TITLES = {
    "same": "✓ They agree",
    "shorter": "✓ They agree, as far as your list goes",
    "longer": "Your list is too long",
    "legal": "A legal run, with ties of its own",
    "unexplained": "No cause was found",
}


def drawn(sentence: Sentence, chips: Chips) -> Markup:
    return joined(part if isinstance(part, str) else chips.pair(part) for part in sentence)


def _title(check: Check) -> str:
    where = f"First difference: merge {check.difference.rank:,}. " if check.difference else ""
    if check.verdict != "explained":
        return where + _TITLES[check.verdict]
    if not check.explanations:
        return f"{where}The cause: another convention"
    first, *rest = (CAUSE_NAMES[slip.cause] for slip in check.explanations[0])
    return f"{where}The cause: " + ", and ".join(
        name[0].lower() + name[1:] for name in [first, *rest]
    )


def _with_code(advice: str) -> Markup:
    """Backticks in our own sentences mark code."""
    parts = advice.split("`")
    return joined(h("code", part) if place % 2 else part for place, part in enumerate(parts))


def verdict(check: Check, chips: Chips, hint: str = "") -> Markup:
    advice = check.advice()
    lead = h("b", "What to change: ") if check.explanations else None
    return h(
        "section.diagnosis" if check.difference else "section.diagnosis.agreed",
        h("h2", _title(check)),
        None if check.difference else h("p", drawn(check.headline(), chips)),
        h("p", check.cause()),
        h("p", h("b", hint)) if hint else None,
        h("p", lead, _with_code(" ".join(advice))) if advice else None,
        h("p.aside", " ".join(check.remarks())) if check.remarks() else None,
        role="status",
    )


def side_by_side(check: Check, run: MergeRun, chips: Chips, step: int, rows: int = 12) -> Markup:
    """The merges round a step."""
    count = len(check.merges)
    start = max(min(step - 3, count - rows), 0)

    def row(rank: int) -> list[str]:
        yours = check.merges[rank]
        if rank >= run.last_step:
            return [f"{rank + 1:,}", chips.pair(yours), "It has stopped.", "≠"]
        left, right = (run.tokens[id] for id in run.pairs[rank])
        mark = "=" if yours == (left, right) else "≠"
        if rank + 1 == check.first_difference:
            mark = h("b", "≠ first difference")
        return [f"{rank + 1:,}", chips.pair(yours), chips.pair((left, right)), mark]

    head = ["Merge", "Yours", check.reference[0].upper() + check.reference[1:], ""]
    return table(head, map(row, range(start, min(start + rows, count))), "plain.lists")
