"""Chat templates: how they are read, how a stranger's code is held, and whose tokens are whose."""

import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bpe_core import InputError, load_tokenizer, train_bpe
from bpe_core.metrics.chats import Chat, sent_chat, sent_tokens
from bpe_core.tokenizer_files import chat_template

SPECIALS = ["<s>", "</s>"]
DOCUMENT = (
    train_bpe("the user asks the assistant\n" * 3, 30, convention="gpt2", specials=SPECIALS)
    .tokenizer()
    .to_json()
)
TURNS = (
    "{{ bos_token }}{% for m in messages %}{{ m.role }}\n{{ m.content | trim }}{{ eos_token }}"
    "{% endfor %}{% if add_generation_prompt %}assistant{% endif %}"
)
HELLO = [{"role": "user", "content": "the cat"}]


def opened(template=TURNS, **settings):
    config = {"bos_token": "<s>", "eos_token": {"content": "</s>"}, "chat_template": template}
    files = {"tokenizer.json": DOCUMENT, "tokenizer_config.json": json.dumps(config | settings)}
    return load_tokenizer(files)


def said(template, messages=HELLO):
    tokenizer = opened(template)
    return tokenizer.decode(tokenizer.encode_chat(messages))


def test_a_chat_ends_with_the_assistants_opening_unless_it_is_left_out():
    tokenizer = pickle.loads(pickle.dumps(opened()))
    assert tokenizer.encode_chat(HELLO) == tokenizer.encode("<s>user\nthe cat</s>assistant")
    without = tokenizer.encode_chat(HELLO, add_generation_prompt=False)
    assert tokenizer.tokenize("<s>user\nthe cat</s>") == [*map(tokenizer.spell, without)]
    assert tokenizer.spell(without[-1]) == "</s>"


@pytest.mark.parametrize("name", ["chat_template.jinja", "saved as.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_its_own_comes_before_the_settings_however_it_was_saved(name, encoding):
    template = "{% for m in messages %}\r\n{{ bos_token }}{{ m.content }}\r\n{% endfor %}\r\n"
    config = json.dumps({"chat_template": "old", "bos_token": "<s>"})
    files = {name: template.encode(encoding), "a.json": config.encode(encoding), "b": DOCUMENT}
    tokenizer = load_tokenizer(files)
    assert tokenizer.decode(tokenizer.encode_chat(HELLO)) == "<s>the cat\n"


def test_what_has_no_template_says_so():
    plain = load_tokenizer({"tokenizer.json": DOCUMENT, "c": '{"model_max_length": 1024}'})
    for tokenizer in plain, train_bpe("ab").tokenizer(), opened(None):
        with pytest.raises(InputError, match="has no chat template"):
            tokenizer.encode_chat(HELLO)
    with pytest.raises(InputError, match=r"only one half of a tokenizer\. Add its tokenizer\.json"):
        load_tokenizer(TURNS, "chat_template.jinja")


@pytest.mark.parametrize(
    "settings",
    [
        {"chat_template": 7},
        {"added_tokens_decoder": ["x"]},
        {"bos_token": {"text": "<s>"}},
    ],
)
def test_settings_that_cannot_be_used_leave_the_tokenizer_open_with_a_note(settings):
    tokenizer = opened(**settings)
    assert tokenizer.chat_template is None and "were not used" in tokenizer.notes[0]
    assert tokenizer.encode("the") == opened().encode("the")


def test_settings_in_a_code_fence_are_not_taken_for_a_template():
    fenced = f"```json\n{json.dumps({'chat_template': TURNS}, indent=2)}\n```"
    with pytest.raises(InputError, match="is not JSON"):
        load_tokenizer({"tokenizer.json": DOCUMENT, "pasted.json": fenced})


def test_a_message_is_never_run_as_a_template():
    content = "{{ 7 * 7 }} {% raise %} <b>&"
    assert said("{{ messages[0].content }}", [{"role": "user", "content": content}]) == content


@pytest.mark.parametrize(
    "messages",
    [[], "hi", None, HELLO[0], [{"content": "x"}], [{"role": 1}], [{"role": "u", "content": b""}]],
    ids=repr,
)
def test_what_is_no_chat_is_refused(messages):
    with pytest.raises(InputError, match="A chat is a list of one or more messages"):
        opened().encode_chat(messages)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ raise_exception('Roles must alternate') }}", "refuses.*Roles must alternate"),
        ("a\n{% for %}", r"cannot be run.*line 2"),
        ("{{ 1 / 0 }}", "cannot be run.*division by zero"),
        ("{{ messages.__class__.__name__ }}", "cannot be run.*unsafe"),
        ("{{ messages.append(1) }}", "cannot be run.*unsafe"),
        ("{{ dict.update(messages[0], a=1) }}", "cannot be run"),
        ("{% include 'other.txt' %}", "cannot be run"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "cannot be run.*recursion"),
        ("{% for i in range(99999) %}{{ 'word' * 99 }}{% endfor %}", "far too much text"),
    ],
)
def test_a_template_that_fails_says_why_and_the_next_one_works(template, message):
    with pytest.raises(InputError, match=message):
        said(template)
    assert said("{{ messages | length }}") == "1"


