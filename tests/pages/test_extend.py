"""The page that extends a tokenizer. Its figures are checked against the real tokenizers."""

import io
import json
import re
import zipfile

import pytest

from bpe_core import InputError, Pipeline, extend_bpe, load_tokenizer, train_bpe, unreachable_tokens
from bpe_core.display.links import pack
from bpe_core.metrics.sweep import hold_out
from bpe_core.text.corpus import Corpus
from bpe_ui import samples
from bpe_ui.lessons import extending
from bpe_ui.server import hub
from bpe_ui.state import models, session
from bpe_ui.state.contents import File
from tests.conftest import BERT, GPT2, TEXTS
from tests.visiting import Visit, plain


def timeline_of(visit):
    return visit.app.session_state["timeline step"][2]


def text_of(app):
    assert not app.exception
    return plain("".join(each.proto.body for each in app.get("html")))


def click(app, label):
    [button] = (each for each in app.button if each.label == label)
    return button.click().run()


@pytest.mark.parametrize("model", [GPT2])
def test_it_opens_on_gpt2_learning_finnish_and_its_figures_are_the_real_tokenizers(model):
    visit, base = Visit("extend"), models.from_hub(model)
    train, held = hold_out(samples.load("declaration-finnish"))
    extended = extend_bpe(base, train, merges=1_000).tokenizer()
    before, after = (len(each.encode(held.text)) for each in (base, extended))
    assert visit.problems == []
    assert (
        f"With 1,000 new tokens, the held-out text gets {1 - after / before:.0%} shorter"
        f" (from {before} to {after} tokens)"
    ) in visit.text
    assert "768,000 parameters" in visit.text and "that is overfitting" in visit.text
    assert "The model needs further training" in visit.text
    assert "cut with the 50,257 old tokens" in visit.playing and " added" not in "".join(
        re.findall('class="[^"]*"', visit.playing)
    )


def test_each_step_shows_the_real_tokens_and_marks_the_new_ones():
    timeline = timeline_of(Visit("extend", model="own", merges=60))
    run, text = timeline.run, samples.SAMPLES["declaration-finnish"].text
    encoded = [run.encoder(step).encode(text) for step in range(61)]
    assert len(encoded[60]) < len(encoded[0])
    for step, picture in enumerate(timeline.texts(range(61), text)):
        states = re.findall('<span class="chip ([^"]*)"', picture)
        assert ["added" in each for each in states] == [
            id >= run.smallest_size for id in encoded[step]
        ]
        changes = [later for later in range(step + 1, 61) if encoded[later] != encoded[later - 1]]
        assert re.findall(r'data-go="(\d+)"', picture) == [str(each) for each in changes[:1]]
    assert [frame.cursor for frame in timeline.frames(range(32, 61))] == [*range(32, 61)]


@pytest.mark.parametrize("model", [GPT2])
def test_superbpe_joins_words_and_is_compared_at_the_same_size(model):
    link = {"model": model, "corpus": "speeches-100k", "merges": 100}
    ordinary, crossing = Visit("extend", **link), Visit("extend", **link, superwords=1)
    assert "into ␣of␣the" in plain("".join(frame["say"] for frame in crossing.frames))
    [length] = re.findall(r"to ([\d,]+) tokens\)", ordinary.text)
    assert re.search(
        f"With 100 added to each, SuperBPE .* ordinary BPE needs {length}", crossing.text
    )
    names = [line.name for line in timeline_of(crossing).chart.data]
    assert names[:2] == ["Held-out text, SuperBPE", "Held-out text, ordinary BPE"]


def test_the_fold_out_counts_what_appending_leaves_unreachable():
    link = {"model": "own", "merges": 200}
    assert "Add nothing" not in Visit("extend", **link).text
    rows = re.findall(r"<td>(.*?)</td>" * 3, Visit("extend", **link, naive=1).html)
    nothing, naive, continued = ([int(cell.replace(",", "")) for cell in row] for row in rows)
    assert naive[0] == continued[0] == 200
    assert nothing[1] > naive[1] > continued[1]
    assert naive[2] > continued[2] == 0


def test_with_no_network_it_starts_from_bytes_whatever_the_settings(monkeypatch):
    def offline(name):
        raise hub.InputError("There is no connection to the hub.")

    monkeypatch.setattr(models, "from_hub", offline)
    visit = Visit("extend", corpus="japanese", alphabet="characters", merges=50)
    assert visit.problems == []
    assert "no connection to the hub. Until then" in visit.text
    assert "With 50 new tokens" in visit.text


