"""The sentences about one round of Unigram."""

import math
from itertools import accumulate

from markupsafe import Markup

from bpe_core.algorithms import unigram
from bpe_core.algorithms.run import vocabulary_parts
from bpe_core.algorithms.unigram import COST_DECIMALS, UnigramRun
from bpe_core.algorithms.unigram_encoding import UNKNOWN_PENALTY
from bpe_core.display.chips import Chips
from bpe_core.display.markup import joined, listed, plain_decimal, plural
from bpe_ui.player.merge_narration import unlearned

MAX_NAMED, MAX_NAMED_LENGTH = 3, 16  # pruned pieces in a sentence, and their total characters


def probability(score: float) -> str:
    value = math.exp(score)
    if value >= 0.001:
        return f"{value:.4f}"
    if score == -math.inf:
        return "0"
    return plain_decimal(value, 2) if value >= 1e-8 else "almost 0"


def cost(nats: float) -> str:
    """Only a cost of zero is shown as 0.00, so pieces that show 0.00 really tie."""
    if round(nats, COST_DECIMALS) <= 0:
        return "0.00"
    return "under 0.01" if nats < 0.005 else f"{nats:,.2f}"


def sentence(run: UnigramRun, step: int, chips: Chips) -> Markup:
    parts, found = vocabulary_parts(run, step), unigram.pruning(run, step)
    held = listed([plural(parts.symbols + parts.learned, "piece"), *unlearned(parts)])
    is_short = found is None or (run.em == "none" and run.exact)
    meaning = " (minus the best cuts' log-probability)" if is_short else ""
    lead = joined("With ", held, f", the loss{meaning} is {run.rounds[step].loss:,.2f}. ")
    if found is None:
        only = "" if parts.learned else " Only the alphabet is left, and it is never pruned."
        return joined(lead, "Training ends here.", only, _probability_shortfall(run, step))

    fixed = "" if run.em == "none" else "with the probabilities fixed, "
    estimate = "" if run.exact else " (estimated)"
    if len(found.ids) == 1:
        why = f" is pruned: {fixed}losing it adds the least, {cost(found.cost)}{estimate}."
        why += _tie(found)
    else:
        why = f" are pruned: {fixed}losing any one adds at most {found.cost:,.2f}{estimate}."
    return joined(lead, _names(found.ids, chips), why, _outcome(run, found))


def _names(ids: list[int], chips: Chips) -> Markup:
    lengths = accumulate(len(chips.label(id)) for id in ids[:MAX_NAMED])
    named = max(sum(length <= MAX_NAMED_LENGTH for length in lengths), 1)
    return listed([chips.chip(id) for id in ids[:named]], len(ids) - named)


def _tie(found: unigram.Pruning) -> str:
    if not found.tied:
        return ""
    ties = f" It ties with {plural(found.tied, 'other')}"
    if found.as_rare:
        return f"{ties}, and is one of the {found.as_rare + 1:,} rarest."
    return f"{ties}, and is the {'rarer' if found.tied == 1 else 'rarest'}."


def _outcome(run: UnigramRun, found: unigram.Pruning) -> str:
    if run.em == "none" and run.exact:
        return ""  # the cost is the whole change
    when = "In the next round" if run.em == "none" else "After the refit"
    if not found.change:
        return f" {when}, the loss is the same."
    way = "higher" if found.change > 0 else "lower"
    return f" {when}, the loss is {abs(found.change):,.2f} {way}."


def _probability_shortfall(run: UnigramRun, step: int) -> str:
    total = f"{unigram.total_probability(run, step):.2f}"
    if run.em != "none" or total == "1.00":
        return ""
    return f" With no refit, the probabilities add up to only {total}."


def total(run: UnigramRun, step: int) -> str:
    found = round(unigram.total_probability(run, step), 2)
    message = f"In round {step:,}, the probabilities of all the pieces add up to {found:.2f}"
    if run.em == "none":
        why = ", because with no refit a pruned piece's share goes to no other piece"
    elif found < 1:
        why = ", because SentencePiece's refit takes about ½ from each piece's count"
    else:
        why = ", because this refit gives a little probability even to a piece that is never used"
    return f"{message}{'' if found == 1 else why}."


def unknown_note(run: UnigramRun, step: int) -> str:
    score = unigram.unknown_score(run, step)
    if score is None:
        return ""
    kept = ", the least that this refit gives a symbol" if run.em == "bayes" else ""
    return (
        "[UNK] is counted in the vocabulary size. The corpus never uses it, and its probability is"
        f" {probability(score)}{kept}. In a new word it scores {UNKNOWN_PENALTY} less than the"
        " lowest log-probability, so it is the last choice."
    )
