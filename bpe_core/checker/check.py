"""Why do my merges differ? The first difference, and the mistake that gives the whole list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.training import where_to_stop
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.outcomes import about_unnamed, accepted, with_its_name
from bpe_core.checker.report import ROWS, Check, Verdict
from bpe_core.checker.search import Search
from bpe_core.checker.trial import Difference, gather
from bpe_core.corpus_files.decoding import with_lf
from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY, Limits
from bpe_core.metrics.round_trip import agreement
from bpe_core.progress import Progress, silent
from bpe_core.student_lists.merges import LIST
from bpe_core.student_lists.spelling import LEAST_IN_TEXT, MergeList, TokenPair, best_reading
from bpe_core.text.conventions import Convention, named_convention
from bpe_core.text.corpus import Corpus, CorpusLike, WordCounts, as_corpus
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline

# Counts a large corpus again with its CRs kept, since only its words are held.
CountWithCrs = Callable[[Pipeline], WordCounts]
GLANCE = 30  # merges, which rule out most conventions


def check_merges(
    corpus: CorpusLike,
    mine: object,
    *,
    convention: str | None = None,
    pipeline: Pipeline | None = None,
    ties: str | None = None,
    min_count: int | None = None,
    specials: Sequence[str] | None = None,
    merges: int | None = None,
    vocab_size: int | None = None,
) -> Check:
    """Hold `mine` against what `train_bpe` gives with the same arguments.

    `mine` is a list of pairs, the text or bytes of a file, or what Python printed. If no
    convention or part of one is given, a list that any convention gives agrees.

    >>> check = check_merges({"low": 5, "lower": 2}, "o w\\nl ow", convention="plain")
    >>> check.first_difference, check.causes
    (1, ('ties',))
    """
    parts = {"pipeline": pipeline, "ties": ties, "min_count": min_count}
    rules = named_convention(convention, specials=specials, **parts)
    is_named = any(each is not None for each in (convention, *parts.values()))
    size = where_to_stop(merges, vocab_size)
    return Checkers(as_corpus(corpus), rules, is_named).check(mine, LIST, silent, *size)


def check_within(
    limits: Limits,
    corpus: Corpus,
    mine: object,
    convention: Convention,
    is_named: bool,
    vocab_size: int | None,
    progress: Progress = silent,
) -> Check:
    """`check_merges` for a server, which has limits and shows progress."""
    checkers = Checkers(corpus, convention, is_named, limits)
    return checkers.check(mine, LIST, progress, None, vocab_size)


class Reference:
    """The right merges of one text. It is split once, and trained again only for a longer list."""

    def __init__(self, corpus: Corpus, convention: Convention, limits: Limits) -> None:
        self.corpus, self.convention, self.limits = corpus, convention, limits
        self.attempt = Attempt(convention.pipeline)
        self.words = corpus.words(convention.pipeline)
        self.splits: dict[Attempt, Mapping[str, int]] = {self.attempt.splitting: self.words}
        self.merges: list[TokenPair] = []
        self.smallest_size = self.trained_for = 0

    def train(self, count: int) -> None:
        """A little past `count`, to see whether training could go on, and how."""
        if self.trained_for < count + ROWS:
            self.trained_for = count + ROWS
            counts = WordCounts(counts=self.words, convention=self.convention)
            run = BPERun(counts, self.convention, self.limits)
            run.train(self.trained_for)
            self.merges = [(run.tokens[left], run.tokens[right]) for left, right in run.pairs]
            self.smallest_size = run.smallest_size

    def agreeing(self, mine: Sequence[TokenPair]) -> int:
        """How many merges agree, before the first that does not."""
        self.train(len(mine))
        return agreement(mine, self.merges)


class Checker:
    """Checks any number of lists against one corpus."""

    @shared_regex_budget()
    def __init__(
        self,
        corpus: Corpus,
        convention: Convention,
        limits: Limits = LIBRARY,
        with_crs: CountWithCrs | None = None,
    ) -> None:
        self.with_crs = with_crs
        self.pipeline = corpus.fitted(convention.pipeline)
        self.convention = with_its_name(replace(convention, pipeline=self.pipeline))
        self.text = corpus.with_crs or "\n".join(corpus.parts)
        if corpus.split_by:
            self.text += "".join(corpus.special_counts(self.pipeline))
        # Code that reads its corpus as bytes keeps each CR, and code that reads text drops it.
        corpora = [corpus]
        if corpus.text and "\r" in self.text:
            corpora = [Corpus(with_lf(self.text)), Corpus(self.text)]
        self.references = [Reference(each, self.convention, limits) for each in corpora]

    def read(self, mine: object, name: str) -> MergeList:
        merges = best_reading(mine, self.text, self.pipeline, name)
        if merges.share_in_text() < LEAST_IN_TEXT:
            raise InputError(
                f"{name} cannot be read: as text, hex, base64 or ids, its tokens are not in the"
                " corpus. Check that this is the corpus that you trained on, or give what"
                " print(merges) shows."
            )
        return merges

    def agreeing(self, merges: MergeList, most: int | None = None) -> list[int]:
        """How many merges agree without the corpus's CRs, and with them if it has any."""
        mine, first = merges.under(self.pipeline)[:most], self.references[0]
        if self.with_crs and self._lacks_crs and first.agreeing(mine) < len(mine):
            counts = self.with_crs(self.pipeline)
            self.references.append(Reference(counts, self.convention, first.limits))
        return [reference.agreeing(mine) for reference in self.references]

    @property
    def _lacks_crs(self) -> bool:
        corpus = self.references[0].corpus
        return isinstance(corpus, WordCounts) and corpus.had_crs and not self.references[1:]

    def check(
        self,
        merges: MergeList,
        progress: Progress = silent,
        asked: int | None = None,
        vocab_size: int | None = None,
    ) -> Check:
        """`asked` is how many merges there should be, unless `vocab_size` says so."""
        mine, agreeing = merges.under(self.pipeline), self.agreeing(merges)
        has_cr = b"\r" in merges.joined(self.pipeline)
        keeps_crs = len(agreeing) > 1 and (has_cr or agreeing[1] > agreeing[0])
        reference, notes = self.references[keeps_crs], [*merges.notes]
        if len(agreeing) > 1:
            notes.append(_about_crs(keeps_crs, is_clear=has_cr or agreeing[0] != agreeing[1]))
        if vocab_size is not None:
            asked = max(vocab_size - reference.smallest_size, 0)
        found = Check(
            verdict=_by_length(len(mine), asked, len(reference.merges) > len(mine)),
            convention=self.convention,
            merges=mine,
            right=reference.merges,
            asked=asked,
            smallest_size=reference.smallest_size,
            marker=merges.marker,
            keeps_crs=keeps_crs,
            notes=tuple(notes),
        )
        if agreeing[keeps_crs] == len(mine):
            return replace(found, untested=tuple(_untested(found, self.text)))
        if self._lacks_crs and not self.pipeline.drops_whitespace:
            doubt = "These counts lack the text's CRs, which code may keep. Check with the text."
            found = replace(found, doubt=doubt)
        return _diagnosed(found, reference, merges, progress)


