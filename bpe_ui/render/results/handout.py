"""The steps of a run as a table for a handout."""

from bpe_core.merging.run import MergeRun
from bpe_core.merging.steps import Step, segmented, walk
from bpe_core.progress import Progress, silent
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.render.chips import Chips

NAMED = 3  # tied pairs, or removed pieces, that a row names
FEW_WORDS, FEW_SYMBOLS = 12, 160  # a corpus within both has its words in each row

Columns = dict[str, list[str | int | float]]


def _some(names: list[str], count: int) -> str:
    more = [f"and {count - len(names):,} more"] if count > len(names) else []
    return ", ".join(names + more)


def _by_column(rows: list[dict[str, str | int | float]]) -> Columns:
    return {name: [row[name] for row in rows] for name in rows[0]}


def merges(run: MergeRun, progress: Progress = silent) -> Columns:
    chips = Chips(run.tokens, run.pipeline)
    is_small = len(run.words) <= FEW_WORDS and len(run.layout.symbols) <= FEW_SYMBOLS

    def words(step: int) -> dict[str, str]:
        if not is_small:
            return {}
        cuts = (segmented(run, step, word)[0] for word in range(len(run.words)))
        counted = zip(cuts, run.words.values(), strict=True)
        return {
            "Words after it": "; ".join(
                f"{' '.join(map(chips.label, ids))} ×{count}" for ids, count in counted
            )
        }

    def row(step: Step) -> dict[str, str | int | float]:
        pair, tied = run.pairs[step.number], step.ranking.tied()
        rivals = [each for each in step.top(min(NAMED + 1, len(tied))) if each != pair]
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
            "Ties with": _some([*map(chips.pair_label, rivals)], len(tied) - 1),
            **words(step.number + 1),
        }

    rows = [row(step) for step in walk(run, 0, run.last_step) if step.pair]
    if is_small or not rows:
        rows.insert(0, {**dict.fromkeys(rows[0] if rows else (), ""), "Step": 0, **words(0)})
    return _by_column(rows)


def rounds(run: UnigramRun, progress: Progress = silent) -> Columns:
    chips, rows = Chips(run.tokens, run.pipeline), []
    for step, round_ in enumerate(run.rounds):
        # A round keeps the first so many of the pieces before it.
        removed = run.rounds[step - 1].ids[len(round_.ids) :][::-1].tolist() if step else []
        row: dict[str, str | int | float] = {
            "Step": step,
            "Removed": _some([*map(chips.label, removed[:NAMED])], len(removed)),
            "Vocabulary": run.size_at(step),
            "Loss": round(round_.loss, 2),
        }
        rows.append(row)
    return _by_column(rows)
