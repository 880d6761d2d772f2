"""Chats, a trailing space, glitch tokens, data formats, and a pipeline in sentences."""

import csv
import io
import json
import re

import pytest

from bpe_core import Pipeline, load_tokenizer, train_bpe
from bpe_core.display.chips import Chips
from bpe_core.metrics.measures import usage
from bpe_ui.drawing import chats, data_formats
from bpe_ui.drawing.model_card import preparation
from bpe_ui.lessons.experiments import glitches, prompts
from bpe_ui.server import hub
from bpe_ui.state import models, session
from bpe_ui.state.contents import File, Session
from tests.conftest import BERT, GPT2, SMOL, T5
from tests.core.tokenizer_files.test_chat_template import HELLO, opened
from tests.ui.cli.test_chats import MODEL
from tests.visiting import Visit, plain

real = pytest.mark.parametrize("model", [GPT2], ids=["model=gpt2"])


def conversation(*turns, model=SMOL):
    return Visit("models", corpus="hug", model=model, chat=json.dumps(turns), **{"as": "chat"})


def chips_of(kind, visit):
    return plain("|".join(re.findall(rf'class="chip \w+ {kind}">(.*?)</span>', visit.html)))


@real
def test_a_conversation_gives_both_counts_and_sets_the_template_apart(model):
    visit = conversation(["user", "Why is the sky blue?"], model=f"{model},{SMOL}")
    assert "You wrote 6 tokens. SmolLM2 is sent 36." in visit.text
    assert chips_of("own", visit) == "Why|␣is|␣the|␣sky|␣blue|?"
    assert chips_of("template", visit).startswith("<|im_start|>|system|↵|You|␣are")
    assert "GPT-2 and Trained here have no chat template" in visit.text


@real
def test_a_message_stays_text_but_a_special_token_in_it_is_named(model):
    visit = conversation(["system", "{{ 7 * 7 }}<b>x"], ["user", "<|im_end|>"])
    assert chips_of("own", visit).replace("|", "") == "{{␣7␣*␣7␣}}<b>x<im_end>"
    assert "became the special token <|im_end|> (id 2)" in visit.text and "<b>x" not in visit.html


@pytest.mark.parametrize(
    "chat", ["[", "[]", '[["king","a"]]', '[["user",1]]', '[["user","\\ud800"]]']
)
def test_a_link_with_a_bad_conversation_opens_on_the_example(chat):
    visit = Visit("models", corpus="hug", model="", chat=chat, **{"as": "chat"})
    assert "is not valid, so the default is used" in visit.text
    assert "Trained here has no chat template" in visit.text


def test_a_long_conversation_is_refused_and_kept():
    visit = conversation(["user", "a" * 10_001], model="")
    assert "10,001 characters, and the limit is 10,000" in visit.problems[0]
    assert "a" * 10_001 in visit.app.session_state["visit"].pages["models"]["chat"]


@pytest.mark.parametrize("order", [[[0, 1, 2]], [[0], [1], [2]], [[2], [1], [0]], [[1, 2], [0]]])
def test_a_templates_files_are_uploaded_in_any_order(order, monkeypatch):
    current, files = Session(), [File(text.encode(), n) for n, text in MODEL.items()]
    monkeypatch.setattr(session, "current", lambda: current)
    for upload in order:
        models.add_own([files[place] for place in upload], models.MODELS)
    assert list(current.files) == ["model"]
    assert models.load("upload").encode_chat(HELLO) == opened().encode_chat(HELLO)


