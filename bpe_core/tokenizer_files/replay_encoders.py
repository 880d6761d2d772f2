"""A replay encoder is one of our own encoders, filled with a file's vocabulary.

It gives the same ids as the `tokenizers` library, and can explain how it found them.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

import regex
import tokenizers

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import Alphabet, WordTokenizer
from bpe_core.algorithms.unigram_encoding import UnigramTokenizer, piece_table
from bpe_core.algorithms.wordpiece_encoding import WordPieceTokenizer
from bpe_core.text.pipeline import SUPERWORDS, Pipeline
from bpe_core.text.token import Pair, Token
from bpe_core.tokenizer_files.model_file import ModelFile
from bpe_core.tokenizer_files.probes import FilePipeline, Preparer
from bpe_core.tokenizer_files.tokenizer_json import split_by


class FileAlphabet(Alphabet):
    """A file's single symbols. Unlike ours, it may have `a` but lack `##a` or `a</w>`."""

    def __init__(self, pipeline: FilePipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.file = pipeline.preparer.file
        # Each symbol's id, by (byte or character, continues a word, ends a word).
        self.forms: dict[tuple[object, bool, bool], int] = {
            (units[0], token.continues, token.ends): id
            for id, token in enumerate(tokens)
            if len(token.content) <= 4  # no character has more bytes
            and token.kind == "text"
            and len(units := self._units(token.content)) == 1
        }

    def _units(self, content: bytes) -> bytes | str:
        return content if self.file.by_bytes else content.decode()

    def symbols(self, word: str) -> list[int]:
        file = self.file
        if file.by_bytes and len(self.plain) == 256 and not (file.prefix or file.suffix):
            return [self.plain[byte] for byte in word.encode()]
        return self.symbols_of(Token(word.encode(), ends=bool(file.suffix)))

    def symbols_of(self, token: Token) -> list[int]:
        file, units = self.file, self._units(token.content)
        has_prefix, last = bool(file.prefix), len(units) - 1
        ids: list[int] = []
        for place, unit in enumerate(units):
            continues, ends = has_prefix if place else token.continues, token.ends and place == last
            if (id := self.forms.get((unit, continues, ends))) is not None:
                ids.append(id)
            elif self.fallback and isinstance(unit, str):
                # The library writes the prefix and the suffix as fallback bytes too.
                name = file.prefix * continues + unit + file.suffix * ends
                name = name.replace(" ", "▁") if file.metaspace else name
                ids += [self.fallback.get(byte, self.unknown) for byte in name.encode()]
            elif self.unknown >= 0 and not (file.fuses_unknown and ids[-1:] == [self.unknown]):
                ids.append(self.unknown)
        return ids


def _used_merges(listed: BPETokenizer, alphabet: FileAlphabet) -> dict[Pair, int]:
    """For each token, keep only the last merge that is applied when that token is encoded.

    A file converted from tiktoken's ranks or from SentencePiece lists every way to make each token
    from two. Wherever a token is made, its symbols are joined in the same order as when it
    stands alone. So the other merges never run, and leaving them out changes no ids.
    """
    ways: dict[int, list[Pair]] = {}
    for pair, id in zip(listed.pairs, listed.made, strict=True):
        ways.setdefault(id, []).append(pair)
    unused: set[Pair] = set()
    for id, pairs in ways.items():
        if len(pairs) > 1:
            used = listed.last_merge(alphabet.symbols_of(listed.tokens[id]))
            unused.update(pair for pair in pairs if pair != used)
    return {p: id for p, id in zip(listed.pairs, listed.made, strict=True) if p not in unused}


def _bpe(file: ModelFile, pipeline: FilePipeline) -> BPETokenizer:
    tokens, merges = file.pieces, file.merges
    replay_encoder = BPETokenizer(pipeline, tokens, merges)
    alphabet = FileAlphabet(pipeline, tokens)
    if len(set(merges.values())) < len(merges):  # some token has more than one merge
        replay_encoder = BPETokenizer(pipeline, tokens, _used_merges(replay_encoder, alphabet))
        replay_encoder.listed_merges = len(merges)
    replay_encoder.alphabet, replay_encoder.takes_whole_words = alphabet, file.ignores_merges
    return replay_encoder


def _parts_at_spaces(file: ModelFile) -> bool:
    """Can we split before spaces and get the same ids? Then a file with no split has words."""
    has_whole_word_rule = file.prefix or file.suffix or file.ignores_merges
    if not file.metaspace or has_whole_word_rule or file.algorithm == "WordPiece":
        return False
    contents = [token.content for token in file.pieces if token.kind == "text"]
    return b" " in contents and not any(b" " in content.lstrip(b" ") for content in contents)


def _plain_pipeline(file: ModelFile, added: Sequence[tokenizers.AddedToken]) -> Pipeline | None:
    """Our own form of the file's steps, if they are GPT-2's, SmolLM2's or SuperBPE's."""
    *before, last = file.splits or [{}]
    is_simple = not any(token.lstrip or token.rstrip or token.single_word for token in added)
    is_one_pass = len({token.normalized for token in added}) < 2
    if file.normalisers or not (is_simple and is_one_pass) or last.get("type") != "ByteLevel":
        return None
    if last.get("add_prefix_space", True):
        return None
    specials = tuple(token.content for token in added)
    digits = [{"type": "Digits", "individual_digits": True}]
    if last.get("use_regex", True) and before in ([], digits):
        return Pipeline(split="gpt2", digits=bool(before), specials=specials).splitting
    if not last.get("use_regex", True) and before == [split_by(SUPERWORDS)]:
        return Pipeline(split="custom", pattern=SUPERWORDS, specials=specials).splitting
    return None


def _pipeline(file: ModelFile, preparer: Preparer) -> FilePipeline:
    pipeline = FilePipeline(
        preparer=preparer,
        steps=json.dumps([file.normalisers, file.splits, [t.content for t in preparer.added]]),
        plain=_plain_pipeline(file, preparer.added),
        parts_at_spaces=_parts_at_spaces(file),
        alphabet="bytes" if file.by_bytes else "characters",
        byte_fallback=file.byte_fallback,
        boundary="glued" if file.suffix else "metaspace" if file.metaspace else "none",
        end_marker=file.suffix if regex.fullmatch(rb"\S{1,16}", file.suffix.encode()) else "</w>",
        specials=tuple(filter(None, file.specials)),
    )
    keeps_spaces = " " in "".join(pipeline.words("a b"))
    return replace(pipeline, split="none" if keeps_spaces else "whitespace")


def replay_encoder_of(
    file: ModelFile, preparer: Preparer, any_name_is_a_piece: bool
) -> WordTokenizer | None:
    """The replay encoder for this file, or None if none of our encoders works as the file does."""
    replay_encoder: WordTokenizer
    if file.algorithm == "BPE":
        replay_encoder = _bpe(file, _pipeline(file, preparer))
    elif file.algorithm == "WordPiece" and file.has_characters_and_unknown:
        replay_encoder = WordPieceTokenizer(_pipeline(file, preparer), file.pieces)
        replay_encoder.longest_word = file.longest_word
        if not file.prefix:  # then the pieces that start a word can also continue one
            replay_encoder.pieces = replay_encoder.pieces[0], replay_encoder.pieces[0]
    elif file.algorithm == "Unigram" and file.has_characters_and_unknown:
        replay_encoder = UnigramTokenizer(_pipeline(file, preparer), file.pieces, file.scores)
        if any_name_is_a_piece:
            names = map(file.unmarked, file.names[: len(file.scores)])
            replay_encoder.pieces = piece_table((name, id) for id, name in enumerate(names))
    else:
        return None
    for id, added in file.added.items():  # a typed [UNK] is matched like any other added token
        replay_encoder.ids[Token(added["content"].encode(), kind="special")] = id
    return replay_encoder