@pytest.mark.parametrize("model", [BERT])
def test_another_algorithm_is_refused_and_the_menu_stays(model):
    visit = Visit("extend", model=model)
    assert "WordPiece" in visit.problems[0]
    assert [each.value for each in visit.app.selectbox] == [model]


@pytest.mark.parametrize("superwords", [0, 1])
@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"data": pack(Corpus("a")), "text": ""}, "No token was added"),
        ({"merges": 0}, "No token was added"),
        ({"corpus": "hug"}, "too small to hold out"),
        ({"data": pack(Corpus("\n".join(TEXTS.values()) * 12)), "text": TEXTS["markup"]}, "With "),
    ],
)
def test_bare_and_awkward_input(link, said, superwords):
    visit = Visit("extend", model="own", naive=1, superwords=superwords, **link)
    assert visit.problems == [] and said in visit.text
    assert "<b>x" not in visit.html and "<s>" not in visit.html


def with_upload(app, tokenizer_json):
    current = app.session_state[session.STATE_KEY]
    current.files["model"] = [File(tokenizer_json.encode(), "mine.json")]
    current.store("model")["model"] = "upload"
    return app.run()


def test_an_upload_is_extended_and_downloaded():
    base = train_bpe(samples.load("story"), 100, convention="gpt2").tokenizer()
    app = with_upload(Visit("extend", model="own", merges=30).app, base.to_json())
    assert "mine.json has 356 tokens" in text_of(app)
    click(app, "Download the extended tokenizer")
    folder = zipfile.ZipFile(io.BytesIO(downloaded(app)))
    opened = load_tokenizer(folder.read("tokenizer.json"))
    assert opened.vocab_size == 386 and len(opened.encode(" oikeus")) < len(base.encode(" oikeus"))
    assert "new_tokens.csv" in folder.namelist()


@pytest.mark.parametrize("model", [GPT2])
def test_without_its_settings_a_base_is_shown_but_not_downloaded(model, monkeypatch):
    def offline(name):
        raise InputError(f"{name} could not be fetched.")

    monkeypatch.setattr(hub, "companions", offline)
    app = Visit("extend", model=model, merges=5).app
    assert "It cannot be downloaded" in text_of(app) and "With 5 new tokens" in text_of(app)
    assert "Download the extended tokenizer" not in [button.label for button in app.button]


@pytest.mark.parametrize(("page", "tab"), [("models", "cards"), ("experiments", "audit")])
def test_unreachable_tokens_are_counted_only_if_there_are_any(page, tab):
    file = json.loads(train_bpe("low lower", 3, convention="gpt2").tokenizer().to_json())
    app = Visit(page, tab=tab, corpus="story", model="own" * (page != "models")).app
    assert "Unreachable" not in text_of(with_upload(app, json.dumps(file)))
    file["model"]["vocab"]["zz"] = len(file["model"]["vocab"])  # no merge makes it
    assert len(unreachable_tokens(load_tokenizer(json.dumps(file).encode()))) == 1
    assert "Unreachable1 token." in text_of(with_upload(app, json.dumps(file)))


def test_a_new_script_is_measured_from_the_base_itself():
    pipeline = Pipeline(split="spaces", boundary="metaspace", byte_fallback=True)
    base = train_bpe(samples.load("story"), 50, pipeline=pipeline).tokenizer()
    text = Corpus("猫が 犬が 猫は")
    made = extending.extension(base, text, None, 2)
    assert [(p.added, p.train) for p in made.curve[:2]] == [(0, 21), (4, 9)]
    assert made.curve[-1].added == 6


@pytest.mark.parametrize("copy", ["", " (1)"])
def test_an_upload_keeps_its_chat_template_and_settings(copy):
    base = train_bpe(samples.load("story"), 100, convention="gpt2", specials=["<eos>"]).tokenizer()
    template = b"{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}"
    app = with_upload(Visit("extend", model="own", merges=30).app, base.to_json())
    app.session_state[session.STATE_KEY].files["model"] += [
        File(b'{"eos_token": "<eos>"}', f"tokenizer_config{copy}.json"),
        File(template, f"chat_template{copy}.jinja"),
    ]
    click(app.run(), "Download the extended tokenizer")
    folder = zipfile.ZipFile(io.BytesIO(downloaded(app)))
    assert json.loads(folder.read("tokenizer_config.json"))["eos_token"] == "<eos>"
    assert folder.read("chat_template.jinja") == template


def downloaded(app):
    [(_, content)] = app.session_state["visit"].ready.values()
    return content
