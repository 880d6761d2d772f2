"""Merge for merge against the real tools, which are run live."""

import io

import pytest
import sentencepiece
from subword_nmt.learn_bpe import learn_bpe
from tiktoken._educational import bpe_train

from benchmarks.peers import hugging_face
from bpe_core import train_bpe, train_unigram
from bpe_ui import samples

# As tiktoken and minbpe write it.
GPT4 = r"""'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"""  # noqa: E501


@pytest.fixture(params=["speeches-100k", "german", "chat", "japanese"])
def text(request):
    return samples.load(request.param).text


def pairs(text, merges, convention):
    return [[m.left, m.right] for m in train_bpe(text, merges, convention=convention).merges]


def spm(text, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text.split("\n")),
        model_writer=model,
        character_coverage=1,
        normalization_rule_name="identity",
        split_by_unicode_script=False,
        split_by_number=False,
        max_sentence_length=10**6,
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
        **options,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def test_subword_nmt(text):
    codes = io.StringIO()
    learn_bpe(io.StringIO(text), codes, 1000)
    assert pairs(text, 1000, "subword-nmt") == [
        line.split(" ") for line in codes.getvalue().split("\n")[1:-1]
    ]


def test_hugging_face(text):
    model = hugging_face("bpe", text, 1256)["model"]
    tokenizer = train_bpe(text, 1000, convention="gpt2").tokenizer()
    assert pairs(text, 1000, "gpt2") == model["merges"]
    assert {tokenizer.spell(id): id for id in range(1256)} == model["vocab"]


def test_tiktoken(text):
    text = text[:12_000]
    ranks = bpe_train(text, 256 + 400, GPT4, visualise=None)
    assert [token.content for token in train_bpe(text, 400, convention="minbpe").tokens] == list(
        ranks
    )


def test_sentencepiece(text):
    run = train_bpe(text, 600, convention="sentencepiece")
    peer = spm(text, model_type="bpe", vocab_size=run.sizes[-1], max_sentencepiece_length=512)
    assert [m.left + m.right for m in run.merges] == [peer.id_to_piece(id) for id in range(1, 601)]


@pytest.mark.parametrize("size", [1000, 4000])
def test_unigram_compresses_held_out_text_as_well_as_sentencepiece(size):
    text = samples.load("speeches-1m").text
    train, held = text[:900_000], " ".join(text[900_000:].split())
    ours = len(train_unigram(train, size).tokenizer().encode(held))
    assert ours <= 1.02 * len(spm(train, vocab_size=size).encode(held))