class Checkers:
    """One for each convention that counts as right. A list is held against the closest."""

    def __init__(
        self,
        corpus: Corpus,
        convention: Convention,
        is_named: bool,
        limits: Limits = LIBRARY,
        with_crs: CountWithCrs | None = None,
    ) -> None:
        self.corpus, self.is_named = corpus, is_named
        if isinstance(corpus, WordCounts) and not is_named:
            convention = corpus.convention
        self.under = cache(lambda each: Checker(corpus, each, limits, with_crs))
        self.conventions = accepted(convention, is_named, corpus.text)

    @shared_regex_budget()
    def check(self, mine: object, name: str, progress: Progress, *size: int | None) -> Check:
        closest = self.under(self.conventions[0])
        listed = first_read = closest.read(mine, name)
        if self.is_named:
            return closest.check(listed, progress, *size)
        whole, most = [], -1
        for convention in self.conventions:
            if not first_read.could_come_from(convention.pipeline):
                continue
            with suppress(InputError):  # the corpus is split in another way, or is past a limit
                checker = self.under(convention)
                merges = checker.read(mine, name)
                agreed = max(checker.agreeing(merges, GLANCE))
                if agreed == GLANCE:
                    agreed = max(checker.agreeing(merges))
                if agreed > most:
                    closest, listed, most = checker, merges, agreed
                if agreed == len(merges):
                    whole.append(checker.check(merges, progress, *size))
                    if whole[-1].agrees:
                        break
        if whole:
            found = max(whole, key=lambda each: each.agrees)
        else:
            found = closest.check(listed, progress, *size)
        if self.corpus.split_by and not whole:
            doubt = "The words of a large corpus are split in one way only. Name your convention."
            return replace(found, doubt=doubt)
        return replace(found, notes=(about_unnamed(found.convention, bool(whole)), *found.notes))


def _about_crs(keeps_crs: bool, is_clear: bool) -> str:
    did = "keeps the CRs" if keeps_crs else "drops the CRs" if is_clear else "may keep or drop them"
    return f"The corpus has CRs in its line ends, as on Windows. Your code {did}. Either is right."


def _untested(found: Check, text: str) -> Iterator[str]:
    """What a trainer could get wrong, and still give this list."""
    pipeline = found.convention.pipeline
    if absent := [special for special in pipeline.specials if special not in text]:
        yield f"the special token {absent[0]}, which is never in the corpus"
    if all((left.content + right.content).isascii() for left, right in found.merges):
        yield "characters beyond ASCII, which no merge holds"
    if all(left != right for left, right in found.merges):
        yield "overlaps such as aaa"
    if len(found.right) > len(found.merges):
        yield f"the merges after number {len(found.merges):,}, where ties are more common"


def _diagnosed(found: Check, reference: Reference, merges: MergeList, progress: Progress) -> Check:
    convention = found.convention
    search = Search(reference.corpus, merges, convention, reference.splits, reference.limits)
    difference = _first_difference(search, convention)
    if difference is None:
        return found
    if difference.expected is None and difference.expected_count:
        return replace(found, verdict="longer", difference=difference)  # past the minimum count

    chain = reference.attempt.chain(reference.words, reference.limits)
    evidence = gather(chain, found.merges, convention.ties, difference)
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
        evidence=evidence,
        is_partly_tried=bool(reference.corpus.split_by),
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
