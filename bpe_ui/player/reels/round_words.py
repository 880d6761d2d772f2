"""The sentences about one round of Unigram."""

import math
from itertools import accumulate

from markupsafe import Markup

from bpe_core.analysis.course import Pug
from bpe_core.base.makeup import makeup
from bpe_core.text.decimals import plain_decimal
from bpe_core.unigram import findings
from bpe_core.unigram.encoder import UNKNOWN_PENALTY
from bpe_core.unigram.trainer import COST_DECIMALS, UnigramRun
from bpe_ui.player.reels.narration import unlearned
from bpe_ui.render.chips import Chips
from bpe_ui.render.markup import joined, listed, plural

NAMED, ROOM = 3, 16  # pruned pieces that a sentence names, and their characters in all


def probability(score: float) -> str:
    value = math.exp(score)
    if value >= 0.001:
        return f"{value:.4f}"
    if score == -math.inf:
        return "0"
    return plain_decimal(value, 2) if value >= 1e-8 else "almost 0"


def cost(nats: float) -> str:
    """Only what costs nothing reads 0.00, so pieces that read 0.00 do tie."""
    if round(nats, COST_DECIMALS) <= 0:
        return "0.00"
    return "under 0.01" if nats < 0.005 else f"{nats:,.2f}"


def sentence(run: UnigramRun, step: int, chips: Chips) -> Markup:
    parts, found = makeup(run, step), findings.pruning(run, step)
    held = listed([plural(parts.symbols + parts.learned, "piece"), *unlearned(parts)])
    has_room = found is None or (run.em == "none" and run.exact)
    meaning = " (minus the best cuts' log-probability)" if has_room else ""
    lead = joined("With ", held, f", the loss{meaning} is {run.rounds[step].loss:,.2f}. ")
    if found is None:
        only = "" if parts.learned else " Only the alphabet is left, and it is never pruned."
        return joined(lead, "Training ends here.", only, _shortfall(run, step))

    fixed = "" if run.em == "none" else "with the probabilities fixed, "
    estimate = "" if run.exact else " (estimated)"
    if len(found.ids) == 1:
        why = f" is pruned: {fixed}losing it adds the least, {cost(found.cost)}{estimate}."
        why += _tie(found)
    else:
        why = f" are pruned: {fixed}losing any one adds at most {found.cost:,.2f}{estimate}."
    return joined(lead, _names(found.ids, chips), why, _outcome(run, found))


def _names(ids: list[int], chips: Chips) -> Markup:
    lengths = accumulate(len(chips.label(id)) for id in ids[:NAMED])
    named = max(sum(length <= ROOM for length in lengths), 1)
    return listed([chips.chip(id) for id in ids[:named]], len(ids) - named)


def _tie(found: findings.Pruning) -> str:
    if not found.tied:
        return ""
    ties = f" It ties with {plural(found.tied, 'other')}"
    if found.as_rare:
        return f"{ties}, and is one of the {found.as_rare + 1:,} rarest."
    return f"{ties}, and is the {'rarer' if found.tied == 1 else 'rarest'}."


def _outcome(run: UnigramRun, found: findings.Pruning) -> str:
    if run.em == "none" and run.exact:
        return ""  # the cost is the whole change
    when = "In the next round" if run.em == "none" else "After the refit"
    if not found.change:
        return f" {when}, the loss is the same."
    way = "higher" if found.change > 0 else "lower"
    return f" {when}, the loss is {abs(found.change):,.2f} {way}."


def _shortfall(run: UnigramRun, step: int) -> str:
    total = f"{findings.total_probability(run, step):.2f}"
    if run.em != "none" or total == "1.00":
        return ""
    return f" With no refit, the probabilities add up to only {total}."


def total(run: UnigramRun, step: int) -> str:
    found = round(findings.total_probability(run, step), 2)
    said = f"In round {step:,}, the probabilities of all the pieces add up to {found:.2f}"
    if run.em == "none":
        why = ", because with no refit a pruned piece's share goes to no other piece"
    elif found < 1:
        why = ", because SentencePiece's refit takes about ½ from each piece's count"
    else:
        why = ", because this refit gives a little probability even to a piece that is never used"
    return f"{said}{'' if found == 1 else why}."


def unknown(run: UnigramRun, step: int) -> str:
    score = findings.unknown_score(run, step)
    if score is None:
        return ""
    kept = ", the least that this refit gives a symbol" if run.em == "bayes" else ""
    return (
        "[UNK] is counted in the vocabulary size. The corpus never uses it, and its probability is"
        f" {probability(score)}{kept}. In a new word it scores {UNKNOWN_PENALTY} less than the"
        " lowest log-probability, so it is the last choice."
    )


def pug(found: Pug, step: int) -> str:
    p, ug, total = found.p, found.ug, found.total
    said = (
        "Following the Hugging Face course? Its first figures for “pug” take 5/210 for p, a small"
        f" slip: its own table has {p}/{total}. So in the course, P(p, ug) = {p}/{total} ×"
        f" {ug}/{total} = {found.probability:.5f}, which ties with P(pu, g)."
    )
    if found.pruned:
        gone = f"{' and '.join(found.pruned)} {'have' if found.pruned[1:] else 'has'} been pruned"
        return f"{said} Here in round {step} there is no such tie, because {gone}."
    if found.winner:
        return (
            f"{said} Here in round {step}, the refit has broken that tie:"
            f" P({', '.join(found.winner)}) is higher."
        )
    return said
