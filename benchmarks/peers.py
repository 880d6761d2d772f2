"""Hugging Face's 0.23 trainers, in a process of their own: the app imports version 1.0."""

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
    request = json.dumps([algorithm, text.splitlines(keepends=True) if lines else [text], size])
    env = os.environ | {"PYTHONPATH": str(PEERS)}
    command = [sys.executable, "-P", __file__]
    return dict(json.loads(subprocess.check_output(command, input=request.encode(), env=env)))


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
        "seconds": time.perf_counter() - start,
        "model": json.loads(tokenizer.to_str())["model"],
    }


if __name__ == "__main__":
    json.dump(_train(*json.load(sys.stdin)), sys.stdout)
