"""The downloaded walkthrough, with no server."""

import json

import pytest
from playwright.sync_api import expect

from bpe_core import Pipeline, train_bpe
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import NORMALISERS
from bpe_ui.player import round_narration, walkthrough
from tests.browser.conftest import at_step, press
from tests.ui.player import cuts

WORDS = {"low": 5, "lower": 2, "newest": 6, "widest": 3}


@pytest.fixture
def opened(visit, tmp_path):
    def open_file(run, text="low"):
        file = tmp_path / "walkthrough.html"
        page = walkthrough.build(walkthrough.timeline_of(run, None), "A run", 0, text)
        file.write_text(page, encoding="utf-8")
        page = visit(file.as_uri(), offline=True)
        at_step(page, 0)
        return page

    return open_file


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_typed_text_is_cut_at_each_step(opened, algorithm):
    run = train(Training(algorithm, Corpus(counts=WORDS), CONVENTIONS["plain"]))
    page, text = opened(run), "lowest newer <b>"
    page.get_by_label("Text to cut").fill(text)
    expect(page.locator(".cut .unknown-note")).to_contain_text("the corpus: <, b, >.")
    page.keyboard.press("Escape")
    for key, step in ("Home", 0), ("ArrowRight", 1), ("End", run.last_step):
        press(page, key)
        at_step(page, step)
        tokens = run.tokenizer(step).tokenize(text)
        expect(page.locator(".cut .chip")).to_have_text(tokens)
        expect(page.locator(".cut .total")).to_have_text(f"{len(tokens)} tokens")
        notes = page.locator(".footnote")
        if algorithm == "unigram":
            expect(notes).to_contain_text(round_narration.total(run, step))
        else:
            expect(notes).to_have_count(0)


def test_a_custom_regex_fixes_the_text_and_says_so(opened):
    page = opened(train_bpe(WORDS, pipeline=Pipeline(split="custom", pattern=r"\w+")))
    expect(page.get_by_label("Text to cut (fixed)")).not_to_be_editable()
    expect(page.locator(".cut")).to_contain_text("The text in this file is fixed, because")
    press(page, "End")
    expect(page.locator(".cut .chip")).to_have_text(["low"])


def test_the_browser_cuts_and_draws_as_python_does(opened, mixed):
    page, text = opened(train_bpe("ab", convention="plain")), mixed[:500] + mixed[-900:]
    normalising = [Convention(Pipeline(normalise=name, split="bert")) for name in NORMALISERS]
    for seed, convention in enumerate([*CONVENTIONS.values(), *normalising]):
        for algorithm in ALGORITHMS:
            run = train(Training(algorithm, Corpus(text), convention, 80))
            job = cuts.job(run, cuts.texts(text, seed, 8))
            [pictures] = page.evaluate(
                f"(sent) => {{ const jobs = JSON.parse(sent); {cuts.RUN} }}", json.dumps([job])
            )
            assert cuts.differences(run, job["cases"], pictures)[:1] == []
