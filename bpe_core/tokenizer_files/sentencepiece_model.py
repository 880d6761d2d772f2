"""A SentencePiece .model file.

The sentencepiece library encodes and decodes. We also convert the model to a tokenizer.json,
from which we get its list of tokens and its replay encoder.
"""

import base64
import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import regex

from bpe_core.algorithms.saved import Json
from bpe_core.errors import InputError, utf8
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Pair
from bpe_core.tokenizer_files import engine
from bpe_core.tokenizer_files.converting import document, every_merge
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.probes import Normalised, Preparer
from bpe_core.tokenizer_files.tokenizer_json import added, replace, split_by

# The numbers that the format gives to kinds of piece, and to kinds of model.
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED = 1, 2, 3, 4, 5
BPE, WORD = 2, 3


class SentencePieceTokenizer(LibraryTokenizer):
    """Its control tokens, such as </s>, never match typed text, so `specials` changes nothing."""

    any_name_is_a_piece = False

    def __init__(self, data: bytes, name: str) -> None:
        import sentencepiece  # imported here because it and protobuf are slow to import
        from sentencepiece import sentencepiece_model_pb2 as schema

        try:
            self.processor = sentencepiece.SentencePieceProcessor(model_proto=data)
            model = schema.ModelProto.FromString(data)  # type: ignore[attr-defined]
            "".join(piece.piece for piece in model.pieces)  # fails on a piece that is not UTF-8
        except Exception:  # each of the two libraries raises its own kinds of error
            raise InputError(
                f"{name} starts like a SentencePiece model, but that library cannot load it."
                " It may be cut short: download it again."
            ) from None
        super().__init__(_document(model, name), name)
        self.data = data
        self.preparer = _SymbolPreparer(self.preparer, model.normalizer_spec)
        self.notes = (
            "SentencePiece adds no tokens round a text, and reads a typed </s> as plain text.",
        )

    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        """The file does not say which tokens a model puts round a text, so none are added."""
        utf8(text)
        return list(self.processor.encode(text))

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return str(self.processor.decode(self.checked(ids))).encode()

    def with_merges(self, merges: Mapping[Pair, int]) -> "SentencePieceTokenizer":
        names = list(self.file.names)
        for (left, right), id in merges.items():
            if id == len(names):
                names.append(names[left] + names[right])
        return self._with_pieces(names[self.vocab_size :], NORMAL)

    def with_characters(self, characters: Sequence[str]) -> "SentencePieceTokenizer":
        return self._with_pieces(characters, NORMAL)

    def with_reserved(self, names: Sequence[str]) -> "SentencePieceTokenizer":
        """Pieces that hold the ids of tokens which only a model's settings name."""
        known = set(self.file.names)
        missing = [name for name in names if name not in known]
        return self._with_pieces(missing, UNUSED) if missing else copy.copy(self)

    def _with_pieces(self, names: Sequence[str], kind: int) -> "SentencePieceTokenizer":
        """The format lists no merges: a piece with a lower score is made later."""
        from sentencepiece import sentencepiece_model_pb2 as schema

        model = schema.ModelProto.FromString(self.data)  # type: ignore[attr-defined]
        lowest = min(piece.score for piece in model.pieces)
        gap = max(1, -lowest / 2**20)  # a score has only 24 bits
        for rank, name in enumerate(names, 1):
            model.pieces.add(piece=name, score=lowest - rank * gap, type=kind)
        return SentencePieceTokenizer(model.SerializeToString(), "The extended model")

    def with_superwords(self) -> NoReturn:
        raise InputError(
            "A SentencePiece .model cannot hold SuperBPE's split. Extend the same model's"
            " tokenizer.json, or keep its own split."
        )

    def to_json(self) -> str:
        raise InputError(
            "A tokenizer.json would not always give the ids of this SentencePiece model. "
            "Keep the .model file, and load it with the sentencepiece library."
        )