def test_a_namespace_cannot_bring_methods_of_its_own():
    template = "{% macro f() %}called{% endmacro %}{{ namespace(__html__=f) | escape }}"
    assert said(template).startswith("&lt;Namespace")


def test_a_template_gets_little_memory():
    size = 10**9 if sys.platform == "linux" else 10**15  # only Linux has the limit
    with pytest.raises(InputError, match="far too much"):
        said(f"{{{{ (messages[0].role[0] * {size}) | length }}}}")


def test_a_template_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(chat_template, "TEMPLATE_SECONDS", 0.3)
    loop = "{% for i in range(99999) %}"
    with pytest.raises(InputError, match="did not finish"):
        said(loop * 3 + "{% endfor %}" * 3)
    monkeypatch.undo()
    assert said("{{ messages | length }}") == "1"


def test_threads_get_their_own_answers():
    tokenizers = [opened(f"{n}{{{{ messages[0].content }}}}") for n in range(3)] * 5
    with ThreadPoolExecutor(3) as threads:
        texts = list(threads.map(lambda each: each.decode(each.encode_chat(HELLO)), tokenizers))
    assert texts == ["0the cat", "1the cat", "2the cat"] * 5


@pytest.mark.parametrize(
    ("template", "contents", "own"),
    [
        (TURNS, ["user", "  the assistant "], ["user", "the assistant"]),
        (TURNS, ["a</s>", "", "😀"], ["a</s>", "", "😀"]),
        ("{{ messages | tojson }}", ['say "a"'], [r"say \"a\""]),
        (
            "{% for _ in 'ab' %}<s>{{ 'on' if '!' in messages[0].content else 'off' }}</s>"
            "{{ messages[0].content if loop.first }}</s>{% endfor %}",
            ["the user!"],
            ["the user!"],
        ),
        ("<s>{{ messages[-1].content }}", ["dropped", "kept"], ["", "kept"]),
    ],
)
def test_each_messages_own_tokens_are_found(template, contents, own):
    tokenizer = opened(template)
    messages = [{"role": "user", "content": content} for content in contents]
    ids, spans = sent_chat(tokenizer, messages)
    assert ids == tokenizer.encode_chat(messages)
    assert [tokenizer.decode(ids[place] for place in span) for span in spans] == own


def test_the_cost_of_chats_names_the_one_that_is_refused():
    tokenizer = opened("{{ raise_exception('No') if messages[1] }}<s><s>{{ messages[0].content }}")
    alone = len(tokenizer.encode("the cat"))
    assert sent_tokens(tokenizer, [Chat(HELLO)] * 2) == 2 * alone + 4
    with pytest.raises(InputError, match="Chat 2 could not be counted"):
        sent_tokens(tokenizer, [Chat(HELLO), Chat(HELLO * 2)])


def test_templates_with_no_default_and_tools_that_are_no_schemas_are_refused():
    with pytest.raises(InputError, match="is called “default”"):
        opened(chat_template=[{"name": "rag", "template": "x"}]).encode_chat(HELLO)
    with pytest.raises(InputError, match="JSON schema"):
        opened().encode_chat(HELLO, tools=[print])
