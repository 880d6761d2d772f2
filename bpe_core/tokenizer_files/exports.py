"""The formats that a tokenizer can be exported in, each with Python code that loads it.

An export is refused if the exported file would give other tokens than our tokenizer does.
"""

import base64
import json
from collections.abc import Callable
from typing import NamedTuple

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.errors import InputError
from bpe_core.text.pipeline import END_MARKED
from bpe_core.text.token import Pair
from bpe_core.tokenizer_files import record

# In tokenizers 1.0, a tokenizer must be compiled before it encodes. 0.23 has no `compile`.
_ENCODE = (
    'result = (tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer)'
    ".encode(text).ids"
)
_BOTH_VERSIONS = "These lines work with tokenizers 0.23 and 1.0."


class Export(NamedTuple):
    files: dict[str, str]  # the content of each file, by its name
    code: str  # three lines that leave the tokens of `text` in `result`
    note: str = ""
    plain_code: str = ""  # the same, but reading special tokens as plain text

    def lines(self, *, specials: bool = True) -> str:
        return self.code if specials else self.plain_code or self.code


def _from_document(document: str) -> str:
    """Code that loads from JSON, because versions 0.23 and 1.0 differ in classes and options."""
    return (
        "import json, tokenizers\n"
        f"tokenizer = tokenizers.Tokenizer.from_str(json.dumps({document}))\n{_ENCODE}"
    )


def tokenizer_json(tokenizer: WordTokenizer) -> Export:
    plain = 'json.load(open("tokenizer.json", encoding="utf-8")) | {"added_tokens": []}'
    return Export(
        {"tokenizer.json": record.tokenizer_json(tokenizer)},
        "from tokenizers import Tokenizer\n"
        f'tokenizer = Tokenizer.from_file("tokenizer.json")\n{_ENCODE}',
        f"{_BOTH_VERSIONS} BPE Lab opens this file too.",
        _from_document(plain) if tokenizer.pipeline.specials else "",
    )


def library_json(document: str) -> Export:
    """The export of a tokenizer that was opened from another tool's file, of any format."""
    file = 'json.load(open("tokenizer.json", encoding="utf-8"))'
    bare = '{"post_processor": None, "padding": None, "truncation": None'
    return Export(
        {"tokenizer.json": document},
        _from_document(f"{file} | {bare}}}"),
        "A tokenizer that was not trained here is exported as a tokenizer.json only. Like this"
        " page, these lines add no tokens round the text.",
        _from_document(f'{file} | {bare}, "added_tokens": []}}'),
    )


def lab_file(tokenizer: WordTokenizer) -> Export:
    start = (
        "import bpe_core\n"
        'tokenizer = bpe_core.load_tokenizer(open("bpe-lab.json", "rb").read(), "bpe-lab.json")\n'
    )
    return Export(
        {"bpe-lab.json": record.lab_json(tokenizer)},
        f"{start}result = tokenizer.encode(text)",
        "This file holds any pipeline, and only BPE Lab opens it.",
        f"{start}result = tokenizer.encode(text, specials=False)",
    )


def _merges(tokenizer: WordTokenizer, name: str, needs: dict[str, bool]) -> list[Pair]:
    """The merges, for a format that cannot store a pipeline and so works with only some.

    `needs` maps each requirement of the format to whether the tokenizer meets it.
    """
    pipeline = tokenizer.pipeline
    needs = {
        "no normaliser": pipeline.normalise == "none",
        "digits left together": not pipeline.digits,
    } | needs
    missing = [need for need, met in needs.items() if not met]
    if not isinstance(tokenizer, BPETokenizer):
        raise InputError(f"{name} can only hold BPE merges. Use tokenizer.json.")
    if missing:
        raise InputError(f"{name} needs {', '.join(missing)}. Change that, or use another format.")
    return list(tokenizer.ranks)


def _merge_lines(pairs: list[Pair], version: str, spell: Callable[[int], str]) -> str:
    lines = [f"{spell(left)} {spell(right)}\n" for left, right in pairs]
    return f"#version: {version}\n{''.join(lines)}"


def vocab_and_merges(tokenizer: WordTokenizer) -> Export:
    pipeline = tokenizer.pipeline
    needs = {
        "bytes": pipeline.alphabet == "bytes",
        "GPT-2's split": pipeline.split == "gpt2",
        "no marker": pipeline.boundary in ("none", "space"),
        "no special tokens": not pipeline.specials,
    }
    pairs = _merges(tokenizer, "vocab.json with merges.txt", needs)
    if any(tokenizer.spell(left).startswith("#version") for left, _ in pairs):
        raise InputError(
            "merges.txt would read a merge of #version as its header. Use tokenizer.json."
        )
    vocab = json.dumps(
        {tokenizer.spell(id): id for id in range(len(tokenizer.tokens))}, ensure_ascii=False
    )
    return Export(
        {"vocab.json": vocab, "merges.txt": _merge_lines(pairs, "0.2", tokenizer.spell)},
        _from_document(
            '{"version": "1.0", "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False,'
            ' "trim_offsets": False, "use_regex": True}, "model": {"type": "BPE", "vocab":'
            ' json.load(open("vocab.json", encoding="utf-8")), "merges":'
            ' open("merges.txt", encoding="utf-8").read().splitlines()[1:]}}'
        ),
        f"{_BOTH_VERSIONS} BPE Lab opens the two files together.",
    )