class _SymbolPreparer(Preparer):
    """SentencePiece marks the spaces of the whole text, and only then cuts out the user's symbols.

    `tokenizers` cuts first, and so it would put a ▁ after each symbol.
    """

    marks_text_once = True

    def __init__(self, usual: Preparer, rules: Any) -> None:
        # The probe only replaces characters, and leaves the symbols as they are.
        steps = [step for step in usual.file.normalisers if step["type"] == "Precompiled"]
        model = {"type": "BPE", "vocab": {"a": 0}, "merges": []}
        file = document(model, normalizer=steps[0] if steps else None)
        symbols = [token for token in usual.added if not token.special]
        super().__init__(engine.parse(file.decode()), symbols, usual.file)
        self.split = usual.split
        self.symbols = Pipeline(specials=tuple(token.content for token in symbols))
        self.trims, self.adds_prefix = rules.remove_extra_whitespaces, rules.add_dummy_prefix

    def segments(self, text: str, *, specials: bool) -> Iterator[tuple[str, bool]]:
        text = "".join(part for part, _ in super().segments(text, specials=specials))
        if self.trims:
            text = regex.sub(" +", " ", text).lstrip(" ").rstrip(" ▁")
        if text and self.adds_prefix:
            text = " " + text
        for part, is_symbol in self.symbols.segments(text.replace(" ", "▁")):
            yield Normalised(part), is_symbol


def _document(model: Any, name: str) -> bytes:
    def of_kind(*kinds: int) -> dict[str, int]:
        return {piece.piece: id for id, piece in enumerate(model.pieces) if piece.type in kinds}

    # A ▁ starts a word, so split before it, unless some piece has a ▁ in its middle.
    spans_words = any("▁" in piece.lstrip("▁") for piece in of_kind(NORMAL))
    has_space_runs = any(piece.startswith("▁▁") for piece in of_kind(NORMAL))
    word = "▁+[^▁]*|[^▁]+" if has_space_runs else "▁[^▁]*|[^▁]+"
    return document(
        _model(model, name, *of_kind(UNKNOWN).popitem()),
        added_tokens=added(of_kind(UNKNOWN, CONTROL, UNUSED))
        + added(of_kind(USER_DEFINED), special=False),
        normalizer={"type": "Sequence", "normalizers": _normalisers(model)},
        pre_tokenizer=None if spans_words else split_by(word),
    )


def _model(model: Any, name: str, unknown: str, unknown_id: int) -> Json:
    options = model.trainer_spec
    vocab = {piece.piece: id for id, piece in enumerate(model.pieces)}
    if options.model_type == WORD:
        return {"type": "WordLevel", "vocab": vocab, "unk_token": unknown}
    fallback = {"byte_fallback": options.byte_fallback}
    if options.model_type == BPE:  # it merges the pair whose result has the best score
        ranked = sorted(model.pieces, key=lambda piece: -piece.score)
        merges = every_merge([piece.piece for piece in ranked if piece.type == NORMAL], name)
        unknowns = {"unk_token": unknown, "fuse_unk": True}
        return {"type": "BPE", "vocab": vocab, "merges": merges, **unknowns, **fallback}
    scored = [[piece.piece, piece.score] for piece in model.pieces]
    return {"type": "Unigram", "vocab": scored, "unk_id": unknown_id, **fallback}


def _normalisers(model: Any) -> list[Json]:
    rules = model.normalizer_spec
    steps: list[Json] = []
    if rules.precompiled_charsmap:
        table = base64.b64encode(rules.precompiled_charsmap).decode()
        steps.append({"type": "Precompiled", "precompiled_charsmap": table})
    if rules.remove_extra_whitespaces:
        steps.append(replace(r"\A +| +\z| +(?= )", ""))
    if rules.add_dummy_prefix:
        steps.append({"type": "Prepend", "prepend": "▁"})
    return [*steps, replace(" ", "▁", "String")]
