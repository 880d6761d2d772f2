"""Each export is written as release 2 wrote it, and what release 2 wrote opens with its ids."""

from pathlib import Path

from bpe_core import load_tokenizer
from tests.release import each_pin, pinned
from tests.release.terminal import bpe_lab, write


def exported(arguments):
    write(pinned("inputs", 2))
    Path("out").mkdir()
    assert bpe_lab(["train", "corpus.txt", *arguments, "--output", "out"])[0] == 0
    return {path.name: path.read_bytes().decode() for path in sorted(Path("out").iterdir())}


def behaviour(files, text):
    files = {name: content.encode() for name, content in files.items()}
    tokenizer = load_tokenizer(files if len(files) > 1 else next(iter(files.values())))
    ids = tokenizer.encode(text)
    return {
        "vocab_size": tokenizer.vocab_size,
        "ids": ids,
        "plain_ids": tokenizer.encode(text, specials=False),
        "tokens": tokenizer.tokenize(text),
        "decoded": tokenizer.decode(ids),
    }


@each_pin("exports")
def test_an_export_has_the_same_bytes(pin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert exported(pin["arguments"]).items() >= pin["files"].items()  # a folder gains settings


@each_pin("exports")
def test_an_export_opens_with_the_same_ids(pin):
    assert behaviour(pin["files"], pin["text"]) == pin["behaviour"]


@each_pin("sentencepiece_specials")
def test_a_saved_file_keeps_the_spaces_that_it_put_round_a_special_token(pin):
    """Only the saved file is held to this. A tokenizer that is trained anew is not."""
    assert behaviour(pin["files"], pin["text"]) == pin["behaviour"]