def subword_nmt_codes(tokenizer: WordTokenizer) -> Export:
    pipeline = tokenizer.pipeline
    needs = {
        "characters": pipeline.alphabet == "characters" and not pipeline.byte_fallback,
        "the split at spaces and line ends": pipeline.split == "spaces",
        "an end marker": pipeline.boundary in END_MARKED,
        "no special tokens": not pipeline.specials,
    }
    pairs = _merges(tokenizer, "A subword-nmt codes file", needs)
    if not pairs:
        raise InputError("subword-nmt cannot load a file with no merges. Choose a larger size.")
    if any(b"</w>" in token.content for token in tokenizer.tokens):
        raise InputError(
            "The corpus holds a typed </w>, which subword-nmt takes for its own marker. "
            "Remove it, or use another format."
        )

    def spell(id: int) -> str:
        token = tokenizer.tokens[id]
        return token.content.decode() + ("</w>" if token.ends else "")

    # Our ids depend on the whole alphabet, which the merges do not show, so the first line lists
    # it. The version is there twice: subword-nmt reads the last word, and other tools the second.
    version = "0.2" if pipeline.boundary == "glued" else "0.1"
    texts = (token.content.decode() for token in tokenizer.tokens if token.kind == "text")
    alphabet = json.dumps("".join(sorted({text for text in texts if len(text) == 1})))
    header = f"{version} - BPE Lab's alphabet {alphabet} - version {version}"
    return Export(
        {"codes.txt": _merge_lines(pairs, header, spell)},
        "from subword_nmt.apply_bpe import BPE\n"
        'bpe = BPE(open("codes.txt", encoding="utf-8", newline="\\n"))\n'
        'result = bpe.segment_tokens(text.replace("\\r", " ").replace("\\n", " ").split(" "))',
        "subword-nmt has pieces and no ids. It keeps an unseen character where we give [UNK]."
        " The first line lists the alphabet, so that BPE Lab opens the file with the same ids.",
    )


def tiktoken_ranks(tokenizer: WordTokenizer) -> Export:
    pipeline = tokenizer.pipeline
    needs = {
        "bytes": pipeline.alphabet == "bytes",
        "a built-in split that keeps whitespace": not (
            pipeline.drops_whitespace or pipeline.pattern
        ),
        "no marker": pipeline.boundary in ("none", "space"),
        "no special token that begins another": not any(
            a != b and b.startswith(a) for a in pipeline.specials for b in pipeline.specials
        ),
    }
    _merges(tokenizer, "A tiktoken ranks file", needs)  # a token's id is its rank
    tokens = tokenizer.tokens
    ranks = [(t.content, id) for id, t in enumerate(tokens) if t.kind == "text"]
    specials = {t.content.decode(): id for id, t in enumerate(tokens) if t.kind == "special"}
    start = (
        "import base64, tiktoken\n"
        "ranks = {base64.b64decode(token): int(id) for token, id in "
        'map(str.split, open("ranks.tiktoken"))}\n'
        f'result = tiktoken.Encoding("lab", pat_str={pipeline.word_pattern!r}, '
        f"mergeable_ranks=ranks, special_tokens={specials!r})"
    )
    return Export(
        {
            "ranks.tiktoken": "".join(f"{base64.b64encode(t).decode()} {id}\n" for t, id in ranks),
            "ranks.json": json.dumps({"split": pipeline.split, "special_tokens": specials}),
        },
        f'{start}.encode(text, allowed_special="all")',
        "tiktoken needs only the ranks. They hold no split and no special tokens, so to get the"
        " same ids in BPE Lab, open them together with ranks.json.",
        f"{start}.encode_ordinary(text)",
    )


class Format(NamedTuple):
    title: str
    export: Callable[[WordTokenizer], Export]


EXPORTS = {
    "hugging-face": Format("tokenizer.json", tokenizer_json),
    "vocab-merges": Format("vocab.json + merges.txt", vocab_and_merges),
    "subword-nmt": Format("subword-nmt codes", subword_nmt_codes),
    "tiktoken": Format("tiktoken ranks", tiktoken_ranks),
    "lab": Format("BPE Lab file", lab_file),
}
