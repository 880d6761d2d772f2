"""Findings, in words."""

from collections.abc import Sequence

from bpe_core.analysis.findings import AlphabetHandicap, Contest, Entry
from bpe_core.analysis.measures import RARE
from bpe_ui.render.markup import listed_text
from bpe_ui.render.prose.labels import SCORES

LOST_MARK = "†"
LOST_KEY = f"{LOST_MARK} It lost part of the text, so its figure cannot be compared."


def percent(share: float) -> str:
    """Never 0% for something, or 100% for less than all."""
    if 0 < share <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def marked(figure: str, entry: Entry) -> str:
    return f"{figure}{LOST_MARK}" if entry.lost_text else figure


def verdict(contest: Contest, what: str, unit: str = "") -> str:
    """Whole sentences, such as `BPE has the most (4.1), against 3.9 for Unigram.`"""

    def shown(entry: Entry) -> str:
        return f"{entry.value:,.{contest.decimals}f}{unit}"

    leaders, others = contest.leaders, contest.others
    names = listed_text([entry.name for entry in leaders]) if leaders else ""
    if len(contest.ranked) < 2:
        said = "There is no fair winner"
        if leaders and contest.left_out:
            said += f": only {names} keeps the text ({shown(leaders[0])})"
    elif len(leaders) == 1:
        said = f"{names} has {what} ({shown(leaders[0])})"
    elif len({shown(entry) for entry in leaders}) == 1:
        said = f"{names} tie for {what} ({shown(leaders[0])})"
    else:
        said = f"{listed_text([f'{e.name} ({shown(e)})' for e in leaders])} are too close to call"
    if others:
        said += f", against {listed_text([f'{shown(entry)} for {entry.name}' for entry in others])}"
    left_out = (
        f" {entry.name} is left out: {percent(entry.lost)} of the text is lost in its tokens."
        for entry in contest.left_out
    )
    return f"{said}.{''.join(left_out)}"


def handicap(found: AlphabetHandicap) -> str:
    return (
        f"{found.name} has a handicap here: its alphabet alone is {found.alphabet:,} tokens,"
        f" against"
        f" {found.rivals_alphabet:,} for {found.rival}, which leaves less room for learned tokens."
    )


def which_wordpiece(score: str) -> str:
    """Three trainers go by that name."""
    whose = {"frequency": ", as in Hugging Face's trainer", "ratio": ", as courses teach"}
    return f"WordPiece here scores by “{SCORES[score].lower()}”{whose.get(score, '')}."


def amount(value: float, unit: str) -> str:
    """`1.5 million operations`, and never `0.0 million`."""
    for size, word in (1e9, "billion"), (1e6, "million"):
        if value >= size:
            return f"{value / size:,.1f} {word} {unit}"
    return f"{value:,.0f} {unit}"


def at_the_edge(size: int, sizes: Sequence[int]) -> str:
    """What to say of a best size that is the first or last to be measured."""
    if size == sizes[0]:
        return " That is the smallest size measured."
    if size == sizes[-1]:
        return " That is the largest size that this corpus supplies."
    return ""


RATIO_HANDICAP = (
    "WordPiece has a handicap here: on real text, the score “pair count ÷ counts of its parts”"
    " spends its merges on rare strings."
)


def rare_tokens(share: float | None) -> str:
    if share is None:
        return "It has no learned tokens yet."
    return (
        f"Cutting the training text uses {percent(share)} of its learned tokens under {RARE} times."
    )
