"""Each quick way gives what the plain way gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpe_core import Pipeline, load_tokenizer, train_bpe, train_unigram, train_wordpiece
from bpe_core.algorithms import unigram_encoding
from bpe_core.text.conventions import CONVENTIONS
from bpe_ui import samples
from tests.conftest import TEXTS

TEXT, SPECIALS = samples.load("story").text[:2_000] + " é猫", ["<e>"]
BYTES = Pipeline(split="gpt2", alphabet="bytes", specials=tuple(SPECIALS))
OURS = {
    **{n: train_bpe(TEXT, 40, convention=n, specials=SPECIALS).tokenizer() for n in CONVENTIONS},
    "WordPiece": train_wordpiece(TEXT, 150, specials=SPECIALS).tokenizer(),
    "WordPiece on bytes": train_wordpiece(TEXT, 560, pipeline=BYTES).tokenizer(),
    "Unigram": train_unigram(TEXT, 150).tokenizer(),
    "Unigram on bytes": train_unigram(TEXT, 350, pipeline=BYTES).tokenizer(),
}


@pytest.mark.parametrize("tokenizer", OURS.values(), ids=OURS)
@given(data=st.data())
def test_decoding_by_runs_is_decoding_token_by_token(tokenizer, data):
    last = tokenizer.vocab_size - 1
    ids = data.draw(st.lists(st.integers(0, last) | st.just(last), max_size=8))
    assert tokenizer.decode_bytes(ids) == tokenizer.rejoin(tokenizer.tokens[id] for id in ids)


def test_a_tokenizer_that_calls_itself_lossless_gives_every_text_back():
    edited = [OURS["gpt2"].to_json().replace('"bpe_lab"', '"x"')]
    edited += [
        edited[0].replace(f'"{flag}":false', f'"{flag}":true')
        for flag in ("add_prefix_space", "rstrip")
    ]
    every = [*OURS.values(), *map(load_tokenizer, edited)]
    lossless = [each for each in every if each.is_lossless]
    assert len(lossless) > 4 and every[-3] in lossless
    for text in [*TEXTS.values(), " a <e>  b\n"]:
        assert {each.decode(each.encode(text)) for each in lossless} == {text}


@pytest.mark.parametrize("name", ["Unigram", "Unigram on bytes"])
def test_many_words_at_once_are_cut_as_each_alone(name, mixed, monkeypatch):
    monkeypatch.setattr(unigram_encoding, "MANY_WORDS", 1)
    monkeypatch.setattr(unigram_encoding, "BATCH", 100)
    words = [*OURS[name].pipeline.words(mixed), "e" * 200, "eee"]
    tied = type(OURS[name])(OURS[name].pipeline, OURS[name].tokens, [-1.0] * len(OURS[name].scores))
    for tokenizer in OURS[name], tied:
        assert tokenizer.encode_words(words) == [*map(tokenizer.encode_word, words)]
