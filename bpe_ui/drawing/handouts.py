"""A run as a table to hand out, with one row for each step."""

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import Step, segmented, walk
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.chips import Chips
from bpe_core.progress import Progress, silent
from bpe_ui.drawing.table_files import Columns

MAX_NAMED = 3  # tied pairs, or removed pieces, that a row names
FEW_WORDS, FEW_SYMBOLS = 12, 160  # a corpus this small is shown in every row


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
