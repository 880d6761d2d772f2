"""Mistakes shown on purpose: two in the Hugging Face course, and the checker's examples."""

import math
from typing import NamedTuple

from bpe_core.algorithms.bpe import ByFrequency
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.steps import Step
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.encoder_mistakes import encoded_words, longest_match
from bpe_core.checker.encoders import tokenizer_of
from bpe_core.checker.mistakes import UPDATE_BUGS, chunk_mistakes, usual_mistakes
from bpe_core.checker.trial import halves
from bpe_core.student_lists.spelling import TokenPair, best_reading
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair, Token

COURSE_TOTAL = 210  # the sum of the piece counts in the course's Unigram example
MERGES = 60  # in an example list


# Two mistakes in the Hugging Face course, which a student who follows it would meet here.


class ThirdMerge(NamedTuple):
    step: Step
    printed: Pair  # hu + ##g
    winner: Pair  # hu + ##gs


def third_merge(run: MergeRun) -> ThirdMerge | None:
    """WordPiece's third merge, if this run has the choice that the course gets wrong."""
    if run.score != "ratio" or run.last_step <= 2:
        return None
    step, spelled = Step(run, 2), [run.pipeline.spell(token) for token in run.tokens]
    pairs = {(spelled[left], spelled[right]): (left, right) for left, right in step.top(10)}
    printed, winner = pairs.get(("hu", "##g")), pairs.get(("hu", "##gs"))
    return ThirdMerge(step, printed, winner) if printed and winner and winner == step.pair else None


class Pug(NamedTuple):
    """The counts behind Unigram's P(p, ug), and what has become of its tie with P(pu, g)."""

    p: int
    ug: int
    total: int
    pruned: list[str]  # which of pu and ug are gone
    winner: tuple[str, str] | None  # if both segmentations remain, and no longer tie

    @property
    def probability(self) -> float:
        return self.p * self.ug / self.total**2


def pug(run: UnigramRun, step: int) -> Pug | None:
    """None unless the run starts from the course's own table."""
    counts = {t.content: int(n) for t, n in zip(run.tokens, run.seed_counts, strict=True)}
    if sum(counts.values()) != COURSE_TOTAL or not {b"p", b"ug", b"pu", b"g"} <= set(counts):
        return None
    now = run.rounds[step]
    scores = {run.tokens[id].content: s for id, s in zip(now.ids.tolist(), now.after, strict=True)}
    pruned = [piece.decode() for piece in (b"pu", b"ug") if piece not in scores]
    winner = None
    if not pruned:
        first, second = scores[b"p"] + scores[b"ug"], scores[b"pu"] + scores[b"g"]
        if not math.isclose(first, second):
            winner = ("p", "ug") if first > second else ("pu", "g")
    return Pug(counts[b"p"], counts[b"ug"], COURSE_TOTAL, pruned, winner)


def pug_note(found: Pug, step: int) -> str:
    p, ug, total = found.p, found.ug, found.total
    note = (
        "Following the Hugging Face course? Its first figures for “pug” take 5/210 for p, a small"
        f" mistake: its own table has {p}/{total}. So in the course, P(p, ug) = {p}/{total} ×"
        f" {ug}/{total} = {found.probability:.5f}, which ties with P(pu, g)."
    )
    if found.pruned:
        gone = f"{' and '.join(found.pruned)} {'have' if found.pruned[1:] else 'has'} been pruned"
        return f"{note} Here in round {step} there is no such tie, because {gone}."
    if found.winner:
        return (
            f"{note} Here in round {step}, the refit has broken that tie:"
            f" P({', '.join(found.winner)}) is higher."
        )
    return note


# Example lists of merges for the Check page, each with one mistake.


def example_merges(corpus: Corpus, attempt: Attempt, ties: str, merges: int) -> list[TokenPair]:
    chain = attempt.chain(corpus.parts if corpus.split_by else attempt.split(corpus.parts))
    ranking = ByFrequency(chain, Convention(attempt.pipeline, ties))
    pairs: list[TokenPair] = []
    while len(pairs) < merges and (pair := ranking.best()):
        pairs.append(halves(chain, pair))
        ranking.merged(pair, *chain.merge(pair))
    return pairs


def example_list(corpus: Corpus, convention: Convention, cause: str | None) -> str:
    """As Python would print it. If no mistake of that kind changes a merge, the list is right."""
    right, ties = Attempt(corpus.fitted(convention.pipeline)), convention.ties
    if cause == "ties":
        return _printed(corpus, right, "greatest" if ties == "first" else "first")
    answer = _printed(corpus, right, ties)
    text = "\n".join(corpus.parts)
    mistakes = [*usual_mistakes(right.pipeline, text, "</w>"), *UPDATE_BUGS]
    if corpus.text:  # overwritten counts come last, and change the most
        mistakes += [*chunk_mistakes(right.pipeline, text)][-1:]
    of_that_kind = (mistake for mistake in mistakes if mistake.cause == cause)
    lists = (_printed(corpus, mistake.made_in(right), ties) for mistake in of_that_kind)
    return next((each for each in lists if each != answer), answer)


def _printed(corpus: Corpus, attempt: Attempt, ties: str) -> str:
    def as_printed(token: Token) -> bytes | str:
        content = token.content + attempt.pipeline.end_marker.encode() * token.ends
        return content if attempt.pipeline.alphabet == "bytes" else content.decode()

    merges = example_merges(corpus, attempt, ties, MERGES)
    lines = (repr((as_printed(left), as_printed(right))) for left, right in merges)
    return "[" + ",\n ".join(lines) + "]"


def example_ids(merges: str | bytes, text: str, pipeline: Pipeline) -> str:
    """What an encoder prints that takes the longest match. Characters have no usual ids."""
    tokenizer = tokenizer_of(best_reading(merges, text, pipeline), text, pipeline)
    words = encoded_words(tokenizer, pipeline, text, longest_match(tokenizer))
    ids = [tokenizer.ids[token] for _, tokens in words for token in tokens]
    return repr(ids if pipeline.alphabet == "bytes" else [*map(tokenizer.spell, ids)])
