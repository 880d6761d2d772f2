"""The corpora and tokenizers that the tour comes back to, and links that open the same ones."""

from bpe_core.base.run import Training
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.bpe.trainer import BPERun
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from bpe_ui.compute import cached
from bpe_ui.session import links

PAPER = Training("bpe", samples.load("sennrich"), CONVENTIONS["sennrich"])
HUG = Training("wordpiece", samples.load("hug"), CONVENTIONS["plain"])
HUG_BPE = Training("bpe", HUG.corpus, HUG.convention)

SPEECHES = "speeches-100k"
MERGES = 2_000  # of the English tokenizer


def speeches() -> Training:
    return Training("bpe", samples.load(SPEECHES), CONVENTIONS["gpt2"], MERGES)


def after(training: Training, merges: int) -> BPETokenizer:
    tokenizer = cached.sized(training, cached.run_as(BPERun, training).size_at(merges))
    assert isinstance(tokenizer, BPETokenizer)
    return tokenizer


def english() -> BPETokenizer:
    """Trained on English speeches, the way GPT-2 was. It can spell any text."""
    return after(speeches(), MERGES)


def link(page: str, **params: object) -> str:
    return f"./{page}{links.query({name: str(value) for name, value in params.items()})}"


def english_link(text: str, tab: str = "why") -> str:
    return link("tokenize", corpus=SPEECHES, convention="gpt2", merges=MERGES, text=text, tab=tab)
