"""The experiment: train again with each usual mistake, and keep those that give the whole list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from bpe_core.checker.attempts import Attempt
from bpe_core.checker.mistakes import (
    UPDATE_BUGS,
    Mistake,
    chunk_mistakes,
    tie_mistake,
    usual_mistakes,
)
from bpe_core.checker.spot_checks import SpotChecks
from bpe_core.checker.tie_rules import ANY, RULES
from bpe_core.checker.trial import Trial, train_along
from bpe_core.errors import InputError
from bpe_core.limits import Limits
from bpe_core.progress import Progress, stage, tracked
from bpe_core.student_lists.spelling import MergeList
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import END_MARKED

Explanation = tuple[Mistake, ...]  # mistakes that together give the whole list


class Search:
    def __init__(
        self,
        corpus: Corpus,
        merges: MergeList,
        convention: Convention,
        splits: dict[Attempt, Mapping[str, int]],
        limits: Limits,
    ) -> None:
        """`splits` keeps the word counts of each attempt, so that other lists can share them."""
        self.corpus, self.merges, self.ties = corpus, merges, convention.ties
        self._splits, self.limits = splits, limits
        self.right = Attempt(convention.pipeline)
        self.spot_checks = SpotChecks(corpus, merges)
        self._trained: dict[Attempt, tuple[Sequence[str], Trial]] = {}  # with the rules tried
        self.trial = self._train(self.right, [ANY, *RULES])

    @property
    def is_legal(self) -> bool:
        """Does each merge take one of the most frequent pairs?"""
        return ANY not in self.trial.differences

    def explanations(self, progress: Progress) -> list[Explanation]:
        """Those with the fewest mistakes, and only one for each cause or pair of causes."""
        mistakes = usual_mistakes(self.right.pipeline, self.merges.text, self.merges.marker)
        attempts = {self.right}

        def untried(*made: Mistake) -> Attempt | None:
            attempt = self.right
            for mistake in made:
                attempt = mistake.made_in(attempt)
            is_new = attempt not in attempts
            attempts.add(attempt)
            return attempt if is_new else None

        ones: dict[str, Explanation] = {}  # by their causes
        twos: dict[tuple[str, str], Explanation] = {}
        rules: Sequence[str] = [rule for rule in RULES if rule not in self.trial.differences]
        if rules:
            ones["ties"] = (tie_mistake(rules[0], self.ties),)
        # A later group could fit by chance, so it is tried only if no earlier one has the answer.
        for number, group in enumerate([mistakes, UPDATE_BUGS, self._chunk_mistakes()]):
            if number and ones:
                break
            for mistake in tracked(list(group), stage(progress, number / 6, (number + 1) / 6)):
                if mistake.cause in ones:
                    continue
                # Two mistakes that give a legal list by chance would be a false lead.
                is_alone = ones or self.is_legal or mistake.cause == "chunks"
                rules = self.giving_the_list(
                    untried(mistake), [self.ties] if is_alone else list(RULES)
                )
                if self.ties in rules:
                    ones[mistake.cause] = (mistake,)
                elif rules and ("ties", mistake.cause) not in twos:
                    twos["ties", mistake.cause] = tie_mistake(rules[0], self.ties), mistake
        if ones or self.is_legal:
            return list(ones.values())

        pairs = [pair for pair in combinations(mistakes, 2) if pair[0].cause != pair[1].cause]
        for pair in tracked(pairs, stage(progress, 0.5, 1)):
            causes = pair[0].cause, pair[1].cause
            if causes not in twos and self.giving_the_list(untried(*pair), [self.ties]):
                twos[causes] = pair
        return list(twos.values())

    def _chunk_mistakes(self) -> Iterator[Mistake]:
        """Those whose cuts break enough words to turn the first difference round."""
        text, first = self.corpus.text, self.trial.differences[self.ties]
        if not (text and first.expected):
            return
        data, gap = text.encode(), max(first.expected_count - first.your_count, 1)
        joined = [left.content + right.content for left, right in (first.yours, first.expected)]
        tried = set()
        for mistake in chunk_mistakes(self.right.pipeline, text):
            chunking = mistake.changes["chunking"]
            cuts = tuple(chunking.cuts(data))
            if not cuts or (cuts, chunking.overwrites) in tried:
                continue
            tried.add((cuts, chunking.overwrites))
            changed = chunking.changed_words(data, self.right.split).items()
            reach = sum(n * word.encode().count(each) for word, n in changed for each in joined)
            if chunking.overwrites or reach >= gap:
                yield mistake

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
        if self.corpus.split_by and attempt.splitting != self.right.splitting:
            return []  # a large corpus is held only as its words
        tried, trial = self._trained.get(attempt, ((), self.trial))
        try:
            if not set(rules) <= set(tried):
                rules = self.spot_checks.passed(attempt, rules)
                trial = self._train(attempt, rules) if rules else trial
        except InputError:  # with this mistake the corpus has no words, or is past a limit
            return []
        return [rule for rule in rules if rule not in trial.differences]

    def _train(self, attempt: Attempt, rules: Sequence[str]) -> Trial:
        if attempt.splitting not in self._splits:
            self._splits[attempt.splitting] = attempt.split(self.corpus.parts)
        chain = attempt.chain(self._splits[attempt.splitting], self.limits)
        trial = train_along(chain, self.merges.under(attempt.pipeline), rules)
        self._trained[attempt] = rules, trial
        for rule in self.ties, ANY:
            if rule in trial.differences:
                self.spot_checks.learn(trial.differences[rule])
        return trial

    def _fits_the_tokens(self, attempt: Attempt) -> bool:
        """A look at the list alone, which rules out many attempts."""
        is_marked = attempt.pipeline.boundary in END_MARKED or attempt.suffix
        lacks_marker = self.merges.marker and not is_marked
        return not lacks_marker and self.merges.could_come_from(attempt.pipeline)
