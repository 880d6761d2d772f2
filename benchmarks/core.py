"""Training, encoding and sweeping against peers: python -m benchmarks.core [long-words.txt]"""

import multiprocessing
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rustbpe
import tiktoken

from benchmarks.peers import bpe_continue, hugging_face, peak_megabytes
from bpe_core import Pipeline, extend_bpe, load_tokenizer, train_bpe, train_unigram, train_wordpiece
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import train
from bpe_core.metrics.sweep import hold_out, log_sizes, measure_sizes
from bpe_core.text.conventions import TIE_RULES, named_convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import SPLITS
from bpe_ui import samples
from bpe_ui.server import hub
from bpe_ui.server.limits import LIMITS

REPEATS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _with_peak(work: Callable[[], object]) -> tuple[float, float]:
    return seconds(work), peak_megabytes()


def alone(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds and peak megabytes, in a fresh process (Linux only)."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_with_peak, (work,))


def _rust(text: str, size: int) -> None:
    rustbpe.Tokenizer().train_from_iterator(
        iter(text.splitlines(keepends=True)), size, pattern=SPLITS["gpt2"].word
    )


def training() -> None:
    small, large = (samples.load(name).text for name in ("speeches-1m", "speeches-10m"))
    cases: list[tuple[str, str, str, int, Callable[[], object]]] = [
        (
            "BPE, 1 MB, 8,000 tokens",
            "bpe",
            small,
            8_000,
            partial(train_bpe, small, vocab_size=8_000, convention="gpt2"),
        ),
        (
            "BPE, 10 MB, 16,000 merges",
            "bpe",
            large,
            16_256,
            partial(train_bpe, large, 16_000, convention="gpt2"),
        ),
        (
            "WordPiece (ratio), 1 MB, 8,000",
            "wordpiece",
            small,
            8_000,
            partial(train_wordpiece, small, 8_000),
        ),
        (
            "WordPiece (likelihood), 1 MB, 8,000",
            "wordpiece",
            small,
            8_000,
            partial(train_wordpiece, small, 8_000, score="likelihood"),
        ),
        ("Unigram, 1 MB, 8,000", "unigram", small, 8_000, partial(train_unigram, small, 8_000)),
    ]
    for title, algorithm, text, size, ours in cases:
        rounds = [
            (*alone(ours), hugging_face(algorithm, text, size, lines=True)["seconds"])
            for _ in range(REPEATS)
        ]
        taken, peak, peer = (min(column) for column in zip(*rounds, strict=True))
        print(
            f"{title}: {taken:.2f} s, {peak:.0f} MB; {taken / peer:.2f}× tokenizers ({peer:.2f} s)"
        )
        if algorithm == "bpe":
            rust = min(seconds(partial(_rust, text, size)) for _ in range(REPEATS))
            print(f"  {taken / rust:.2f}× rustbpe ({rust:.2f} s)")


def extending() -> None:
    file, text = hub.fetch("openai-community/gpt2"), samples.load("speeches-1m").text
    lines = text.splitlines(keepends=True)
    rounds = [
        (
            alone(partial(_extend, file, text, opens_result=False))[0],
            alone(partial(_extend, file, text, opens_result=True))[0],
            bpe_continue(file.decode(), lines, 50_257 + 2_000)["seconds"],
        )
        for _ in range(REPEATS)
    ]
    trained, opened, peer = map(min, zip(*rounds, strict=True))
    print(f"Extending GPT-2: {trained:.2f} s; {trained / peer:.2f}× bpe-continue ({peer:.2f} s)")
    print(f"  and opening the result, as the peer does: {opened:.2f} s; {opened / peer:.2f}×")


def _extend(file: bytes, text: str, *, opens_result: bool) -> None:
    run = extend_bpe(load_tokenizer(file), text, 2_000)
    if opens_result:
        run.tokenizer()


def encoding() -> None:
    text = samples.load("speeches-1m").text
    run = train_bpe(text, 8_000, convention="gpt2")
    ranks = {token.content: id for id, token in enumerate(run.tokens)}
    peer = tiktoken.Encoding(
        "peer", pat_str=SPLITS["gpt2"].word, mergeable_ranks=ranks, special_tokens={}
    )
    assert peer.encode(text) == run.tokenizer().encode(text)
    rounds = [
        (seconds(partial(run.tokenizer().encode, text)), seconds(partial(peer.encode, text)))
        for _ in range(REPEATS)
    ]
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"Encoding 1 MB, cold: {ours:.3f} s; {ours / theirs:.2f}× tiktoken ({theirs:.3f} s)")
    letters = "".join(filter(str.isalpha, text))
    short, long = (
        min(seconds(partial(run.tokenizer().encode, letters[:n])) for _ in range(REPEATS))
        for n in (25_000, 100_000)
    )
    print(f"One word of 100,000 letters: {long:.3f} s; {long / short:.1f}× one of 25,000")


