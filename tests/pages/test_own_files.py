"""A visitor's tokenizer files on Tokenize, Real models and Experiments."""

import io
import json

import pytest
import sentencepiece

from bpe_core import load_tokenizer, train_bpe
from bpe_ui import samples
from bpe_ui.state import models, params, restoring, session
from bpe_ui.state.contents import File, Session
from tests.core.tokenizer_files.test_opening import PAIR, SMALL
from tests.visiting import Visit, plain

VOCAB, MERGES = (File(data, name) for name, data in PAIR.items())
TEXT = "the otter hugs 1234"


def sentencepiece_model(kind):
    model = io.BytesIO()
    lines = iter(samples.load("story").text.split("\n"))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=model, vocab_size=90, model_type=kind, minloglevel=2
    )
    return model.getvalue()


OURS = train_bpe("the otter hugs", 5).tokenizer()
FILES = {kind: [File(file.encode(), f"<{kind}>")] for kind, (file, _, _) in SMALL.items()} | {
    "pair": [MERGES, VOCAB],
    "lab": [File(OURS.to_lab_json().encode(), "lab")],
    "foreign": [File(OURS.to_json().replace("bpe_lab", "other").encode(), "foreign")],
    "unigram": [File(sentencepiece_model("unigram"), "u.model")],
    "no replay": [File(sentencepiece_model("word"), "w.model")],
}


def rerun(page):
    assert not page.app.run().exception, page.app.exception[0].stack_trace
    return plain("".join(each.proto.body for each in page.app.get("html")))


def every_tab(page, path, tabs):
    for tab in tabs.options:
        page.app.session_state["visit"].pages.setdefault(path, {})["tab"] = tab
        yield tab, rerun(page)


def opened(files):
    return load_tokenizer({file.name: file.data for file in files})


@pytest.mark.parametrize("kind", FILES)
def test_tokenize_shows_any_format_in_every_tab(kind):
    page = Visit("tokenize", corpus="hug", algorithm="file", text=TEXT)
    page.app.session_state["visit"].files["tokenizer"] = FILES[kind]
    tokenizer = opened(FILES[kind])
    for tab, text in every_tab(page, "tokenize", params.TOKENIZE_TAB):
        assert " ".join(map(str, tokenizer.encode(TEXT))) in text, tab
        assert all(note in text for note in (FILES[kind][0].name, *tokenizer.notes))


@pytest.mark.parametrize("kind", FILES)
def test_the_other_pages_take_any_format(kind):
    page = Visit("models", corpus="hug", model="upload", text=TEXT)
    assert "which is not open now" in page.text
    page.app.session_state["visit"].files["model"] = FILES[kind]
    count = len(opened(FILES[kind]).encode(TEXT))
    for tab, text in every_tab(page, "models", params.MODELS_TAB):
        assert f"{count} tokens" in text and "not open now" not in text, tab
    page = Visit("experiments", corpus="story", algorithm="file", tab="audit")
    page.app.session_state["visit"].files["tokenizer"] = FILES[kind]
    assert f"Size{opened(FILES[kind]).vocab_size} tokens" in rerun(page)


def test_the_visitor_changes_the_split_and_the_choice_is_kept():
    page = Visit("tokenize", corpus="hug", algorithm="file", text="1234")
    visit = page.app.session_state["visit"]
    visit.files["tokenizer"] = files = [File(b"1 2\n3 4\n12 34\n", "merges.txt")]
    assert "Assumed: GPT-2's regex" in rerun(page)
    next(box for box in page.app.selectbox if box.label == "Split into words").set_value("gpt4")
    text = rerun(page)
    assert "Chosen: GPT-4's" in text and "256 18 19" in text
    copy, later = json.loads(json.dumps(restoring.copy_of(visit))), Session()
    restoring.restore(later, copy | {"edits": {}}, {file.digest: file.data for file in files})
    assert later.files == visit.files and later.memory["split of tokenizer"] == "gpt4"


@pytest.fixture
def visit(monkeypatch):
    visit = Session()
    monkeypatch.setattr(session, "current", lambda: visit)
    return visit


@pytest.mark.parametrize("slots", [models.TOKENIZE, models.MODELS], ids=["one", "several"])
@pytest.mark.parametrize("uploads", [[[VOCAB, MERGES]], [[VOCAB], [MERGES]], [[MERGES], [VOCAB]]])
def test_a_pair_comes_together_or_in_either_order(uploads, slots, visit):
    for files in uploads:
        filled, problems = models.add_own(files, slots)
    assert (filled, problems, visit.files) == ([slots[0]], [], {slots[0]: [MERGES, VOCAB]})


def test_a_second_pair_can_start_with_its_vocabulary(visit):
    models.add_own([File(b"x y", "old.txt")], models.TOKENIZE)
    assert "Add its merges.txt" in models.add_own([VOCAB], models.TOKENIZE)[1][0]
    models.add_own([MERGES], models.TOKENIZE)
    assert visit.files == {"tokenizer": [MERGES, VOCAB]}


def test_a_waiting_vocabulary_does_not_keep_other_merges_out(visit):
    models.add_own([VOCAB], models.MODELS)
    assert models.add_own([File(b"x y", "other.txt")], models.MODELS) == (["model"], [])


def test_a_models_whole_folder_opens_as_its_tokenizer_json(visit):
    files = [File(b'{"a": "b"}', "config.json"), MERGES, VOCAB, *FILES["foreign"]]
    _, problems = models.add_own(files, models.TOKENIZE)
    assert visit.files == {"tokenizer": FILES["foreign"]}
    assert [problem.split()[0] for problem in problems] == ["config.json", "merges.txt"]


def test_a_new_file_does_not_inherit_the_split(visit):
    models.add_own(FILES["merges"], models.TOKENIZE)
    models.choose_split("tokenizer", "qwen")
    models.add_own(FILES["vocab.txt"], models.TOKENIZE)
    assert models.own_tokenizers("tokenizer").open().chosen_split == "bert-uncased"


def test_several_tokenizers_up_to_the_limit(visit):
    files = [File(f"a {letter}".encode(), "merges.txt") for letter in "abcdefg"]
    filled, problems = models.add_own(files, models.MODELS)
    assert filled == list(models.MODELS) and "6 tokenizers are open already" in problems[0]
    assert models.add_own(files[1:2], models.MODELS) == (["model-2"], [])


def test_files_with_one_name_are_told_apart():
    page = Visit("models", corpus="hug", model="upload,upload:2", text="aa")
    for slot, merge in ("model", b"a a"), ("model-2", b"a b"):
        page.app.session_state["visit"].files[slot] = [File(merge, "merges.txt")]
    assert "merges.txt (1) 1 token" in (text := rerun(page)) and "merges.txt (2) 2 tokens" in text
