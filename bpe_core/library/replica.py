"""A file's vocabulary in our own encoders, which can show their working."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.bpe.encoder import BPETokenizer
from bpe_core.formats.model_file import ModelFile
from bpe_core.library.preparing import FilePipeline, Preparer
from bpe_core.text.alphabet import Alphabet
from bpe_core.text.token import Pair, Token
from bpe_core.unigram.encoder import UnigramTokenizer, piece_table
from bpe_core.wordpiece.encoder import WordPieceTokenizer


class FileAlphabet(Alphabet):
    """A file may lack any symbol in any form, unlike a vocabulary that was trained here."""

    def __init__(self, pipeline: FilePipeline, tokens: Sequence[Token]) -> None:
        super().__init__(pipeline, tokens)
        self.file = pipeline.preparer.file
        self.forms: dict[tuple[object, bool, bool], int] = {
            (units[0], token.continues, token.ends): id
            for id, token in enumerate(tokens)
            if token.kind == "text" and len(units := self._units(token.content)) == 1
        }

    def _units(self, content: bytes) -> bytes | str:
        return content if self.file.by_bytes else content.decode()

    def symbols(self, word: str) -> list[int]:
        return self.symbols_of(self.file.as_token(word))

    def symbols_of(self, token: Token) -> list[int]:
        file, units = self.file, self._units(token.content)
        has_prefix, last = bool(file.prefix), len(units) - 1
        ids: list[int] = []
        for place, unit in enumerate(units):
            continues, ends = has_prefix if place else token.continues, token.ends and place == last
            if (id := self.forms.get((unit, continues, ends))) is not None:
                ids.append(id)
            elif self.fallback and isinstance(unit, str):
                name = (
                    file.prefix * continues + unit + file.suffix * ends
                )  # the marks are spelled too
                name = name.replace(" ", "▁") if file.metaspace else name
                ids += [self.fallback.get(byte, self.unknown) for byte in name.encode()]
            elif self.unknown >= 0 and not (file.fuses_unknown and ids[-1:] == [self.unknown]):
                ids.append(self.unknown)
        return ids


def own_merges(listed: BPETokenizer, alphabet: FileAlphabet) -> dict[Pair, int]:
    """Of the merges that are listed for a token, keep the one that encoding it ends with.

    A file converted from tiktoken's ranks or from SentencePiece lists every way to cut each token
    in two. Wherever a token is made, its symbols are joined in the same order as when it stands
    alone. So the other merges never run, and leaving them out changes no ids.
    """
    ways: dict[int, list[Pair]] = {}
    for pair, id in zip(listed.pairs, listed.made, strict=True):
        ways.setdefault(id, []).append(pair)
    unused: set[Pair] = set()
    for id, pairs in ways.items():
        if len(pairs) > 1:
            own = listed.last_merge(alphabet.symbols_of(listed.tokens[id]))
            unused.update(pair for pair in pairs if pair != own)
    return {p: id for p, id in zip(listed.pairs, listed.made, strict=True) if p not in unused}


def _bpe(file: ModelFile, pipeline: FilePipeline) -> BPETokenizer:
    tokens, merges = file.pieces, file.merges
    replica, alphabet = BPETokenizer(pipeline, tokens, merges), FileAlphabet(pipeline, tokens)
    if len(set(merges.values())) < len(merges):
        replica = BPETokenizer(pipeline, tokens, own_merges(replica, alphabet))
        replica.listed_merges = len(merges)
    replica.alphabet, replica.takes_whole_words = alphabet, file.ignores_merges
    return replica


def _wordpiece(file: ModelFile, pipeline: FilePipeline) -> WordPieceTokenizer:
    replica = WordPieceTokenizer(pipeline, file.pieces)
    replica.longest_word = file.longest_word
    if not file.prefix:
        replica.pieces = replica.pieces[0], replica.pieces[0]  # any piece may go on a word
    return replica


def _unigram(
    file: ModelFile, pipeline: FilePipeline, any_name_is_a_piece: bool
) -> UnigramTokenizer:
    replica = UnigramTokenizer(pipeline, file.pieces, file.scores)
    if any_name_is_a_piece:
        names = file.names[: len(file.scores)]
        replica.pieces = piece_table((file.unmarked(name), id) for id, name in enumerate(names))
    return replica


def _parts_at_spaces(file: ModelFile) -> bool:
    """Would cutting before each space change no ids? That gives words to a file with no split."""
    has_whole_word_rule = file.prefix or file.suffix or file.ignores_merges
    if not file.metaspace or has_whole_word_rule or file.algorithm == "WordPiece":
        return False
    contents = [token.content for token in file.pieces if token.kind == "text"]
    return b" " in contents and not any(b" " in content.lstrip(b" ") for content in contents)


def _pipeline(file: ModelFile, preparer: Preparer) -> FilePipeline:
    pipeline = FilePipeline(
        preparer=preparer,
        parts_at_spaces=_parts_at_spaces(file),
        alphabet="bytes" if file.by_bytes else "characters",
        byte_fallback=file.byte_fallback,
        boundary="glued" if file.suffix else "metaspace" if file.metaspace else "none",
        end_marker=file.suffix if regex.fullmatch(rb"\S{1,16}", file.suffix.encode()) else "</w>",
        specials=tuple(filter(None, file.specials)),
    )
    keeps_spaces = " " in "".join(pipeline.words("a b"))
    return replace(pipeline, split="none" if keeps_spaces else "whitespace")


def replica_of(
    file: ModelFile, preparer: Preparer, *, any_name_is_a_piece: bool = True
) -> WordTokenizer | None:
    """None if none of our encoders can follow the file.

    To Unigram in `tokenizers`, even a typed <unk> or <0x41> is a piece. To SentencePiece it is not.
    """
    replica: WordTokenizer
    if file.algorithm == "BPE":
        replica = _bpe(file, _pipeline(file, preparer))
    elif file.algorithm == "WordPiece" and file.has_characters_and_unknown:
        replica = _wordpiece(file, _pipeline(file, preparer))
    elif file.algorithm == "Unigram" and file.has_characters_and_unknown:
        replica = _unigram(file, _pipeline(file, preparer), any_name_is_a_piece)
    else:
        return None
    for id, added in file.added.items():  # a typed [UNK] is matched like any other added token
        replica.ids[Token(added["content"].encode(), kind="special")] = id
    return replica
