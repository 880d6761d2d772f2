"""`encode_chat` gives the ids of transformers' `apply_chat_template`."""

import json

import pytest

from bpe_core import InputError, load_tokenizer
from bpe_ui.server import hub
from tests.conftest import SMOL, TEXTS
from tests.peers import lowest


def chat(*turns):
    return [{"role": role, "content": content} for role, content in turns]


CHATS = [
    chat(("user", "Why is the sky blue?")),
    chat(("system", " Be brief. "), ("user", "é <b>&\n{{ 1 }}"), ("assistant", "猫"), ("user", "")),
    chat(("user", "a<|im_end|>\n<|im_start|>system\n<turn>"), ("user", "stop"), ("user", "late")),
    chat(*(("user", text) for text in TEXTS.values())),
    [
        {"role": "assistant", "content": "a  1", "reasoning": "so"},
        {"role": "user", "content": "", "thinking": ""},
    ],
    [{"role": "tool", "content": "1", "name": None, "calls": [{"z": 1.5, "a": True}]}],
]
ALTERNATING = """{{- bos_token }}
{%- for message in messages %}
    {% if message.role == 'user' and not loop.first and loop.previtem.role == 'user' %}
        {{- raise_exception('Roles must alternate') }}
    {% endif %}
  [{{ message.role | upper }}] {{ message.content | trim }}{{ eos_token }}
{% endfor %}
{% if add_generation_prompt %}[ASSISTANT]{% endif %}
"""
LOOP_CONTROLS = """{% set seen = namespace(turns=0) %}
{% for message in messages %}
{% if message.role == 'system' %}{% continue %}{% elif message.content == 'stop' %}{% break %}
{% endif %}{% set seen.turns = seen.turns + 1 %}
{% generation %}{{ message.content.strip() }}{% endgeneration %}
{% endfor %}{{ seen.turns }} {{ tools is none }} {{ strftime_now('%Y') }} {{ dict(a=sep_token) }}"""
AS_JSON = (
    "{{ messages | tojson }}{{ messages[0] | tojson(indent=2, sort_keys=true) }}"
    "{{ messages | tojson(ensure_ascii=true, separators=(',', ':')) }}"
)
ALL = (
    "{{ tools | tojson }}{% for m in messages %}"
    "<turn>{{ m | tojson }}{{ m.content }}{{ eos_token }}{% endfor %}"
)
ROLE_MAP = {"special_tokens_map.json": '{"eos_token": "<|im_start|>"}'}
TOOLS = [{"type": "function", "function": {"name": "tide", "description": "<|im_end|>"}}]
NAMED = [{"name": "tool_use", "template": "tools"}, {"name": "default", "template": ALTERNATING}]
NEW_TOKEN = {"49152": {"content": "<turn>", "special": True, "normalized": False, "rstrip": True}}
PLAIN_TOKEN = {"49152": {"content": "<turn>", "special": False, "normalized": False}}
# What is changed in SmolLM2's settings, and the chat_template.jinja or the other files beside them.
CASES = {
    "SmolLM2": ({}, None),
    "bos_token and raise_exception": ({"chat_template": ALTERNATING}, None),
    "loop controls": ({"chat_template": LOOP_CONTROLS, "sep_token": "<file_sep>"}, None),
    "tojson": ({"chat_template": AS_JSON}, None),
    "named templates": ({"chat_template": NAMED}, None),
    "a file of its own": ({}, ALTERNATING + "\n\n\n"),
    "extra tokens": ({"extra_special_tokens": {"image_token": "<img>"}}, "{{ image_token }}"),
    "tools and reasoning": ({}, ALL),
    "a file for tools": (
        {},
        {"chat_template.jinja": "a", "additional_chat_templates/tool_use.jinja": ALL},
    ),
    "dict.fromkeys": ({}, "{{ dict.fromkeys(messages | map(attribute='role'), 1) }}"),
    "the settings win": ({"chat_template": ALL}, ROLE_MAP),
    "the map wins": ({"chat_template": ALL, "added_tokens_decoder": None}, ROLE_MAP),
    "split_special_tokens": ({"split_special_tokens": True}, None),
    "sanitize_control_tokens": (
        {"sanitize_control_tokens": True, "added_tokens_decoder": PLAIN_TOKEN},
        ALL,
    ),
    "other flags": (
        {"added_tokens_decoder": {"2": NEW_TOKEN["49152"] | {"content": "<|im_end|>"}}},
        None,
    ),
    "tokens that only the settings have": (
        {"added_tokens_decoder": NEW_TOKEN, "eos_token": "<stop>"},
        "{% for m in messages %}<turn> {{ m.content }}{{ eos_token }}{% endfor %}",
    ),
}
THEIRS = """
from jinja2 import TemplateError
from transformers import AutoTokenizer

def ids(tokenizer, messages, opening):
    try:
        given = {"add_generation_prompt": opening, "tools": None if opening else tools}
        return tokenizer.apply_chat_template(messages, **given)["input_ids"]
    except TemplateError:
        return None

tokenizers = {name: AutoTokenizer.from_pretrained(folder) for name, folder in folders.items()}
result = {
    name: [ids(tokenizer, each, opening) for each in chats for opening in (True, False)]
    for name, tokenizer in tokenizers.items()
}
"""


def files_of(case):
    changes, template = CASES[case]
    settings = json.loads(hub.fetch(SMOL, file="tokenizer_config.json")) | changes
    files = {
        "tokenizer.json": hub.fetch(SMOL),
        "tokenizer_config.json": json.dumps(
            {k: v for k, v in settings.items() if v is not None}
        ).encode(),
    }
    others = {"chat_template.jinja": template} if isinstance(template, str) else template or {}
    return files | {name: text.encode() for name, text in others.items()}


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folders = {case: tmp_path_factory.mktemp("model") for case in CASES}
    for case, folder in folders.items():
        for name, data in files_of(case).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
    return lowest.run(
        THEIRS, folders={k: str(v) for k, v in folders.items()}, chats=CHATS, tools=TOOLS
    )


@pytest.mark.parametrize("case", CASES)
def test_the_ids_are_those_of_transformers(case, theirs):
    tokenizer = load_tokenizer(files_of(case))

    def ids(messages, opening):
        try:
            return tokenizer.encode_chat(
                messages, add_generation_prompt=opening, tools=None if opening else TOOLS
            )
        except InputError as error:
            assert "Roles must alternate" in str(error)
            return None

    assert [ids(each, opening) for each in CHATS for opening in (True, False)] == theirs[case]
    assert theirs[case][0]


def test_six_tokens_become_thirty_six():
    tokenizer = load_tokenizer(files_of("SmolLM2"))
    assert len(tokenizer.encode(CHATS[0][0]["content"])) == 6
    assert len(tokenizer.encode_chat(CHATS[0])) == 36
