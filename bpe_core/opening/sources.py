"""What kind of tokenizer file something is, judged by its content, and which files go together."""

import json
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property

import regex

from bpe_core.errors import InputError, check_size, check_type, utf8
from bpe_core.formats.model_file import Json
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.reading.decoding import decode, unpack

CHOOSE = (
    "Choose a tokenizer.json, a merges.txt with or without its vocab.json, subword-nmt codes,"
    " tiktoken ranks, BERT's vocab.txt or a SentencePiece .model."
)
RANK_LINE = regex.compile(r"([A-Za-z0-9+/=]{4})+[ \t]+[0-9]{1,9}")
UNKNOWN_NAMES = ("[UNK]", "<unk>")

# Files that people take for a tokenizer, by how they start.
_MISTAKES = {
    r"version https://git-lfs": "only a Git LFS pointer to the real file. Download the file itself",
    r"(?i)<!doctype html|<html": "a web page. On that page, use the button that downloads the file",
    r"<\w+>\t0\n": "SentencePiece's list of pieces. Choose the .model file that was saved with it",
    r"minbpe v1": "minbpe's own format. Save its merges as merges.txt or as tiktoken ranks",
}


class Kind(Enum):
    DOCUMENT = "tokenizer.json"
    MERGES = "merges.txt"
    VOCAB = "vocab.json"
    RANKS = "tiktoken ranks"
    RANK_SETTINGS = "ranks.json"
    WORD_PIECES = "vocab.txt"
    SENTENCEPIECE = "SentencePiece model"


GOES_WITH = {Kind.VOCAB: Kind.MERGES, Kind.RANK_SETTINGS: Kind.RANKS}  # these are no use alone


class Source:
    """One file. Making it raises `InputError` if it is no part of a tokenizer."""

    def __init__(self, data: bytes | str, name: str) -> None:
        data = utf8(data) if isinstance(data, str) else data
        check_type("data", data, bytes)
        cure = "Check that it is the tokenizer, not the weights."
        check_size(name, len(data), MAX_FILE_BYTES, cure)
        self.data, self.name = unpack(data, name), name
        self.json: Json = {}
        self.kind = self._kind()

    @cached_property
    def lines(self) -> list[str]:
        """Only a line feed ends a line: a token can hold the other characters that might."""
        try:
            return decode(self.data, self.name).text.rstrip("\n").split("\n")
        except InputError:
            raise InputError(f"{self.name} is neither text nor a tokenizer. {CHOOSE}") from None

    def _kind(self) -> Kind:
        # A SentencePiece model starts with field 1, its first piece, in which 0x15 marks a score.
        if self.data.startswith(b"\n") and b"\x15" in self.data[:200]:
            return Kind.SENTENCEPIECE
        try:
            value = json.loads(self.data)
        except (ValueError, RecursionError):
            return self._text_kind()
        self.json = value if isinstance(value, dict) else {}
        return self._json_kind()

    def _json_kind(self) -> Kind:
        if isinstance(self.json.get("model"), dict):
            return Kind.DOCUMENT
        if self.json.keys() == {"split", "special_tokens"}:
            return Kind.RANK_SETTINGS
        if self.json and all(type(id) is int for id in self.json.values()):
            return Kind.VOCAB
        raise InputError(f"{self.name} is JSON, but holds no tokenizer model. {CHOOSE}")

    def _text_kind(self) -> Kind:
        start = [line.strip(" \t") for line in self.lines[:50] if line.strip(" \t")]
        if not start:
            raise InputError(f"{self.name} is empty. {CHOOSE}")
        for pattern, mistake in _MISTAKES.items():
            if regex.match(pattern, start[0] + "\n"):
                raise InputError(f"{self.name} is {mistake}.")
        if regex.match(r'\{\s*"|\[\s*[\[{"]', "".join(start[:2])):
            raise InputError(
                f"{self.name} is not JSON, though it starts like it: it is cut short or damaged."
                " Download it again."
            )
        if start[0].startswith("#version"):
            return Kind.MERGES
        # Most lines are enough, so that a format's own reader can name a line that is wrong.
        if sum(bool(RANK_LINE.fullmatch(line)) for line in start) > len(start) / 2:
            return Kind.RANKS
        if any(line.rstrip(" \t") in UNKNOWN_NAMES for line in self.lines):
            return Kind.WORD_PIECES
        if regex.fullmatch(r"[^ \t][ \t]+[^ \t](</w>)?( [0-9]+)?|[^ \t][ \t]+</w>", start[0]):
            return Kind.MERGES  # the first merge can only join two single symbols
        if any(line.startswith("##") for line in self.lines) and " " not in "".join(start):
            return Kind.WORD_PIECES
        raise InputError(f"{self.name} is not a tokenizer file that BPE Lab knows. {CHOOSE}")


def _only_one(half: Source, mains: list[Source]) -> Source:
    if len(mains) > 1:
        raise InputError(
            f"{half.name} could belong to {mains[0].name} or to {mains[1].name}."
            " Open one pair of files at a time."
        )
    return mains[0]


def grouped(
    sources: Sequence[Source], pick: Callable[[Source, list[Source]], Source] = _only_one
) -> list[list[Source]]:
    """The files of each tokenizer, with the main one first. A vocab.json may be left alone.

    `pick` says which of the main files that are still free a second file belongs to.
    """
    groups = {source: [source] for source in sources if source.kind not in GOES_WITH}
    for half in (source for source in sources if source.kind in GOES_WITH):
        free = [m for m in groups if len(groups[m]) == 1 and m.kind is GOES_WITH[half.kind]]
        groups.setdefault(pick(half, free) if free else half, []).append(half)
    return list(groups.values())


def half_of_a_pair(source: Source) -> str:
    partner = GOES_WITH[source.kind].value
    return f"{source.name} is only one half of a tokenizer. Add its {partner}."
