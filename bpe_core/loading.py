"""From a file to a tokenizer that works."""

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.formats.record import read_record
from bpe_core.training import ALGORITHMS


def load_tokenizer(data: bytes | str, name: str = "tokenizer.json") -> WordTokenizer:
    """Open what `to_json` or `to_lab_json` wrote. `name` is only for messages."""
    rows = {row.title: row for row in ALGORITHMS.values()}
    saved = read_record(data, name, {title: row.saved for title, row in rows.items()})
    return rows[saved.algorithm].restore(saved)
