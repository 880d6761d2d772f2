"""The results of measuring and ranking tokenizers, as sentences."""

from collections.abc import Iterable, Sequence

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.markup import listed_text, plural
from bpe_core.metrics.measures import RARE, Length, ratio
from bpe_core.metrics.modelling import NEAR, best_range
from bpe_core.metrics.suitability import Change, TokenizerRanking
from bpe_core.metrics.verdicts import AlphabetHandicap, Contest, Contestant
from bpe_core.text.corpus import Corpus
from bpe_ui.drawing.captions import SCORES

LOST_MARK = "†"
LOST_KEY = f"{LOST_MARK} It lost part of the text, so its figure cannot be compared."

LOST_COLUMN = "Share of the text lost, ignoring case"
CHANGES = {
    "capital": "makes capitals small ({before} becomes {after})",
    "accent": "removes accents ({before} becomes {after})",
    "unknown": "has no token for some characters (such as {before})",
    "dropped": "drops some characters (such as {before})",
    "spaces": "drops spaces or indents",
    "other": "rewrites some characters ({before} becomes {after})",
}

RATIO_HANDICAP = (
    "WordPiece has a handicap here: on real text, the score “pair count ÷ counts of its parts”"
    " spends its merges on rare strings."
)


def percent(share: float) -> str:
    """A whole percentage that never rounds a small share to 0%, or a large one to 100%."""
    if 0 < share <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def fine_percent(share: float) -> str:
    """`percent`, with one decimal."""
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def marked(figure: str, entry: Contestant) -> str:
    return f"{figure}{LOST_MARK}" if entry.lost_text else figure


def verdict(contest: Contest, what: str, unit: str = "") -> str:
    """Whole sentences, such as `BPE has the most (4.1), against 3.9 for Unigram.`"""

    def shown(entry: Contestant) -> str:
        return f"{entry.value:,.{contest.decimals}f}{unit}"

    leaders, others = contest.leaders, contest.others
    names = listed_text([entry.name for entry in leaders]) if leaders else ""
    if len(contest.ranked) < 2:
        sentence = "There is no fair winner"
        if leaders and contest.left_out:
            sentence += f": only {names} keeps the text ({shown(leaders[0])})"
    elif len(leaders) == 1:
        sentence = f"{names} has {what} ({shown(leaders[0])})"
    elif len({shown(entry) for entry in leaders}) == 1:
        sentence = f"{names} tie for {what} ({shown(leaders[0])})"
    else:
        sentence = (
            f"{listed_text([f'{e.name} ({shown(e)})' for e in leaders])} are too close to call"
        )
    if others:
        sentence += (
            f", against {listed_text([f'{shown(entry)} for {entry.name}' for entry in others])}"
        )
    return f"{sentence}.{_left_out(contest)}"


def margin(contest: Contest) -> str:
    """What to add to a verdict whose noise comes from resampling the held-out text."""
    if not contest.noise:
        return ""
    first, *tied = contest.leaders
    gap = "a gap between the leaders" if tied else f"{first.name}'s lead"
    amount = f"{contest.noise:.{contest.decimals}f}"
    return f" On other held-out text, {gap} could change by as much as {amount}."


def assumed_splits(tokenizers: Iterable[tuple[str, Tokenizer]]) -> str:
    """What to add to any verdict on tokenizers that may have come from files."""
    return "".join(
        f" The result for {name} assumes the split “{tokenizer.assumed_split}”, since its file"
        " names none."
        for name, tokenizer in tokenizers
        if tokenizer.assumed_split
    )


def per_unit(tokens: int, length: Length) -> str:
    return f"{ratio(tokens, length.units):.2f}" if length.units else "–"


def _left_out(contest: Contest) -> str:
    return "".join(
        f" {entry.name} is left out: {percent(entry.lost)} of the text is lost in its tokens."
        for entry in contest.left_out
    )


def _changes(changes: Sequence[Change]) -> str:
    def quoted(text: str) -> str:
        return f"“{text}”" if text.isprintable() else " ".join(f"U+{ord(c):04X}" for c in text)

    does = [CHANGES[c.kind].format(before=quoted(c.before), after=quoted(c.after)) for c in changes]
    return f" It {listed_text(does)}." if does else ""


