"""Every format through `load_tokenizer`. tests/peers/test_opened.py asks the real libraries."""

import base64
import gzip
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpe_core import InputError, Pipeline, load_tokenizer, train_bpe
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.metrics.round_trip import stages
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.tokenizer_files import sources
from bpe_core.tokenizer_files.exports import EXPORTS
from tests.conftest import DATA, TEXTS

PAIR = {name: (DATA / "pair" / name).read_bytes() for name in ("vocab.json", "merges.txt")}
BYTES = "".join(f"{base64.b64encode(bytes([byte])).decode()} {byte}\n" for byte in range(256))
RUNS = "".join(f"{base64.b64encode(b'a' * n).decode()} {256 + n}\n" for n in range(2, 700))
SMALL = {  # a file, a text and its ids
    "merges": ("#version: 0.2\nĠ t\nh e\nĠt he\n", " the!", [258, 0]),
    "bare merges": ("Ġ t\nh e\nĠt he\n", " the!", [258, 0]),
    "codes": ("#version: 0.2\nc é\ncé é</w>\n", "céé cé", [6, 1, 4]),
    "old codes": ("#version: 0.1\nl o\n", "lo", [4, 3]),
    "ranks": (BYTES + "dGg= 256\ndGhl 257\n", "the h", [257, 32, 104]),
    "vocab.txt": ("[UNK]\nhug\n##s\né\n[SEP]\n", "Hugs[SEP]x", [1, 2, 4, 0]),
}


def exported(tokenizer, format):
    return EXPORTS[format].export(tokenizer).files


def test_a_pair_of_files():
    tokenizer = load_tokenizer(PAIR)
    assert (tokenizer.encode("otter"), tokenizer.decode([4, 1, 5])) == ([4, 1, 5], "otter")
    assert "lacks 252 of the 256 bytes" in tokenizer.notes[-1]
    renamed = {"b": PAIR["merges.txt"], "a": PAIR["vocab.json"]}
    assert load_tokenizer(renamed).encode("otter") == [4, 1, 5]


