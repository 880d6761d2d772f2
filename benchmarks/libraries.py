"""Against the libraries, on a text's first 10 MB: python -m benchmarks.libraries TEXT"""

import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import sentencepiece
import tokenizers

from benchmarks.core import alone, seconds
from benchmarks.peers import hugging_face
from bpe_core import load_tokenizer, measure, train_bpe, train_unigram, train_wordpiece
from bpe_ui.server import hub

SIZE, REPEATS = 16_000, 3


def compare(title: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    taken, peer = map(
        min, zip(*((seconds(ours), seconds(theirs)) for _ in range(REPEATS)), strict=True)
    )
    print(f"{title}: {taken:.2f} s; {taken / peer:.1f}× ({peer:.2f} s)", flush=True)


def _sentencepiece(text: str) -> None:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text.splitlines()),
        model_writer=io.BytesIO(),
        vocab_size=SIZE,
        minloglevel=2,
    )


def training(text: str) -> None:
    taken, peak = alone(partial(train_unigram, text, SIZE))
    peer, _ = alone(partial(_sentencepiece, text))
    memory = hugging_face("unigram", text, SIZE, lines=True)["megabytes"]
    print(f"Training Unigram: {taken:.1f} s; {taken / peer:.2f}× SentencePiece ({peer:.1f} s)")
    print(f"  {peak:.0f} MB; {peak / memory:.2f}× tokenizers 0.23 ({memory:.0f} MB)")


def encoding(text: str) -> None:
    runs = (
        train_bpe(text, vocab_size=SIZE, convention="gpt2"),
        train_wordpiece(text, SIZE, score="frequency"),
        train_unigram(text, SIZE),
    )
    for tokenizer in (run.tokenizer() for run in runs):
        source: Any = tokenizers.Tokenizer.from_str(tokenizer.to_json())
        ids, name, peer = tokenizer.encode(text), tokenizer.algorithm, source.compile()
        assert ids == _ids(source, text)
        encode = partial(tokenizer.encode, text)
        compare(f"encode, {name}, against tokenizers", encode, partial(_ids, source, text))
        compare(
            "  its split alone",
            partial(tokenizer.pipeline.words, text),
            partial(_ids, source, text),
        )
        compare(f"decode, {name}", partial(tokenizer.decode, ids), partial(peer.decode, ids))
    gpt2 = load_tokenizer(hub.fetch(hub.GPT2))
    compare(
        "measure, GPT-2, against encode", partial(measure, gpt2, text), partial(gpt2.encode, text)
    )


def _ids(source: Any, text: str) -> list[int]:
    """Compiled afresh, since it remembers words from one call to the next, and we do not."""
    ids: list[int] = source.compile().encode(text).ids
    return ids


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).read_bytes()[:10_000_000].decode(errors="ignore")
    training(corpus)
    encoding(corpus)
