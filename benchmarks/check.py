"""A whole diagnosis against one training: python -m benchmarks.check [words of a case]"""

import sys
import time
from collections.abc import Callable
from functools import partial

from bpe_core import check_merges, train_bpe
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.mistakes import UPDATE_BUGS, chunk_mistakes, usual_mistakes
from bpe_core.text.conventions import named_convention
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.lessons import known_mistakes

MERGES = 1_000
REPEATS = 3
SPECIALS = ["<|endoftext|>"]
RIGHT = named_convention("cs336", specials=SPECIALS)


def seconds(work: Callable[[], object]) -> float:
    """Of processor time: both use one core, and on a busy machine the longer waits more."""
    start = time.process_time()
    work()
    return time.process_time() - start


def learned(text: str, attempt: Attempt, ties: str = RIGHT.ties) -> list[tuple[bytes, bytes]]:
    merges = known_mistakes.example_merges(Corpus(text), attempt, ties, MERGES)
    return [(left.content, right.content + b"</w>" * right.ends) for left, right in merges]


def lists(text: str) -> dict[str, list[tuple[bytes, bytes]]]:
    """One for each usual mistake, some with two, and those for which every attempt must fail."""
    right = Attempt(RIGHT.pipeline)
    mistakes = usual_mistakes(RIGHT.pipeline, text, "</w>")
    cases = {"no mistake": learned(text, right), "ties": learned(text, right, "first")}
    cases |= {mistake.does: learned(text, mistake.made_in(right)) for mistake in mistakes}
    chunks = list(chunk_mistakes(RIGHT.pipeline, text))
    for mistake in *UPDATE_BUGS, chunks[6], chunks[-1]:
        cases[mistake.does] = learned(text, mistake.made_in(right))
    firsts = {mistake.cause: mistake for mistake in reversed(mistakes)}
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
        merges = cases["no mistake"]
        cases[f"merges {rank} to {rank + 30} lost"] = merges[: rank - 1] + merges[rank + 30 :]
    return cases


def main() -> None:
    text = samples.load("speeches-1m").text.replace("\n\n", f"\n{SPECIALS[0]}\n", 500)
    train = partial(train_bpe, text, MERGES, convention="cs336", specials=SPECIALS)
    for name, mine in lists(text).items():
        if sys.argv[1:] and not any(words in name for words in sys.argv[1:]):
            continue
        check = partial(check_merges, text, repr(mine), convention="cs336", specials=SPECIALS)
        rounds = [(seconds(check), seconds(train)) for _ in range(REPEATS)]
        checking, training = map(min, zip(*rounds, strict=True))
        print(f"{checking / training:4.1f}× ({checking:.2f} s) {name}: {check()!r}", flush=True)


if __name__ == "__main__":
    main()
