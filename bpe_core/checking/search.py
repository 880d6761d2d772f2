"""The experiment: train again with each usual slip, and keep those that give the whole list."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from bpe_core.checking.attempt import Attempt
from bpe_core.checking.slips import Slip, tie_slip, usual_slips
from bpe_core.checking.spelling import MergeList
from bpe_core.checking.spot_checks import SpotChecks
from bpe_core.checking.ties import ANY, RULES
from bpe_core.checking.trial import Trial, follow
from bpe_core.errors import InputError
from bpe_core.progress import Progress
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED, Pipeline

Explanation = tuple[Slip, ...]  # slips that together give the whole list
FEW_SPACES = 1_000


class Search:
    def __init__(self, corpus: Corpus, merges: MergeList, convention: Convention) -> None:
        self.corpus, self.merges, self.ties = corpus, merges, convention.ties
        self.right = Attempt(convention.pipeline)
        self.spot_checks = SpotChecks(corpus, merges)
        self._splits: dict[Attempt, Mapping[str, int]] = {}
        self._trained: dict[Attempt, tuple[Sequence[str], Trial]] = {}  # with the rules tried
        self._traces: dict[tuple[object, ...], bool] = {}
        self.trial = self._train(self.right, [ANY, *RULES])

    @property
    def is_legal(self) -> bool:
        """Does each merge take one of the most frequent pairs?"""
        return ANY not in self.trial.differences

    def explanations(self, progress: Progress) -> list[Explanation]:
        """Those with the fewest slips, and only one for each cause or pair of causes."""
        slips = usual_slips(self.right.pipeline, self.merges.text, self.merges.marker)
        attempts = {self.right}

        def untried(*made: Slip) -> Attempt | None:
            attempt = self.right
            for slip in made:
                attempt = slip.made_in(attempt)
            is_new = attempt not in attempts
            attempts.add(attempt)
            return attempt if is_new else None

        rules: Sequence[str] = [rule for rule in RULES if rule not in self.trial.differences]
        ones: list[Explanation] = [(tie_slip(rule, self.ties),) for rule in rules]
        twos: list[Explanation] = []
        for done, slip in enumerate(slips):
            progress(done / len(slips) / 2)
            if any(slip.cause == found.cause for (found,) in ones):
                continue
            # Two slips that give a legal list by chance would be a false lead.
            wanted = [self.ties] if ones or self.is_legal else list(RULES)
            rules = self.giving_the_list(untried(slip), wanted)
            if self.ties in rules:
                ones.append((slip,))
            twos += [(tie_slip(rule, self.ties), slip) for rule in rules]
        if ones or self.is_legal:
            return list(_one_of_each(ones))

        pairs = [pair for pair in combinations(slips, 2) if pair[0].cause != pair[1].cause]
        for done, pair in enumerate(pairs):
            progress((1 + done / len(pairs)) / 2)
            is_named = _causes(pair) in map(_causes, twos)
            if not is_named and self.giving_the_list(untried(*pair), [self.ties]):
                twos.append(pair)
        return list(_one_of_each(twos))

    def other_convention(self) -> str:
        """The name of one that gives the whole list: perhaps the wrong one was chosen here."""
        for name, other in CONVENTIONS.items():
            attempt = Attempt(replace(other.pipeline, specials=self.right.pipeline.specials))
            if self.giving_the_list(attempt, [other.ties]):
                return name
        return ""

    def giving_the_list(self, attempt: Attempt | None, rules: Sequence[str]) -> Sequence[str]:
        """The tie rules under which an attempt gives the whole list."""
        if attempt is None or not self._fits_the_tokens(attempt):
            return []
        tried, trial = self._trained.get(attempt, ((), self.trial))
        try:
            if not set(rules) <= set(tried) and (rules := self.spot_checks.passed(attempt, rules)):
                trial = self._train(attempt, rules)
        except InputError:  # with this slip the corpus has no words, or is past a limit
            return []
        return [rule for rule in rules if rule not in trial.differences]

    def _train(self, attempt: Attempt, rules: Sequence[str]) -> Trial:
        if attempt.splitting not in self._splits:
            self._splits[attempt.splitting] = attempt.split(self.corpus.parts)
        chain = attempt.chain(self._splits[attempt.splitting])
        trial = follow(chain, self.merges.under(attempt.pipeline), rules)
        self._trained[attempt] = rules, trial
        for rule in self.ties, ANY:
            if rule in trial.differences:
                self.spot_checks.learn(trial.differences[rule])
        return trial

    def _fits_the_tokens(self, attempt: Attempt) -> bool:
        """A look at the list alone, which rules out many attempts."""
        pipeline = attempt.pipeline
        is_marked = pipeline.boundary in END_MARKED
        if self.merges.marker and not (is_marked or attempt.suffix):
            return False
        key = pipeline.alphabet, pipeline.boundary, pipeline.split, pipeline.normalise
        if key not in self._traces:
            self._traces[key] = self._could_make_the_tokens(pipeline)
        return self._traces[key]

    def _could_make_the_tokens(self, pipeline: Pipeline) -> bool:
        tokens = self.merges.joined(pipeline)
        if pipeline.normalise == "lowercase" and tokens != tokens.lower():
            return False
        if pipeline.drops_whitespace:
            return b"\n" not in tokens and (pipeline.leads_with_space or b" " not in tokens)
        # Unsplit text is slow to try. Where it has many spaces, some token would run into one.
        if pipeline.split == "none" and self.merges.text.count(" ") > FEW_SPACES:
            return bool(re.search(rb"[^ \0] ", tokens))
        return True


def _causes(explanation: Explanation) -> tuple[str, ...]:
    return tuple(slip.cause for slip in explanation)


def _one_of_each(explanations: Sequence[Explanation]) -> Iterator[Explanation]:
    seen = set()
    for explanation in explanations:
        if _causes(explanation) not in seen:
            seen.add(_causes(explanation))
            yield explanation
