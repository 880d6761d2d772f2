"""The tie rules that people's code has: the conventions' own, and those that come by accident."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bpe_core.merging.chain import Chain
from bpe_core.text.ties import TIE_RULES, descending
from bpe_core.text.token import Pair


class Rule(NamedTuple):
    key: Callable[[Chain, Pair], Any]  # of tied pairs, the one with the smallest key wins
    takes: str  # ends the sentence "A tie goes to ..."
    code: str = ""  # how to write it, for a rule that a convention can ask for


def _numbered(chain: Chain, pair: Pair) -> tuple[int, ...]:
    """Its ids as most code gives them: a byte's id is its value."""
    by_bytes = chain.pipeline.alphabet == "bytes"
    return tuple(chain.tokens[id].content[0] if by_bytes and id < 256 else id for id in pair)


def _joined(chain: Chain, pair: Pair) -> bytes:
    return chain.tokens[pair[0]].content + chain.tokens[pair[1]].content


def _own(name: str, takes: str, code: str) -> dict[str, Rule]:
    return {name: Rule(TIE_RULES[name].key, takes, code)}


RULES = {
    **_own(
        "first",
        "the pair that is seen first",
        "Count the pairs afresh, in the order of the text, and take `max(counts, key=counts.get)`.",
    ),
    **_own(
        "greatest",
        "the greatest pair, as bytes",
        "Take `max(counts, key=lambda pair: (counts[pair], pair))`, with a pair as two bytes "
        "objects.",
    ),
    **_own(
        "smallest",
        "the smallest pair, as bytes",
        "Take `min(counts, key=lambda pair: (-counts[pair], pair))`, with a pair as two bytes "
        "objects.",
    ),
    **_own(
        "greatest-spelled",
        "the greatest pair, as it is spelled with marks such as Ġ and </w>",
        "Take `max(counts, key=lambda pair: (counts[pair], pair))`, with a pair as two strings.",
    ),
    **_own(
        "smallest-ids",
        "the pair with the smallest ids",
        "Take `min(counts, key=lambda pair: (-counts[pair], pair))`, with a pair as two ids.",
    ),
    **_own(
        "shortest",
        "the pair that makes the shortest token, and then the smallest",
        "With `token = left + right`, take the smallest `(-count, len(token), token)`.",
    ),
    "greatest-ids": Rule(
        lambda chain, pair: [-id for id in _numbered(chain, pair)], "the pair with the greatest ids"
    ),
    "smallest-values": Rule(_numbered, "the smallest ids, with each byte's value as its id"),
    "greatest-joined": Rule(
        lambda chain, pair: descending(_joined(chain, pair)),
        "the pair whose joined token, left + right, is greatest",
    ),
    "smallest-joined": Rule(_joined, "the pair whose joined token, left + right, is smallest"),
    "smallest-spelled": Rule(
        lambda chain, pair: [chain.spelled[id] for id in pair],
        "the smallest pair, as it is spelled with marks such as Ġ and </w>",
    ),
    "last": Rule(
        lambda chain, pair: -chain.first_place(pair),
        "the last of the tied pairs, in the order that they are first seen",
    ),
}
ANY = "any"  # as a rule: whichever of the tied pairs the list takes
