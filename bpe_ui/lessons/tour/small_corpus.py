"""A small corpus after some merges, to count on by hand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from markupsafe import Markup

from bpe_core.algorithms.merging import MergeRun
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, table
from bpe_core.text.token import Pair
from bpe_ui.lessons.tour.parts import Option, Slide, label
from bpe_ui.lessons.tour.pictures import marked


class SmallCorpus:
    def __init__(self, run: MergeRun, merges: int) -> None:
        self.tokenizer = run.tokenizer(merges)
        self.chips = Chips(run.tokens, run.pipeline)
        self.words = [
            (self.tokenizer.encode_word(word), count) for word, count in run.words.items()
        ]
        self.ids = {self.chips.label(id): id for id in range(len(run.tokens))}

    def pair(self, spelling: str) -> Pair:
        left, right = spelling.split()
        return self.ids[left], self.ids[right]

    def shares(self, *tokens: int) -> list[int]:
        """What each word adds to the count of a token, or of a pair."""
        size = len(tokens)
        return [
            count * sum(tuple(ids[at : at + size]) == tokens for at in range(len(ids)))
            for ids, count in self.words
        ]

    def count(self, *tokens: int) -> int:
        return sum(self.shares(*tokens))

    def working(self, *tokens: int) -> str:
        """`10 + 5 + 5 = 20`, or `12` if one word gives it all."""
        terms = [str(share) for share in self.shares(*tokens) if share]
        total = self.count(*tokens)
        return f"{' + '.join(terms)} = {total}" if len(terms) > 1 else str(total)

    def score(self, pair: Pair) -> str:
        """WordPiece's score, with its working."""
        both, left, right = self.count(*pair), self.count(pair[0]), self.count(pair[1])
        return f"{both} / ({left} × {right}) = {Fraction(both, left * right)}"

    def options(
        self, remarks: Mapping[str, str], right: Pair, *, scored: bool = False
    ) -> list[Option]:
        """The pairs to choose from, by spelling. Each reason starts with a count, or a score."""
        options = []
        for spelling, remark in remarks.items():
            pair = self.pair(spelling)
            fact = f"scores {self.score(pair)}" if scored else f"occurs {self.working(*pair)} times"
            reason = f"`{self.chips.pair_label(pair)}` {fact}. {remark}"
            options.append(Option(label(*spelling.split(), between=" + "), pair == right, reason))
        return options

    def picture(self, *counted: int, new: int = -1) -> Markup:
        """The words. The token or pair that is counted is marked, with what each word adds."""
        pair = (counted[0], counted[1]) if counted[1:] else None
        new = counted[0] if len(counted) == 1 else new
        shares = self.shares(*counted) if counted else [0] * len(self.words)
        rows = (
            [f"{count} ×", marked(self.chips, ids, pair, new), h("b", f"+ {share}" * bool(share))]
            for (ids, count), share in zip(self.words, shares, strict=True)
        )
        return table([], rows, "given")

    def counting(self, tokens: Sequence[int]) -> Slide:
        name = " + ".join(map(self.chips.label, tokens))
        return f"Count `{name}`: {self.working(*tokens)}.", self.picture(*tokens)
