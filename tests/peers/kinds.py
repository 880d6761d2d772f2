"""A small tokenizer.json of each kind that real models use, trained by `tokenizers` 0.23.3.

That version runs this file as a script, in a process of its own.
"""

import json
import sys

CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
SPACES = r"|\s*[\r\n]+|\s+(?!\S)|\s+"
LLAMA_3 = rf"{CONTRACTIONS}|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|\p{{N}}{{1,3}}"
LLAMA_3 += r"| ?[^\s\p{L}\p{N}]+[\r\n]*" + SPACES
QWEN = LLAMA_3.replace("{1,3}", "")
LEAD, UPPER, LOWER = (
    r"[^\r\n\p{L}\p{N}]?",
    r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]",
    r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]",
)
GPT_4O = f"{LEAD}{UPPER}*{LOWER}+{CONTRACTIONS}?|{LEAD}{UPPER}+{LOWER}*{CONTRACTIONS}?"
GPT_4O += r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*" + SPACES
DEEPSEEK = [
    r"\p{N}{1,3}",
    "[一-龥\u3040-ゟ゠-ヿ]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    r"|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*" + SPACES,
]
CLIP = r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"


def every_split(file):
    """List the merges as a converter does that knows only each token's rank."""
    vocab = file["model"]["vocab"]
    names = sorted(vocab, key=vocab.get)
    pairs = ([name[:at], name[at:]] for name in names for at in range(1, len(name)))
    merges = [pair for pair in pairs if pair[0] in vocab and pair[1] in vocab]
    merges.sort(key=lambda pair: (vocab[pair[0] + pair[1]], vocab[pair[0]], vocab[pair[1]]))
    return file | {"model": file["model"] | {"merges": merges}}


def with_fallback(file):
    """The trainer can only add the byte tokens as special ones, which they are not."""
    added = [token for token in file["added_tokens"] if not token["content"].startswith("<0x")]
    return file | {"added_tokens": added}


def build(text):
    import tokenizers as old
    from tokenizers import models, trainers
    from tokenizers import normalizers as n
    from tokenizers import pre_tokenizers as p

    assert old.__version__ == "0.23.3", "Run scripts/setup dev first."
    specials = ["<unk>", "<|endoftext|>"]

    def trained(model, trainer, normalisers, splits, **options):
        tokenizer = old.Tokenizer(model)
        if normalisers:
            tokenizer.normalizer = n.Sequence(normalisers)
        if splits:
            tokenizer.pre_tokenizer = p.Sequence(splits) if len(splits) > 1 else splits[0]
        options = {"vocab_size": 1100, "special_tokens": specials} | options
        tokenizer.train_from_iterator(text.split("\n"), trainer(show_progress=False, **options))
        tokenizer.add_tokens(["<think>", old.AddedToken("wombat", single_word=True, lstrip=True)])
        return json.loads(tokenizer.to_str())

    def bpe(normalisers, splits, marks=None, options=None, **rules):
        marks = marks or {}
        model = models.BPE(**marks, **rules)
        return trained(model, trainers.BpeTrainer, normalisers, splits, **marks, **options or {})

    def by_bytes(patterns, normalisers=(), **rules):
        splits = [p.Split(old.Regex(pattern), "isolated") for pattern in patterns]
        splits.append(p.ByteLevel(add_prefix_space=False, use_regex=False))
        return bpe(list(normalisers), splits, options=all_bytes, **rules)

    def wordpiece(normalisers, splits, prefix="##", **rules):
        model = models.WordPiece(unk_token="<unk>", continuing_subword_prefix=prefix, **rules)
        options = {"continuing_subword_prefix": prefix}
        return trained(model, trainers.WordPieceTrainer, normalisers, splits, **options)

    def unigram(normalisers, splits, **options):
        options |= {"unk_token": "<unk>"}
        return trained(models.Unigram(), trainers.UnigramTrainer, normalisers, splits, **options)

    all_bytes = {"initial_alphabet": p.ByteLevel.alphabet()}
    suffix, prefix = {"end_of_word_suffix": "</w>"}, {"continuing_subword_prefix": "##"}
    fallback = {"special_tokens": specials + [f"<0x{byte:02X}>" for byte in range(256)]}
    unknown = {"unk_token": "<unk>"}
    llama_2 = with_fallback(
        bpe([], [p.Metaspace()], options=fallback, byte_fallback=True, fuse_unk=True, **unknown)
    )
    spaces = [
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ]
    first = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": False}
    clip = [p.Split(old.Regex(CLIP), "removed", invert=True), p.ByteLevel(add_prefix_space=False)]
    return {
        "qwen": by_bytes([QWEN], [n.NFC()]),
        "llama-3": every_split(by_bytes([LLAMA_3], ignore_merges=True)),
        "gpt-4o": every_split(by_bytes([GPT_4O], ignore_merges=True)),
        "deepseek": by_bytes(DEEPSEEK),
        "digits": bpe([], [p.Digits(individual_digits=True), p.ByteLevel(add_prefix_space=False)]),
        "prefix-space": bpe([], [p.ByteLevel(add_prefix_space=True)], options=all_bytes),
        "llama-2": every_split(llama_2)
        | {"normalizer": {"type": "Sequence", "normalizers": spaces}, "pre_tokenizer": None},
        "added-bytes": bpe([], [p.Metaspace()], options=fallback, byte_fallback=True, **unknown),
        "mistral": llama_2 | {"pre_tokenizer": first},
        "no-split": bpe([n.Replace(" ", "▁")], [], fuse_unk=True, **unknown),
        "gpt-1": bpe([n.BertNormalizer()], [p.BertPreTokenizer()], suffix, **unknown),
        "clip": bpe(
            [n.NFC(), n.Replace(old.Regex(r"\s+"), " "), n.Lowercase()],
            clip,
            suffix,
            all_bytes,
            **unknown,
        ),
        "both-marks": bpe([], [p.Whitespace()], suffix | prefix, **unknown),
        "no-unknown": bpe([], [p.WhitespaceSplit(), p.Punctuation()]),
        "bert": wordpiece([n.BertNormalizer()], [p.BertPreTokenizer()]),
        "short-words": wordpiece([], [p.Whitespace()], "@@", max_input_chars_per_word=8),
        "no-prefix": wordpiece([], [p.Whitespace()], ""),
        "albert": unigram(
            [n.NFKD(), n.StripAccents(), n.Lowercase(), n.Replace(old.Regex(" {2,}"), " ")],
            [p.Metaspace()],
        ),
    }


if __name__ == "__main__":
    json.dump(build(json.load(sys.stdin)), sys.stdout)
