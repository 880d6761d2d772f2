"""Two mistakes in the Hugging Face course, which a student who follows it would meet here."""

import math
from collections.abc import Callable

from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import Step
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.text.token import Pair

COURSE_TOTAL = 210  # the sum of the piece counts in the course's Unigram example


def third_merge_note(run: MergeRun, score: Callable[[Step, Pair], str]) -> str:
    """About WordPiece's third merge, if this run has the choice that the course gets wrong."""
    if run.score != "ratio" or run.last_step <= 2:
        return ""
    step, spelled = Step(run, 2), [run.pipeline.spell(token) for token in run.tokens]
    pairs = {(spelled[left], spelled[right]): (left, right) for left, right in step.top(10)}
    printed, winner = pairs.get(("hu", "##g")), pairs.get(("hu", "##gs"))
    if not (printed and winner and winner == step.pair):
        return ""
    return (
        "Following the Hugging Face course? It gives hu + ##g as the third merge, an easy mistake"
        f" in a good chapter. By its own score, hu + ##g has {score(step, printed)}, and hu + ##gs"
        f" has {score(step, winner)}, which is higher."
    )


def pug_note(run: UnigramRun, step: int) -> str:
    """About Unigram's P(p, ug) and its tie, if the run starts from the course's own table."""
    counts = {t.content: int(n) for t, n in zip(run.tokens, run.seed_counts, strict=True)}
    p, ug, total = counts.get(b"p", 0), counts.get(b"ug", 0), sum(counts.values())
    if total != COURSE_TOTAL or not {b"p", b"ug", b"pu", b"g"} <= set(counts):
        return ""
    note = (
        "Following the Hugging Face course? Its first figures for “pug” take 5/210 for p, a small"
        f" mistake: its own table has {p}/{total}. So in the course, P(p, ug) = {p}/{total} ×"
        f" {ug}/{total} = {p * ug / total**2:.5f}, which ties with P(pu, g)."
    )
    now = run.rounds[step]
    scores = {run.tokens[id].content: s for id, s in zip(now.ids.tolist(), now.after, strict=True)}
    if pruned := [piece.decode() for piece in (b"pu", b"ug") if piece not in scores]:
        gone = f"{' and '.join(pruned)} {'have' if pruned[1:] else 'has'} been pruned"
        return f"{note} Here in round {step} there is no such tie, because {gone}."
    first, second = scores[b"p"] + scores[b"ug"], scores[b"pu"] + scores[b"g"]
    if math.isclose(first, second):
        return note
    winner = "p, ug" if first > second else "pu, g"
    return f"{note} Here in round {step}, the refit has broken that tie: P({winner}) is higher."
