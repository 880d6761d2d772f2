"""A whole diagnosis against one training: python -m benchmarks.check"""

from functools import partial

from benchmarks.core import seconds
from bpe_core import check_merges, train_bpe
from bpe_core.checking import examples
from bpe_core.checking.attempt import Attempt
from bpe_core.checking.slips import usual_slips
from bpe_core.text.corpus import Corpus
from bpe_core.training import named_convention
from bpe_ui import samples

MERGES = 1_000
REPEATS = 3
SPECIALS = ["<|endoftext|>"]
RIGHT = named_convention("cs336", specials=SPECIALS)


def learned(text: str, attempt: Attempt, ties: str = RIGHT.ties) -> list[tuple[bytes, bytes]]:
    merges = examples.learned(Corpus(text), attempt, ties, MERGES)
    return [(left.content, right.content + b"</w>" * right.ends) for left, right in merges]


def lists(text: str) -> dict[str, list[tuple[bytes, bytes]]]:
    """One for each usual slip, some with two, and those for which every attempt must fail."""
    right = Attempt(RIGHT.pipeline)
    slips = usual_slips(RIGHT.pipeline, text, "</w>")
    cases = {"no slip": learned(text, right), "ties": learned(text, right, "first")}
    cases |= {slip.does: learned(text, slip.made_in(right)) for slip in slips}
    firsts = {slip.cause: slip for slip in reversed(slips)}
    cases["ties and specials"] = learned(text, firsts["specials"].made_in(right), "first")
    for causes in (
        ("specials", "word-counts"),
        ("split", "normalise"),
        ("normalise", "str-replace"),
        ("split", "normalise", "word-counts"),
    ):
        attempt = right
        for cause in causes:
            attempt = firsts[cause].made_in(attempt)
        cases[" and ".join(causes)] = learned(text, attempt)
    for rank in 10, 900:
        merges = cases["no slip"]
        cases[f"merges {rank} to {rank + 30} lost"] = merges[: rank - 1] + merges[rank + 30 :]
    return cases


def main() -> None:
    text = samples.load("speeches-1m").text.replace("\n\n", f"\n{SPECIALS[0]}\n", 500)
    train = partial(train_bpe, text, MERGES, convention="cs336", specials=SPECIALS)
    for name, mine in lists(text).items():
        check = partial(check_merges, text, repr(mine), convention="cs336", specials=SPECIALS)
        rounds = [(seconds(check), seconds(train)) for _ in range(REPEATS)]
        checking, training = map(min, zip(*rounds, strict=True))
        print(f"{checking / training:4.1f}× ({checking:.2f} s) {name}: {check()!r}", flush=True)


if __name__ == "__main__":
    main()