SAVED = {
    "as it is": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": lambda text: text.rstrip().encode(),
    "loose": lambda text: (text.replace("\n", " \n") + "\n\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", SMALL)
def test_a_format_is_told_by_its_content_however_it_was_saved(kind, saved):
    file, text, ids = SMALL[kind]
    tokenizer = load_tokenizer(SAVED[saved](file), "tokenizer.model")
    assert tokenizer.encode(text) == ids
    assert "Assumed: " in tokenizer.notes[0]


PIPELINES = {name: row.pipeline for name, row in CONVENTIONS.items()}
PIPELINES |= {
    "separate marker": Pipeline(split="spaces", boundary="end", end_marker="_"),
    "before-space": Pipeline(split="before-space", alphabet="bytes"),
    "specials": replace(PIPELINES["minbpe"], specials=("<|endoftext|>", "<s>")),
}


@pytest.mark.parametrize("merges", [1, 12, 500])
@pytest.mark.parametrize("format", EXPORTS)
def test_all_that_we_export_opens_again_with_the_same_ids(format, merges, mixed):
    corpus, opened = mixed.replace("</w>", "<w/>"), 0
    probes = [*TEXTS.values(), corpus, "Ωq~ <s>\n\n12345<|endoftext|>"]
    for name, pipeline in PIPELINES.items():
        ours = train_bpe(corpus, merges, pipeline=pipeline).tokenizer()
        try:
            files = exported(ours, format)
        except InputError:
            continue
        again, opened = load_tokenizer(files), opened + 1
        assert again.vocab_size == ours.vocab_size, name
        assert [again.encode(text) for text in probes] == [ours.encode(t) for t in probes], name
    assert opened >= 2


@given(st.text('ab é\n1#Ġ▁\t\x85{"', min_size=2, max_size=40), st.sampled_from(list(PIPELINES)))
def test_so_does_the_export_of_any_small_corpus(corpus, name):
    ours = train_bpe(f"ab {corpus}", 9, pipeline=PIPELINES[name]).tokenizer()
    for format in EXPORTS:
        try:
            files = exported(ours, format)
        except InputError:
            continue
        assert load_tokenizer(files).encode(corpus + "z") == ours.encode(corpus + "z"), format


@pytest.mark.parametrize(
    ("convention", "title"), [("cs336", "GPT-2's"), ("minbpe", "GPT-4's"), ("gage", "no split")]
)
def test_the_split_of_ranks_alone_is_found_from_their_tokens(convention, title, prose):
    ours = train_bpe(prose[:30_000], 400, convention=convention).tokenizer()
    again = load_tokenizer(exported(ours, "tiktoken")["ranks.tiktoken"])
    assert f"Assumed: {title}" in again.notes[0]
    assert again.encode(prose) == ours.encode(prose)


def test_merges_alone_have_gpt2s_order_of_ids(prose):
    ours = train_bpe(prose, 300, convention="gpt2").tokenizer()
    again = load_tokenizer(exported(ours, "vocab-merges")["merges.txt"], "merges.txt")
    assert again.tokens == ours.tokens and again.encode(prose) == ours.encode(prose)


def test_the_split_can_be_changed():
    merges = "1 2\n3 4\n12 34\n"
    cuts = [load_tokenizer(merges, split=s).tokenize("1234") for s in (None, "gpt4", "qwen")]
    assert cuts == [["1234"], ["12", "3", "4"], ["1", "2", "3", "4"]]
    assert "Chosen: Qwen's" in load_tokenizer(merges, split="qwen").notes[0]
    assert load_tokenizer(SMALL["vocab.txt"][0], split="bert").encode("Hugs hugs") == [0, 1, 2]
    with pytest.raises(InputError, match=r"cannot have the split 'bert'. Choose from gpt2, "):
        load_tokenizer(merges, split="bert")
    with pytest.raises(InputError, match="holds its own split"):
        load_tokenizer(train_bpe("ab").tokenizer().to_json(), split="gpt2")


@pytest.mark.parametrize(
    ("file", "text", "tokens"),
    [
        ("l o 9\nlo w</w> 7\n", "low lo!", ["low</w>", "lo", "!</w>"]),  # fastBPE
        ("w </w>\nl o\n", "low", ["lo", "w</w>"]),
        ("▁ t\n▁t o\n", "to t", ["▁to", "▁t"]),
        ("f é\nfé e\n", "fée", ["fée"]),  # as a byte, é could not stand before e
        ("猫 が\n", "猫が犬", ["猫が", "[UNK]"]),
    ],
)
def test_merges_of_characters(file, text, tokens):
    assert load_tokenizer(file).tokenize(text) == tokens


def test_a_vocabulary_gives_its_special_tokens_and_its_ids():
    vocab = {"<s>": 0, "<unk>": 1, "a": 2, "b</w>": 3, "ab</w>": 5}
    tokenizer = load_tokenizer({"v": json.dumps(vocab), "m": "a b</w>"})
    assert tokenizer.encode("<s>ab zb") == [0, 5, 1, 3]
    by_bytes = load_tokenizer({"v": '{"<s>": 0, "a": 1, "aa": 2, "<mask>": 7}', "m": "a a"})
    assert by_bytes.encode("<s>aaa<mask>") == [0, 2, 1, 7]


def test_blank_lines_before_the_header_are_skipped():
    file, text, ids = SMALL["codes"]
    assert load_tokenizer(f"\n {file}").encode(text) == ids


def test_the_merges_are_recovered_from_ranks(prose):
    ours = train_bpe(prose[:20_000], 400, convention="gpt2").tokenizer()
    replay_encoder = load_tokenizer(exported(ours, "tiktoken")).replay_encoder
    assert replay_encoder.listed_merges > 400  # some tokens can be made in two ways
    assert replay_encoder.pairs == ours.pairs


def test_a_repeated_merge_ranks_as_in_the_formats_own_library():
    assert load_tokenizer("b c\na b\nb c\n").tokenize("abc") == ["ab", "c"]  # its last place
    codes = "#version: 0.2\nb c</w>\na b\nb c</w>\n"
    assert load_tokenizer(codes).tokenize("abc") == ["a", "bc</w>"]  # its first


def test_a_vocabulary_with_an_unknown_token_and_no_byte_for_a_space_is_characters():
    files = {"v": '{"[UNK]": 0, "l": 1, "o": 2, "é": 3, "lo": 4}', "m": "l o"}
    assert load_tokenizer(files).encode("lo zé") == [4, 0, 3]


def test_a_vocabulary_with_byte_fallback():
    names = ["<unk>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "l", "▁l"]
    vocab = {name: id for id, name in enumerate(names)}
    tokenizer = load_tokenizer({"v": json.dumps(vocab), "m": "▁ l"})
    assert tokenizer.tokenize("lé") == ["▁l", "<0xC3>", "<0xA9>"]
    assert tokenizer.decode(tokenizer.encode("l <0x41>")) == "l <0x41>"


def test_capitals_of_any_script_show_a_cased_vocabulary():
    assert load_tokenizer("[UNK]\nДом\nдом\n").encode("Дом") == [1]
    assert load_tokenizer("[UNK]\n\u211d\nдом\n").encode("Дом") == [2]  # it has no small form


@pytest.mark.parametrize("bad", [-1, 257, True, 1.0, "1", None, [1]])
def test_a_bad_id_among_good_ones_is_named(bad):
    tokenizer = load_tokenizer("a b")
    assert tokenizer.decode(iter([64, 256])) + tokenizer.decode([]) == "aab"
    with pytest.raises(InputError, match=r"An id is .* from 0 to 256"):
        tokenizer.decode([1, bad, 2])


def test_an_edit_to_our_tokenizer_json_takes_effect():
    file = json.loads(train_bpe("low low").tokenizer().to_json())
    assert isinstance(load_tokenizer(json.dumps(file, indent=2)), WordTokenizer)
    file["normalizer"] = {"type": "Lowercase"}
    edited = load_tokenizer(json.dumps(file))
    assert edited.tokenize("LOW") == ["low"] and "was changed" in edited.notes[0]
    lab_file = train_bpe("low low").tokenizer().to_lab_json()
    with pytest.raises(InputError, match="damaged, or was edited"):
        load_tokenizer(lab_file.replace('"none"', '"nfc"', 1))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "No file was given"),
        (7, "Give bytes"),
        (PAIR["vocab.json"], "only one half of a tokenizer. Add its merges.txt"),
        (PAIR | {"merges.txt": "o t\nt t"}, "line 2, needs the token 'tt', which vocab.json lacks"),
        (PAIR | {"vocab.json": '{"o": 1, "t": 1}'}, "an id of its own"),
        (PAIR | {"more.txt": "a b"}, "could belong to merges.txt or to more.txt"),
        ({"a": "a b", "b": "[UNK]"}, "a and b are not one tokenizer"),
        ({"v": '{"Ġ</w>": 0, "Ā": 1}', "m": "a b"}, "as CLIP does"),
        ("a b\nab\n", "line 2: 'ab' is not a merge"),
        ("a b\nabc d\n", "line 2, joins 'abc', which no line makes"),
        (BYTES + "dGg 256\n", "line 257: 'dGg 256' is not a token in base64"),
        (BYTES + "dGg= 255\n", "line 257: an earlier line"),
        (BYTES[: BYTES.index(" 99\n") + 4], "lacks 156 of the 256 single bytes"),
        ({"r": BYTES, "s": '{"split": "gpt2", "special_tokens": {"x": 3}}'}, "other ranks"),
        ({"v": r'{"\ud800": 0}', "m": "a b"}, "half of a surrogate pair"),
        ({"r": BYTES, "s": '{"split": "gpt2", "special_tokens": {"|": 256}}'}, "mixed up"),
        (
            {"r": BYTES, "s": '{"split": "gpt2", "special_tokens": {"<a>": 300, "<b>": 300}}'},
            "is damaged",
        ),
        ("<unk>\n<s>\n▁low\ner\n", "marks the starts of words with ▁"),
        (BYTES + RUNS, "so many long tokens"),
        ("hug\n##s\n", r"has no \[UNK\]"),
        ("The cat sat.\nIt purred.\n", "not a tokenizer file that BPE Lab knows"),
        ("low 5\nnewest 6\n", "not a tokenizer file that BPE Lab knows"),
        ('{"model_max_length": 512, "do_lower_case": true}', "holds no tokenizer model"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("<!DOCTYPE html>\n<html>", "a web page"),
        ("<unk>\t0\n<s>\t0\n", "Choose the .model file"),
        (b"\n\x0e\n\x05<unk>\x15\0\0", "starts like a SentencePiece model"),
        (b"%PDF-1.7", "neither text nor a tokenizer"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_file_that_cannot_be_opened_is_told_why(data, message):
    with pytest.raises(InputError, match=message):
        load_tokenizer(data)


@given(st.sampled_from(list(SMALL)), st.integers(0, 60), st.integers(0, 9), st.binary(max_size=4))
def test_a_damaged_file_opens_or_is_refused(kind, start, length, junk):
    data = SMALL[kind][0].encode()
    try:
        tokenizer = load_tokenizer(data[:start] + junk + data[start + length :])
    except InputError as error:
        assert "tokenizer.json" in str(error)
    else:
        assert all(0 <= id < tokenizer.vocab_size for id in tokenizer.encode("the é"))


def test_the_stages_end_in_the_librarys_ids_and_decoding():
    tokenizer = load_tokenizer("[UNK]\nhug\n##s\n!\n")
    staged = stages(tokenizer, "hugs !")
    assert (staged.ids, staged.decoded, staged.is_followed) == ([1, 2, 3], "hugs!", True)
    assert [loss.changes.found for loss in staged.losses] == [[(" ", "")]]
    tokenizer.replay_encoder = load_tokenizer("[UNK]\nhugs\n").replay_encoder
    staged = stages(tokenizer, "hugs")
    assert (staged.ids, staged.symbols, staged.is_followed) == ([1, 2], [], False)


def test_importing_the_core_leaves_the_slow_libraries_alone():
    code = "import sys, bpe_core; print({'sentencepiece', 'google.protobuf'} & set(sys.modules))"
    root = DATA.parent.parent
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


@pytest.mark.parametrize(
    ("file", "title", "other"),
    [
        ("Ġ t\nĠt o", "GPT-2's regex", "qwen"),
        ("t o</w>", "at spaces and line ends", "bert"),
        ("[UNK]\nto\n##o", "BERT's, in lower case", "bert"),
    ],
)
def test_a_split_is_assumed_until_one_is_chosen(file, title, other):
    assumed = load_tokenizer(file)
    assert assumed.assumed_split == title
    assert load_tokenizer(file, split=other).assumed_split == ""
    assert load_tokenizer(assumed.to_json()).assumed_split == ""


def test_no_split_is_never_assumed_quietly(prose):
    ranks = exported(train_bpe(prose[:5000], 99, convention="gage").tokenizer(), "tiktoken")
    assert "these ids are wrong" in load_tokenizer(ranks["ranks.tiktoken"]).notes[0]
    assert "wrong" not in load_tokenizer(ranks["ranks.tiktoken"], split="none").notes[0]
    assert load_tokenizer(ranks).assumed_split == ""


@pytest.mark.parametrize(
    "files",
    [
        {"v": '{"a": 0, "b": 1, "ab": 5}', "m": "a b"},
        {"v": '{"a": 0, "b</w>": 1, "ab</w>": 5}', "m": "a b</w>"},
        {"v": "[UNK]\na\nb\n\nc\nab"},
    ],
)
def test_an_id_that_no_token_has_is_refused(files):
    tokenizer = load_tokenizer(files)
    assert tokenizer.decode([5]) == "ab"
    with pytest.raises(InputError, match="No token has the id 3"):
        tokenizer.decode([5, 3])


def test_a_gguf_file_is_named_even_if_it_is_too_large(monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 50)
    with pytest.raises(InputError, match=r"model is a GGUF file.*tokenizer\.json of the model"):
        load_tokenizer(b"GGUF\x03" + bytes(99), "model")


def tekken(**changes):
    tokens = [*(bytes([byte]) for byte in range(256)), b"ab", b"abab"]
    rows = [{"rank": n, "token_bytes": base64.b64encode(t).decode()} for n, t in enumerate(tokens)]
    config = {"pattern": r"\w+|\W", "default_vocab_size": 260, "default_num_special_tokens": 3}
    specials = [{"rank": 0, "token_str": "<s>"}]
    return json.dumps({"config": config | changes, "vocab": rows, "special_tokens": specials})


def test_tekken_has_its_special_tokens_first_and_reads_them_as_text():
    tokenizer, text = load_tokenizer(tekken()), "abab <s>"
    assert tokenizer.decode([0, 2, 259]) == "<s><SPECIAL_2>ab"
    for each in tokenizer, tokenizer.replay_encoder, load_tokenizer(tokenizer.to_json()):
        assert each.encode(text) == [259, 259, 35, 63, 118, 65]


@pytest.mark.parametrize("size", [200, 300, 10**12, "many", None])
def test_a_damaged_tekken_file(size):
    with pytest.raises(InputError, match="tokens do not match its settings"):
        load_tokenizer(tekken(default_vocab_size=size))
