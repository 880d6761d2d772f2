"""BERT's vocab.txt: a token on each line, whose id is the line's number, from 0."""

import regex

from bpe_core.errors import InputError
from bpe_core.formats.hugging_face import added
from bpe_core.formats.model_file import Json
from bpe_core.library import LibraryTokenizer
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.opening.documents import document
from bpe_core.opening.sources import UNKNOWN_NAMES, Source
from bpe_core.opening.splits import Opened, choose, settled

SPLITS = ("bert", "bert-uncased", "whitespace")
SPECIALS = ("[PAD]", "[CLS]", "[SEP]", "[MASK]")


def open_word_pieces(source: Source, asked: str | None) -> Opened:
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
    split, about_split = choose(asked, guess, SPLITS, source.name)
    model = {
        "type": "WordPiece",
        "unk_token": unknown,
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": MAX_WORDPIECE_WORD,
        "vocab": vocab,
    }
    data = document(
        model,
        added_tokens=added(
            {name: id for name, id in vocab.items() if name in (unknown, *SPECIALS)}
        ),
        decoder={"type": "WordPiece", "prefix": "##", "cleanup": True},
        post_processor=_template(vocab),
        **_preparation(split),
    )
    blank = f"Line {names.index('') + 1:,} is empty, and still takes an id." if "" in names else ""
    return settled(LibraryTokenizer(data, source.name), split, SPLITS, about_split, blank)


def _preparation(split: str) -> Json:
    if split == "whitespace":
        return {"pre_tokenizer": {"type": "WhitespaceSplit"}}
    normaliser = {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": True,
        "strip_accents": None,  # as `lowercase` is
        "lowercase": split == "bert-uncased",
    }
    return {"normalizer": normaliser, "pre_tokenizer": {"type": "BertPreTokenizer"}}


def _template(vocab: dict[str, int]) -> Json | None:
    if not {"[CLS]", "[SEP]"} <= vocab.keys():
        return None
    first, last = (["[CLS]", vocab["[CLS]"]], ["[SEP]", vocab["[SEP]"]])
    return {"type": "BertProcessing", "cls": first, "sep": last}
