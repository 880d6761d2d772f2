"""Reading any model's tokenizer.json: what the file says, with no encoding done."""

import json
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import regex

from bpe_core.algorithms.saved import Json
from bpe_core.errors import InputError, check_size
from bpe_core.limits import MAX_FILE_BYTES, MAX_MODEL_IDS, MAX_WORDPIECE_WORD
from bpe_core.text.token import BYTE_OF, Pair, Token

_PRINTABLE = frozenset(BYTE_OF)
TO_BYTES = {ord(character): byte for character, byte in BYTE_OF.items()}  # Ġ to a space, etc.


def parse_json(data: bytes, name: str) -> Json:
    """Parse a tokenizer.json or a BPE Lab file, and check that it has a model."""
    check_size(name, len(data), MAX_FILE_BYTES, "Check that it is the tokenizer, not the weights.")
    try:
        file = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(
            f"{name} is not JSON: it is empty, cut short or another kind of file. "
            "Choose a whole tokenizer.json."
        ) from None
    if not isinstance(file, dict) or not isinstance(file.get("model"), dict):
        raise InputError(f"{name} is JSON, but holds no tokenizer model. Choose a tokenizer.json.")
    return file


def _steps(stage: Any) -> Iterator[Json]:
    """The steps of a normaliser or a split, with sequences flattened."""
    if stage and stage.get("type") == "Sequence":
        for step in stage.get("normalizers") or stage.get("pretokenizers") or []:
            yield from _steps(step)
    elif stage:
        yield stage


def _model_type(model: Json) -> str:
    """Older files name no type, so it is guessed from their keys."""
    guess = "BPE" if "merges" in model else "Unigram" if "unk_id" in model else "WordPiece"
    return model.get("type") or guess


