"""What kind of tokenizer file something is, judged by its content, and which files go together."""

import json
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property
from pathlib import PurePath

import regex

from bpe_core.algorithms.saved import Json
from bpe_core.corpus_files.decoding import decode
from bpe_core.corpus_files.sources import unpack
from bpe_core.errors import InputError, check_size, check_type, utf8
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.student_lists.merges import Numbering, as_merges_txt

CHOOSE = (
    "Choose a tokenizer.json, a merges.txt with or without its vocab.json, subword-nmt codes,"
    " tiktoken ranks, tekken JSON, BERT's vocab.txt or a SentencePiece .model."
)
RANK_LINE = regex.compile(r"([A-Za-z0-9+/=]{4})+[ \t]+[0-9]{1,9}")
# The files that go with a model's tokenizer, by the names under which transformers finds them.
SETTINGS, ROLE_MAP, ADDED = "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"
MODEL_SETTINGS, TEMPLATE = "config.json", "chat_template.jinja"
NAMED_TEMPLATES = "additional_chat_templates"  # a folder
UNKNOWN_NAMES = ("[UNK]", "<unk>")
_SETTING = regex.compile(r"chat_template|tokenizer_class|added_tokens_decoder|[a-z]{3}_token")
_JINJA = regex.compile(r"\{%[-+]?\s*(for|if|set|macro)\s|\{\{[^{}]*\bmessages\b")

# Files that people mistake for a tokenizer: how each starts, and what to tell the user.
_MISTAKES = {
    r"version https://git-lfs": "only a Git LFS pointer to the real file. Download the file itself",
    r"(?i)<!doctype html|<html": "a web page. On that page, use the button that downloads the file",
    r"<\w+>\t0\n": "SentencePiece's list of pieces. Choose the .model file that was saved with it",
    r"minbpe v1": "minbpe's own format. Save its merges as merges.txt or as tiktoken ranks",
}


class FileKind(Enum):
    DOCUMENT = "tokenizer.json"
    MERGES = "merges.txt"
    VOCAB = "vocab.json"
    RANKS = "tiktoken ranks"
    RANK_SETTINGS = "ranks.json"
    TEKKEN = "tekken JSON"
    WORD_PIECES = "vocab.txt"
    SENTENCEPIECE = "SentencePiece model"
    SETTINGS = "tokenizer_config.json"
    TEMPLATE = "chat_template.jinja"


CHAT_KINDS = FileKind.SETTINGS, FileKind.TEMPLATE
# The kinds of file that cannot be opened alone, each with the kind of main file that it needs.
GOES_WITH = {
    FileKind.VOCAB: FileKind.MERGES,
    FileKind.RANK_SETTINGS: FileKind.RANKS,
} | dict.fromkeys(CHAT_KINDS, FileKind.DOCUMENT)


def refuse_gguf(start: bytes, name: str) -> None:
    """Such a file is usually too large as well, so look at its start before its size."""
    if regex.match(rb"(?s)GGUF.?\0\0", start):  # the letters, then a version in four bytes
        raise InputError(
            f"{name} is a GGUF file, which holds a model's weights for llama.cpp. Open the"
            " tokenizer.json of the model that it was made from. On the Hugging Face hub, the GGUF"
            " file's page names that base model, and tokenizer.json is among its files."
        )


