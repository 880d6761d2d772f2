"""The corpora and tokenizers that the tour comes back to, and links that open the same ones."""

from typing import Any

from bpe_core import extend_bpe
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.run import Training
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.server import cached
from bpe_ui.server.shared import RESULTS
from bpe_ui.state import links

PAPER = Training("bpe", samples.load("sennrich"), CONVENTIONS["sennrich"])
HUG = Training("wordpiece", samples.load("hug"), CONVENTIONS["plain"])
HUG_BPE = Training("bpe", HUG.corpus, HUG.convention)

SPEECHES = "speeches-100k"
MERGES = 2_000  # how many the `english()` tokenizer has
SUPERWORD_MERGES = 400  # how many of them `superbpe()` lets cross spaces


def speeches() -> Training:
    return Training("bpe", samples.load(SPEECHES), CONVENTIONS["gpt2"], MERGES)


def after(training: Training, merges: int) -> BPETokenizer:
    tokenizer = cached.sized(training, cached.run_as(BPERun, training).size_at(merges))
    assert isinstance(tokenizer, BPETokenizer)
    return tokenizer


def english(**changes: Any) -> BPETokenizer:
    """Trained on English speeches the way GPT-2 was, but for `changes` to its pipeline."""
    return after(speeches().with_pipeline(**changes), MERGES)


def superbpe() -> BPETokenizer:
    """As large as `english()`, so that only the way of merging differs."""
    training = speeches()

    def train() -> BPETokenizer:
        base = after(training, MERGES - SUPERWORD_MERGES)
        run = extend_bpe(base, training.corpus, SUPERWORD_MERGES, split="superwords")
        return run.encoder(run.last_step)

    return RESULTS.remember(("superbpe", training, SUPERWORD_MERGES), train, cached.size_in_memory)


def link(page: str, **params: object) -> str:
    return f"./{page}{links.query({name: str(value) for name, value in params.items()})}"


def english_link(text: str, tab: str = "why") -> str:
    return link("tokenize", corpus=SPEECHES, convention="gpt2", merges=MERGES, text=text, tab=tab)
