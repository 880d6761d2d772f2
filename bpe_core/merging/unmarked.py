"""The pair that BPE would take in WordPiece's place. To BPE, `t` and `##t` are one token."""

from typing import NamedTuple

from bpe_core.merging.chain import Chain
from bpe_core.text.ties import TIE_RULES
from bpe_core.text.token import Pair, Token


class Choice(NamedTuple):
    left: Token  # with no ##
    right: Token
    times: int
    forms: list[Pair]  # the chain's pairs that it stands for: `t + ##h`, `##t + ##h` or both


class Unmarked:
    """A chain as BPE sees it, with the ids that BPE would give. A tie rule can look at it."""

    def __init__(self, chain: Chain, alphabet_size: int) -> None:
        self.chain = chain
        self.tokens: list[Token] = []
        self.spelled: list[str] = []
        self.ids: dict[bytes, int] = {}
        self.marked: list[list[int]] = []  # for each of these tokens, the chain's ids
        self.unmarked: list[int] = []  # for each of the chain's tokens, the id here

        symbols = [token.content for token in chain.tokens[:alphabet_size] if token.kind == "text"]
        for content in symbols if chain.pipeline.alphabet == "bytes" else sorted(symbols):
            self.id_of(content)

    def id_of(self, content: bytes) -> int:
        if content not in self.ids:
            self.ids[content] = len(self.tokens)
            self.tokens.append(Token(content))
            self.spelled.append(self.chain.pipeline.spell(self.tokens[-1]))
            self.marked.append([])
        return self.ids[content]

    def catch_up(self) -> None:
        """Take in the tokens that the chain has made since the last look."""
        for id in range(len(self.unmarked), len(self.chain.tokens)):
            self.unmarked.append(self.id_of(self.chain.tokens[id].content))
            self.marked[self.unmarked[id]].append(id)

    def forms(self, pair: Pair) -> list[Pair]:
        counts, marked = self.chain.counts, self.marked
        return [(a, b) for a in marked[pair[0]] for b in marked[pair[1]] if counts.get((a, b))]

    def first_place(self, pair: Pair) -> int:
        return min(map(self.chain.first_place, self.forms(pair)))

    def most_frequent(self, ties: str) -> Choice | None:
        counts, unmarked = self.chain.counts, self.unmarked
        most = max(counts.values(), default=0)
        if not most:
            return None
        self.catch_up()

        # A pair has at most two forms, so one of the winner's has half of the highest count.
        half = (most + 1) // 2
        pooled: dict[Pair, int] = {}
        for (left, right), count in [item for item in counts.items() if item[1] >= half]:
            pair = unmarked[left], unmarked[right]
            if len(lefts := self.marked[pair[0]]) > 1:
                count = sum([counts.get((id, right), 0) for id in lefts])
            pooled[pair] = count

        times, key = max(pooled.values()), TIE_RULES[ties].key
        tied = (pair for pair, count in pooled.items() if count == times)
        best = min(tied, key=lambda pair: (key(self, pair), pair))
        return Choice(self.tokens[best[0]], self.tokens[best[1]], times, self.forms(best))
