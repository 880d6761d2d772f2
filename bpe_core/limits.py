"""How large an input may be. docs/formats.md lists these for users."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """What depends on the machine. A server that many people share passes in lower ones."""

    corpus_bytes: int  # that are read into memory at once
    rows: int  # of a dataset or a list of counts, since each row takes time to read
    vocab_size: int
    symbols: int  # in the distinct words, which training holds in memory
    costly_symbols: int  # the same for WordPiece and Unigram, which need far more for each
    edges: int  # in Unigram's lattices
    vocab_bytes: int  # unsplit text can grow one token for ever, at quadratic cost
    model_text: int  # characters that an n-gram model is fitted on; of more, it takes a sample


LIBRARY = Limits(
    corpus_bytes=2_000_000_000,
    rows=100_000_000,
    vocab_size=300_000,
    symbols=100_000_000,
    costly_symbols=10_000_000,
    edges=60_000_000,
    vocab_bytes=64_000_000,
    model_text=10_000_000,
)

MAX_COUNT = 10**12  # keeps every sum of counts exact in 64 bits
MAX_FILE_BYTES = 50_000_000  # of a tokenizer file; a larger one is the model's weights
MAX_MERGE_LIST_BYTES = 10_000_000
MAX_PARTS = 20  # held-out texts that each get figures of their own
MAX_MODEL_IDS = 1_000_000  # in a real model's file
MAX_WORDPIECE_WORD = 100  # BERT gives up on a word of more characters than this
MAX_TEMPLATE_BYTES = 1_000_000  # of a chat template
MAX_CHAT_BYTES = 10_000_000  # of the messages that it is given at once
MAX_TEMPLATE_TEXT = 100_000  # characters that it may add to them
TEMPLATE_SECONDS = 3  # that it may run