def sweeping() -> None:
    train, test = hold_out(samples.load("speeches-1m"))
    trained = min(seconds(partial(train_bpe, train, convention="gpt2")) for _ in range(REPEATS))
    run = train_bpe(train, convention="gpt2")
    sizes = log_sizes(run.sizes)
    swept = min(seconds(partial(measure_sizes, run, train, test, sizes)) for _ in range(REPEATS))
    print(
        f"Sweep of {len(sizes)} sizes, with its training: {(trained + swept) / trained:.1f}× one"
        f" training ({trained:.2f} s)"
    )


def growth(text: str) -> None:
    """Four times the text and the merges: linear would take 4× as long, and quadratic 16×."""
    for rule in TIE_RULES:
        short, long = (
            min(
                seconds(
                    partial(
                        train_bpe,
                        text[: len(text) // share],
                        8_000 // share,
                        convention="gpt2",
                        ties=rule,
                    )
                )
                for _ in range(3)
            )
            for share in (4, 1)
        )
        print(f"Long words, ties {rule}: {long:.2f} s; {long / short:.1f}× a quarter of the work")
    encode = train_bpe(text, 8_000, convention="gage").tokenizer().encode
    short, long = (
        min(seconds(partial(encode, text[: len(text) // share])) for _ in range(3))
        for share in (4, 1)
    )
    print(f"Long words, encoded unsplit: {long:.2f} s; {long / short:.1f}× a quarter of the text")


def at_the_limit() -> None:
    """Unsplit text of the most symbols allowed. Random characters make the most distinct pairs."""
    dice, unsplit = random.Random(0), Pipeline(split="none")
    noise = "".join(chr(0x4E00 + dice.randrange(3_000)) for _ in range(LIMITS.symbols - 1))
    prose = samples.load("speeches-10m").text

    def bpe(text: str, ties: str | None) -> Callable[[], object]:
        """`train_bpe` would go on to the library's limits."""
        convention = named_convention("plain", pipeline=unsplit, ties=ties)
        return partial(train, Training("bpe", Corpus(text), convention, limits=LIMITS))

    cases: dict[str, Callable[[], object]] = {
        "BPE, prose": bpe(prose[: LIMITS.symbols - 1], None),
        "BPE, noise": bpe(noise, "greatest"),
        "WordPiece, noise": partial(train_wordpiece, noise, 5_000, pipeline=unsplit),
        "Unigram, prose": partial(train_unigram, prose[:580_000], 8_000, pipeline=unsplit),
        "Unigram, repeated prose": partial(
            train_unigram, prose[: LIMITS.edges // 16 // 100] * 100, 2_000, pipeline=unsplit
        ),
    }
    for title, work in cases.items():
        print(f"Near the limits, {title}: {alone(work)[1]:.0f} MB")


def long_words() -> str:
    if sys.argv[1:]:
        return Path(sys.argv[1]).read_text(encoding="utf-8")
    text, dice = samples.load("japanese").text, random.Random(0)
    starts = (dice.randrange(len(text)) for _ in range(20_000))
    return "".join(text[start : start + 4] for start in starts)


if __name__ == "__main__":
    training()
    extending()
    encoding()
    sweeping()
    growth(long_words())
    at_the_limit()
