"""Why do my merges differ? The first difference, and the slip that gives the whole list."""

from collections.abc import Sequence
from dataclasses import replace

from bpe_core.checking.lists import read_merges
from bpe_core.checking.result import Check, Verdict
from bpe_core.checking.search import Search
from bpe_core.checking.spelling import MergeList
from bpe_core.checking.trial import Difference
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus, as_corpus
from bpe_core.text.custom_split import one_time_limit
from bpe_core.text.pipeline import Pipeline
from bpe_core.training import Source, named_convention, where_to_stop


def check_merges(
    corpus: Source,
    mine: object,
    *,
    convention: str = "plain",
    pipeline: Pipeline | None = None,
    ties: str | None = None,
    min_count: int | None = None,
    specials: Sequence[str] | None = None,
    merges: int | None = None,
    vocab_size: int | None = None,
) -> Check:
    """Hold `mine` against what `train_bpe` gives with the same arguments.

    `mine` is a list of pairs, the text or bytes of a file, or what Python printed.

    >>> check = check_merges({"low": 5, "lower": 2}, "o w\\nl ow")
    >>> check.first_difference, check.causes
    (1, ('ties',))
    """
    rules = named_convention(convention, pipeline, ties, min_count, specials)
    return check(as_corpus(corpus), mine, rules, silent, *where_to_stop(merges, vocab_size))


@one_time_limit()
def check(
    corpus: Corpus,
    mine: object,
    convention: Convention,
    progress: Progress = silent,
    asked: int | None = None,
    vocab_size: int | None = None,
) -> Check:
    """`asked` is how many merges there should be, unless `vocab_size` says so."""
    convention = _with_its_name(replace(convention, pipeline=corpus.fitted(convention.pipeline)))
    merges = MergeList(read_merges(mine), corpus, convention.pipeline)
    search = Search(corpus, merges, convention)
    smallest_size = search.trial.alphabet_size + len(convention.pipeline.specials)
    if vocab_size is not None:
        asked = max(vocab_size - smallest_size, 0)
    found = Check(
        verdict=_by_length(len(merges), asked, search.trial.next_count >= convention.min_count),
        convention=convention,
        merges=merges.under(convention.pipeline),
        asked=asked,
        smallest_size=smallest_size,
        notes=tuple(merges.notes),
    )
    difference = _first_difference(search, convention)
    if difference is None:
        return found
    if difference.expected is None and difference.expected_count:
        return replace(found, verdict="longer", difference=difference)  # past the minimum count

    explanations = search.explanations(progress)
    other_convention = search.other_convention()
    verdict: Verdict
    if explanations or (other_convention and not search.is_legal):
        verdict = "explained"
    elif search.is_legal:
        verdict = "legal"
    else:
        verdict = "unexplained" if difference.expected else "longer"
    return replace(
        found,
        verdict=verdict,
        difference=difference,
        explanations=tuple(explanations),
        is_legal=search.is_legal,
        other_convention=other_convention,
    )


def _first_difference(search: Search, convention: Convention) -> Difference | None:
    """A trial knows no minimum count, so the convention may have stopped before it did."""
    difference = search.trial.differences.get(convention.ties)
    agreed = search.trial.counts[: difference.rank - 1 if difference else None]
    for step, count in enumerate(agreed):
        if count < convention.min_count:
            merge = search.merges.under(convention.pipeline)[step]
            return Difference(step + 1, merge, count, None, count)
    if difference and difference.expected_count < convention.min_count:
        return difference._replace(expected=None)
    return difference


def _by_length(count: int, asked: int | None, could_go_on: bool) -> Verdict:
    if asked is not None and count >= asked:
        return "same" if count == asked else "longer"
    return "shorter" if could_go_on else "same"


def _with_its_name(convention: Convention) -> Convention:
    """Special tokens and a marker's spelling leave it the same convention. Other changes do not."""
    plain = replace(convention.pipeline, specials=(), end_marker="</w>")
    rows = (row for row in CONVENTIONS.values() if row == replace(convention, pipeline=plain))
    return replace(convention, called=next((row.called for row in rows), ""))
