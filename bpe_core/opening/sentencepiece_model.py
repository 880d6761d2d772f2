"""A SentencePiece .model. That library encodes and decodes; a tokenizer.json describes it."""

import base64
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.errors import InputError, utf8
from bpe_core.formats.hugging_face import added, replace, split_by
from bpe_core.formats.model_file import Json
from bpe_core.library import LibraryTokenizer
from bpe_core.library.replica import replica_of
from bpe_core.opening.documents import document, every_merge

# The numbers that the format gives to kinds of piece, and to kinds of model.
NORMAL, UNKNOWN, CONTROL, USER_DEFINED = 1, 2, 3, 4
BPE, WORD = 2, 3


class SentencePieceTokenizer(LibraryTokenizer):
    """Its control tokens, such as </s>, never match typed text, so `specials` changes nothing."""

    def __init__(self, data: bytes, name: str) -> None:
        import sentencepiece  # with protobuf, slow to import
        from sentencepiece import sentencepiece_model_pb2 as schema

        try:
            self.processor = sentencepiece.SentencePieceProcessor(model_proto=data)
            model = schema.ModelProto.FromString(data)  # type: ignore[attr-defined]
            "".join(piece.piece for piece in model.pieces)  # fails on a piece that is not UTF-8
        except Exception:  # each of the two libraries has its own kinds
            raise InputError(
                f"{name} starts like a SentencePiece model, but that library cannot load it."
                " It may be cut short: download it again."
            ) from None
        super().__init__(_document(model, name), name)
        self.preparer.added = [token for token in self.preparer.added if not token.special]
        self.notes = (
            "SentencePiece adds no tokens round a text, and reads a typed </s> as plain text.",
        )

    def encode(self, text: str, *, specials: bool = True) -> list[int]:
        """The file does not say which tokens a model puts round a text, so none are added."""
        utf8(text)
        return list(self.processor.encode(text))

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return str(self.processor.decode(self.checked(ids))).encode()

    @cached_property
    def replica(self) -> WordTokenizer | None:
        return replica_of(self.file, self.preparer, any_name_is_a_piece=False)

    def to_json(self) -> str:
        raise InputError(
            "A tokenizer.json would not always give the ids of this SentencePiece model. "
            "Keep the .model file, and load it with the sentencepiece library."
        )


def _document(model: Any, name: str) -> bytes:
    def of_kind(*kinds: int) -> dict[str, int]:
        return {piece.piece: id for id, piece in enumerate(model.pieces) if piece.type in kinds}

    # Pieces that start words show where the split is. Some models have pieces that span words.
    spans_words = any("▁" in piece.lstrip("▁") for piece in of_kind(NORMAL))
    has_runs = any(piece.startswith("▁▁") for piece in of_kind(NORMAL))
    word = "▁+[^▁]*|[^▁]+" if has_runs else "▁[^▁]*|[^▁]+"
    return document(
        _model(model, name, *of_kind(UNKNOWN).popitem()),
        added_tokens=added(of_kind(UNKNOWN, CONTROL)) + added(of_kind(USER_DEFINED), special=False),
        normalizer={"type": "Sequence", "normalizers": _normalisers(model)},
        pre_tokenizer=None if spans_words else split_by(word),
    )


def _model(model: Any, name: str, unknown: str, unknown_id: int) -> Json:
    options = model.trainer_spec
    vocab = {piece.piece: id for id, piece in enumerate(model.pieces)}
    if options.model_type == WORD:
        return {"type": "WordLevel", "vocab": vocab, "unk_token": unknown}
    fallback = {"byte_fallback": options.byte_fallback}
    if options.model_type == BPE:  # it joins the pair that makes the piece with the best score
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
