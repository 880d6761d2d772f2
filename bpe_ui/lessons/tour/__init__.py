"""The tour. A chapter is a module with a TITLE, its `parts()` and what to REMEMBER."""

from importlib import import_module

# Links name the chapters by number, so a new one goes at the end.
_MODULES = (
    "subwords counting ties replaying decoding byte_level spaces sizes wordpiece unigram"
    " language_models"
)
CHAPTERS = [import_module(f"{__name__}.{name}") for name in _MODULES.split()]
