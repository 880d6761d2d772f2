"""Our files, loaded by the real libraries."""

import itertools
from dataclasses import replace

import pytest

from bpe_core import InputError, Pipeline, load_tokenizer, train_bpe, train_unigram, train_wordpiece
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.pipeline import CHOICES
from bpe_core.tokenizer_files import engine
from bpe_core.tokenizer_files.exports import EXPORTS
from bpe_core.tokenizer_files.tokenizer_json import obstacle
from tests.conftest import TEXTS

PROBES = [
    *TEXTS.values(),
    "",
    " ",
    " lead  12345\n\nΟΣ ﬁ e\u0301\x1c",
    "[UNK]<0x41> ##e ▁ Ω",
    "It's THE'S",
    "<|endoftext|>",
    "<|endoftext|>the <|endoftext|><|endoftext|> the<|endoftext|>\n",
]
ALPHABETS = [{}, {"byte_fallback": True}, {"alphabet": "bytes"}]


def trained(algorithm, text, pipeline):
    if algorithm == "bpe":
        return train_bpe(text, 250, pipeline=pipeline).tokenizer()
    if algorithm == "wordpiece":
        return train_wordpiece(text, 800, pipeline=pipeline, score="frequency").tokenizer()
    return train_unigram(text, 750, pipeline=pipeline).tokenizer()


def pipelines(split):
    """Every alphabet with every boundary, while the other choices take turns."""
    normalisers = itertools.cycle([*CHOICES["normalise"], "none"])
    for index, (alphabet, boundary) in enumerate(itertools.product(ALPHABETS, CHOICES["boundary"])):
        specials = ("<|endoftext|>",) * (index % 2)
        yield Pipeline(
            split=split,
            boundary=boundary,
            normalise=next(normalisers),
            digits=index % 4 == 3,
            specials=specials,
            **alphabet,
        )


@pytest.mark.parametrize("split", CHOICES["split"][:-1])
@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_every_pipeline_is_saved_and_is_exported_exactly_or_refused(algorithm, split, mixed):
    exported = 0
    for pipeline in pipelines(split):
        ours = trained(algorithm, mixed, pipeline)
        expected = [ours.encode(text) for text in PROBES]
        files = [ours.to_lab_json()]
        if obstacle(ours):
            with pytest.raises(InputError, match="cannot express"):
                ours.to_json()
        else:
            files.append(ours.to_json())
            theirs = engine.Engine(engine.parse(files[-1]))
            assert [theirs.encode(text) for text in PROBES] == expected, pipeline
            exported += 1
        for file in files:
            opened = load_tokenizer(file.encode(), "t.json")
            assert (opened.pipeline, opened.tokens) == (ours.pipeline, ours.tokens)
            assert [opened.encode(text) for text in PROBES] == expected
    assert exported >= 5


def run_snippet(export, text, folder, monkeypatch):
    monkeypatch.chdir(folder)
    for name, content in export.files.items():
        (folder / name).write_bytes(content.encode())
    assert len(export.code.split("\n")) == 3
    scope = {"text": text}
    exec(export.code, scope)
    return scope["result"]


@pytest.mark.parametrize(
    ("format", "convention"),
    [("hugging-face", name) for name in CONVENTIONS]
    + [("tiktoken", name) for name in ("gpt2", "minbpe", "cs336", "gage")]
    + [("vocab-merges", "gpt2"), ("vocab-merges", "cs336"), ("lab", "sennrich")],
)
def test_the_three_lines_give_our_ids(format, convention, mixed, tmp_path, monkeypatch):
    tokenizer = train_bpe(mixed, 600, convention=convention).tokenizer()
    export = EXPORTS[format].export(tokenizer)
    for text in [*PROBES, mixed]:
        assert run_snippet(export, text, tmp_path, monkeypatch) == tokenizer.encode(text)


@pytest.mark.parametrize("boundary", ["glued", "end"])
def test_subword_nmt_gives_our_pieces(boundary, mixed, tmp_path, monkeypatch):
    pipeline = replace(CONVENTIONS["subword-nmt"].pipeline, boundary=boundary)
    tokenizer = train_bpe(mixed.replace("</w>", "<w/>"), 600, pipeline=pipeline).tokenizer()
    for text in TEXTS.values():
        theirs = run_snippet(EXPORTS["subword-nmt"].export(tokenizer), text, tmp_path, monkeypatch)
        ours = [tokenizer.tokens[id].content.decode() for id in tokenizer.encode(text)]
        assert [piece.removesuffix("@@") for piece in theirs] == [*filter(None, ours)]