class ModelFile:
    """The vocabulary, merges and settings of a tokenizer.json, in our own types."""

    tokens: list[Token]
    listed_merges: int

    def __init__(self, file: Json, base: "ModelFile | None" = None) -> None:
        """`base` is the file that this one only adds to."""
        model = file["model"]
        self.algorithm = _model_type(model)
        self.normalisers = list(_steps(file.get("normalizer")))
        self.splits = list(_steps(file.get("pre_tokenizer")))
        self.added = {token["id"]: token for token in file.get("added_tokens") or []}

        # How the file spells its tokens.
        kinds = [step["type"] for step in self.splits + self.normalisers]
        stages = [self.normalisers, self.splits, file.get("piece_normalizer")]
        self.by_bytes = "ByteLevel" in kinds or bool(model.get("byte_level"))
        self.decodes_bytes = (file.get("decoder") or {}).get("type") == "ByteLevel"
        self.metaspace = not self.by_bytes and "▁" in json.dumps(stages, ensure_ascii=False)
        self.byte_fallback = bool(model.get("byte_fallback"))
        self.prefix = model.get("continuing_subword_prefix") or ""
        self.suffix = model.get("end_of_word_suffix") or ""

        # The model's own rules.
        self.ignores_merges = bool(model.get("ignore_merges"))  # if a whole word is a token
        self.fuses_unknown = bool(model.get("fuse_unk"))
        self.longest_word = model.get("max_input_chars_per_word", MAX_WORDPIECE_WORD)

        # A vocabulary is a list of [piece, score], or a dictionary of ids.
        vocab, self.scores, self.unknown = model["vocab"], [], model.get("unk_token")
        if isinstance(vocab, list):
            self.scores = [score for _, score in vocab]
            self.unknown = None if model.get("unk_id") is None else vocab[model["unk_id"]][0]
            vocab = {piece: id for id, (piece, _) in enumerate(vocab)}
        self.names = self._names(vocab)
        old = base.tokens if base else []  # reading them again would take longer than extending
        self.tokens = old + self._tokens(len(old))

        self.merges: dict[Pair, int] = dict(base.merges) if base else {}
        listed = model.get("merges", [])
        self.listed_merges = len(listed)
        for merge in listed[base.listed_merges if base else 0 :]:
            a, b = merge.split(" ") if isinstance(merge, str) else merge
            if (made := a + b.removeprefix(self.prefix)) in vocab:
                pair = vocab[a], vocab[b]
                self.merges.pop(pair, None)  # the library uses the last place of a repeated pair
                self.merges[pair] = vocab[made]

    def _names(self, vocab: dict[str, int]) -> list[str]:
        """Each id's name. We cannot use get_vocab_size(): it counts some added tokens twice."""
        names = {id: name for name, id in vocab.items()}
        names |= {id: token["content"] for id, token in self.added.items()}
        if max(names) >= MAX_MODEL_IDS:
            raise ValueError(f"it has ids above {MAX_MODEL_IDS:,}")
        return [names.get(id, "") for id in range(max(names) + 1)]

    def _tokens(self, first: int) -> list[Token]:
        """From that id on. Most large vocabularies are plain bytes, and are read in one go."""
        names = self.names[first:]
        is_plain = self.by_bytes and not (self.prefix or self.suffix or self.byte_fallback)
        # An added token is plain text, and may hold any character.
        ordinary = ["" if id in self.added else name for id, name in enumerate(names, first)]
        if not (is_plain and _PRINTABLE.issuperset(spelled := "".join(ordinary))):
            return [self._token(id, name) for id, name in enumerate(names, first)]
        data = spelled.translate(TO_BYTES).encode("latin-1")
        edges = pairwise(accumulate(map(len, ordinary), initial=0))
        tokens = [Token(data[start:stop]) for start, stop in edges]
        for id, name in enumerate(names, first):
            if id in self.added or name == self.unknown:
                tokens[id - first] = self._token(id, name)
        return tokens

    def _token(self, id: int, name: str) -> Token:
        """The token that a name in the file stands for, such as `##ing` or `Ġthe`."""
        if name == self.unknown:
            return Token(name.encode(), kind="unknown")
        if self.byte_fallback and regex.fullmatch("<0x[0-9A-F]{2}>", name):
            return Token(bytes.fromhex(name[3:5]), kind="fallback")
        if id in self.added:
            return Token(name.encode(), kind="special" if self.added[id]["special"] else "text")
        continues = bool(self.prefix) and name.startswith(self.prefix) and name != self.prefix
        ends = bool(self.suffix) and name.endswith(self.suffix)
        bare = name.removeprefix(self.prefix) if continues else name
        bare = bare.removesuffix(self.suffix)
        if self.by_bytes and _PRINTABLE.issuperset(bare):
            return Token(bare.translate(TO_BYTES).encode("latin-1"), continues, ends)
        return Token(self.unmarked(bare).encode(), continues, ends)

    def unmarked(self, text: str) -> str:
        """Turn each ▁ back into a space, if this file writes spaces that way."""
        return text.replace("▁", " ") if self.metaspace else text

    @property
    def specials(self) -> tuple[str, ...]:
        return tuple(token.content.decode() for token in self.tokens if token.kind == "special")

    @property
    def pieces(self) -> list[Token]:
        """The tokens as the algorithm sees them: it never uses an added token as a piece."""
        return [
            token._replace(kind="special") if id in self.added and token.kind == "text" else token
            for id, token in enumerate(self.tokens)
        ]

    @property
    def has_characters_and_unknown(self) -> bool:
        return not self.by_bytes and any(token.kind == "unknown" for token in self.tokens)

    @property
    def sets_han_apart(self) -> bool:
        return any(step.get("handle_chinese_chars") for step in self.normalisers)

    @property
    def maps_bytes_first(self) -> bool:
        """Does the normaliser already write bytes as Ġ and the like?"""
        return any(step["type"] == "ByteLevel" for step in self.normalisers)

    @property
    def has_split(self) -> bool:
        """Is text split into words? A Metaspace or ByteLevel step may only replace characters."""
        return any(step.get("split", True) and step.get("use_regex", True) for step in self.splits)
