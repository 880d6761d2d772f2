"""The lines beside each download give the page's ids, under both versions of `tokenizers`."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmarks.peers import PEERS
from bpe_core import train_bpe, train_unigram, train_wordpiece
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.tokenizer_files.exports import EXPORTS
from tests.conftest import TEXTS
from tests.visiting import Visit

PROBES = [*TEXTS.values(), "", "We <|end|> people<|end|>", "It's  12345\n\n"]
RUNNER = """
import json, os, sys, tokenizers
results = []
for folder, code, texts in json.load(sys.stdin):
    os.chdir(folder)
    *loading, encoding = code.split("\\n")
    scope = {}
    exec("\\n".join(loading), scope)
    results.append([exec(encoding, scope, own := {"text": t}) or own["result"] for t in texts])
json.dump([tokenizers.__version__, results], sys.stdout)
"""


@pytest.fixture(scope="module")
def cases(mixed):
    def special(name):
        return replace(CONVENTIONS[name].pipeline, specials=("<|end|>",))

    gpt2 = train_bpe(mixed, 200, pipeline=special("gpt2"))
    runs = [("tiktoken", gpt2), ("lab", gpt2)]
    runs += [("hugging-face", train_bpe(mixed, 200, pipeline=special(c))) for c in CONVENTIONS]
    runs += [("vocab-merges", train_bpe(mixed, 200, convention=c)) for c in ("gpt2", "cs336")]
    runs += [
        ("hugging-face", train_wordpiece(mixed, 800, pipeline=special("plain"))),
        ("hugging-face", train_unigram(mixed, 750, pipeline=special("sentencepiece"))),
    ]
    return [(format, run.tokenizer(), s) for format, run in runs for s in (True, False)]


@pytest.mark.parametrize("version", ["0.23", "1."])
def test_the_lines_give_our_ids(version, cases, tmp_path):
    jobs = []
    for number, (format, tokenizer, specials) in enumerate(cases):
        export, folder = EXPORTS[format].export(tokenizer), tmp_path / str(number)
        folder.mkdir()
        for name, content in export.files.items():
            (folder / name).write_bytes(content.encode())
        jobs.append([str(folder), export.lines(specials=specials), PROBES])
    paths = [PEERS, PEERS.parent] if version == "0.23" else [PEERS.parent]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    command = [sys.executable, "-c", RUNNER]
    output = subprocess.check_output(command, input=json.dumps(jobs).encode(), env=env)
    used, results = json.loads(output)
    assert used.startswith(version)
    for (format, tokenizer, specials), theirs in zip(cases, results, strict=True):
        ours = [tokenizer.encode(text, specials=specials) for text in PROBES]
        assert theirs == ours, (format, tokenizer.algorithm, tokenizer.pipeline, specials)


@pytest.mark.parametrize("literal", [0, 1])
def test_the_page_shows_the_lines_for_its_own_reading(literal):
    params = {"corpus": "story", "specials": "<|end|>", "tab": "export", "format": "lab"}
    code = Visit("tokenize", literal=literal, **params).app.code[0].value
    assert ("specials=False" in code) == bool(literal)
