"""The walkthrough's encoder, run by Node, against Python's."""

import json
import random
import subprocess
import sys
import unicodedata

import pytest

from bpe_core import Pipeline, train_bpe
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import CHOICES
from bpe_ui import frontend
from bpe_ui.player import encoder_data, walkthrough
from bpe_ui.player.timeline import texts_json
from tests.ui.player import cuts

OPTIONS = CHOICES | {
    "split": [name for name in CHOICES["split"] if name != "custom"],
    "digits": [False, True],
    "byte_fallback": [False, True],
    "end_marker": ["</w>", '<"&'],
    "specials": [(), cuts.SPECIALS],
}


def node(body, jobs):
    program = (
        "const [body, jobs] = JSON.parse(require('fs').readFileSync(0, 'utf8'));"
        "process.stdout.write(JSON.stringify(new Function('jobs', body)(jobs)));"
    )
    given = json.dumps([body, jobs]).encode()
    done = subprocess.run(["node", "-e", program], input=given, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return json.loads(done.stdout)


def pipelines():
    """Seeded, and enough that every two options meet in all their values."""
    dice, chosen = random.Random(0), []

    def meetings(choice):
        return {(a, b) for a in choice.items() for b in choice.items()}

    values = [(name, value) for name, values in OPTIONS.items() for value in values]
    unmet = {(a, b) for a in values for b in values if a[0] != b[0]}
    while unmet:
        tries = [{name: dice.choice(each) for name, each in OPTIONS.items()} for _ in range(30)]
        chosen.append(max(tries, key=lambda choice: len(meetings(choice) & unmet)))
        unmet -= meetings(chosen[-1])
    return [Convention(Pipeline(**choice)) for choice in chosen]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("conventions", [CONVENTIONS.values, pipelines], ids=["named", "options"])
def test_the_file_cuts_and_draws_as_the_app_does(algorithm, conventions, mixed):
    text = mixed[::-1][:1500][::-1] + mixed[:600] + mixed[3700:3900] + " aaaa abab" * 9
    runs = [train(Training(algorithm, Corpus(text), each, 150)) for each in conventions()]
    runs = [run for run in runs if not encoder_data.why_text_is_fixed(run)]
    assert len(runs) >= len(CONVENTIONS)
    jobs = [cuts.job(run, cuts.texts(text, seed, 15)) for seed, run in enumerate(runs)]
    for run, job, pictures in zip(runs, jobs, node(cuts.RUN, jobs), strict=True):
        assert cuts.differences(run, job["cases"], pictures)[:1] == [], run.pipeline


@pytest.mark.parametrize(
    "options",
    [{"normalise": name, "split": "none"} for name in CHOICES["normalise"][1:]]
    + [{"split": name} for name in ("whitespace", "bert", "gpt2", "gpt4")],
    ids=str,
)
def test_every_character_is_normalised_and_split_alike(options):
    pipeline = Pipeline(**options)
    points = [*range(0xD800), *range(0xF900, 0x34000), *range(0xE0000, 0xE0200), sys.maxunicode]
    text = "".join(f"'{chr(point)}\u0323" for point in points)
    sent = encoder_data.encoder_data(
        walkthrough.timeline_of(train_bpe("ab", pipeline=pipeline), None)
    )
    body = frontend.bundle("player/replay/words.js").replace("export ", "")
    body += "return wordsOf(...jobs).map((word) => word.text);"
    is_same = node(body, [sent["pipeline"], text]) == pipeline.words(text)
    assert is_same, f"under Unicode {unicodedata.unidata_version}"


def test_the_text_is_fixed_if_a_special_token_could_stand_beside_a_word_mark():
    run = train_bpe("a@b", convention="sentencepiece", specials=["@"])
    assert "▁ beside a special token" in encoder_data.why_text_is_fixed(run)


def picture(run, text):
    return node(cuts.RUN, [cuts.job(run, [text])])[0][0]


def test_marks_that_the_corpus_lacks_are_explained_as_in_the_app():
    run, text = train_bpe("ab", 0, convention="gpt2"), "a b\n\t👨\u200d👩"
    [app] = json.loads(texts_json(walkthrough.timeline_of(run, None), 0, text))["pictures"]
    assert "is a line break" in app
    assert picture(run, text) == app


def test_missing_characters_are_named_as_text():
    said = picture(train_bpe("ab", convention="plain"), "a<\u200dxyz&")
    assert 'Missing from the corpus: <b><bdi class="raw">&#60;</bdi></b>, ' in said
    assert "<i>‹ZWJ›</i>" in said
    assert said.endswith(" and 2 more.</p>")


def test_a_long_text_says_how_much_is_left_out():
    said = picture(train_bpe("🦊", convention="plain"), "🦊" * 1302)
    assert ">300 tokens<" in said
    assert "… and 1,002 more characters." in said