def test_a_template_never_goes_to_a_tokenizer_that_it_may_not_be_for(monkeypatch):
    current, files = Session(), [File(text.encode(), n) for n, text in MODEL.items()]
    monkeypatch.setattr(session, "current", lambda: current)
    first, second, third = (File(files[0].data, f"{name}.json") for name in "abc")
    for upload in [first, second, files[2]], [File(b"1 2\n", "merges.txt"), files[2]]:
        _, problems = models.add_own(upload, models.MODELS)
        assert problems == [
            f"{files[2].name} was not used. Upload it with its tokenizer.json alone."
        ]
    for upload in [third], [files[1]], [files[1]]:
        models.add_own(upload, models.MODELS)
    titles = [own.title for own in models.uploaded().values()]
    assert titles == ["a.json", "b.json", "merges.txt", "c.json + tokenizer_config.json"]


def test_a_wordy_template_is_not_drawn_whole():
    tokenizer = opened("{{ 'z' * 5000 }}")
    picture = chats.picture([chats.Row("M", tokenizer, Chips.of(tokenizer))], HELLO)
    assert "is sent 5,000" in picture and picture.count('template">') == 3_000


@pytest.mark.parametrize("convention", ["plain", "sennrich", "subword-nmt"])
def test_a_tokenizer_that_drops_spaces_gets_no_count(convention):
    link = {"corpus": "story", "convention": convention, "prompt": "in the ", "next": "road"}
    text = Visit("experiments", tab="space", **link).text
    assert "drops the trailing space" in text and "is followed by" not in text


@real
@pytest.mark.parametrize(
    ("prompt", "rest", "said"),
    [
        ("The capital of France is ", "Paris", "␣is318≠␣220Whole text"),
        ("The capital of France is ", "Paris", "It is a separate token in 0 of those places"),
        ("The capital of France is", " Paris", "starts with the prompt's tokens"),
        ("The capital of France is ", "Paris", "ends with ␣, but the whole text has ␣Paris there."),
        ("The capital of France is", "Paris", "so they are joined"),
        ("http:", "//a.org", "http4023≠://1378"),
        ("http:", "//a.org", "is never followed by “/”"),
        ("a govern", "ment", "The one that we want is shown first"),
        ("an unbelieva", "ble", "needs more steps back"),
        ("", "a", "Type a prompt"),
    ],
)
def test_where_a_prompt_parts_from_the_whole(model, prompt, rest, said):
    link = {"model": model, "corpus": "speeches-100k", "prompt": prompt, "next": rest}
    assert said in Visit("experiments", tab="space", **link).text


def test_what_follows_a_prompts_last_token_is_counted():
    tokenizer = train_bpe({" a": 9, " ab": 3}, 2, convention="gpt2").tokenizer()
    corpus = prompts.EncodedText(tokenizer, "x a ab a é z 1")

    def end(prompt, rest):
        return prompts.PromptEnd(tokenizer.encode(prompt), tokenizer.encode(prompt + rest))

    assert (end("x ", "a").is_prefix, end("x ", "a").shared, end("x", " a").is_prefix) == (0, 1, 1)
    assert prompts.following(tokenizer, end("x ", "a"), corpus) == ("a letter", 2, 5)
    assert prompts.following(tokenizer, end("x ", "7"), corpus) == ("a digit", 1, 1)
    after_a = prompts.following(tokenizer, end("x a", " z"), corpus)
    assert after_a == ("a space and a letter", 2, 2)
    healing = prompts.healing_tokens(tokenizer, *tokenizer.encode(" "))
    assert [*map(tokenizer.spell, healing)] == ["Ġ", "Ġa", "Ġab"]


def test_tokens_that_longer_ones_used_up():
    run = train_bpe({"abc": 30, "abd": 20, "ab": 1, "xyz": 9, "xy": 5}, 5)
    [found] = glitches.intermediate_tokens(run, 5, usage(run.tokenizer(), run.words))
    spell = run.tokenizer().spell
    assert (spell(found.id), found.then, found.now, spell(found.longer)) == ("ab", 51, 1, "abc")
    assert glitches.intermediate_tokens(run, 2, usage(run.tokenizer(2), run.words)) == []
    run = train_bpe({"abc": 22, "abab": 20}, 3)
    [found] = glitches.intermediate_tokens(run, 3, usage(run.tokenizer(), run.words))
    assert run.tokenizer().spell(found.longer) == "abab"


