"""The process that guard.py starts. It tries calls of the library, and ends itself if one hangs.

It is run as a script, and imports nothing of BPE Lab, so that it starts at once.
"""

import contextlib
import faulthandler
import pickle
import sys
from functools import lru_cache
from time import process_time

import tokenizers


@lru_cache(maxsize=16)
def compiled(document: str) -> tokenizers.CompiledTokenizer:
    return tokenizers.Tokenizer.from_str(document).compile()


def serve() -> None:
    """Answer each request with the seconds of work that it took."""
    tokenizers.set_max_threads(1)
    document = ""
    while True:  # until BPE Lab ends, and there is nothing to read
        new_document, method, argument, options, patience = pickle.load(sys.stdin.buffer)
        document = new_document or document
        faulthandler.dump_traceback_later(patience, exit=True)  # works even inside Rust
        call = getattr(compiled(document), method)
        started = process_time()
        with contextlib.suppress(Exception):  # the real call will meet it too, and report it
            call(argument, **options)
        faulthandler.cancel_dump_traceback_later()
        print(process_time() - started, flush=True)


if __name__ == "__main__":
    with contextlib.suppress(EOFError):
        serve()
