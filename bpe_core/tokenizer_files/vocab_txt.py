"""BERT's vocab.txt: a token on each line, whose id is the line's number, from 0."""

import regex

from bpe_core.algorithms.saved import Json
from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.errors import InputError
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.tokenizer_files.converting import choose_split, document, with_notes
from bpe_core.tokenizer_files.library import LibraryTokenizer
from bpe_core.tokenizer_files.sources import UNKNOWN_NAMES, TokenizerFile
from bpe_core.tokenizer_files.tokenizer_json import added

SPLITS = ("bert", "bert-uncased", "whitespace")
SPECIALS = ("[PAD]", "[CLS]", "[SEP]", "[MASK]")


def open_word_pieces(source: TokenizerFile, asked: str | None) -> Tokenizer:
    names = [line.rstrip(" \t") for line in source.lines]
    vocab = {name: id for id, name in enumerate(names) if name}
    unknown = next((name for name in UNKNOWN_NAMES if name in vocab), None)
    if unknown is None:
        raise InputError(
            f"{source.name} looks like a WordPiece vocabulary, but has no [UNK] for unknown words."
            " Add [UNK] as its last line."
        )
    if len(vocab) > 1 and sum(" " in name or "\t" in name for name in vocab) > len(vocab) / 2:
        raise InputError(
            f"{source.name} has more than a token on most lines. A vocab.txt has only the tokens."
        )
    if sum(name.startswith("▁") for name in vocab) > sum(name.startswith("##") for name in vocab):
        raise InputError(
            f"{source.name} marks the starts of words with ▁, so it is not WordPiece. Choose the"
            " .model file or the tokenizer.json that was saved with it."
        )
    has_capitals = any(regex.match(r"(##)?\p{Changes_When_Lowercased}", name) for name in vocab)
    guess = "bert" if has_capitals else "bert-uncased"
    split, about_split = choose_split(asked, guess, SPLITS, source.name)
    model = {
        "type": "WordPiece",
        "unk_token": unknown,
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": MAX_WORDPIECE_WORD,
        "vocab": vocab,
    }
    specials = {name: id for name, id in vocab.items() if name in (unknown, *SPECIALS)}
    data = document(
        model,
        added_tokens=added(specials),
        decoder={"type": "WordPiece", "prefix": "##", "cleanup": True},
        post_processor=_template(vocab),
        **_preparation(split),
    )
    blank = f"Line {names.index('') + 1:,} is empty, and still takes an id." if "" in names else ""
    tokenizer = LibraryTokenizer(data, source.name)
    return with_notes(tokenizer, split, SPLITS, about_split, blank, is_assumed=not asked)


def _preparation(split: str) -> Json:
    """The normaliser and the pre-tokenizer for this split."""
    if split == "whitespace":
        return {"pre_tokenizer": {"type": "WhitespaceSplit"}}
    normaliser = {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": True,
        "strip_accents": None,  # None means: strip them if `lowercase` is true
        "lowercase": split == "bert-uncased",
    }
    return {"normalizer": normaliser, "pre_tokenizer": {"type": "BertPreTokenizer"}}


def _template(vocab: dict[str, int]) -> Json | None:
    """The step that puts [CLS] before a text and [SEP] after it."""
    if not {"[CLS]", "[SEP]"} <= vocab.keys():
        return None
    first, last = ["[CLS]", vocab["[CLS]"]], ["[SEP]", vocab["[SEP]"]]
    return {"type": "BertProcessing", "cls": first, "sep": last}