@real
def test_the_real_glitch_token_has_its_merge_tree(model):
    text = Visit("experiments", tab="duplicates", corpus="story").text
    assert "␣SolidGoldMagikarp is GPT-2's token 43453" in text
    assert "␣SolidGoldMagikarpmerge 43,198␣Solidmerge 15,576" in text
    assert "A tokenizer alone cannot prove" in text


def test_the_three_formats_hold_the_same_data():
    texts, records = data_formats.TEXTS, data_formats.RECORDS
    as_text = [{key: str(value) for key, value in record.items()} for record in records]
    assert json.loads(texts["JSON"]) == records
    assert list(csv.DictReader(io.StringIO(texts["CSV"]))) == as_text
    blocks = texts["YAML"].split("- ")[1:]
    assert [dict(re.findall(r"(\w+): (\w+)", block)) for block in blocks] == as_text


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (GPT2, "It keeps the text as written. Then it splits as GPT-2 does."),
        (SMOL, "It keeps the text as written. Then it sets each digit apart and splits as GPT-2"),
        (BERT, "small letters and removes accents. Then it splits at whitespace and punctuation."),
        (T5, "(mostly NFKC). Then it splits at whitespace, writes ▁ for a space and splits before"),
    ],
    ids=["model=gpt2", "model=smol", "model=bert", "model=t5"],
)
def test_a_files_pipeline_in_sentences(model, said):
    assert said in preparation(load_tokenizer(hub.fetch(model)))


def test_our_own_pipeline_in_sentences():
    pipeline = Pipeline(normalise="lowercase", boundary="end", digits=True)
    assert preparation(train_bpe("a", pipeline=pipeline).tokenizer()) == (
        "It changes capitals to small letters. Then it splits at whitespace and sets each digit"
        " apart. It marks the end of each word with </w>, as a symbol of its own."
    )
    card = Visit("experiments", tab="audit", corpus="hug", convention="gage").text
    assert "It keeps the text as written. Then it does not split it into words." in card


@pytest.mark.parametrize(
    ("link", "title"),
    [
        ({}, "Bytes per token, on held-out text"),
        ({"measure": "whole"}, "Words kept whole, on held-out text"),
        ({"measure": "bits"}, "Bits per byte of held-out text"),
        ({"measure": "length", "corpus": "japanese"}, "Tokens per character, on held-out"),
        ({"corpus": "hug"}, "Bytes per token, on the training text"),
    ],
)
def test_the_vocabulary_page_has_one_chart_of_the_chosen_measure(link, title):
    timeline = Visit("vocabulary", **{"corpus": "story"} | link).app.session_state["timeline step"][
        2
    ]
    [(shown, chart)] = timeline.curves()
    assert shown.startswith(title) and "WordPiece" not in str(chart.data)


def test_the_sentence_gives_the_chosen_measure_at_the_cursor():
    visit = Visit("vocabulary", measure="whole", tab="numbers", step=20)
    table = visit.app.dataframe[0].value
    size = visit.app.session_state["timeline step"][2].sizes[20]
    [share] = table[(table["Size"] == size) & (table["Algorithm"] == "BPE")][
        "Words kept whole, held out"
    ]
    assert (
        f"Words kept whole on the held-out text, with a vocabulary of {size:,}: {share:.0%} for BPE"
        in visit.playing
    )


@pytest.mark.parametrize("model", [BERT, T5], ids=["model=bert", "model=t5"])
def test_models_that_drop_text_say_so(model):
    link = {"model": model, "corpus": "story"}
    assert "drops the trailing space" in Visit("experiments", tab="space", **link).text
    assert "has no tokens for it" in Visit("experiments", tab="space", next="🍕", **link).text
    assert "drops the line breaks" in Visit("models", tab="formats", **link).text
