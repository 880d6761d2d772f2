"""Trainers that need `tokenizers` 0.23, in a process of their own: the app imports version 1.0."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PEERS = Path(__file__).parent.parent / ".peers"  # scripts/setup puts it there


def hugging_face(algorithm: str, text: str, size: int, *, lines: bool = False) -> dict[str, Any]:
    """The trained `model`, and the `seconds` that training took."""
    return _ask("train", algorithm, text.splitlines(keepends=True) if lines else [text], size)


def bpe_continue(document: str, texts: list[str], size: int) -> dict[str, Any]:
    """The same, going on from a tokenizer.json. Loading it is part of the time."""
    return _ask("extend", document, texts, size)


def peak_megabytes() -> float:
    status = Path("/proc/self/status")  # Linux only
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1000 if status.exists() else 0


def _ask(*request: object) -> dict[str, Any]:
    env = os.environ | {"PYTHONPATH": str(PEERS)}
    command = [sys.executable, "-P", __file__]
    answer = subprocess.check_output(command, input=json.dumps(request).encode(), env=env)
    return dict(json.loads(answer))


def _extend(document: str, texts: list[str], size: int) -> dict[str, Any]:
    continue_training = __import__("bpe_continue").continue_training
    start = time.perf_counter()
    tokenizer = continue_training(document, texts=texts, vocab_size=size, show_progress=False)
    return {
        "seconds": time.perf_counter() - start,
        "model": json.loads(tokenizer.to_str())["model"],
    }


def _train(algorithm: str, texts: list[str], size: int) -> dict[str, Any]:
    old: Any = __import__("tokenizers")
    assert old.__version__ == "0.23.3", "Run scripts/setup dev first."
    splits, options = old.pre_tokenizers, {"vocab_size": size, "show_progress": False}
    if algorithm == "bpe":
        model, split = old.models.BPE(), splits.ByteLevel(add_prefix_space=False)
        trainer = old.trainers.BpeTrainer(initial_alphabet=split.alphabet(), **options)
    elif algorithm == "wordpiece":
        model, split = old.models.WordPiece(), splits.BertPreTokenizer()
        trainer = old.trainers.WordPieceTrainer(**options)
    else:
        model = old.models.Unigram()
        split = splits.Sequence([splits.WhitespaceSplit(), splits.Metaspace()])
        trainer = old.trainers.UnigramTrainer(**options)
    tokenizer = old.Tokenizer(model)
    tokenizer.pre_tokenizer = split
    start = time.perf_counter()
    tokenizer.train_from_iterator(texts, trainer)
    return {
        "megabytes": peak_megabytes(),
        "seconds": time.perf_counter() - start,
        "model": json.loads(tokenizer.to_str())["model"],
    }


if __name__ == "__main__":
    job, *arguments = json.load(sys.stdin)
    json.dump({"train": _train, "extend": _extend}[job](*arguments), sys.stdout)
