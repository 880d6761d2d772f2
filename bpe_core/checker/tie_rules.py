"""The tie rules that people's code has: the conventions', and those that come by accident."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bpe_core.algorithms.chain import Chain
from bpe_core.text.conventions import TIE_RULES, descending
from bpe_core.text.token import Pair


class Rule(NamedTuple):
    key: Callable[[Chain, Pair], Any]  # of tied pairs, the one with the smallest key wins
    takes: str  # ends the sentence "A tie goes to ..."
    code: str = ""  # how to write it, for a rule that a convention can ask for


def _numbered(chain: Chain, pair: Pair) -> tuple[int, ...]:
    """Its ids as most code gives them: a byte's id is its value."""
    by_bytes = chain.pipeline.alphabet == "bytes"
    return tuple(chain.tokens[id].content[0] if by_bytes and id < 256 else id for id in pair)


def _contents(chain: Chain, pair: Pair) -> tuple[bytes, bytes]:
    return chain.tokens[pair[0]].content, chain.tokens[pair[1]].content


def _joined(chain: Chain, pair: Pair) -> bytes:
    return b"".join(_contents(chain, pair))


RULES = {
    "first": Rule(
        TIE_RULES["first"].key,
        "the pair that is seen first",
        "Count the pairs afresh, in the order of the text, and take `max(counts, key=counts.get)`.",
    ),
    "greatest": Rule(
        TIE_RULES["greatest"].key,
        "the greatest pair, as bytes",
        "Take `max(counts, key=lambda pair: (counts[pair], pair))`, with a pair as two bytes "
        "objects.",
    ),
    "smallest": Rule(
        TIE_RULES["smallest"].key,
        "the smallest pair, as bytes",
        "Take `min(counts, key=lambda pair: (-counts[pair], pair))`, with a pair as two bytes "
        "objects.",
    ),
    "greatest-spelled": Rule(
        TIE_RULES["greatest-spelled"].key,
        "the greatest pair, as it is spelled with marks such as Ġ and </w>",
        "Take `max(counts, key=lambda pair: (counts[pair], pair))`, with a pair as two strings.",
    ),
    "smallest-ids": Rule(
        TIE_RULES["smallest-ids"].key,
        "the pair with the smallest ids",
        "Take `min(counts, key=lambda pair: (-counts[pair], pair))`, with a pair as two ids.",
    ),
    "shortest": Rule(
        TIE_RULES["shortest"].key,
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
    "negated": Rule(
        lambda chain, pair: [[-byte for byte in half] for half in _contents(chain, pair)],
        "the smallest pair with its bytes negated, which puts a token before a longer one that"
        " starts with it",
    ),
    "decoded": Rule(
        lambda chain, pair: [
            descending(h.decode(errors="replace")) for h in _contents(chain, pair)
        ],
        "the greatest pair as decoded text, in which every part of a character is alike",
    ),
    "decoded-ignoring": Rule(
        lambda chain, pair: [descending(h.decode(errors="ignore")) for h in _contents(chain, pair)],
        "the greatest pair as decoded text, from which parts of characters are left out",
    ),
    "repr": Rule(
        lambda chain, pair: descending(repr(_contents(chain, pair))),
        "the greatest pair as Python prints it, by str() or repr()",
    ),
}
ANY = "any"  # as a rule: whichever of the tied pairs the list takes
