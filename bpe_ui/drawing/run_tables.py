"""A run as a table: its merges, the pieces of a round, or its steps for a handout."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import Step, segmented, walk
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import Child, h, table
from bpe_core.progress import Progress, silent
from bpe_ui.drawing.table_files import Columns

MAX_NAMED = 3  # tied pairs, or removed pieces, that a row names
FEW_WORDS, FEW_SYMBOLS = 12, 160  # a corpus this small is shown in every row


def history_columns(run: MergeRun, last: int) -> Columns:
    chips = Chips(run.tokens, run.pipeline)
    return {
        "Rank": range(1, last + 1),
        "Pair": [chips.pair_label(pair) for pair in run.pairs[:last]],
        "New token": [chips.label(run.alphabet_size + rank) for rank in range(last)],
        "Count": run.counts[:last],
    }


def history_rows(run: MergeRun, ranks: Sequence[int]) -> Markup:
    """Each rank is a button that covers its row. A click moves the player to that merge."""
    chips = Chips(run.tokens, run.pipeline)

    def row(rank: int) -> list[Child]:
        go = h("button", f"{rank:,}", data_go=rank, aria_label=f"Go to merge {rank}")
        made = chips.chip(run.alphabet_size + rank - 1)
        return [go, chips.pair(run.pairs[rank - 1]), made, f"{run.counts[rank - 1]:,}"]

    return table(["Merge", "Pair", "New token", "Count"], map(row, ranks), "history")


def piece_columns(run: UnigramRun, step: int) -> Columns:
    now, chips = run.rounds[step], Chips(run.tokens, run.pipeline)
    kept = len(run.rounds[min(step + 1, run.last_step)].ids)
    fitted = (
        {"Probability": now.after}
        if run.em == "none"
        else {"Probability before EM": now.before, "Probability after EM": now.after}
    )
    return {
        "Piece": [chips.label(id) for id in now.ids.tolist()],
        **{name: [math.exp(score) for score in scores] for name, scores in fitted.items()},
        "Cost of removal": [cost if math.isfinite(cost) else None for cost in now.cost.tolist()],
        "Pruned": [place >= kept for place in range(len(now.ids))],
    }


# Handouts: one row for each step.


def _list_with_rest(names: list[str], count: int) -> str:
    more = [f"and {count - len(names):,} more"] if count > len(names) else []
    return ", ".join(names + more)


def _by_column(rows: list[dict[str, object]]) -> Columns:
    return {name: [row[name] for row in rows] for name in rows[0]}


def has_small_corpus(run: MergeRun) -> bool:
    return len(run.words) <= FEW_WORDS and len(run.layout.symbols) <= FEW_SYMBOLS


def merge_handout(run: MergeRun, progress: Progress = silent) -> Columns:
    chips = Chips(run.tokens, run.pipeline)
    is_small = has_small_corpus(run)

    def words(step: int) -> dict[str, str]:
        if not is_small:
            return {}
        segmentations = (segmented(run, step, word)[0] for word in range(len(run.words)))
        counted = zip(segmentations, run.words.values(), strict=True)
        return {
            "Words after it": "; ".join(
                f"{' '.join(map(chips.label, ids))} ×{count}" for ids, count in counted
            )
        }

    def row(step: Step) -> dict[str, object]:
        pair, tied = run.pairs[step.number], step.ranking.tied()
        rivals = [each for each in step.top(min(MAX_NAMED + 1, len(tied))) if each != pair]
        score = (
            {} if run.score == "frequency" else {"Score": float(f"{step.ranking.score(pair):.4g}")}
        )
        if step.number % 256 == 0:
            progress(step.number / run.last_step)
        return {
            "Step": step.number + 1,
            "Pair": chips.pair_label(pair),
            "Count": run.counts[step.number],
            **score,
            "Ties with": _list_with_rest([*map(chips.pair_label, rivals)], len(tied) - 1),
            **words(step.number + 1),
        }

    rows = [row(step) for step in walk(run, 0, run.last_step) if step.pair]
    if is_small or not rows:
        rows.insert(0, {**dict.fromkeys(rows[0] if rows else (), ""), "Step": 0, **words(0)})
    return _by_column(rows)


def round_handout(run: UnigramRun) -> Columns:
    chips, rows = Chips(run.tokens, run.pipeline), []
    for step, round_ in enumerate(run.rounds):
        # Pieces are sorted best first, so the pruned ones end the previous round's list.
        removed = run.rounds[step - 1].ids[len(round_.ids) :][::-1].tolist() if step else []
        row: dict[str, object] = {
            "Step": step,
            "Removed": _list_with_rest([*map(chips.label, removed[:MAX_NAMED])], len(removed)),
            "Vocabulary": run.size_at(step),
            "Loss": round(round_.loss, 2),
        }
        rows.append(row)
    return _by_column(rows)