class TokenizerFile:
    """One file and its kind. Raises `InputError` if the file is not part of a tokenizer."""

    def __init__(self, data: bytes | str, name: str) -> None:
        data = utf8(data) if isinstance(data, str) else data
        check_type("data", data, bytes)
        refuse_gguf(data, name)
        cure = "Check that it is the tokenizer, not the weights."
        check_size(name, len(data), MAX_FILE_BYTES, cure)
        self.data, self.name = unpack(data, name), name
        self.json: Json = {}
        self.numbering: Numbering | None = None  # of a list of merges in a student's own form
        try:
            self.kind = self._kind()
        except InputError:
            if not (converted := as_merges_txt(self.data)):
                raise
            self.kind, (self.lines, self.numbering) = FileKind.MERGES, converted

    @cached_property
    def lines(self) -> list[str]:
        """Split only at line feeds: `splitlines` also splits at characters that tokens hold."""
        return self.text().rstrip("\n").split("\n")

    def text(self) -> str:
        try:
            return decode(self.data, self.name)
        except InputError:
            raise InputError(f"{self.name} is neither text nor a tokenizer. {CHOOSE}") from None

    def _named_setting(self) -> str:
        """A browser saves a second copy as `added_tokens (1).json`."""
        names = [SETTINGS, ROLE_MAP, ADDED]
        if "model_type" in self.json:
            names.append(MODEL_SETTINGS)
        stem = PurePath(self.name).stem
        return next((name for name in names if name.removesuffix(".json") in stem), "")

    @property
    def usual_name(self) -> str:
        """Of settings or a template."""
        if self.kind is FileKind.SETTINGS:
            return self._named_setting() or SETTINGS
        path = PurePath(self.name)
        is_named = path.parent.name == NAMED_TEMPLATES or path.name == "tool_use.jinja"
        return f"{NAMED_TEMPLATES}/{path.name}" if is_named else TEMPLATE

    def _kind(self) -> FileKind:
        # A SentencePiece model is a protobuf: 0x0A starts its first piece, and 0x15 its score.
        if self.data.startswith(b"\n") and b"\x15" in self.data[:200]:
            return FileKind.SENTENCEPIECE
        try:
            value = json.loads(self.data)
        except (ValueError, RecursionError):
            return self._text_kind()
        self.json = value if isinstance(value, dict) else {}
        return self._json_kind()

    def _json_kind(self) -> FileKind:
        if isinstance(self.json.get("model"), dict):
            return FileKind.DOCUMENT
        if isinstance(self.json.get("config"), dict) and "vocab" in self.json:
            return FileKind.TEKKEN
        if self.json.keys() == {"split", "special_tokens"}:
            return FileKind.RANK_SETTINGS
        # Some models' settings are a number or two, and so look like a vocab.json.
        if self._named_setting() or self.json.keys() == {"model_max_length"}:
            return FileKind.SETTINGS
        if self.json and all(type(id) is int for id in self.json.values()):
            return FileKind.VOCAB
        if any(map(_SETTING.fullmatch, self.json)):
            return FileKind.SETTINGS
        raise InputError(f"{self.name} is JSON, but holds no tokenizer model. {CHOOSE}")

    def _text_kind(self) -> FileKind:
        start = [line.strip(" \t") for line in self.lines[:50] if line.strip(" \t")]
        if not start:
            raise InputError(f"{self.name} is empty. {CHOOSE}")
        for pattern, mistake in _MISTAKES.items():
            if regex.match(pattern, start[0] + "\n"):
                raise InputError(f"{self.name} is {mistake}.")
        if self.name.lower().endswith(".jinja"):
            return FileKind.TEMPLATE
        if regex.match(r'\{\s*"|\[\s*[\[{"]', "".join(start[:2])) or any(
            line.startswith('"chat_template"') for line in map(str.strip, self.lines)
        ):
            raise InputError(
                f"{self.name} is not JSON, though it starts like it: it is cut short or damaged."
                " Download it again."
            )
        if start[0].startswith("#version"):
            return FileKind.MERGES
        # Only most lines must match, so that the reader of ranks can report a damaged line.
        if sum(bool(RANK_LINE.fullmatch(line)) for line in start) > len(start) / 2:
            return FileKind.RANKS
        if any(line.rstrip(" \t") in UNKNOWN_NAMES for line in self.lines):
            return FileKind.WORD_PIECES
        if regex.fullmatch(r"[^ \t][ \t]+[^ \t](</w>)?( [0-9]+)?|[^ \t][ \t]+</w>", start[0]):
            return FileKind.MERGES  # the first merge can only join two single symbols
        if any(line.startswith("##") for line in self.lines) and " " not in "".join(start):
            return FileKind.WORD_PIECES
        if _JINJA.search("\n".join(start)):
            return FileKind.TEMPLATE
        raise InputError(f"{self.name} is not a tokenizer file that BPE Lab knows. {CHOOSE}")


def settings_among(files: Iterable[TokenizerFile]) -> dict[str, bytes]:
    return {file.usual_name: file.text().encode() for file in files if file.kind in CHAT_KINDS}


def _only_one(half: TokenizerFile, mains: list[TokenizerFile]) -> TokenizerFile:
    if len(mains) > 1:
        raise InputError(
            f"{half.name} could belong to {mains[0].name} or to {mains[1].name}."
            " Open the files of one tokenizer at a time."
        )
    return mains[0]


def grouped(
    sources: Sequence[TokenizerFile],
    pick: Callable[[TokenizerFile, list[TokenizerFile]], TokenizerFile] = _only_one,
) -> list[list[TokenizerFile]]:
    """The files of each tokenizer, with the main one first. A vocab.json may be left alone.

    `pick` chooses the main file for another file. Only a tokenizer.json takes more than one.
    """
    groups = {source: [source] for source in sources if source.kind not in GOES_WITH}
    for half in (source for source in sources if source.kind in GOES_WITH):
        mains = [main for main in groups if main.kind is GOES_WITH[half.kind]]
        free = [main for main in mains if len(groups[main]) == 1 or main.kind is FileKind.DOCUMENT]
        groups.setdefault(pick(half, free) if free else half, []).append(half)
    return list(groups.values())


def half_of_a_pair(source: TokenizerFile) -> str:
    partner = GOES_WITH[source.kind].value
    return f"{source.name} is only one half of a tokenizer. Add its {partner}."