def _unranked(ranking: TokenizerRanking) -> str:
    return "".join(
        f" {row.name} is left out: {percent(row.measures.lost)} of the text is lost or changed."
        + _changes(row.changes)
        for row in ranking.rows
        if row.entry.lost_text
    )


def best_suited(ranking: TokenizerRanking, corpus: Corpus, where: str = "this corpus") -> str:
    assumed = assumed_splits((row.name, row.tokenizer) for row in ranking.rows)
    contest, first = ranking.contest, ranking.rows[0]
    tokens = plural(first.measures.tokens, "token")
    if not contest.ranked:
        return f"No tokenizer here suits this corpus.{assumed}{_unranked(ranking)}"
    if len(ranking.rows) == 1:
        sentence = f"{first.name} needs {tokens} for {where}."
    elif len(contest.ranked) == 1:
        sentence = f"Only {first.name} keeps the text of {where}. It needs {tokens}."
    elif ranking.saving is None:
        names = listed_text([entry.name for entry in contest.leaders])
        sentence = f"{names} tie for the fewest tokens on {where} ({first.measures.tokens:,})."
    else:
        sentence = (
            f"{first.name} needs the fewest tokens for {where}: {first.measures.tokens:,},"
            f" which is {percent(ranking.saving)} fewer than {ranking.rows[1].name}."
        )
    sentence += assumed
    if changed := 1 - first.measures.round_trips:
        sentence += (
            f" But with {first.name}, {percent(changed)} of the {line_or_word(corpus)}s come back"
            " changed."
        )
        if exact := ranking.best_exact:
            sentence += f" If you need the exact text back, choose {exact.name}."
    return sentence + _unranked(ranking)


def cautions(corpus: Corpus) -> list[str]:
    """What makes a ranking less fair than it looks."""
    if corpus.counts is None:
        return []
    return [
        "This corpus is a table of word counts, so each word is encoded alone, as it is written"
        " there. After a space, as in a sentence, some tokenizers cut it differently."
    ]


def line_or_word(corpus: Corpus) -> str:
    return "line" if corpus.counts is None else "word"


def ranking_columns(ranking: TokenizerRanking, corpus: Corpus) -> dict[str, list[str]]:
    """The table as people read it, on a page or in a terminal."""
    measures, length = [row.measures for row in ranking.rows], Length.of(corpus)
    return {
        "Tokenizer": [marked(row.name, row.entry) for row in ranking.rows],
        "Rank": [str(ranking.place(row) or "–") for row in ranking.rows],
        "Tokens": [f"{each.tokens:,}" for each in measures],
        "Bytes per token": [f"{each.bytes_per_token:.2f}" for each in measures],
        f"Tokens per {length.unit}": [per_unit(each.tokens, length) for each in measures],
        "Unknown rate": [fine_percent(each.unknown_rate) for each in measures],
        "Round trips": [fine_percent(each.round_trips) for each in measures],
        "Vocabulary": [f"{each.vocab_size:,}" for each in measures],
    }


def handicap(found: AlphabetHandicap) -> str:
    return (
        f"{found.name} has a handicap here: its alphabet alone is {found.alphabet:,} tokens,"
        f" against {found.rivals_alphabet:,} for {found.rival}, which leaves less room for"
        " learned tokens."
    )


def which_wordpiece(score: str) -> str:
    """Say which score is used, because three different trainers are called WordPiece."""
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
        return " That is the largest size measured."
    return ""


def best_sizes(sizes: Sequence[int], bits: Sequence[float], order: int) -> str:
    found = best_range(sizes, bits)
    near = f"from {found.low:,} to {found.high:,} all sizes are within {NEAR:.0%} of the best"
    near = near if found.low < found.high else f"no other size is within {NEAR:.0%} of the best"
    return (
        f"For a model that sees {plural(order - 1, 'token')} back, {near}: {found.bits:.3f} bits"
        f" per byte at {found.best:,}.{at_the_edge(found.best, sizes)}"
    )


def how_fitted(model_bytes: int, is_sampled: bool) -> str:
    text = f"an even sample, {model_bytes / 1e6:.1f} MB, of the" if is_sampled else "the"
    return f"The model is a Kneser-Ney n-gram model, fitted on {text} training text."


def rare_tokens(share: float | None) -> str:
    if share is None:
        return "It has no learned tokens yet."
    return (
        f"{percent(share).capitalize()} of the learned tokens occur fewer than {RARE} times"
        " in the training text."
    )
