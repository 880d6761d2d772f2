"""What the training text does to a tokenizer."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from bpe_core.analysis.measures import measure, ratio
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.merging.run import MergeRun
from bpe_core.text.corpus import Corpus


class Mismatch(NamedTuple):
    trained_on: str
    tested_on: str
    extra: int  # per cent more tokens than under the text's own tokenizer


@dataclass(frozen=True)
class Domains:
    packing: dict[str, dict[str, float]]  # bytes per token, by trained on and then tested on

    def mismatch(self, trained_on: str, tested_on: str) -> Mismatch:
        """From the figures as they are shown, so that a reader's own division agrees."""
        own, other = (round(self.packing[row][tested_on], 2) for row in (tested_on, trained_on))
        return Mismatch(trained_on, tested_on, round(100 * (own / other - 1)))

    @property
    def worst(self) -> list[Mismatch]:
        """With all that tie. It is empty if no text is longer under another's tokenizer."""
        found = [self.mismatch(*pair) for pair in permutations(self.packing, 2)]
        most = max(each.extra for each in found)
        return [each for each in found if each.extra == most > 0]


def domains(tokenizers: Mapping[str, WordTokenizer], tests: Mapping[str, Corpus]) -> Domains:
    return Domains(
        {
            row: {name: measure(tokenizer, test).bytes_per_token for name, test in tests.items()}
            for row, tokenizer in tokenizers.items()
        }
    )


def newcomers(run: MergeRun, baseline: MergeRun) -> list[int]:
    """The ids of the merged tokens whose text no token of the baseline has."""
    known = {token.content for token in baseline.tokens}
    return [
        id for id, t in enumerate(run.tokens) if id >= run.alphabet_size and t.content not in known
    ]


class Junk(NamedTuple):
    won: list[int]  # the ids of tokens that are part of the junk, and that the clean run lacks
    merges: int
    before: int  # tokens of clean held-out text
    after: int

    @property
    def change(self) -> float:
        return ratio(self.after - self.before, self.before)


def junk_effect(clean: MergeRun, dirty: MergeRun, junk: str, test: Corpus) -> Junk:
    won = [id for id in newcomers(dirty, clean) if dirty.tokens[id].content in junk.encode()]
    before, after = (measure(run.tokenizer(), test).tokens for run in (clean, dirty))
    return Junk(won, dirty.last_step, before, after)
