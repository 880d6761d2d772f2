"""A real model's tokenizer.json behind our interface. The `tokenizers` library does the work."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import regex
import tokenizers

from bpe_core.base.tokenizer import Tokenizer, WordTokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.formats.saved import parse_json
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.splitting import SPLITS
from bpe_core.text.token import BYTE_OF, Token
from bpe_core.unigram.encoder import UnigramTokenizer
from bpe_core.wordpiece.encoder import WordPieceTokenizer

MAX_IDS = 1_000_000


def _steps(stage: Any) -> Iterator[dict[str, Any]]:
    """The steps of a normaliser or a split, with sequences flattened."""
    if stage and stage.get("type") == "Sequence":
        for step in stage.get("normalizers") or stage.get("pretokenizers") or []:
            yield from _steps(step)
    elif stage:
        yield stage


class LibraryTokenizer(Tokenizer):
    def __init__(self, data: bytes, name: str) -> None:
        file, self.file_size = parse_json(data, name), len(data)
        try:
            self.text = json.dumps(file, ensure_ascii=False)
            self.library = tokenizers.Tokenizer.from_str(self.text).compile()
            self.read(file)
        except Exception as error:  # the library raises several kinds, and a file can hold anything
            raise InputError(
                f"{name} is broken: the tokenizers library cannot load it ({str(error)[:120]}). "
                "Download it again, or choose another."
            ) from None

    def read(self, file: dict[str, Any]) -> None:
        model = file["model"]
        guess = "BPE" if "merges" in model else "Unigram" if "unk_id" in model else "WordPiece"
        self.algorithm = model.get("type") or guess
        self.normalisers = list(_steps(file.get("normalizer")))
        self.splits = list(_steps(file.get("pre_tokenizer")))
        kinds = [step["type"] for step in self.splits + self.normalisers]
        self.by_bytes = "ByteLevel" in kinds or bool(model.get("byte_level"))
        self.added = {token["id"]: token for token in file.get("added_tokens") or []}
        self.unknown = model.get("unk_token")
        self.scores = []
        if self.algorithm == "Unigram":
            vocab = {piece: id for id, (piece, _) in enumerate(model["vocab"])}
            self.scores = [score for _, score in model["vocab"]]
            self.unknown = None if model["unk_id"] is None else model["vocab"][model["unk_id"]][0]
        else:
            vocab = model["vocab"]
        # get_vocab_size() counts some added tokens twice, so the size comes from the ids.
        names = {id: name for name, id in vocab.items()}
        names |= {id: token["content"] for id, token in self.added.items()}
        if max(names) >= MAX_IDS:
            raise ValueError(f"it has ids above {MAX_IDS:,}")
        self.names: list[str] = [names.get(id, "") for id in range(max(names) + 1)]
        self.prefix = model.get("continuing_subword_prefix") or ""
        self.suffix = model.get("end_of_word_suffix") or ""
        self.metaspace = not self.by_bytes and "▁" in json.dumps(
            [self.normalisers, self.splits, file.get("piece_normalizer")], ensure_ascii=False
        )
        self.byte_fallback = bool(model.get("byte_fallback"))
        self.tokens = [self.parse(id, name) for id, name in enumerate(self.names)]
        pairs = (m.split(" ") if isinstance(m, str) else m for m in model.get("merges", []))
        self.merges = {(vocab[a], vocab[b]): vocab[a + b] for a, b in pairs if a + b in vocab}

    def parse(self, id: int, name: str) -> Token:
        """From a file's spelling back to content and flags."""
        if name == self.unknown:
            return Token(name.encode(), kind="unknown")
        if id in self.added:
            return Token(name.encode(), kind="special" if self.added[id]["special"] else "text")
        if self.byte_fallback and regex.fullmatch("<0x[0-9A-F]{2}>", name):
            return Token(bytes.fromhex(name[3:5]), kind="fallback")
        continues = bool(self.prefix) and name.startswith(self.prefix) and name != self.prefix
        ends = bool(self.suffix) and name.endswith(self.suffix)
        name = name[len(self.prefix) * continues : len(name) - len(self.suffix) * ends]
        if self.by_bytes and all(character in BYTE_OF for character in name):
            return Token(bytes(map(BYTE_OF.__getitem__, name)), continues, ends)
        return Token((name.replace("▁", " ") if self.metaspace else name).encode(), continues, ends)

    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        utf8(text)
        options = {"add_special_tokens": False, "encode_special_tokens": not specials}
        try:
            return self.library.encode(text, padding=None, truncation=None, **options).ids
        except Exception as error:  # as when the file names an [UNK] that it lacks
            raise InputError(
                f"This tokenizer cannot encode the text ({str(error)[:120]}). Choose another."
            ) from None

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return self.library.decode(self.checked(ids), skip_special_tokens=False).encode()

    def normalised(self, text: str) -> str:
        """The text as this model reads it: the library's own tokens, put together again."""
        if self.replica is None or not self.normalisers:
            return text
        replica = self.replica

        def read(word: str) -> str:
            tokens = [self.tokens[id] for id in self.encode(word)]
            is_known = all(token.kind != "unknown" for token in tokens)
            return replica.rejoin(tokens).decode(errors="replace") if is_known else word

        return regex.sub(r"[\w\pM]+|\S", lambda match: read(match[0]), text[:2000])

    def spell(self, id: int) -> str:
        return self.names[id]

    def to_json(self) -> str:
        return self.text

    @cached_property
    def replica(self) -> WordTokenizer | None:
        """The same vocabulary in our own encoder, which can show its working.

        It has none of the model's normalisers, so check its answer against `encode`.
        """
        kinds = [step["type"] for step in self.splits]
        specials = tuple(t.content.decode() for t in self.tokens if t.kind == "special")
        # An added token is found before the algorithm starts, which never uses it as a piece.
        tokens = [
            t._replace(kind="special") if id in self.added and t.kind == "text" else t
            for id, t in enumerate(self.tokens)
        ]
        if self.algorithm == "BPE" and self.by_bytes:
            patterns = [step["pattern"].get("Regex") for step in self.splits if "pattern" in step]
            is_gpt2 = patterns in ([], [SPLITS["gpt2"].word])
            pipeline = Pipeline(
                split="gpt2" if is_gpt2 else "gpt4",
                digits=any(step.get("individual_digits") for step in self.splits),
                alphabet="bytes",
                specials=specials,
            )
            return BPETokenizer(pipeline, tokens, self.merges)
        if self.by_bytes or not any(token.kind == "unknown" for token in self.tokens):
            return None
        if self.algorithm == "WordPiece":
            split = "bert" if "BertPreTokenizer" in kinds else "whitespace"
            return WordPieceTokenizer(Pipeline(split=split, specials=specials), tokens)
        if self.algorithm == "Unigram":
            pipeline = Pipeline(boundary="metaspace", specials=specials)
            return UnigramTokenizer(pipeline, tokens, self.scores)
        return None
