"""How large an input may be. docs/formats.md lists these for users."""

MAX_CORPUS_BYTES = 20_000_000
MAX_TEXT_BYTES = 1_000_000
MAX_MERGE_LIST_BYTES = 10_000_000
MAX_IDS_BYTES = 1_000_000  # of ids as they are pasted, with their spaces and commas
MAX_DECODED_BYTES = 20_000_000  # a few ids of very long tokens can stand for gigabytes
MAX_FILE_BYTES = 50_000_000
MAX_VOCAB_SIZE = 65_536
MAX_COUNT = 10**12  # keeps every sum of counts exact in 64 bits
MAX_SYMBOLS = 1_200_000  # in the distinct words; keeps training under 1 GB
MAX_EDGES = 5_000_000  # in Unigram's lattices; keeps training under 1 GB
MAX_VOCAB_BYTES = 8_000_000  # unsplit text can grow one token for ever, at quadratic cost
MAX_MODEL_IDS = 1_000_000  # in a real model's file
MAX_WORDPIECE_WORD = 100  # BERT gives up on a word of more symbols than this
